"""The little that ranking needs to know of a memory or a passage."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from graph.clocks import BEGINNING, FOREVER
from graph.records import Passage, Use, Version
from graph.store.tables import table
from graph.store.wire import instant, micros

# Only so many of a memory's assertions are looked at. A tag counts the rest itself.
MOST_SUPPORTS = 20


@dataclass(slots=True)
class Sketch:
    id: str
    text: str
    """What a hit would show, but for any sentence that no longer holds."""
    around: str
    """Further words of the same source."""
    author: str
    source_id: str
    stated_at: datetime
    created_at: datetime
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
    revised: bool
    valid_from: datetime = BEGINNING
    valid_to: datetime = FOREVER
    origins: int | None = None
    """Its independent sources; None if counting them takes more than a glance."""
    doublings: int = 0
    """How often its use count had doubled."""


_COMMON = f"n.id, n.author, n.source_id, {micros('n.stated_at')}, {micros('n.created_at')}"
_LINKS = "COUNT { (n)<-[:SUPPORTS]-() }"
_ORIGINS = f"""CASE WHEN {_LINKS} > {MOST_SUPPORTS} OR n.folds IS NOT NULL THEN null
    WHEN {_LINKS} < 2 THEN 1 ELSE COUNT {{
    MATCH (n)<-[link:SUPPORTS]-(a) WHERE link.recorded_at <= $at AND $at < link.superseded_at
    RETURN DISTINCT a.kind, toLower(a.author) }} END"""
_DOUBLINGS = f"""COUNT {{ {table(Use).seek("id", "n.id", "u", "n.space")}
    UNWIND u.doubled_at AS moment WITH moment WHERE moment <= $used_by RETURN moment }}"""

PASSAGE_CELLS = f"[{_COMMON}, n.text, n.kind <> 'AGENT', left(n.turn, 24), n.start]"
MEMORY_CELLS = f"""[{_COMMON}, coalesce(n.search_text, ''), n.trusted, n.subject, n.predicate,
    n.object, n.about, n.slot, n.claim_key, n.type, n.value_type, n.wording, n.successor,
    n.revised_at IS NOT NULL, {micros("n.valid_from")}, {micros("n.valid_to")},
    {_ORIGINS}, {_DOUBLINGS}]"""


def passage_from(cells: list[Any]) -> PassageSketch:
    id_, author, source, stated, created, text, trusted, thread, start = cells
    times = instant(stated), instant(created or 0)
    return PassageSketch(id_, text, "", author, source, *times, trusted, thread, start)


def memory_from(cells: list[Any]) -> MemorySketch:
    id_, author, source, stated, created, words, trusted, subject, predicate, object_ = cells[:10]
    about, slot, key, type_, value_type, wording, successor, revised = cells[10:18]
    start, end, origins, doublings = cells[18:]
    text, _, around = words.partition("\n")
    return MemorySketch(
        *(id_, text, around, author, source, instant(stated), instant(created), trusted),
        *(subject, predicate, object_, about or [], slot, key, type_, value_type),
        *(wording, successor, revised, instant(start), instant(end), origins, doublings),
    )


def sketch_of(r: Version | Passage) -> Sketch:
    if isinstance(r, Version):
        return memory_sketch(r)
    return PassageSketch(
        *(r.id, r.text, "", r.author, r.source_id, r.stated_at),
        *(r.created_at, r.kind != "AGENT", r.turn and r.turn[:24], r.start),
    )


def memory_sketch(r: Version) -> MemorySketch:
    text, _, around = r.search_text.partition("\n")
    return MemorySketch(
        *(r.id, text, around, r.author, r.source_id, r.stated_at, r.created_at, r.trusted),
        *(r.subject, r.predicate, r.object, list(r.about), r.slot, r.claim_key, r.type),
        *(r.value_type, r.wording, r.successor, r.revised, r.valid_from, r.valid_to),
    )
