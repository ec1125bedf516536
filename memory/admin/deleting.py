"""Deletes a workspace, and finishes whatever deletion or restore a killed process left."""

import logging
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from graph.clocks import BEGINNING
from graph.errors import BadInput
from graph.records import SHARED, Entity, Source, Version, personal_scope
from graph.store import leftovers, scans, workspaces
from graph.store.database import Database, Run
from graph.store.snapshot import Snapshot
from memory.access import DEFAULT_WORKSPACE, Caller, Role

log = logging.getLogger(__name__)

SILENCE = timedelta(minutes=10)
"""A restore that has saved nothing for this long is taken for dead."""
SWEEP_SECONDS = 60.0


@dataclass(frozen=True, slots=True, kw_only=True)
class Deletion:
    """The counts are of what the caller could read, on any date."""

    name: str
    deleted_at: datetime
    deleted_by: str
    sources: int
    memories: int
    entities: int
    other_users: int


def delete_workspace(database: Database, caller: Caller, name: str, confirm: str) -> Deletion:
    """It is gone at once. Its records follow, even if this process does not live to see it."""
    caller.require(Role.ADMIN, "Deleting a workspace")
    caller.require_workspace(name)
    if confirm != name:
        raise BadInput("It must repeat the name. Nothing was deleted.", argument="confirm")
    receipt = database.write(lambda run: _detach(run, caller, name))
    with _logged():
        leftovers.sweep_name(database, name)
    return receipt


def _detach(run: Run, caller: Caller, name: str) -> Deletion:
    workspace = workspaces.lock(run, name)
    own = tuple(s for s in workspace.scopes if s in (SHARED, personal_scope(caller.user)))
    seen = Snapshot(run, workspace, own, workspace.last_write or BEGINNING)
    receipt = Deletion(
        name=name,
        deleted_at=datetime.now(UTC),
        deleted_by=caller.user,
        sources=scans.count_ids(seen, Source),
        memories=scans.count_ids(seen, Version),
        entities=scans.count_ids(seen, Entity),
        other_users=len(workspace.scopes) - len(own),
    )
    if name == DEFAULT_WORKSPACE:  # requests that name no workspace need it
        workspaces.empty(run, workspace, secrets.token_hex(12))
    else:
        workspaces.delete(run, workspace)
    return receipt


@contextmanager
def sweeping(database: Database, *, alone: bool) -> Iterator[None]:
    """In the background. With `alone`, no restore from before can still be running."""
    stopping = threading.Event()
    if alone:
        leftovers.abandon_all(database)

    def sweep_until_stopped() -> None:
        while not stopping.is_set():
            with _logged():
                leftovers.sweep_silent(database, SILENCE)
            stopping.wait(SWEEP_SECONDS)

    thread = threading.Thread(target=sweep_until_stopped, name="sweep-leftovers", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join(5)


@contextmanager
def _logged() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        log.warning("Leftover records were not all removed, and will be later", exc_info=error)
