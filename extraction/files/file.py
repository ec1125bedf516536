"""What every reader is given."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, date, tzinfo
from functools import cached_property
from pathlib import PurePosixPath

from extraction.documents import Entry
from extraction.files.notices import Notices
from graph.claims import SourceKind, digest
from graph.clocks import Moment
from graph.errors import BadInput, LimitExceeded, UnreadableFile

MAX_FILE_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 500_000_000
SHARE_IT = "If it is open to the team, import it as shared (visibility=SHARED; --shared)"

_LINE_END = re.compile(r"\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_SPACE = re.compile(r"[\xa0\u2007\u2009\u202f]")
_FULL_WIDTH = re.compile("[０-９Ａ-Ｚａ-ｚ＿．]+")
_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u202a-\u202e\ufeff\ud800-\udfff]"
)


@dataclass(frozen=True, slots=True, kw_only=True)
class FileOptions:
    zone: tzinfo = UTC
    """For times written without an offset."""
    day_first: bool | None = None
    """How to read 03/04/2026 when no other date in the file settles it. None refuses to guess."""
    today: date | None = None
    """What "Yesterday" and "March 2nd" in a copied chat count from, without `stated_at`."""

    # For what the file does not say:
    kind: SourceKind | None = None
    author: str | None = None
    system: str | None = None
    stated_at: Moment | None = None
    shared: bool = False
    """Whether a conversation whose readers are not named is open to the team."""


@dataclass(frozen=True)
class File:
    name: str
    """Its path, which is also its identity: another text under this name is an edit."""
    data: bytes
    options: FileOptions
    skip: Callable[[BadInput], None]
    """Told of a part that cannot be read, when the other parts can."""
    read: Callable[["File"], Iterator[Entry]]
    """Reads a file of any format: for archives and attachments."""
    notices: Notices
    depth: int = 0
    _seen: Counter[str] = field(default_factory=Counter, init=False)

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name.replace("\\", "/"))

    @cached_property
    def text(self) -> str:
        return decode(self.data)

    def inner(self, name: str, data: bytes) -> "File":
        return replace(self, name=f"{self.name}/{name}", data=data, depth=self.depth + 1)

    def unreadable(self, cause: str) -> UnreadableFile:
        return UnreadableFile(cause, argument=self.name)

    def record_id(self, *key: object) -> str:
        """An id for a record that has none. Leave out of `key` whatever an edit may change."""
        return self.unique(f"{self.name}#{digest(*key)[:16]}")

    def unique(self, record_id: str) -> str:
        """Numbers the repeats, so that two records of one file never supersede each other."""
        self._seen[record_id] += 1
        count = self._seen[record_id]
        return record_id if count == 1 else f"{record_id}~{count}"


def decode(data: bytes, declared: str | None = None) -> str:
    from bs4 import UnicodeDammit

    if not data:
        return ""
    found = UnicodeDammit(data, [declared] if declared else [], user_encodings=["utf-8", "cp1252"])
    return tidy(found.unicode_markup or "")


def tidy(text: str) -> str:
    """The same text however it was saved, so that saving it again is not an edit."""
    plain = _INVISIBLE.sub("", _SPACE.sub(" ", _LINE_END.sub("\n", text)))
    narrow = _FULL_WIDTH.sub(lambda match: unicodedata.normalize("NFKC", match[0]), plain)
    return unicodedata.normalize("NFC", narrow)


def trim(text: str) -> str:
    """Without spaces at line ends, or more than one empty line in a row."""
    lines = "\n".join(line.rstrip() for line in text.split("\n"))
    return re.sub(r"\n{3,}", "\n\n", lines).strip()


def unfenced(text: str) -> str:
    """Data copied from a chat or a README often brings its code fence along."""
    lines = text.strip().split("\n")
    fenced = len(lines) > 2 and lines[0].startswith("```") and lines[-1] == "```"
    return "\n".join(["", *lines[1:-1]]) if fenced else text


def person(name: str | None, address: str | None) -> str:
    name, address = " ".join((name or "").split()), (address or "").strip().lower()
    return (
        f"{name} <{address}>" if name and address and name.lower() != address else address or name
    )


def given_name_first(name: str) -> str:
    """Directories write "Holt, Dana", which must not become a second person."""
    word = r"[^\W\d][\w'’-]*"
    family = rf"(?:(?i:van|von|de|der|den|da|di|del|la|le) )*{word}"
    match = re.fullmatch(rf"({family}), ({word}(?: {word}\.?)?)( \(.*\))?", name)
    if not match or re.fullmatch(r"Inc|LLC|LLP|Ltd|GmbH|Jr|Sr|PhD|MD|CEO|CFO|CTO", match[2]):
        return name
    return f"{match[2]} {match[1]}"


def check_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise LimitExceeded(
            f"It is over the file size limit of {MAX_FILE_BYTES // 10**6} MB. Split it.",
            argument=name,
        )


def check_unpacked_size(name: str, size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise LimitExceeded(
            f"It is over the unpacked archive size limit of {MAX_UNPACKED_BYTES // 10**6} MB. "
            "Import it in parts.",
            argument=name,
        )
