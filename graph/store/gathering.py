"""Collects what may answer a question, in one query: by words, meaning, names and threads."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from typing import Any

import numpy as np
from neo4j.vector import Vector
from numpy.typing import NDArray

from graph.claims import Claim
from graph.clocks import Interval
from graph.records import Entity, Name, Passage, Review, Version
from graph.store.filters import Filter
from graph.store.search import NEAREST, nearest
from graph.store.sketches import (
    MEMORY_CELLS,
    PASSAGE_CELLS,
    MemorySketch,
    PassageSketch,
    Sketch,
    memory_from,
    passage_from,
)
from graph.store.snapshot import BELIEVED, RECORDED, Snapshot
from graph.store.tables import table

PASSAGE_DEPTH = 2
"""Passages are taken from this many times further down: talk matches more loosely than facts."""
SEEDS = 6
"""How many of the best by words, and of the best by meaning, bring the turns around them."""
TURNS = 2
MOST_NAMED = 4
PER_ENTITY = 4
BRIDGES = 2
MOST_FOLLOWED = 16
MOST_SCANNED = 1_000
LONGEST_SENTENCE = 1_000
"""How far before a passage a sentence may start that reaches into it."""
NO_WORDS = "space:none"


@dataclass(frozen=True, kw_only=True)
class Bounds:
    """What every candidate must meet, besides being believed."""

    only: Filter = field(default_factory=Filter)
    """On properties of the vector index, with no upper bound on `recorded_at`."""
    changed_by: datetime
    entity_ids: tuple[str, ...] = ()
    entity_names: tuple[str, ...] = ()

    @property
    def cypher(self) -> str:
        concerns = """ AND (n.subject IN $ids OR n.object IN $ids
            OR any(id IN n.about WHERE id IN $ids) OR n:Passage AND n.search_text =~ $names)"""
        return f"{_TIMELY}{self.only.cypher}{concerns if self.entity_ids else ''}"

    @property
    def parameters(self) -> dict[str, Any]:
        named = {"ids": list(self.entity_ids), "names": self._pattern} if self.entity_ids else {}
        return {"until": self.changed_by, **self.only.parameters, **named}

    @property
    def _pattern(self) -> str:
        names = (r"\W+".join(re.findall(r"\w+", name)) for name in self.entity_names)
        return rf"(?isU).*\b(?:{'|'.join(filter(None, names)) or '(?!)'})\b.*"

    def keeps(self, record: Version | Passage) -> bool:
        if not self.only.keeps(record) or (isinstance(record, Version) and record.revised):
            return False
        if not self.entity_ids:
            return True
        if isinstance(record, Version):
            return any(id_ in self.entity_ids for id_ in record.entities)
        return bool(re.fullmatch(self._pattern.replace("U", "", 1), record.search_text))


@dataclass(frozen=True, kw_only=True)
class Search:
    bounds: Bounds
    words: str | None = None
    """A Lucene query."""
    vector: NDArray[np.float32] | None = None
    large: bool = False
    """Whether the workspace is, which `search.nearest` asks."""
    name_keys: Sequence[str] = ()
    stated: Interval | None = None
    """Also look among what was said then."""
    valid_at: datetime
    used_by: datetime
    by_words: int
    by_meaning: int
    crowded: Sequence[str] = ()
    """Texts, and slots of ended memories, of which enough have been seen."""
    by_meaning_only: Filter = field(default_factory=Filter)
    """More conditions for the search by meaning."""


@dataclass
class Pool:
    sketches: dict[str, Sketch] = field(default_factory=dict)
    worded: list[str] = field(default_factory=list)
    similarity: dict[str, float] = field(default_factory=dict)
    named: dict[str, str] = field(default_factory=dict)
    """From an entity's id to the name by which the question calls it."""
    previous: dict[str, str] = field(default_factory=dict)
    """From a passage to the one before it."""

    def absorb(self, other: "Pool") -> None:
        self.sketches |= other.sketches
        self.similarity |= other.similarity
        self.previous |= other.previous


