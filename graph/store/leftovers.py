"""Records under a uid that no workspace has: a restore under way, or what is being deleted.

A `:Leftover` node names each such uid until its records are adopted or gone, so that another
process can finish the work of one that was killed.
"""

from datetime import timedelta

from graph.errors import Conflict
from graph.records import Workspace
from graph.store.database import Database, Run
from graph.store.tables import TABLES

_LOCKED = "SET l.lock = true REMOVE l.lock WITH l"


def note(run: Run, workspace: Workspace, *, abandoned: bool) -> None:
    run(
        """CREATE (:Leftover {uid: $uid, workspace: $name, spaces: $spaces,
            abandoned: $abandoned, seen_at: datetime.realtime()})""",
        uid=workspace.uid,
        name=workspace.name,
        spaces=[workspace.space(scope) for scope in workspace.scopes],
        abandoned=abandoned,
    )


def hold(run: Run, uid: str) -> None:
    """Shows that its restore lives, and keeps it from being swept until the transaction ends."""
    if not run(
        f"""MATCH (l:Leftover {{uid: $uid}}) {_LOCKED} WHERE NOT l.abandoned
        SET l.seen_at = datetime.realtime() RETURN 1""",
        uid=uid,
    ):
        raise Conflict(
            "The restore stalled, or another one or a deletion took its name. Nothing was restored."
        )


def adopt(run: Run, uid: str) -> None:
    """In the transaction that gives the uid to a workspace."""
    hold(run, uid)
    run("MATCH (l:Leftover {uid: $uid}) DELETE l", uid=uid)


def abandon_all(database: Database) -> None:
    database.run("MATCH (l:Leftover) SET l.abandoned = true")


def sweep_uid(database: Database, uid: str) -> None:
    _sweep(database, "l.uid = $uid", uid=uid)


def sweep_name(database: Database, name: str) -> None:
    _sweep(database, "l.workspace = $name", name=name)


def sweep_silent(database: Database, silence: timedelta) -> None:
    """By the database's clock, on which all processes agree."""
    silent = "l.seen_at <= datetime.realtime() - duration({seconds: $seconds})"
    _sweep(database, f"l.abandoned OR {silent}", seconds=silence.total_seconds())


def _sweep(database: Database, condition: str, **parameters: object) -> None:
    abandon = f"""MATCH (l:Leftover) WHERE {condition} {_LOCKED} WHERE {condition}
        SET l.abandoned = true RETURN l.uid, l.spaces"""
    for uid, spaces in database.write(lambda run: run(abandon, **parameters)):
        database.run("MATCH (c:Connector {workspace_uid: $uid}) DELETE c", uid=uid)
        for label in (table.label for table in TABLES.values()):
            database.run(
                f"""UNWIND $spaces AS space MATCH (n:{label} {{space: space}})
                USING INDEX SEEK n:{label}(space, id) WHERE n.id > ''
                CALL (n) {{ DETACH DELETE n }} IN TRANSACTIONS OF 2000 ROWS""",
                spaces=spaces,
            )
        database.run("MATCH (o:Outbox {uid: $uid}) DELETE o", uid=uid)
        database.run("MATCH (l:Leftover {uid: $uid}) DELETE l", uid=uid)
