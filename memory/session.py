"""One caller's dealings with one workspace, for the length of a request."""

import threading
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cached_property
from typing import Protocol, TypeVar

from cachetools import LRUCache, cached

from extraction.claims.assist import Assistant
from extraction.models.embedding import embed
from graph.clocks import BEGINNING, TICK, Moment, start_of
from graph.errors import BadMoment
from graph.records import SHARED, Workspace, personal_scope
from graph.store import workspaces
from graph.store.database import Database, Run
from graph.store.saving import Embed, save
from graph.store.snapshot import Snapshot
from graph.terms import TermsHistory
from memory.access import Caller, Role
from memory.committing.pending_write import PendingWrite
from memory.view import Present, View

T = TypeVar("T")


class Session:
    def __init__(
        self,
        database: Database,
        caller: Caller,
        name: str,
        assistant: Assistant | None = None,
        after_write: "AfterWrite | None" = None,
        worker: "Worker | None" = None,
    ) -> None:
        self.database, self.caller, self.name = database, caller, name
        self.assistant, self._after_write, self._worker = assistant, after_write, worker

    @property
    def personal(self) -> str:
        return personal_scope(self.caller.user)

    @cached_property
    def present(self) -> Present:
        """Pinned to the last committed stamp, so that the request's reads agree."""
        self.caller.require_workspace(self.name)
        workspace = workspaces.find(self.database.read_latest, self.name)
        scopes = tuple(scope for scope in (SHARED, self.personal) if scope in workspace.scopes)
        snapshot = Snapshot(
            self.database.read, workspace, scopes, workspace.last_write or BEGINNING
        )
        return Present(self.caller, snapshot, _terms_history(self.database.read, workspace))

    @property
    def is_open(self) -> bool:
        return "present" in self.__dict__

    @property
    def workspace(self) -> Workspace:
        return self.present.snapshot.workspace

    def view(self, as_of: Moment | None = None, valid_at: Moment | None = None) -> View:
        return self.present.view.shift(as_of, valid_at)

    def refresh(self) -> None:
        """Lets the next read see what has been committed since the last."""
        self.__dict__.pop("present", None)

    def aside(self, work: "Callable[[Session], T]") -> T:
        """Does heavy work in another process, if there is one. It and its result must pickle."""
        try:
            return self._worker(self, work) if self._worker else work(self)
        finally:
            self.refresh()

    def write(
        self,
        work: Callable[[PendingWrite], T],
        recorded_at: Moment | None = None,
        vectors: Embed = embed,
    ) -> T:
        """Does the work under the workspace's lock, and commits it at one new stamp.

        The work may be run more than once. A write that changes nothing takes no stamp.
        """
        self.caller.require_workspace(self.name)
        self.caller.require(Role.WRITE, "Writing")
        if recorded_at:
            self.caller.require(Role.ADMIN, "Giving recordedAt")

        def commit(run: Run) -> T:
            workspace = workspaces.lock(run, self.name)
            snapshot = Snapshot(run, workspace, workspace.scopes, _stamp(workspace, recorded_at))
            write = PendingWrite(self.caller, snapshot, _terms_history(run, workspace))
            write.backdated = recorded_at is not None
            result = work(write)
            if change := write.settle():
                workspaces.update(run, written := write.workspace_after())
                save(run, written, change, vectors)
            return result

        try:
            result = self.database.write(commit)
        finally:
            self.refresh()
        if self._after_write:
            self._after_write(self, recorded_at is not None)
        return result


class Worker(Protocol):
    """Does work in a like session of its own."""

    def __call__(self, session: Session, work: Callable[[Session], T]) -> T: ...


AfterWrite = Callable[[Session, bool], None]
"""Is told of each commit, and whether it was backdated."""


def _stamp(workspace: Workspace, recorded_at: Moment | None) -> datetime:
    now, last = datetime.now(UTC), workspace.last_write or BEGINNING
    if recorded_at is None:
        return max(now, last + TICK)
    stamp = start_of(recorded_at, workspace.zone)
    if stamp > now:
        raise BadMoment("It is in the future. Leave it out to record now.", argument="recordedAt")
    if stamp <= last:
        raise BadMoment(
            f"It must be later than the workspace's last write, {last.isoformat()}. To say when "
            "something was said, give the source's statedAt instead.",
            argument="recordedAt",
        )
    return stamp


@cached(
    LRUCache(256),
    key=lambda _, workspace: (workspace.uid, workspace.terms_changed_at),
    lock=threading.Lock(),
)
def _terms_history(run: Run, workspace: Workspace) -> TermsHistory:
    return workspaces.terms_history(run, workspace)
