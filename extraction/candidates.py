"""What goes into extraction, and what comes out."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from graph.claims import Claim, EntityKind, MemoryType, SourceKind, Stance, entity_id


@dataclass(frozen=True, slots=True, order=True)
class Span:
    """Character offsets into a text, the end excluded."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def meets(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(frozen=True, slots=True, kw_only=True)
class Message:
    text: str
    kind: SourceKind
    author: str
    stated_at: datetime
    thread: str | None = None


class ValueType(StrEnum):
    MONEY = "MONEY"
    NUMBER = "NUMBER"
    PERCENTAGE = "PERCENTAGE"
    DATE = "DATE"
    TIME = "TIME"
    NAME = "NAME"
    PLACE = "PLACE"
    TEXT = "TEXT"


@dataclass(frozen=True, slots=True)
class Value:
    text: str
    """As it was written."""
    key: str
    """Equal for every spelling of the same value."""
    type: ValueType = ValueType.TEXT


@dataclass(frozen=True, slots=True)
class Mention:
    """An entity, known already or not.

    With `known_id`, a name that the entity does not have yet becomes an alias, or its name if it
    holds every word of the old one. Without, the name alone decides which entity is meant.
    """

    name: str
    kind: EntityKind = EntityKind.THING
    known_id: str | None = None
    aliases: tuple[str, ...] = ()
    identifiers: tuple[str, ...] = ()
    """Email addresses, domains and external ids. Namesakes are told apart by their addresses."""

    @property
    def id(self) -> str:
        return self.known_id or entity_id(self.name)


@dataclass(frozen=True, slots=True, kw_only=True)
class Candidate:
    """A claim that a text makes, with exactly one of `object` and `value`."""

    subject: Mention
    predicate: str
    object: Mention | None = None
    value: Value | None = None
    stance: Stance = Stance.HOLDS
    valid_from: datetime | None = None
    valid_to: datetime | None = None
    span: Span
    """The words that prove it: a sentence, clause or line."""
    content: str
    """The claim as a sentence that stands alone, in the affirmative whatever the stance.

    It has full names, the value as it was written, and no value that this one replaces.
    """
    type: MemoryType = MemoryType.FACT
    about: tuple[Mention, ...] = ()
    """Other entities that it concerns."""
    successor: "Candidate | None" = None
    """On ENDS or DENIES, another candidate of the same text that takes this claim's place."""
    gist: str = ""
    """Extraction's own notes on the wording. Stored, and handed back with the known fact."""
    doubt: str | None = None
    """Why a person should look at it first, if there is a reason."""
    by_model: bool = False
    plain: bool = True
    """Whether its wording leaves no room for a misreading. If not, it founds nothing new."""

    @property
    def claim(self) -> Claim:
        return Claim(
            self.subject.id,
            self.predicate,
            self.object.id if self.object else None,
            self.value.key if self.value else None,
        )


@dataclass(frozen=True, slots=True)
class Telling:
    """A sentence that asserts or prescribes something, whether or not a claim was read from it."""

    span: Span
    type: MemoryType
    named: tuple[Mention, ...]
    stands_alone: bool
    """If not, it is a fragment, which means something only after what introduces it."""


@dataclass(frozen=True, slots=True)
class Reading:
    """All that was made of one text."""

    candidates: tuple[Candidate, ...] = ()
    unread: tuple[Span, ...] = ()
    """Parts that seem to state something, from which no claim could be taken."""
    sentences: tuple[Span, ...] = ()
    """The author's own sentences and lines, in order: no quoted reply, no signature."""
    tellings: tuple[Telling, ...] = ()
    statements: tuple[Candidate, ...] = ()
    """The tellings that gave no claim, in their own words. Only a whole text has them."""
