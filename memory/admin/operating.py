"""What an operator does on the database itself, with no service and no key."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from graph.clocks import BEGINNING
from graph.local import Login
from graph.records import Workspace
from graph.store import audits, workspaces
from graph.store.audits import Audit
from graph.store.database import Database
from graph.store.health import require_recent_server
from graph.store.migrations import migrate
from graph.store.snapshot import Snapshot
from memory.access import DEFAULT_WORKSPACE, Caller
from memory.admin.keys import Keys
from memory.view import Present, View

__all__ = ["Audit", "Operator", "connected"]


class Operator:
    def __init__(self, database: Database, login: Login) -> None:
        self.database, self.login = database, login

    def workspace(self, name: str | None) -> Workspace:
        return workspaces.find(self.database.read_latest, name or DEFAULT_WORKSPACE)

    def view(self, name: str | None) -> View:
        """With every user's personal memories."""
        workspace, run = self.workspace(name), self.database.read
        snapshot = Snapshot(run, workspace, workspace.scopes, workspace.last_write or BEGINNING)
        return Present(Caller(), snapshot, workspaces.terms_history(run, workspace)).view

    def audit(self, query: str, given: dict[str, Any], seconds: float, most_rows: int) -> Audit:
        return audits.audit(self.database, query, given, seconds=seconds, most_rows=most_rows)

    def migrate(self) -> None:
        migrate(self.database)

    def keys(self) -> Keys:
        self.migrate()
        return Keys(self.database)


@contextmanager
def connected(login: Login) -> Iterator[Operator]:
    with closing(Database(login.uri, login.username, login.password, login.database)) as database:
        require_recent_server(database)
        yield Operator(database, login)
