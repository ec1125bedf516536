"""Workspaces, and the lock that orders each one's writes."""

from dataclasses import replace

from graph.clocks import FOREVER
from graph.errors import NotFound
from graph.records import SHARED, Merge, PolicyVersion, Workspace
from graph.store.database import Database, Rows, Run
from graph.store.snapshot import Snapshot
from graph.store.tables import TABLES, WORKSPACES
from graph.terms import TermsHistory

_RETURN = f"RETURN {WORKSPACES.columns('w')}"


def create(database: Database, workspace: Workspace) -> Workspace:
    """Returns the workspace of that name: this one, unless there was one already."""
    cypher = f"MERGE (w:Workspace {{name: $new.name}}) ON CREATE SET w = $new {_RETURN}"
    rows = database.write(lambda run: run(cypher, new=WORKSPACES.properties(workspace)))
    return _only(rows, workspace.name)


def find(run: Run, name: str) -> Workspace:
    return _only(run(f"MATCH (w:Workspace {{name: $name}}) {_RETURN}", name=name), name)


def every(run: Run) -> list[Workspace]:
    rows = run(f"MATCH (w:Workspace) WITH w ORDER BY w.name {_RETURN}")
    return [WORKSPACES.read(cells) for (cells,) in rows]


def lock(run: Run, name: str) -> Workspace:
    """Waits for other writers. The lock is held until the transaction ends."""
    cypher = f"MATCH (w:Workspace {{name: $name}}) SET w.lock = true REMOVE w.lock {_RETURN}"
    return _only(run(cypher, name=name), name)


def update(run: Run, workspace: Workspace) -> None:
    cypher = "MATCH (w:Workspace {name: $new.name}) SET w = $new"
    run(cypher, new=WORKSPACES.properties(workspace))


def terms_history(run: Run, workspace: Workspace) -> TermsHistory:
    if workspace.terms_changed_at is None:
        return TermsHistory()
    snapshot = Snapshot(run, workspace, (SHARED,), FOREVER)
    return TermsHistory(tuple(snapshot.ever(PolicyVersion)), tuple(snapshot.ever(Merge)))


def empty(database: Database, name: str, new_uid: str) -> None:
    """Removes all that a workspace holds. Under its new uid it is empty at once."""

    def detach(run: Run) -> Workspace:
        old = lock(run, name)
        blank = replace(old, first_write=None, last_write=None, terms_changed_at=None)
        update(run, replace(blank, uid=new_uid, scopes=(SHARED,)))
        return old

    sweep(database, database.write(detach))


def sweep(database: Database, abandoned: Workspace) -> None:
    """Deletes what was stored under a uid that no workspace has."""
    for label in (table.label for table in TABLES.values()):
        database.run(
            f"""UNWIND $spaces AS space
            MATCH (n:{label} {{space: space}}) USING INDEX SEEK n:{label}(space, id) WHERE n.id > ''
            CALL (n) {{ DETACH DELETE n }} IN TRANSACTIONS OF 2000 ROWS""",
            spaces=[abandoned.space(scope) for scope in abandoned.scopes],
        )


def _only(rows: Rows, name: str) -> Workspace:
    if not rows:
        advice = "Make it with `erstwhile workspaces create` or createWorkspace."
        raise NotFound(f"There is no workspace {name!r:.80}. {advice}")
    return WORKSPACES.read(rows[0][0])
