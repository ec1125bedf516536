"""Email, singly or in an mbox. Quoted and forwarded text is marked with `>`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC
from email import message_from_bytes, policy
from email.message import EmailMessage, MIMEPart
from email.utils import parsedate_to_datetime

from extraction.documents import Entry
from extraction.files import html, mail_status
from extraction.files.file import File, decode, given_name_first, person, tidy, trim
from extraction.files.moments import Calendar
from extraction.files.quotes import mark_quotes
from graph.claims import SourceKind, digest
from graph.clocks import Moment
from graph.errors import BadInput

# How a mailing list's archive writes a sender.
_ARCHIVED = re.compile(r"(?P<user>[^\s@]+)(?: at |@)(?P<domain>\S+\.\w+) \((?P<name>.*)\)")
# A separator with no time is one only above headers, since a sentence may begin with "From".
_ENVELOPE = re.compile(
    rb"^From \S+ [^\n]*\d\d:\d\d[^\n]*\n"
    rb"|^From(?: \S*)? *\r?\n(?=[\w-]+:.*\n(?:[ \t].*\n)*[\w-]+:)",
    re.MULTILINE,
)
# Gateways and lists put their own tags before a reply's prefix.
_TAGS = r"(?:\[[^][]*\]:? *|\*++[^*]+\*++ *|[({][^(){}]*[)}] *|(?:ext(?:ernal)?|caution) ?[:-] *)*"
_REPLY = re.compile(
    rf"{_TAGS}(re|fwd?|aw|wg|sv|vs|vb|tr|rv|res|enc|antw|odp|отв|回复|答复|回覆|转发|返信"
    r"|auto(matic|mated)?[ -]?(reply|response)|out of( the)? office( auto-?reply)?"
    r"|automatische antwort|réponse automatique|respuesta automática|undeliver(able|ed)"
    r"|(not )?read|accepted|declined|tentative|recall)(\[\d+\])? ?[:：]",
    re.IGNORECASE,
)
_ATTACHMENTS = (".txt", ".md", ".pdf", ".docx", ".pptx", ".vtt", ".eml")
_DEEPEST_ATTACHMENT = 5


def read_message(file: File) -> Iterator[Entry]:
    yield from _entries(file, message_from_bytes(file.data, policy=policy.default))


def read_mailbox(file: File) -> Iterator[Entry]:
    messages = _ENVELOPE.split(file.data)[1:]
    if not messages:
        raise file.unreadable("It is not an mbox: no message starts with a 'From ' line.")
    for number, escaped in enumerate(messages, 1):
        data = re.sub(rb"(?m)^>(>*From )", rb"\1", escaped)
        yield from _or_skip(file.inner(f"message {number}.eml", data))


def _or_skip(file: File) -> Iterator[Entry]:
    try:
        yield from file.read(file)
    except BadInput as error:
        file.skip(error)


def _entries(file: File, message: EmailMessage) -> Iterator[Entry]:
    if not any(header in message for header in ("From", "Subject", "Message-ID", "Date")):
        raise file.unreadable("It is not an email: it has no From, Subject or Date.")
    if why := mail_status.why_left_out(message, file.path):
        file.notices.left_out(why)
        return
    body = _body(file, message)
    sealed = message.get_content_type() in ("multipart/encrypted", "application/pkcs7-mime")
    if sealed or body.startswith("-----BEGIN PGP MESSAGE"):
        raise file.unreadable("The message is encrypted. Save a decrypted copy.")
    entry = _entry(file, message, body)
    entries = [entry] * bool(body) + list(_attachments(file, message, entry))
    if not entries:
        raise file.unreadable("The message has no text, and no attachment that can be read.")
    if mail_status.is_private(message):
        file.notices.personal("chats, and mail marked as private", count=len(entries))
        entries = [replace(each, personal=True) for each in entries]
    yield from entries


def _is_reply(message: EmailMessage) -> bool:
    automatic = _raw(message, "Auto-Submitted").lower().startswith("auto-replied")
    return automatic or bool(_REPLY.match(_subject(message)))


def _subject(message: EmailMessage) -> str:
    return " ".join(tidy(str(message["Subject"] or "")).split())


def _entry(file: File, message: EmailMessage, body: str) -> Entry:
    options = file.options
    subject = _subject(message)
    author = _sender(message) or options.author or "unknown"
    stated_at = _date(file, message)
    own_id = next(iter(_ids(message, "Message-ID")), None)
    # Without an id of its own, only its words tell it from other mail.
    own_id = own_id or f"mail#{digest(author, _raw(message, 'Date'), subject, body)}"
    ancestors = _ids(message, "References") or _ids(message, "In-Reply-To")
    automatic = _raw(message, "Auto-Submitted").lower().startswith("auto-generated")
    # A reply's subject was written by someone else, and may state what the reply corrects.
    heading = f"> Subject: {subject}" if _is_reply(message) else f"# {subject}"
    return Entry(
        text=f"{heading}\n\n{body}" if subject else body,
        kind=options.kind or (SourceKind.SYNC if automatic else SourceKind.PERSON),
        author=author,
        system=options.system or "email",
        stated_at=stated_at,
        external_id=file.unique(own_id),
        url=_raw(message, "Archived-At").strip("<>") or None,
        thread=ancestors[0] if ancestors else own_id,
    )


def _raw(message: EmailMessage, name: str) -> str:
    """A header as it was written: the parsed form hides one that is malformed."""
    values = (value for key, value in message.raw_items() if key.lower() == name.lower())
    return " ".join(tidy(str(next(values, ""))).split())


def _ids(message: EmailMessage, name: str) -> list[str]:
    return re.findall(r"<([^<>\s]+)>", _raw(message, name))


def _sender(message: EmailMessage) -> str:
    if archived := _ARCHIVED.fullmatch(_raw(message, "From")):
        name = str(policy.default.header_factory("Subject", archived["name"]))
        return person(given_name_first(name), f"{archived['user']}@{archived['domain']}")
    for address in getattr(message["From"], "addresses", ()):
        if not address.domain:
            return _raw(message, "From")
        name = decode(address.display_name.encode(errors="surrogateescape"))
        return person(given_name_first(name), tidy(address.addr_spec))
    return ""


def _date(file: File, message: EmailMessage) -> Moment | None:
    written = _raw(message, "Date")
    if not written:
        return file.options.stated_at
    try:
        moment = parsedate_to_datetime(written)
        return moment.replace(tzinfo=moment.tzinfo or UTC)
    except ValueError:
        pass
    try:
        return Calendar(file.options.zone, file.options.day_first).read(written)
    except ValueError as error:
        if file.options.stated_at:
            return file.options.stated_at
        # Taken as said today, an old mail would overrule everything said since.
        raise file.unreadable(
            f"Its Date header: {error}. Say when it was sent (statedAt; --stated-at)."
        ) from None


def _body(file: File, message: EmailMessage) -> str:
    answers = _is_reply(message) or "In-Reply-To" in message
    for subtype in ("plain", "html"):
        if part := message.get_body((subtype,)):
            text = _content(part)
            if subtype == "html":
                text = html.to_text(text, file.notices, reply=answers)
            else:
                text = _unflowed(text, part)
            if text := trim(mark_quotes(text)):
                return text
    return ""


def _content(part: MIMEPart) -> str:
    data = part.get_payload(decode=True)
    return decode(data, part.get_content_charset()) if isinstance(data, bytes) else ""


def _unflowed(text: str, part: MIMEPart) -> str:
    """In format=flowed, a line that ends in a space goes on in the next."""
    if str(part.get_param("format", "")).lower() != "flowed":
        return text
    space = "" if str(part.get_param("delsp", "")).lower() == "yes" else " "
    return re.sub(r"(?m)^(?!>|-- $)(.*) \n(?![>\n]) ?", rf"\1{space}", text)


def _attachments(file: File, message: EmailMessage, mail: Entry) -> Iterator[Entry]:
    """Documents and forwarded mail. Pictures, invitations and the like are left out."""
    options = replace(file.options, author=None, stated_at=mail.stated_at, system=mail.system)
    for part in _leaves(message):
        name = tidy(part.get_filename() or "")
        if part.get_content_type() == "message/rfc822":
            name, data = "forwarded.eml", part.get_content().as_bytes()
        else:
            data = part.get_payload(decode=True)
        readable = name.lower().endswith(_ATTACHMENTS) and file.depth < _DEEPEST_ATTACHMENT
        if not readable or not isinstance(data, bytes):
            file.notices.left_out("attached files", [name], bool(name))
            continue
        inner = replace(file.inner(name, data), options=options)
        # Ids follow the message, not the file that it happens to be saved in.
        prefix = file.unique(f"{mail.external_id}/{name}")
        for entry in _or_skip(inner):
            if entry.external_id and entry.external_id.startswith(inner.name):
                own_id = prefix + entry.external_id.removeprefix(inner.name)
                yield replace(entry, external_id=own_id, thread=mail.thread)
            else:
                yield entry


def _leaves(part: MIMEPart) -> Iterator[MIMEPart]:
    if part.get_content_maintype() != "multipart":
        yield part
        return
    for child in part.iter_parts():
        yield from _leaves(child)