_TIMELY = "n.recorded_at <= $until AND n.superseded_at > $at"
_HOLDS = "n.valid_from <= $valid AND n.valid_to > $valid"
_SKETCHES = f"""CALL (found) {{ UNWIND found AS n WITH DISTINCT n
    RETURN collect(CASE WHEN n:Memory THEN {MEMORY_CELLS} END) AS memories,
        collect(CASE WHEN n:Passage THEN {PASSAGE_CELLS} END) AS passages }}"""


def gather(snapshot: Snapshot, search: Search) -> Pool:
    bounds = search.bounds
    meaning = search.vector is not None
    indexed = Filter(bounds.only.tests + search.by_meaning_only.tests)
    cypher = _cypher(
        bounds.cypher,
        f"n.space IN $spaces AND {_TIMELY}{indexed.cypher}" if meaning else None,
        dated=bool(search.stated),
        entity=bool(bounds.entity_ids),
    )
    ((memories, passages, worded, similar, named, threads),) = snapshot.query(
        cypher,
        # Neo4j plans again for each size of a list or string parameter, but not inside a map.
        ask={
            "words": search.words or NO_WORDS,
            "keys": list(search.name_keys),
            "crowded": list(search.crowded),
        },
        vector=Vector(search.vector) if search.vector is not None else None,
        large=search.large,
        since=(search.stated or Interval()).start,
        till=(search.stated or Interval()).end,
        valid=search.valid_at,
        used_by=_microseconds(search.used_by),
        by_words=search.by_words,
        by_meaning=search.by_meaning,
        breadth=max(NEAREST, PASSAGE_DEPTH * search.by_meaning),
        **bounds.parameters | indexed.parameters,
    )
    return Pool(
        _by_id(memories, passages),
        worded,
        # Neo4j gives a cosine as a number from 0 to 1.
        {id_: 2 * score - 1 for id_, score in similar},
        dict(reversed(named)),
        {id_: turns[place] for turns in threads for place, id_ in enumerate(turns[1:])},
    )


@lru_cache(256)
def _cypher(kept: str, indexed: str | None, *, dated: bool, entity: bool) -> str:
    """Each step is a CALL, since planning the same as nested COLLECTs takes seconds."""
    similar = [_by_meaning(indexed, kept)] if indexed else []
    if indexed and dated:
        then = f"{indexed} AND n.stated_at >= $since AND n.stated_at < $till"
        similar.append(_by_meaning(then, kept))
    if indexed and entity:
        similar.append(_by_meaning_of_entity(kept))
    pairs = [
        f"""CALL () {{ {arm} WITH collect([n, score]) AS pairs RETURN pairs[..$by_meaning]
            + [pair IN pairs[$by_meaning..] WHERE pair[0]:Passage] AS similar{place} }}"""
        for place, arm in enumerate(similar)
    ]
    # Hints fix the plan, so making it again as the database grows would gain nothing.
    return f"""replan=skip
        CALL () {{ {_by_words(kept)} WITH collect(n) AS nodes
            RETURN nodes[..$by_words] + [n IN nodes[$by_words..] WHERE n:Passage] AS worded }}
        {" ".join(pairs)}
        CALL () {{ {_NAMED} RETURN collect([n.id, key]) AS named }}
        WITH worded, named, [pair IN named | pair[0]] AS ids,
            {" + ".join(f"similar{place}" for place in range(len(similar))) or "[]"} AS similar
        LET alike = [pair IN similar | pair[0]]
        LET seeds = worded[..{SEEDS}] + [n IN alike[..{SEEDS}] WHERE NOT n IN worded[..{SEEDS}]]
        CALL (worded, alike) {{ {_threads(kept)} RETURN collect(turns) AS threads }}
        LET near = reduce(nodes = seeds, turns IN threads | nodes + turns)
        CALL (ids, seeds) {{ {_newest("subject", f"ids + {_FAR_ENDS}", kept)} AS of_subjects }}
        CALL (ids) {{ {_newest("object", "ids", kept)} AS of_objects }}
        CALL (seeds) {{ {_holders(kept)} RETURN collect(n) AS holders }}
        LET found = worded + alike + near + of_subjects + of_objects + holders
        {_SKETCHES}
        RETURN memories, passages, [n IN worded | n.id],
            [pair IN similar | [pair[0].id, pair[1]]], named,
            [turns IN threads | [n IN turns | n.id]]"""


