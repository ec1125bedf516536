"""Versions in the order they were recorded: for timelines, diffs and the feed."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from graph.clocks import BEGINNING, FOREVER
from graph.errors import BadInput
from graph.records import Entity, Position, Step, Version
from graph.store.search import every_word
from graph.store.snapshot import Snapshot
from graph.store.tables import table

_VERSIONS = table(Version)
_ORDER = "n.recorded_at, n.stated_at, n.id"
_WINDOW = "$since <= n.recorded_at <= $at"
_AFTER = "(n.recorded_at <> $stamp OR [n.stated_at, n.id] > [$stated, $last_id])"
_OPENS = "n.step IN ['RECORDED', 'UPDATED']"
# An update by id leaves the old claim behind under a new id. The update itself tells of that.
_NO_FORMER = "(n.former_of IS NULL OR n.created_at < n.recorded_at)"

TIMELINE_STEPS = (Step.RECORDED, Step.UPDATED, Step.ENDED, Step.REVISED, Step.RESTORED)


@dataclass(frozen=True, slots=True)
class Selection:
    """All memories, or those that name one of some entities and have every word of a topic."""

    entities: tuple[str, ...] = ()
    topic: str | None = None


def place(version: Version) -> Position:
    """Within one stamp, versions go in the order they were stated."""
    return version.recorded_at, f"{version.stated_at.isoformat()} {version.id}"


def feed(
    snapshot: Snapshot, selection: Selection, since: datetime, limit: int, after: Position | None
) -> list[Version]:
    """Every step from `since` on."""
    return _page(snapshot, selection, f"n.step IS NOT NULL AND {_NO_FORMER}", since, limit, after)


def marks(
    snapshot: Snapshot, selection: Selection, since: datetime, limit: int, after: Position | None
) -> list[Version]:
    """The steps that may be a statement's first from `since` on."""
    condition = f"""({_OPENS} OR n.step IN $steps
        AND (n.created_at < $opens OR n.former_of IS NOT NULL))"""
    steps = list(map(str, TIMELINE_STEPS))
    return _page(snapshot, selection, condition, since, limit, after, steps=steps, opens=since)


def stirred(
    snapshot: Snapshot,
    selection: Selection,
    since: datetime,
    world: tuple[datetime, datetime],
    limit: int,
    after: Position | None,
) -> list[Version]:
    """Believed versions that are new since `since`, or that begin or end within `world`."""
    condition = """$at < n.superseded_at AND (n.recorded_at >= $opens OR n.revised_at IS NULL
        AND ($early < n.valid_from <= $late OR $early < n.valid_to <= $late))"""
    bounds = {"opens": since, "early": world[0], "late": world[1]}
    return _page(snapshot, selection, condition, BEGINNING, limit, after, **bounds)


def counts(
    snapshot: Snapshot, selection: Selection, since: datetime, valid_at: datetime
) -> list[int]:
    """How many statements were recorded, withdrawn, and learned to be over, from `since` on."""
    branches, parameters = _branches(snapshot, selection)
    union = " UNION ".join(f"{match} AND {_WINDOW} RETURN n" for match, _ in branches)
    tests = (
        _OPENS,
        "n.revised_at = n.recorded_at",
        f"({_OPENS} OR n.step = 'ENDED') AND n.revised_at IS NULL AND n.valid_to <= $valid_at",
    )
    columns = ", ".join(f"count(DISTINCT CASE WHEN {test} THEN n.period END)" for test in tests)
    cypher = f"""UNWIND $spaces AS space UNWIND $keys AS key
        CALL (space, key) {{ {union} }} RETURN {columns}"""
    return snapshot.query(cypher, since=since, valid_at=valid_at, **parameters)[0]


def _page(
    snapshot: Snapshot,
    selection: Selection,
    condition: str,
    since: datetime,
    limit: int,
    after: Position | None,
    **more: Any,
) -> list[Version]:
    branches, parameters = _branches(snapshot, selection)
    # Sorting by an index's own columns first lets it stop early.
    union = " UNION ".join(
        f"""{match} AND {_WINDOW} AND {_AFTER} AND {condition}
        RETURN n ORDER BY {indexed}{_ORDER} LIMIT $limit"""
        for match, indexed in branches
    )
    stamp, stated, last_id = _parts(after)
    found = snapshot.records(
        Version,
        f"UNWIND $spaces AS space UNWIND $keys AS key CALL (space, key) {{ {union} }}",
        since=max(since, stamp),
        stamp=stamp,
        stated=stated,
        last_id=last_id,
        limit=limit,
        **parameters | more,
    )
    return sorted(set(found), key=lambda v: (v.recorded_at, v.stated_at, v.id))[:limit]


def past(stamp: datetime) -> Position:
    """The place after all that one stamp recorded."""
    return stamp, f"{FOREVER.isoformat()} "


def _parts(after: Position | None) -> tuple[datetime, datetime, str]:
    stamp, rest = after or past(BEGINNING)
    try:
        stated, id_ = rest.split(" ")
        return stamp, datetime.fromisoformat(stated).astimezone(UTC), id_
    except (ValueError, OverflowError):
        raise BadInput("It is a cursor from another list.", argument="after") from None


def _branches(
    snapshot: Snapshot, selection: Selection
) -> tuple[Sequence[tuple[str, str]], dict[str, Any]]:
    """Matches that end in an open WHERE, each with its index's order, and their parameters."""
    entities = list(selection.entities)
    if selection.topic is not None:
        match = f"""UNWIND $query AS query
            CALL db.index.fulltext.queryNodes('search_words', query) YIELD node
            WHERE node:Memory AND node.space = space AND node.recorded_at <= $at
            WITH DISTINCT node.id AS id {_VERSIONS.seek("id", "id")}
            WHERE ($entities = [] OR any(
                e IN [n.subject, n.object] + coalesce(n.about, []) WHERE e IN $entities))"""
        query = list(filter(None, [every_word(snapshot, selection.topic)]))
        return [(match, "")], {"keys": [""], "query": query, "entities": entities}
    if not entities:
        return [(f"{_VERSIONS.scan()} WHERE true", "n.space, ")], {"keys": [""]}
    ends = [
        (f"{_VERSIONS.seek(end, 'key')} WHERE true", f"n.space, n.{end}, ")
        for end in ("subject", "object")
    ]
    mentions = f"{table(Entity).seek('id', 'key', 'e')} MATCH (e)<-[:MENTIONS]-(n) WHERE true"
    return [*ends, (mentions, "")], {"keys": entities}
