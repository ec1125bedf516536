"""What it takes to rank a memory or a passage, and to show it with its tag."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from graph.claims import SourceKind
from graph.records import Passage, Use, Version
from graph.store.tables import table
from graph.store.wire import instant, micros

# Only so many of a memory's assertions are looked at. A tag counts the rest itself.
MOST_SUPPORTS = 20


@dataclass(slots=True)
class Sketch:
    id: str
    scope: str
    system: str
    author: str
    source_id: str
    stated_at: datetime
    created_at: datetime
    recorded_at: datetime
    whole: str
    """A memory's content, or all of a passage."""
    text: str
    """What is matched: without any sentence that no longer holds."""
    around: str
    """Further words of the same source."""
    trusted: bool


@dataclass(slots=True)
class PassageSketch(Sketch):
    thread: str | None
    start: int
    claims: list[str] = field(default_factory=list)
    """Keys of the claims and statements that it gave."""
    outdated: dict[str, str] = field(default_factory=dict)
    """By key, the words of those that no longer hold."""
    unclaimed: frozenset[str] = frozenset()
    """The terms of its sentences that are no memory."""
    spent: bool = False
    """Whether it is no more than one memory's sentence, or than what no longer holds."""


@dataclass(slots=True)
class MemorySketch(Sketch):
    subject: str
    predicate: str
    object: str | None
    about: Sequence[str]
    slot: str
    claim_key: str
    type: str
    value_type: str | None
    wording: str
    successor: str | None
    disputed: bool
    revised_at: datetime | None
    superseded_at: datetime
    valid_from: datetime
    valid_to: datetime
    origins: int | None = None
    """Its independent sources; None if counting them takes more than a glance."""
    doublings: int = 0
    """How often its use count had doubled."""

    @property
    def revised(self) -> bool:
        return self.revised_at is not None


_LINKS = "COUNT { (n)<-[:SUPPORTS]-() }"
_ORIGINS = f"""CASE WHEN {_LINKS} > {MOST_SUPPORTS} OR n.folds IS NOT NULL THEN null
    WHEN {_LINKS} < 2 THEN 1 ELSE COUNT {{
    MATCH (n)<-[link:SUPPORTS]-(a) WHERE link.recorded_at <= $at AND $at < link.superseded_at
    RETURN DISTINCT a.kind, toLower(a.author) }} END"""
_DOUBLINGS = f"""COUNT {{ {table(Use).seek("id", "n.id", "u", "n.space")}
    UNWIND u.doubled_at AS moment WITH moment WHERE moment <= $used_by RETURN moment }}"""

_COMMON = (
    *("id", "scope", "system", "author", "source_id"),
    *("stated_at", "created_at", "recorded_at"),
)
_OF_PASSAGE = (*_COMMON, "text", "kind", "turn", "start")
_OF_MEMORY = (
    *(*_COMMON, "content", "search_text", "wording", "trusted", "rivals", "successor", "about"),
    *("subject", "predicate", "object", "slot", "claim_key", "type", "value_type"),
    *("revised_at", "superseded_at", "valid_from", "valid_to"),
)
_TIMES = [name for name in _OF_MEMORY if name.endswith("_at") or name.startswith("valid_")]


def _cells(names: Iterable[str]) -> str:
    return ", ".join(micros(f"n.{name}") if name in _TIMES else f"n.{name}" for name in names)


PASSAGE_CELLS = f"[{_cells(_OF_PASSAGE)}]"
MEMORY_CELLS = f"[{_cells(_OF_MEMORY)}, {_ORIGINS}, {_DOUBLINGS}]"


def passage_from(cells: list[Any]) -> PassageSketch:
    return _passage(**_named(_OF_PASSAGE, cells))


def memory_from(cells: list[Any]) -> MemorySketch:
    return _memory(**_named((*_OF_MEMORY, "origins", "doublings"), cells))


def sketch_of(record: Version | Passage) -> Sketch:
    if isinstance(record, Version):
        return memory_sketch(record)
    return _passage(**{name: getattr(record, name) for name in _OF_PASSAGE})


def memory_sketch(version: Version) -> MemorySketch:
    return _memory(**{name: getattr(version, name) for name in _OF_MEMORY})


def _named(names: Iterable[str], cells: list[Any]) -> dict[str, Any]:
    named = dict(zip(names, cells, strict=True))
    return named | {name: instant(named[name]) for name in _TIMES if named.get(name) is not None}


def _passage(text: str, kind: str, turn: str | None, **rest: Any) -> PassageSketch:
    trusted, thread = kind != SourceKind.AGENT, turn and turn[:24]
    return PassageSketch(whole=text, text=text, around="", trusted=trusted, thread=thread, **rest)


def _memory(
    content: str, search_text: str | None, about: Any, rivals: Any, **rest: Any
) -> MemorySketch:
    text, _, around = (search_text or "").partition("\n")
    return MemorySketch(
        whole=content, text=text, around=around, about=about or (), disputed=bool(rivals), **rest
    )
