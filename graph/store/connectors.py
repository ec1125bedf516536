"""What the operator has connected, and how far each connector has come.

Like a key, a connector is no part of an export: a restore must not name folders or hosts.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from datetime import datetime

from graph.claims import SourceKind
from graph.clocks import BEGINNING
from graph.records import SyncMark, Workspace
from graph.store import erasing, models
from graph.store.database import Run
from graph.store.snapshot import Snapshot
from graph.store.tables import Table, table


@dataclass(frozen=True, slots=True, kw_only=True)
class Registration:
    id: str
    workspace_uid: str
    name: str
    type: str
    settings: str
    """Those of its type, as JSON. They name a secret's variable, and never hold the secret."""
    place: str
    kind: SourceKind | None = None
    user: str | None = None
    """Who is given what is not open to the team."""
    personal: bool = False
    shared: bool = False
    review_first: bool = False
    keep_removed: bool = False
    replay: bool = False
    """Whether its history is still being recorded at its own dates."""
    every: int
    paused: bool = False
    created_at: datetime

    due_at: datetime = BEGINNING
    claim: str | None = None
    """A token of the one sync that may write. Whoever replaces it stops that sync."""
    seen_at: datetime | None = None
    """When that sync last showed that it lives."""
    tried_at: datetime | None = None
    synced_at: datetime | None = None
    swept_at: datetime | None = None
    """When it last set out to look through all that its system holds."""
    changed_at: datetime | None = None
    failures: int = 0
    report: str = "{}"


_TABLE = Table(Registration, models.Connector)
_COLUMNS = _TABLE.columns("c")
_MARKS = table(SyncMark)


def add(run: Run, new: Registration) -> bool:
    """False if there is one of its name."""
    cypher = "MERGE (c:Connector {id: $new.id}) ON CREATE SET c = $new RETURN c.created_at = $at"
    return bool(run(cypher, new=_TABLE.properties(new), at=new.created_at)[0][0])


def every(run: Run, uid: str | None = None) -> list[tuple[str, Registration]]:
    """Of one workspace or of all, each with its workspace's name."""
    rows = run(
        f"""MATCH (c:Connector) WHERE $uid IS NULL OR c.workspace_uid = $uid
        MATCH (w:Workspace {{uid: c.workspace_uid}})
        WITH c, w ORDER BY w.name, c.name RETURN w.name, {_COLUMNS}""",
        uid=uid,
    )
    return [(workspace, _TABLE.read(cells)) for workspace, cells in rows if cells[0] and workspace]


def change(
    run: Run, id_: str, edit: Callable[[Registration], Registration | None]
) -> Registration | None:
    """Under its lock. None if it is gone, or if `edit` gives none and so declines."""
    lock = f"MATCH (c:Connector {{id: $id}}) SET c.lock = true REMOVE c.lock RETURN {_COLUMNS}"
    found = [_TABLE.read(cells) for (cells,) in run(lock, id=id_) if cells[0]]
    if not found or not (new := edit(found[0])):
        return None
    run("MATCH (c:Connector {id: $new.id}) SET c = $new", new=_TABLE.properties(new))
    return new


def remove(run: Run, id_: str) -> None:
    run("MATCH (c:Connector {id: $id}) DELETE c", id=id_)


def save_marks(
    run: Run, workspace: Workspace, marks: Collection[SyncMark], gone: Iterable[SyncMark]
) -> None:
    """Under the workspace's lock."""
    erasing.delete(run, workspace, [*marks, *gone])
    rows = [
        _MARKS.properties(mark)
        | {"workspace": workspace.name, "space": workspace.space(mark.scope)}
        for mark in marks
    ]
    if rows:
        run("UNWIND $rows AS row CREATE (n:SyncMark) SET n = row", rows=rows)


def marks_in(snapshot: Snapshot, collection: str, since: datetime = BEGINNING) -> list[SyncMark]:
    seek = _MARKS.seek("collection", "$collection")
    cypher = f"UNWIND $spaces AS space {seek} WHERE n.written_at >= $since"
    return snapshot.records(SyncMark, cypher, collection=collection, since=since)


_OF_FEED = """UNWIND $spaces AS space MATCH (n:SyncMark {space: space})
    USING INDEX SEEK n:SyncMark(space, id) WHERE n.id > '' AND n.feed = $feed"""


def marks_of(snapshot: Snapshot, feed: str, limit: int) -> list[SyncMark]:
    """Cursors first: while one is left, its items would not be taken again."""
    cypher = f"{_OF_FEED} WITH n ORDER BY n.collection <> $feed LIMIT $limit"
    return snapshot.records(SyncMark, cypher, feed=feed, limit=limit)


def holdings(
    snapshot: Snapshot, feed: str, records: Collection[str], but: Iterable[str]
) -> list[str]:
    """What the feed's marks say of these records, but for the marks with some ids."""
    if not records:
        return []
    cypher = f"""{_OF_FEED} AND NOT n.id IN $but UNWIND n.records AS held
        WITH held WHERE split(held, ' ')[0] IN $records RETURN held"""
    rows = snapshot.query(cypher, feed=feed, records=list(records), but=list(but))
    return [held for (held,) in rows]
