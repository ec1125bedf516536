"""What sources said, and what reviewers made of it."""

import json
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from graph.claims import Claim, EntityKind, MemoryType, SourceKind, Stance
from graph.clocks import FOREVER
from graph.policy import NOTE, STATEMENT
from graph.records.base import Record


@dataclass(frozen=True, slots=True)
class Naming:
    """An entity as one assertion mentions it."""

    id: str
    name: str
    kind: EntityKind = EntityKind.THING
    aliases: tuple[str, ...] = ()
    identifiers: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Statement(Record):
    """A claim in a source's words: what assertions and the memories made of them share."""

    subject: str
    predicate: str
    object: str | None = None
    value: str | None = None
    value_text: str | None = None
    value_type: str | None = None
    about: tuple[str, ...] = ()
    """Ids of the other entities that it concerns."""
    content: str
    wording: str
    gist: str = ""
    type: MemoryType = MemoryType.FACT
    folds: tuple[str, ...] = ()
    """Ids of the memories that it consolidates, whose sources it keeps."""
    source_id: str
    kind: SourceKind
    author: str
    system: str
    stated_at: datetime

    @property
    def claim(self) -> Claim:
        return Claim(self.subject, self.predicate, self.object, self.value)

    @property
    def is_statement(self) -> bool:
        return self.predicate == NOTE and self.subject.startswith(STATEMENT)

    @property
    def is_note(self) -> bool:
        """Whether it was written as a free-text memory, and so is the whole of its source."""
        return self.predicate == NOTE and not self.is_statement

    @property
    def parties(self) -> tuple[str, ...]:
        """The subject and the object, where they are entities."""
        if self.predicate == NOTE:
            return ()
        return (self.subject, self.object) if self.object else (self.subject,)

    @property
    def entities(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.parties + self.about))


@dataclass(frozen=True, slots=True, kw_only=True)
class Said(Statement):
    """One claim by one source. Entity ids are as they were linked, whatever is merged later."""

    stance: Stance = Stance.HOLDS
    stated_day_end: datetime | None = None
    valid_from: datetime | None = None
    valid_to: datetime | None = None
    span_start: int
    span_end: int
    mentions: str = "[]"
    """Its `namings` as JSON."""
    successor: str | None = None
    alongside: tuple[str, ...] = ()
    updates: str | None = None
    """The memory whose id it carries on, for an update by id."""
    by_model: bool = False
    judged_by: str | None = None
    """If its source names no claim, and was judged to end this one: the judge's name."""
    judged_label: str | None = None
    judged_score: float | None = None
    judged_against: str | None = None
    """The assertion that it was read against."""

    def lies_in(self, start: int, end: int) -> bool:
        """Whether its words meet this stretch of its source."""
        return self.span_start < end and start < self.span_end

    @property
    def namings(self) -> list[Naming]:
        return [
            Naming(id_, name, EntityKind(kind), tuple(aliases), tuple(identifiers))
            for id_, name, kind, aliases, identifiers in json.loads(self.mentions)
        ]


def mentions_json(namings: list[Naming]) -> str:
    rows = [(n.id, n.name, n.kind, n.aliases, n.identifiers) for n in namings]
    return json.dumps(rows, ensure_ascii=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence(Said):
    """An assertion that the rules see. Its last four fields are filing, and may be amended."""

    reviewer: str | None = None
    slot: str = ""
    person: str | None = None
    """The subject of a job or a role, by which the leave rule finds it."""
    loaded_until: datetime = FOREVER
    """A repeat is loaded only beside an arrival stated up to this; anything else always."""
    flag: str | None = None
    """The reason of its live `Flag`."""

    @property
    def dormant(self) -> bool:
        return self.loaded_until != FOREVER


@dataclass(frozen=True, slots=True, kw_only=True)
class Proposal(Said):
    """A candidate that waits for review and supports nothing. Superseded when decided."""

    doubt: str


class FlagReason(StrEnum):
    HELD = "HELD"
    OVERRULED = "OVERRULED"
    UNREVIEWED = "UNREVIEWED"


@dataclass(frozen=True, slots=True, kw_only=True)
class Flag(Record):
    """Marks an assertion, by id, for as long as it deserves a person's attention."""

    reason: FlagReason
    explanation: str
    against: str | None = None


class ReviewOutcome(StrEnum):
    APPROVED = "APPROVED"
    EDITED = "EDITED"
    REJECTED = "REJECTED"
    UNDONE = "UNDONE"
    OVERRULED = "OVERRULED"


@dataclass(frozen=True, slots=True, kw_only=True)
class Review(Record):
    """What a person decided about the candidate or flagged assertion with this id.

    With a `label`, it is their reading of a passage in place of the judge's.
    """

    outcome: ReviewOutcome
    reviewer: str
    source_id: str
    assertion_id: str | None = None
    """The assertion that an approval made."""
    label: str | None = None
    span_start: int | None = None
    span_end: int | None = None
