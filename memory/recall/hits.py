"""What recall is asked for, and what it gives."""

from dataclasses import dataclass, field
from enum import StrEnum

from graph.claims import MemoryType
from graph.clocks import Moment
from graph.records import Passage, Version
from graph.store.sketches import Sketch
from memory.recall import tags
from memory.view import View


class Order(StrEnum):
    RELEVANCE = "RELEVANCE"
    CREATED = "CREATED"
    CHANGED = "CHANGED"


class Signal(StrEnum):
    WORDS = "WORDS"
    MEANING = "MEANING"
    ENTITY = "ENTITY"
    NEIGHBOUR = "NEIGHBOUR"
    THREAD = "THREAD"
    AUTHOR = "AUTHOR"
    DATE = "DATE"
    ANSWER = "ANSWER"
    STANDING = "STANDING"
    RECENCY = "RECENCY"
    CONFIRMATION = "CONFIRMATION"
    USE = "USE"
    REPETITION = "REPETITION"


@dataclass(frozen=True, slots=True, kw_only=True)
class Only:
    """Filters. A window includes both its ends, and an empty tuple allows everything."""

    created_from: Moment | None = None
    created_to: Moment | None = None
    changed_from: Moment | None = None
    changed_to: Moment | None = None
    types: tuple[MemoryType, ...] = ()
    entity: str | None = None
    """A name, alias or id."""
    systems: tuple[str, ...] = ()


@dataclass(slots=True)
class Scored:
    sketch: Sketch
    parts: dict[Signal, float]
    relevance: float
    """Its score before standing, age, confirmation and use."""
    also: list[str] = field(default_factory=list)
    """Ids of the other memories that its sentence gave."""
    as_said: bool = False
    """Whether a memory is better shown by its source's own sentence."""

    @property
    def score(self) -> float:
        return sum(self.parts.values())


@dataclass(frozen=True, slots=True)
class Hit:
    record: Version | Passage
    parts: dict[Signal, float] = field(default_factory=dict)
    relevance: float = 0
    """Its score before standing, age, confirmation and use."""
    origins: int | None = None
    """A memory's independent sources, if they have been counted."""
    weak: bool = False
    """Whether nothing matched the question, and this is only among the nearest."""
    also: tuple[Version, ...] = ()
    """The other memories that a memory's sentence gave."""
    outdated: tuple[str, ...] = ()
    """The words of a passage that no longer hold."""
    as_said: bool = False
    """Whether a memory shows its source's own sentence, in place of the claims read from it."""

    @property
    def source_id(self) -> str:
        return self.record.source_id

    @property
    def memory(self) -> Version | None:
        return self.record if isinstance(self.record, Version) else None

    @property
    def memories(self) -> tuple[Version, ...]:
        return (self.memory, *self.also) if self.memory else ()

    @property
    def text(self) -> str:
        if isinstance(self.record, Passage):
            return " ".join(self.record.text.split())
        if self.as_said:
            return " ".join(self.record.wording.split())
        return " ".join(memory.content for memory in self.memories)

    @property
    def score(self) -> float:
        return sum(self.parts.values())

    def tag(self, view: View) -> str:
        if isinstance(self.record, Version):
            return tags.memory_tag(view, self.record, self.origins, weak=self.weak)
        return tags.passage_tag(view, self.record, outdated=bool(self.outdated), weak=self.weak)