def _by_words(kept: str) -> str:
    # The index's own limit would cut before the filters, and saves nothing.
    return f"""CALL db.index.fulltext.queryNodes('search_words', $ask.words) YIELD node AS n
        WHERE n.space IN $spaces AND {kept} AND (size($ask.crowded) = 0 OR CASE
            WHEN n:Passage THEN NOT n.text IN $ask.crowded
            ELSE {_HOLDS} OR NOT n.slot IN $ask.crowded END)
        WITH n LIMIT {PASSAGE_DEPTH} * $by_words"""


def _by_meaning(indexed: str, kept: str) -> str:
    most = f"{PASSAGE_DEPTH} * $by_meaning"
    if "$ids" not in kept:
        return nearest(indexed, most)
    return f"{nearest(indexed, '$breadth')} FILTER {kept} WITH n, score LIMIT {most}"


def _of_entity(kept: str) -> str:
    return f"""UNWIND $spaces AS space UNWIND $ids AS id {table(Entity).seek("id", "id", "e")}
        MATCH (e)<-[:ABOUT|MENTIONS]-(n:Memory) WHERE {kept}"""


def _by_meaning_of_entity(kept: str) -> str:
    return f"""{_of_entity(kept)} WITH n LIMIT {MOST_SCANNED}
        WITH n, vector.similarity.cosine(n.embedding, $vector) AS score
        ORDER BY score DESC LIMIT $by_meaning"""


_NAMED = f"""UNWIND $ask.keys AS key UNWIND $spaces AS space {table(Name).seek("key", "key")}
    WHERE {BELIEVED} WITH n, key LIMIT {MOST_NAMED}"""

# The named entities' neighbours, by way of the relationships that match best.
_FAR_ENDS = f"""[m IN seeds WHERE m.object IS NOT NULL AND (m.subject IN ids XOR m.object IN ids)
    | CASE WHEN m.subject IN ids THEN m.object ELSE m.subject END][..{BRIDGES}]"""


def _newest(end: str, entities: str, kept: str) -> str:
    return f"""UNWIND {entities} AS entity UNWIND $spaces AS space
        CALL (space, entity) {{ {table(Version).seek(end, "entity")} WHERE n:Memory AND {kept}
            RETURN n ORDER BY n.space DESC, n.{end} DESC, n.recorded_at DESC LIMIT {PER_ENTITY} }}
        RETURN collect(n)"""


def _threads(kept: str) -> str:
    def side(low: str, high: str, way: str) -> str:
        return f"""MATCH (n:Passage {{space: space}}) USING INDEX SEEK n:Passage(space, turn)
            WHERE n.turn > {low} AND n.turn < {high} AND {kept}
            WITH n ORDER BY n.space {way}, n.turn {way} LIMIT {TURNS} RETURN collect(n)"""

    return f"""UNWIND [n IN worded WHERE n:Passage][..{SEEDS}]
            + [n IN alike WHERE n:Passage][..{SEEDS}] AS seed
        WITH DISTINCT seed WHERE seed.turn IS NOT NULL
        WITH seed, seed.space AS space, seed.turn AS turn, left(seed.turn, 24) AS thread
        CALL (space, turn, thread) {{ {side("thread", "turn", "DESC")} AS earlier }}
        CALL (space, turn, thread) {{ {side("turn", "thread + '~'", "ASC")} AS later }}
        WITH reverse(earlier) + [seed] + later AS turns"""


def _holders(kept: str) -> str:
    """What holds in place of the best memories that have ended."""
    return f"""UNWIND [old IN seeds WHERE old.valid_to <= $valid] AS old
        WITH DISTINCT old.space AS space, old.slot AS slot
        {table(Version).seek("slot", "slot")} WHERE n:Memory AND {kept} AND {_HOLDS}
        WITH n LIMIT {MOST_FOLLOWED}"""


@dataclass(frozen=True, slots=True)
class Told:
    """A claim or statement, and where its source tells it."""

    source_id: str
    start: int
    end: int
    claim: Claim


