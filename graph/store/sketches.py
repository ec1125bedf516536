"""What it takes to rank a memory or a passage, and to show it with its tag."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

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
    about: list[str]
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


def _times(*names: str) -> str:
    return ", ".join(micros(f"n.{name}") for name in names)


_COMMON = f"""n.id, n.scope, n.system, n.author, n.source_id,
    {_times("stated_at", "created_at", "recorded_at")}"""
_LINKS = "COUNT { (n)<-[:SUPPORTS]-() }"
_ORIGINS = f"""CASE WHEN {_LINKS} > {MOST_SUPPORTS} OR n.folds IS NOT NULL THEN null
    WHEN {_LINKS} < 2 THEN 1 ELSE COUNT {{
    MATCH (n)<-[link:SUPPORTS]-(a) WHERE link.recorded_at <= $at AND $at < link.superseded_at
    RETURN DISTINCT a.kind, toLower(a.author) }} END"""
_DOUBLINGS = f"""COUNT {{ {table(Use).seek("id", "n.id", "u", "n.space")}
    UNWIND u.doubled_at AS moment WITH moment WHERE moment <= $used_by RETURN moment }}"""

PASSAGE_CELLS = f"[{_COMMON}, n.text, n.kind <> 'AGENT', left(n.turn, 24), n.start]"
MEMORY_CELLS = f"""[{_COMMON}, n.content, coalesce(n.search_text, ''), n.trusted, n.subject,
    n.predicate, n.object, coalesce(n.about, []), n.slot, n.claim_key, n.type, n.value_type,
    n.wording, n.successor, n.rivals IS NOT NULL,
    {_times("revised_at", "superseded_at", "valid_from", "valid_to")}, {_ORIGINS}, {_DOUBLINGS}]"""


def _common(cells: list[Any]) -> tuple[Any, ...]:
    return *cells[:5], instant(cells[5]), instant(cells[6] or 0), instant(cells[7])


def passage_from(cells: list[Any]) -> PassageSketch:
    text, *rest = cells[8:]
    return PassageSketch(*(*_common(cells), text, text, "", *rest))


def memory_from(cells: list[Any]) -> MemorySketch:
    content, words, *own, revised, superseded, start, end, origins, doublings = cells[8:]
    text, _, around = words.partition("\n")
    times = revised and instant(revised), instant(superseded), instant(start), instant(end)
    return MemorySketch(*(*_common(cells), content, text, around, *own, *times, origins, doublings))


def _common_of(r: Version | Passage) -> tuple[Any, ...]:
    return r.id, r.scope, r.system, r.author, r.source_id, r.stated_at, r.created_at, r.recorded_at


def sketch_of(r: Version | Passage) -> Sketch:
    if isinstance(r, Version):
        return memory_sketch(r)
    own = r.text, r.text, "", r.kind != "AGENT", r.turn and r.turn[:24], r.start
    return PassageSketch(*(*_common_of(r), *own))


def memory_sketch(r: Version) -> MemorySketch:
    text, _, around = r.search_text.partition("\n")
    own = (
        *(r.content, text, around, r.trusted, r.subject, r.predicate, r.object, list(r.about)),
        *(r.slot, r.claim_key, r.type, r.value_type, r.wording, r.successor, bool(r.rivals)),
        *(r.revised_at, r.superseded_at, r.valid_from, r.valid_to),
    )
    return MemorySketch(*(*_common_of(r), *own))
