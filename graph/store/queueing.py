"""The sources that wait to be judged. Any number of processes may take from it."""

from datetime import timedelta

from graph.records import Unjudged, Workspace
from graph.store.database import Run
from graph.store.snapshot import RECORDED, Snapshot
from graph.store.tables import table

# By the database's clock, on which all processes agree.
_FREE = "(n.taken_until IS NULL OR n.taken_until < datetime.realtime())"
_HOLD = "SET n.taken_until = datetime.realtime() + duration({seconds: $seconds})"
_OWN = table(Unjudged).seek("id", "$id", space="$space")


def take(run: Run, lease: timedelta) -> tuple[str, Unjudged] | None:
    """The one that was stated last, so that live writes go before an old import, and its workspace.

    Nobody else takes it until the lease runs out. One that was done meanwhile has no id.
    """
    rows = run(
        f"""MATCH (n:Unjudged) USING INDEX n:Unjudged(stated_at)
        WHERE n.stated_at IS NOT NULL AND {_FREE} AND NOT EXISTS {{
            MATCH (l:Leftover) WHERE n.space IN l.spaces }}
        WITH n ORDER BY n.stated_at DESC LIMIT 1
        SET n.lock = true REMOVE n.lock WITH n WHERE n.id IS NOT NULL AND {_FREE} {_HOLD}
        RETURN n.workspace, {table(Unjudged).columns()}""",
        seconds=lease.total_seconds(),
    )
    return (rows[0][0], table(Unjudged).read(rows[0][1])) if rows else None


def hold(run: Run, workspace: Workspace, waiting: Unjudged, lease: timedelta) -> None:
    space = workspace.space(waiting.scope)
    run(f"{_OWN} {_HOLD}", space=space, id=waiting.id, seconds=lease.total_seconds())


def remove(run: Run, workspace: Workspace, judged: Unjudged) -> bool:
    """Whether it still waited: another process may have judged or erased it."""
    space, cypher = workspace.space(judged.scope), "WHERE n.recorded_at <= $at DELETE n RETURN 1"
    return bool(run(f"{_OWN} {cypher}", space=space, id=judged.id, at=judged.recorded_at))


def statements_waiting(snapshot: Snapshot) -> int:
    cypher = f"UNWIND $spaces AS space {table(Unjudged).scan()} WHERE {RECORDED}"
    return int(snapshot.query(f"{cypher} RETURN sum(n.statements)")[0][0])
