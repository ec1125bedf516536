"""How far each alert destination has come in each workspace. It holds ids and times, never text.

Like keys, outboxes belong to the service. They are not exported, and go with their workspace's uid.
"""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from graph.records import Workspace
from graph.store import models
from graph.store.database import Database, Run
from graph.store.tables import Table

MOST_QUEUED = 500


@dataclass(frozen=True, slots=True, kw_only=True)
class Outbox:
    destination: str
    uid: str
    """The workspace's. It is blank in the one that only records when the destination was named."""
    started_at: datetime
    read_to: datetime
    """The last stamp whose events have been queued."""
    queue: tuple[str, ...] = ()
    told: tuple[str, ...] = ()
    """The overtaken clearances that have been queued. They come by no stamp of their own."""
    delivered: int = 0
    delivered_at: datetime | None = None
    failures: int = 0
    """In a row."""
    error: str | None = None
    failing_since: datetime | None = None
    retry_at: datetime | None = None

    @property
    def has_room(self) -> bool:
        return len(self.queue) < MOST_QUEUED

    def mended(self) -> "Outbox":
        return replace(self, failures=0, error=None, failing_since=None, retry_at=None)


_OUTBOXES = Table(Outbox, models.Outbox)
_RETURN = f"RETURN {_OUTBOXES.columns('o')}"
_LOCKED = """MATCH (o:Outbox {destination: $destination, uid: $uid})
    SET o.lock = true REMOVE o.lock WITH o"""
_UNTIL = "datetime.realtime() + duration({seconds: $seconds})"


def every(run: Run, destination: str) -> dict[str, Outbox]:
    """By uid."""
    rows = run(f"MATCH (o:Outbox {{destination: $destination}}) {_RETURN}", destination=destination)
    return {outbox.uid: outbox for outbox in (_OUTBOXES.read(cells) for (cells,) in rows)}


def named_at(database: Database, destination: str) -> datetime:
    """When a service first ran with this destination."""
    now = datetime.now(UTC)
    new = Outbox(destination=destination, uid="", started_at=now, read_to=now)
    cypher = f"""MERGE (o:Outbox {{destination: $new.destination, uid: ''}})
        ON CREATE SET o = $new {_RETURN}"""
    rows = database.write(lambda run: run(cypher, new=_OUTBOXES.properties(new)))
    return _OUTBOXES.read(rows[0][0]).started_at


def create(database: Database, destination: str, workspace: Workspace, start: datetime) -> None:
    """Under the workspace's lock, so that there is one, and none for a workspace that is gone."""
    new = Outbox(destination=destination, uid=workspace.uid, started_at=start, read_to=start)
    cypher = """MATCH (w:Workspace {name: $name}) SET w.lock = true REMOVE w.lock
        WITH w WHERE w.uid = $new.uid
        MERGE (o:Outbox {destination: $new.destination, uid: $new.uid}) ON CREATE SET o = $new"""
    database.write(lambda run: run(cypher, name=workspace.name, new=_OUTBOXES.properties(new)))


def hold(database: Database, outbox: Outbox, holder: str, lease: timedelta) -> Outbox | None:
    """As it is now, or None while another holds it. Leases run by the database's clock."""
    cypher = f"""{_LOCKED}
        WHERE o.holder IS NULL OR o.holder = $holder OR o.held_until < datetime.realtime()
        SET o.holder = $holder, o.held_until = {_UNTIL} {_RETURN}"""
    given = _keys(outbox) | {"holder": holder, "seconds": lease.total_seconds()}
    rows = database.write(lambda run: run(cypher, **given))
    return _OUTBOXES.read(rows[0][0]) if rows else None


def save(database: Database, outbox: Outbox, holder: str, lease: timedelta) -> bool:
    """Renews the lease too. False if it was lost, and then nothing is saved."""
    cypher = f"""{_LOCKED} WHERE o.holder = $holder
        SET o = $new SET o.holder = $holder, o.held_until = {_UNTIL} RETURN 1"""
    given = _keys(outbox) | {"holder": holder, "seconds": lease.total_seconds()}
    return bool(database.write(lambda run: run(cypher, new=_OUTBOXES.properties(outbox), **given)))


def renew(database: Database, outbox: Outbox, holder: str, lease: timedelta) -> None:
    cypher = f"{_LOCKED} WHERE o.holder = $holder SET o.held_until = {_UNTIL}"
    given = _keys(outbox) | {"holder": holder, "seconds": lease.total_seconds()}
    database.write(lambda run: run(cypher, **given))


def release(database: Database, outbox: Outbox, holder: str) -> None:
    cypher = f"{_LOCKED} WHERE o.holder = $holder REMOVE o.holder, o.held_until"
    database.write(lambda run: run(cypher, holder=holder, **_keys(outbox)))


def _keys(outbox: Outbox) -> dict[str, object]:
    return {"destination": outbox.destination, "uid": outbox.uid}
