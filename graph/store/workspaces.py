"""Workspaces, and the lock that orders each one's writes."""

from dataclasses import replace

from graph.clocks import FOREVER
from graph.errors import NotFound
from graph.records import SHARED, Merge, PolicyVersion, Workspace
from graph.store import leftovers
from graph.store.database import Database, Rows, Run
from graph.store.snapshot import Snapshot
from graph.store.tables import WORKSPACES
from graph.terms import TermsHistory

HIDDEN = "."
"""Begins the name of a workspace that is the service's own. No user's name can begin so."""
_RETURN = f"RETURN {WORKSPACES.columns('w')}"


def create(database: Database, workspace: Workspace) -> Workspace:
    """Returns the workspace of that name: this one, unless there was one already."""
    return database.write(lambda run: create_in(run, workspace))


def create_in(run: Run, workspace: Workspace) -> Workspace:
    cypher = f"MERGE (w:Workspace {{name: $new.name}}) ON CREATE SET w = $new {_RETURN}"
    return _only(run(cypher, new=WORKSPACES.properties(workspace)), workspace.name)


def find(run: Run, name: str) -> Workspace:
    return _only(run(f"MATCH (w:Workspace {{name: $name}}) {_RETURN}", name=name), name)


def every(run: Run, *, hidden: bool = False) -> list[Workspace]:
    rows = run(f"MATCH (w:Workspace) WITH w ORDER BY w.name {_RETURN}")
    return [each for each in _existing(rows) if each.name.startswith(HIDDEN) == hidden]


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


def empty(run: Run, locked: Workspace, new_uid: str) -> None:
    """Under its new uid it is empty at once. What it held waits for `leftovers` to sweep it."""
    blank = replace(locked, first_write=None, last_write=None, terms_changed_at=None)
    update(run, replace(blank, uid=new_uid, scopes=(SHARED,)))
    leftovers.note(run, locked, abandoned=True)


def delete(run: Run, locked: Workspace) -> None:
    """What it held waits for `leftovers` to sweep it."""
    run("MATCH (w:Workspace {name: $name}) DELETE w", name=locked.name)
    leftovers.note(run, locked, abandoned=True)


def _existing(rows: Rows) -> list[Workspace]:
    """One that was deleted while the query waited for it comes with no name."""
    return [WORKSPACES.read(cells) for (cells,) in rows if cells[0] is not None]


def _only(rows: Rows, name: str) -> Workspace:
    if not (found := _existing(rows)):
        advice = "Make it with `erstwhile workspaces create` or createWorkspace."
        raise NotFound(f"There is no workspace {name!r:.80}. {advice}")
    return found[0]
