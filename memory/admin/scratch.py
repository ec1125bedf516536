"""A workspace for the service's own use, which no list shows and no user can name."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

from graph.errors import NotFound
from graph.records import Workspace
from graph.store import leftovers, workspaces
from graph.store.database import Database
from memory.admin.deleting import SILENCE


@contextmanager
def scratch_workspace(database: Database) -> Iterator[str]:
    """Gives its name. One that a killed process left is deleted along with a later one."""
    uid, now = secrets.token_hex(12), datetime.now(UTC)
    name = f"{workspaces.HIDDEN}{uid}"
    workspaces.create(database, Workspace(name=name, uid=uid, created_at=now))
    try:
        yield name
    finally:
        for each in workspaces.every(database.read_latest, hidden=True):
            if each.name == name or each.created_at < now - SILENCE:
                _delete(database, each.name)


def _delete(database: Database, name: str) -> None:
    with suppress(NotFound):  # another process was quicker
        database.write(lambda run: workspaces.delete(run, workspaces.lock(run, name)))
    leftovers.sweep_name(database, name)
