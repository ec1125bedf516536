"""Finds the sources that may bear on a statement, earlier editions too."""

from collections.abc import Collection, Sequence
from datetime import datetime

import numpy as np
from neo4j.vector import Vector
from numpy.typing import NDArray

from graph.clocks import FOREVER
from graph.records import Evidence, Review, Source
from graph.store.filters import Filter
from graph.store.gathering import NO_WORDS
from graph.store.search import NEAREST, nearest
from graph.store.snapshot import BELIEVED, RECORDED, Snapshot
from graph.store.tables import table

_SINCE = f"n.space IN $spaces AND {RECORDED} AND n.stated_at >= $since"
_BY_WORDS = "CALL db.index.fulltext.queryNodes('search_words', $ask.words) YIELD node AS n"
_MOST_SLOTS = 3
_PER_SLOT = 4
_MOST_MATCHES = 20
_MOST_AT_ONE_STAMP = 200
_MOST_TOGETHER = 8
# A sentence that gave a claim is no passage, so it is found by its memory, or by what closed that.
_NEAR = f"""replan=skip
    CALL () {{ {_BY_WORDS} WHERE {_SINCE} WITH n LIMIT $limit RETURN collect(n) AS worded }}
    CALL () {{ {nearest(_SINCE, "$limit")} RETURN collect(n) AS alike }}
    CALL (worded, alike) {{
        UNWIND [n IN worded WHERE n:Memory][..{_MOST_SLOTS}]
            + [n IN alike WHERE n:Memory][..{_MOST_SLOTS}] AS memory
        WITH DISTINCT memory.space AS space, memory.slot AS slot
        CALL (space, slot) {{ {table(Evidence).seek("slot", "slot")}
            WHERE n.loaded_until >= $forever AND {_SINCE}
            RETURN n.source_id AS id ORDER BY n.stated_at DESC LIMIT {_PER_SLOT} }}
        RETURN collect(id) AS competing }}
    RETURN [n IN worded + alike | n.source_id] + competing"""


def sources_near(
    snapshot: Snapshot,
    words: str | None,
    vector: NDArray[np.float32],
    since: datetime,
    limit: int,
    *,
    large: bool,
) -> list[str]:
    """Ids of the sources stated from a moment on that have these words or this meaning."""
    ((ids,),) = snapshot.query(
        _NEAR,
        ask={"words": words or NO_WORDS},
        vector=Vector(vector),
        since=since,
        limit=limit,
        breadth=NEAREST,
        large=large,
        forever=FOREVER,
    )
    return list(ids)


def is_told(snapshot: Snapshot, words: str, since: datetime) -> bool:
    """Whether one of the best matches from a moment on was read from a text, and not typed."""
    return bool(
        snapshot.query(
            f"""{_BY_WORDS} WHERE {_SINCE} WITH n LIMIT {_MOST_MATCHES}
            {table(Source).seek("id", "n.source_id", "s", "n.space")}
            WHERE NOT s.structured RETURN 1 LIMIT 1""",
            ask={"words": words},
            since=since,
        )
    )


def sources_titled(snapshot: Snapshot, words: str, system: str, limit: int) -> list[str]:
    """Ids of the last documents of a system whose first passage has these words."""
    rows = snapshot.query(
        f"""{_BY_WORDS} WHERE n:Passage AND n.space IN $spaces AND {RECORDED}
            AND n.kind = 'DOCUMENT' AND n.system = $system AND n.start < 100
        WITH n LIMIT 20 * $limit RETURN n.source_id ORDER BY n.stated_at DESC LIMIT $limit""",
        ask={"words": words},
        system=system,
        limit=limit,
    )
    return [id_ for (id_,) in rows]


def editions_of(snapshot: Snapshot, records: Collection[str], limit: int) -> list[Source]:
    """The last editions of each record, superseded ones too."""
    if not records:
        return []
    return snapshot.records(
        Source,
        f"""UNWIND $spaces AS space UNWIND $keys AS key
        CALL (space, key) {{ {table(Source).seek("record", "key")}
            WHERE n.stated_at IS NOT NULL AND {RECORDED}
            RETURN n ORDER BY n.space DESC, n.record DESC, n.stated_at DESC LIMIT $limit }}""",
        keys=list(records),
        limit=limit,
    )


def following(snapshot: Snapshot, source: Source, limit: int) -> Sequence[Source]:
    """What was said next in its thread or, without one, what was recorded next."""
    if source.thread:
        match, clock = table(Source).seek("thread", "$thread"), "n.stated_at"
        order, since = f"n.space, n.thread, {clock}", source.stated_at
    else:
        match, clock = table(Source).scan(), "n.recorded_at"
        order, since = f"n.space, {clock}", source.recorded_at
    return snapshot.within(source.scope).records(
        Source,
        f"""UNWIND $spaces AS space {match}
        WHERE {clock} >= $since AND n.stated_at >= $stated AND {BELIEVED}
        WITH n ORDER BY {order} LIMIT {_MOST_AT_ONE_STAMP}
        WITH n WHERE n.id <> $id AND NOT n.structured ORDER BY n.stated_at, n.position
        LIMIT $limit""",
        thread=source.thread,
        since=since,
        stated=source.stated_at,
        id=source.id,
        limit=limit,
    )


def reviews_under(snapshot: Snapshot, prefix: str) -> list[Review]:
    return snapshot.records(
        Review,
        f"""UNWIND $spaces AS space
        MATCH (n:Review {{space: space}}) USING INDEX SEEK n:Review(space, id)
        WHERE n.id STARTS WITH $prefix AND {RECORDED}""",
        prefix=prefix,
    )


def preceding(snapshot: Snapshot, source: Source) -> list[Source]:
    """What was said just before in its thread or, without one, what was recorded just before."""
    if source.thread:
        return snapshot.last_stated("thread", {source.thread: source.stated_at}, _MOST_TOGETHER)
    if source.position:
        just_before = range(max(source.position - _MOST_TOGETHER, 0), source.position)
        only = Filter().where("recorded_at", "=", source.recorded_at)
        only = only.where("position", "IN", list(just_before))
        return snapshot.latest(Source, _MOST_TOGETHER, only=only, before=(source.recorded_at, "~"))
    return snapshot.latest(Source, _MOST_TOGETHER, before=(source.recorded_at, ""))
