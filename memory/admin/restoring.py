"""Loads an export into a workspace: whole, or not at all."""

import secrets
from contextlib import suppress
from dataclasses import replace
from typing import IO

from extraction.models.embedding import embed_afresh
from graph.clocks import BEGINNING
from graph.errors import Conflict, Unavailable
from graph.records import Change, Entity, Name, NameRole, Workspace
from graph.store import leftovers, scans, workspaces
from graph.store.database import Database, Run
from graph.store.saving import save
from graph.store.snapshot import Snapshot
from memory.access import Caller, Role
from memory.admin.archive import Reader
from memory.admin.integrity import conclusions
from memory.service import check_workspace


def restore(database: Database, caller: Caller, file: IO[bytes], name: str | None) -> Workspace:
    """Into a new or empty workspace, by default under the exported name."""
    caller.require(Role.ADMIN, "Restoring")
    trial = Reader(file)
    workspace = _as_restored(trial.workspace, name)
    caller.require_workspace(workspace.name)
    for existing in workspaces.every(database.read):
        if existing.name == workspace.name:
            _refuse_if_used(existing)
    # Read through once, so that a damaged file is refused before anything is written.
    for _ in trial.batches():
        pass
    file.seek(0)
    # An audit selects by the name, and would count what an earlier attempt left.
    leftovers.sweep_name(database, workspace.name)
    try:
        _load(database, workspace, Reader(file))
    except BaseException:
        with suppress(Unavailable):  # then the next sweep finds it
            leftovers.sweep_uid(database, workspace.uid)
        raise
    return workspace


def _as_restored(exported: Workspace, name: str | None) -> Workspace:
    name = name or exported.name
    check_workspace(name, exported.timezone)
    # A copy under another name is somebody's own, so `demo reset` must not take it.
    demo = exported.demo and name == exported.name
    return replace(exported, name=name, uid=secrets.token_hex(12), demo=demo)


def _load(database: Database, workspace: Workspace, reader: Reader) -> None:
    """Until the last step no workspace has this uid, so nothing written under it can be read."""
    database.write(lambda run: leftovers.note(run, workspace, abandoned=False))
    for records in reader.batches():
        _save(database, workspace, Change(added=records))
    if reader.busy:
        _refile(database, workspace)
    database.write(lambda run: _take_over(run, workspace))


def _refuse_if_used(existing: Workspace) -> None:
    if existing.last_write:
        raise Conflict(f"The workspace {existing.name!r} is not empty. Restore under a new name.")


def _take_over(run: Run, workspace: Workspace) -> None:
    workspaces.create_in(run, workspace)
    if (existing := workspaces.lock(run, workspace.name)).uid != workspace.uid:
        _refuse_if_used(existing)
        workspaces.update(run, workspace)
        leftovers.note(run, existing, abandoned=True)  # empty, but it may have had connectors
    leftovers.adopt(run, workspace.uid)


def _save(database: Database, workspace: Workspace, change: Change) -> None:
    def work(run: Run) -> None:
        leftovers.hold(run, workspace.uid)
        save(run, workspace, change, embed_afresh)

    database.write(work)


def _refile(database: Database, workspace: Workspace) -> None:
    """Filing and present names are not versioned, so a busy export may have later ones."""
    at = workspace.last_write or BEGINNING
    terms = workspaces.terms_history(database.read, workspace).at(at)
    for scope in workspace.scopes:
        own = Snapshot(database.read, workspace, (scope,), at)
        for found in conclusions(own, terms):
            _save(database, workspace, Change(amended=list(found.filed.values())))
        for names in scans.pages(own, Name):
            entities = [
                Entity(scope=scope, id=n.id, recorded_at=at, name=n.text, kind=n.kind)
                for n in names
                if n.role == NameRole.NAME and n.believed_at(at)
            ]
            _save(database, workspace, Change(amended=list(entities)))
