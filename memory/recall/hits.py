"""What recall is asked for, and what it gives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from graph.claims import MemoryType
from graph.clocks import Moment
from graph.records import Version
from graph.store.sketches import MemorySketch, PassageSketch, Sketch, memory_sketch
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
    also: list[MemorySketch] = field(default_factory=list)
    """The other memories that its sentence gave."""
    as_said: bool = False
    """Whether a memory is better shown by its source's own sentence."""

    @property
    def score(self) -> float:
        return sum(self.parts.values())


@dataclass(frozen=True, slots=True)
class Hit:
    sketch: Sketch
    versions: Callable[[], Mapping[str, Version]]
    """The whole memories of its page, by id. Most callers never need them."""
    parts: dict[Signal, float] = field(default_factory=dict)
    relevance: float = 0
    """Its score before standing, age, confirmation and use."""
    weak: bool = False
    """Whether nothing matched the question, and this is only among the nearest."""
    also: tuple[MemorySketch, ...] = ()
    """The other memories that a memory's sentence gave."""
    as_said: bool = False
    """Whether a memory shows its source's own sentence, in place of the claims read from it."""

    @classmethod
    def of(cls, version: Version) -> "Hit":
        return cls(memory_sketch(version), lambda: {version.id: version})

    @property
    def memory(self) -> Version | None:
        return self.versions().get(self.sketch.id) if self.sketches else None

    @property
    def sketches(self) -> tuple[MemorySketch, ...]:
        """Of all the memories that it shows."""
        return (self.sketch, *self.also) if isinstance(self.sketch, MemorySketch) else ()

    @property
    def memories(self) -> list[Version]:
        return [*filter(None, (self.versions().get(each.id) for each in self.sketches))]

    @property
    def outdated(self) -> tuple[str, ...]:
        """The words of a passage that no longer hold."""
        words = self.sketch.outdated.values() if isinstance(self.sketch, PassageSketch) else ()
        return tuple(dict.fromkeys(words))

    @property
    def text(self) -> str:
        if not isinstance(self.sketch, MemorySketch):
            return " ".join(self.sketch.whole.split())
        if self.as_said:
            return " ".join(self.sketch.wording.split())
        return " ".join(each.whole for each in self.sketches)

    @property
    def score(self) -> float:
        return sum(self.parts.values())

    def tag(self, view: View) -> str:
        sketch = self.sketch
        if not isinstance(sketch, MemorySketch):
            return tags.passage_tag(view, sketch, outdated=bool(self.outdated), weak=self.weak)
        origins = None if view.snapshot.hypothetical else sketch.origins
        if not origins and self.memory:
            origins = view.independent_sources(self.memory)
        return tags.memory_tag(view, sketch, origins or 1, weak=self.weak)
