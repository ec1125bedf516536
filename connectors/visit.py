"""What a connector is given for one sync: cursors, secrets, a way to wait, and the file readers."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from extraction.documents import Entry
from extraction.files import FileOptions, read_file
from extraction.files.file import File
from extraction.files.notices import Notices
from graph.errors import BadInput, ErstwhileError, Forbidden, NotFound, Unauthenticated

LONGEST_WAIT = 300
"""Seconds. A sync that would have to wait longer ends, and the next one goes on from there."""
_NOT_OPEN = "Say whose it is (--user), or that it is open to the team (--shared)"


class RateLimited(ErstwhileError):
    code = "RATE_LIMITED"

    def __init__(self, until: datetime) -> None:
        super().__init__(f"It is rate limited until {until:%Y-%m-%d %H:%M} UTC, and goes on then.")
        self.until = until


class Stopped(ErstwhileError):
    code = "CONFLICT"

    def __init__(self) -> None:
        super().__init__("The sync was stopped, or another one took over. What it took is kept.")


@dataclass(kw_only=True)
class Visit:
    options: FileOptions = field(default_factory=FileOptions)
    cursor: Callable[[str], str | None] = lambda name: None
    """What a page of an earlier sync saved under that name."""
    folder: Path
    """Its own, for a copy of what it reads. It may not exist yet, and may be lost."""
    has_owner: bool = False
    """Whether a user is named who gets what is not open to the team."""
    thorough: bool = False
    """Whether to look at everything, and not only at what is recent. It is set once a day."""
    glance: bool = False
    """Whether a sample will do, for a preview."""
    replay: bool = False
    now: datetime = field(default_factory=lambda: datetime.now(UTC))
    stopping: threading.Event = field(default_factory=threading.Event)

    notices: Notices = field(default_factory=lambda: Notices(""))
    skipped: list[BadInput] = field(default_factory=list)
    """The parts that could not be read of the item at hand."""
    failures: list[ErstwhileError] = field(default_factory=list)
    """They make the sync a failed one, but did not stop it."""
    _secrets: set[str] = field(default_factory=set)

    def secret(self, variable: str) -> str:
        if not (value := os.environ.get(variable, "").strip()):
            raise Unauthenticated(f"{variable} is not set. Set it where the sync runs.")
        if not value.isprintable():  # a library's complaint would quote it, escaped
            raise Unauthenticated(f"{variable} holds a line break or a control character.")
        return self.hide(value)

    def hide(self, secret: str) -> str:
        self._secrets.add(secret)
        return secret

    def without_secrets(self, text: str) -> str:
        """A server's own words about a refusal may repeat what it was sent."""
        for secret in sorted(self._secrets, key=len, reverse=True):
            text = text.replace(secret, "[secret]")
        return text

    def wait(self, seconds: float = 0) -> None:
        """Also how a long task learns that it is to stop."""
        if seconds > LONGEST_WAIT:
            raise RateLimited(datetime.now(UTC) + timedelta(seconds=min(seconds, 86_400)))
        if self.stopping.wait(max(seconds, 0)):
            raise Stopped

    @contextmanager
    def apart(self, name: str) -> Iterator[None]:
        """For one of several channels, which must not stop the others by being gone or closed."""
        try:
            yield
        except (Forbidden, NotFound) as error:
            self.failures.append(type(error)(str(error), argument=name))

    def is_personal(self, why_closed: str | None, *, may_share: bool = True) -> bool:
        """Of a place that may not be open to the team. Refuses one that would be nobody's."""
        if not why_closed or (may_share and self.options.shared):
            return False
        if not self.has_owner:
            advice = _NOT_OPEN if may_share else _NOT_OPEN.partition(",")[0]
            raise Forbidden(f"It is left out, being {why_closed}. {advice}.")
        return True

    def read_file(self, name: str, data: bytes, **options: Any) -> list[Entry]:
        """`options` are those of `FileOptions`. An emptied file says nothing, and is no fault."""
        if not data.strip():
            return []
        given = replace(self.options, **options)
        return list(read_file(name, data, given, self.skipped.append, self.notices))

    def as_file(self, name: str) -> File:
        """For the readers of a product's export, which also know its API's messages."""
        return File(name, b"", self.options, self.skipped.append, lambda _: iter(()), self.notices)
