"""Mailboxes on an IMAP server. They are opened read only, and no mail is marked as seen."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, Literal, Self

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError
from pydantic import Field, model_validator

from connectors.base import Connector, Item, Page, Variable
from connectors.history import Since
from connectors.visit import Visit
from connectors.web import TIMEOUT
from extraction.documents import Entry
from graph.claims import digest
from graph.errors import BadInput, NotFound, Unauthenticated, Unavailable
from graph.network import is_loopback

_MOST_IN_A_SEARCH = 80_000
_UNMEANT = {b"\\drafts", b"\\junk", b"\\trash"}


class Imap(Connector):
    """Mailboxes of an IMAP account, read only. Say whose they are (--user), or --shared."""

    host: str = Field(pattern=r"^[\w.:-]+$")
    login: str = Field(pattern=r"^[ -~]+$")
    mailbox: tuple[str, ...] = Field(("INBOX",), description="Repeat it for more.")
    since: Since = None
    security: Literal["tls", "starttls", "none"] = Field("tls", description="How it is encrypted.")
    port: int | None = Field(None, ge=1, le=65535, description="993 for tls, else 143.")
    password_env: Variable = "ERSTWHILE_IMAP_PASSWORD"
    oauth: bool = Field(False, description="The variable holds an OAuth access token.")

    @model_validator(mode="after")
    def _hides_the_password(self) -> Self:
        if self.security == "none" and not is_loopback(self.host):
            raise ValueError("Only a server on this machine may be reached with --security none")
        return self

    @property
    def place(self) -> str:
        return f"{', '.join(self.mailbox)} of {self.login} at {self.host}"

    def checked(self, visit: Visit) -> Self:
        with self._connected(visit) as client:
            found = {name: set(map(bytes.lower, flags)) for flags, _, name in client.list_folders()}
        for name in self.mailbox:
            if name not in found and name.upper() != "INBOX":
                raise NotFound(f"There is no mailbox {name!r:.80}. There are: {', '.join(found)}.")
            if found.get(name, set()) & _UNMEANT:
                raise BadInput(
                    f"{name} holds drafts, spam or deleted mail. Nobody stands by those."
                )
        return self

    def pages(self, visit: Visit) -> Iterator[Page]:
        personal = visit.is_personal("a mailbox")
        with self._connected(visit) as client:
            for name in dict.fromkeys(self.mailbox):
                with visit.apart(name):
                    yield from self._mailbox(visit, client, name, personal)

    def _mailbox(
        self, visit: Visit, client: IMAPClient, name: str, personal: bool
    ) -> Iterator[Page]:
        """A UID names one mail for as long as UIDVALIDITY stays. After that, all are read again."""
        try:
            opened = client.select_folder(name, readonly=True)
        except IMAPClientAbortError:
            raise
        except IMAPClientError:
            raise NotFound("The mailbox is gone or closed. Nothing was withdrawn.") from None
        wanted = ["UNDELETED", "UNDRAFT", *(("SINCE", self.since) if self.since else ())]
        uids = sorted({uid for span in _spans(opened) for uid in client.search([*span, *wanted])})
        validity = opened[b"UIDVALIDITY"]
        collection, state = f"{self.login}@{self.host}/{name}", digest(validity, uids)
        if state != visit.cursor(collection) or visit.thorough:
            read = partial(_read, visit, client, name, personal)
            items = [Item(f"{collection}/{validity}/{n}", "", partial(read, n)) for n in uids]
            yield Page(collection, items, complete=True, cursors={collection: state})

    @contextmanager
    def _connected(self, visit: Visit) -> Iterator[IMAPClient]:
        secret, trust = visit.secret(self.password_env), ssl.create_default_context()
        tls = self.security == "tls"
        with (
            _told(self),
            IMAPClient(self.host, self.port, ssl=tls, ssl_context=trust, timeout=TIMEOUT) as client,
        ):
            client.normalise_times = False
            if self.security == "starttls":
                client.starttls(trust)
            self._log_in(client, secret)
            yield client

    def _log_in(self, client: IMAPClient, secret: str) -> None:
        if self.oauth:
            client.oauth2_login(self.login, secret)
        elif secret.isascii():
            client.login(self.login, secret)
        else:
            client.plain_login(self.login, secret)


def _spans(opened: dict[bytes, Any]) -> list[tuple[str, ...]]:
    """The library refuses an answer of over a million bytes."""
    if opened[b"EXISTS"] <= _MOST_IN_A_SEARCH or b"UIDNEXT" not in opened:
        return [()]
    starts = range(1, opened[b"UIDNEXT"], _MOST_IN_A_SEARCH)
    return [("UID", f"{start}:{start + _MOST_IN_A_SEARCH - 1}") for start in starts]


def _read(visit: Visit, client: IMAPClient, mailbox: str, personal: bool, uid: int) -> list[Entry]:
    try:
        found = client.fetch([uid], ["INTERNALDATE", "BODY.PEEK[]"]).get(uid, {})
    except (IMAPClientError, OSError) as error:
        raise Unavailable(f"The server broke off at a mail ({type(error).__name__}).") from None
    if not found.get(b"BODY[]"):  # expunged since the search, and missing from the next
        return []
    name = f"{mailbox}/message {uid}.eml"
    entries = visit.read_file(name, found[b"BODY[]"], stated_at=found.get(b"INTERNALDATE"))
    if personal:
        visit.notices.personal("the mail of a mailbox", count=len(entries))
    return [replace(entry, personal=entry.personal or personal) for entry in entries]


@contextmanager
def _told(settings: Imap) -> Iterator[None]:
    """Never in the server's words, which may repeat the password in any encoding."""
    host = settings.host
    try:
        yield
    except LoginError:
        advice = f"Check the login, and the secret in {settings.password_env}: it may have expired"
        raise Unauthenticated(f"{host} refuses the login. {advice}.") from None
    except ssl.SSLCertVerificationError as error:
        cause = f"The certificate of {host} is not trusted ({error.verify_message})"
        raise Unavailable(f"{cause}. SSL_CERT_FILE can name your own authority's.") from None
    except (IMAPClientError, OSError) as error:
        cause = f"{host} does not answer as it should ({type(error).__name__})"
        raise Unavailable(f"{cause}. Check --port and --security.") from None