def told_in(snapshot: Snapshot, passages: Collection[PassageSketch]) -> list[Told]:
    """What these affirm. What a reviewer rejected is given too, since its words are still there."""
    ((rows,),) = snapshot.query(
        f"""replan=skip UNWIND $ask.passages AS passage UNWIND $spaces AS space
        WITH space, passage[0] AS source, passage[1] AS start, passage[2] AS end
        MATCH (n:Assertion {{space: space, source_id: source}})
        USING INDEX SEEK n:Assertion(space, source_id, span_start)
        WHERE n.span_start >= start - {LONGEST_SENTENCE} AND n.span_start < end
            AND n.span_end > start AND {RECORDED} AND NOT n.stance IN ['ENDS', 'DENIES']
            AND CASE WHEN $at < n.superseded_at THEN true ELSE EXISTS {{
                {table(Review).seek("id", "n.id", "r")}
                WHERE r.outcome = 'REJECTED' AND r.recorded_at <= $at }} END
        RETURN collect(DISTINCT
            [source, n.span_start, n.span_end, n.subject, n.predicate, n.object, n.value])""",
        ask={"passages": [[p.source_id, p.start, p.start + len(p.text)] for p in passages]},
    )
    return [Told(source, start, end, Claim(*claim)) for source, start, end, *claim in rows]


def passages_with(snapshot: Snapshot, quotes: Collection[tuple[str, str]]) -> list[Passage]:
    """For each source's id and some of its words, the first passage that has them."""
    return snapshot.records(
        Passage,
        f"""UNWIND $ask.quotes AS quote UNWIND $spaces AS space CALL (quote, space) {{
            {table(Passage).seek("source_id", "quote[0]")}
            WHERE {BELIEVED} AND n.text CONTAINS quote[1] RETURN n ORDER BY n.start LIMIT 1 }}""",
        ask={"quotes": list(map(list, quotes))},
    )


def of_claims(
    snapshot: Snapshot, search: Search, keys: Collection[str]
) -> list[tuple[MemorySketch, bool]]:
    """The memories of some claims, revised ones too, and whether each is within the bounds."""
    ((rows,),) = snapshot.query(
        f"""replan=skip UNWIND $ask.keys AS key UNWIND $spaces AS space
        {table(Version).seek("claim_key", "key")} WHERE {BELIEVED}
        RETURN collect([{MEMORY_CELLS}, n:Memory AND {search.bounds.cypher}])""",
        ask={"keys": list(keys)},
        used_by=_microseconds(search.used_by),
        **search.bounds.parameters,
    )
    return [(memory_from(cells), bool(kept)) for cells, kept in rows]


def in_order(
    snapshot: Snapshot, search: Search, by: str, limit: int, *, ascending: bool
) -> dict[str, Sketch]:
    """The first by a property: of the entity's memories, of what has the words, or of all."""
    kept = search.bounds.cypher
    order = f"n.{by} {'ASC' if ascending else 'DESC'}"
    arms = []
    if search.words:
        only_passages = "AND n:Passage" if search.bounds.entity_ids else ""
        arms.append(
            f"""CALL db.index.fulltext.queryNodes('search_words', $words) YIELD node AS n
            WHERE n.space IN $spaces {only_passages} AND {kept} RETURN n ORDER BY {order}"""
        )
    if search.bounds.entity_ids:
        arms.append(f"{_of_entity(kept)} RETURN n ORDER BY {order}")
    lists = [f"COLLECT {{ {arm} LIMIT $limit }}" for arm in arms] or [
        f"""COLLECT {{ UNWIND $spaces AS space CALL (space) {{
            {table(kind).scan()} WHERE n:Searchable AND {kept}
            RETURN n ORDER BY n.space {order.split()[1]}, {order} LIMIT $limit }} RETURN n }}"""
        for kind in (Version, Passage)
    ]
    ((memories, passages),) = snapshot.query(
        f"LET found = {' + '.join(lists)} {_SKETCHES} RETURN memories, passages",
        words=search.words,
        limit=limit,
        used_by=_microseconds(search.used_by),
        **search.bounds.parameters,
    )
    return _by_id(memories, passages)


def _by_id(memories: Iterable[list[Any]], passages: Iterable[list[Any]]) -> dict[str, Sketch]:
    return {s.id: s for s in (*map(memory_from, memories), *map(passage_from, passages))}


def _microseconds(moment: datetime) -> int:
    return round(moment.timestamp() * 1_000_000)
