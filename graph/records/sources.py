"""Texts as they arrived."""

from dataclasses import dataclass
from datetime import datetime

from graph.claims import SourceKind
from graph.clocks import BEGINNING, FOREVER
from graph.records.base import Record


@dataclass(frozen=True, slots=True, kw_only=True)
class Source(Record):
    """A text as it arrived. It is superseded when its record is edited."""

    text: str
    sha256: str
    fingerprint: str
    """Of everything that the caller gave: equal for duplicates."""
    kind: SourceKind
    author: str
    system: str
    stated_at: datetime
    stated_day_end: datetime | None = None
    external_id: str | None = None
    record: str | None = None
    """What the editions of one external record share."""
    url: str | None = None
    thread: str | None = None
    position: int = 0
    """Its place in its write, which orders messages stated at one instant."""
    actor: str
    """The user who wrote it to the memory."""
    structured: bool = False
    """Whether its claim was given field by field, so that the text was not read."""
    review_first: bool | None = None
    """Whether all that is read from it waits in the inbox, whatever the policy."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Pending(Record):
    """A source, by id, that could not be read yet. Superseded once it has been."""

    error: str
    claim: str | None = None
    """The claim that came with it, as JSON."""
    assist_only: bool = False
    """Whether it has been read, and waits only for the language model."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Unjudged(Record):
    """A source, by id, that has yet to be judged against the others. Deleted once it has been."""

    stated_at: datetime
    statements: int
    judged_edition: str | None = None
    """An earlier edition, whose sentences need no judging again."""
    replayed: bool = False
    taken_until: datetime | None = None
    """By the wall clock: how long the process that is judging it keeps others away."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Passage(Record):
    """A stretch of a source. One without a `rest` is in no index, since its claims are."""

    source_id: str
    created_at: datetime = BEGINNING
    start: int
    end: int
    text: str
    rest: str
    """Its sentences from which no claim was taken."""
    turn: str | None = None
    """Sorts it among the passages of its thread, or else of its source. None if it is alone."""
    kind: SourceKind
    author: str
    system: str
    stated_at: datetime
    valid_from: datetime = BEGINNING
    valid_to: datetime = FOREVER

    @property
    def search_text(self) -> str:
        return f"{self.author}: {self.text}"

    @property
    def embedded_text(self) -> str:
        return self.search_text


@dataclass(frozen=True, slots=True, kw_only=True)
class SyncMark(Record):
    """How far a connector has come with one item, or one of its cursors. It holds no text.

    It is replaced in place and takes no stamp of its own, since no belief rests on it.
    """

    feed: str
    collection: str
    revision: str
    written_at: datetime = BEGINNING
    """When the item was written, in its own system."""
    records: tuple[str, ...] = ()
    """For each source that it gave: its record, whether it is personal, and its words' digest."""
