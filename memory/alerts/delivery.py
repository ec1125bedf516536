"""Delivers each destination's alerts: in order, at least once, and one thread a destination."""

import logging
import random
import secrets
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from graph.errors import ErstwhileError
from graph.records import Workspace
from graph.store import outboxes, workspaces
from graph.store.outboxes import Outbox
from memory.access import Caller, Role
from memory.alerts import webhooks
from memory.alerts.destinations import Destination
from memory.alerts.events import Alert, refilled
from memory.alerts.messages import message_for
from memory.service import Service
from memory.view import View

log = logging.getLogger(__name__)

POLL_SECONDS = 1.0
IDLE_SECONDS = 30.0
"""How often a workspace with no new write is looked at, since a fact also ends by its date."""
FIRST_WAIT_SECONDS = 5.0
LONGEST_WAIT_SECONDS = 3600.0
REST = 4
"""After a look, the next waits this many times as long as it took."""
LEASE = timedelta(seconds=60)


@dataclass(frozen=True, slots=True)
class _Look:
    """When a workspace is next looked at. Losing this only makes the look come sooner."""

    rested: float = 0.0
    idle: float = 0.0


class Courier:
    def __init__(self, service: Service, destination: Destination) -> None:
        self._service, self._database, self._destination = service, service.database, destination
        self._holder = secrets.token_hex(8)
        self._looks: dict[str, _Look] = {}
        self._named_at = outboxes.named_at(self._database, destination.name)
        self._listed_at: datetime | None = None
        found = outboxes.every(self._database.read, destination.name).values()
        self._waits_at_start = {(outbox.uid, outbox.retry_at) for outbox in found}
        self.stopping = threading.Event()

    def run(self) -> None:
        while not self.stopping.is_set():
            with self._logged():
                self.sweep()
            self.stopping.wait(POLL_SECONDS)

    def sweep(self) -> None:
        for workspace, outbox in self.open():
            if self._is_due(workspace, outbox) and not self.stopping.is_set():
                with self._logged():
                    self._take_turn(workspace, outbox)

    def open(self) -> list[tuple[Workspace, Outbox]]:
        """Each workspace's outbox, which is made if it has none."""
        name, now = self._destination.name, datetime.now(UTC)
        every = workspaces.every(self._database.read)
        covered = [workspace for workspace in every if self._destination.covers(workspace.name)]
        found = outboxes.every(self._database.read, name)
        if new := [workspace for workspace in covered if workspace.uid not in found]:
            for workspace in new:
                outboxes.create(self._database, name, workspace, self._start(workspace, now))
            found = outboxes.every(self._database.read, name)
        self._listed_at = now
        return [(w, found[w.uid]) for w in covered if w.uid in found]

    def _start(self, workspace: Workspace, now: datetime) -> datetime:
        """From when it appeared, so that the history of a restored workspace is not news."""
        if self._listed_at:
            return self._listed_at
        others = outboxes.every(self._database.read, self._destination.name).values()
        # The last service may have died between making the workspace and noticing it.
        unnoticed = workspace.created_at > max(self._named_at, *(o.started_at for o in others))
        return workspace.created_at if unnoticed else now

    def _is_due(self, workspace: Workspace, outbox: Outbox) -> bool:
        return self._may_send(outbox) or self._may_look(workspace, outbox)

    def _may_send(self, outbox: Outbox) -> bool:
        """A start tries at once, since the operator may have mended the address."""
        waiting = outbox.retry_at and outbox.retry_at > datetime.now(UTC)
        excused = (outbox.uid, outbox.retry_at) in self._waits_at_start
        return bool(outbox.queue) and (not waiting or excused)

    def _may_look(self, workspace: Workspace, outbox: Outbox) -> bool:
        look, now = self._looks.get(outbox.uid, _Look()), time.monotonic()
        written = workspace.last_write is not None and workspace.last_write > outbox.read_to
        return now >= (look.rested if written else look.idle) and outbox.has_room

    def _take_turn(self, workspace: Workspace, seen: Outbox) -> None:
        if not (outbox := outboxes.hold(self._database, seen, self._holder, LEASE)):
            return
        with self._holding(seen):
            if self._may_look(workspace, outbox):
                outbox = self._saved(self._look(workspace, outbox))
            while outbox and self._may_send(outbox) and not self.stopping.is_set():
                outbox = self._saved(self._send_first(workspace, outbox))

    @contextmanager
    def _holding(self, outbox: Outbox) -> Iterator[None]:
        """A look may outlast a lease. Two processes would then take it from each other for ever."""
        done = threading.Event()

        def renew() -> None:
            while not done.wait(LEASE.total_seconds() / 3):
                with self._logged():
                    outboxes.renew(self._database, outbox, self._holder, LEASE)

        threading.Thread(target=renew, name="alerts-lease", daemon=True).start()
        try:
            yield
        finally:
            done.set()
            outboxes.release(self._database, outbox, self._holder)

    def _saved(self, outbox: Outbox) -> Outbox | None:
        return outbox if outboxes.save(self._database, outbox, self._holder, LEASE) else None

    def _look(self, workspace: Workspace, outbox: Outbox) -> Outbox:
        started = time.monotonic()
        try:
            outbox = refilled(self._view(workspace), self._destination, outbox)
        except Exception as error:
            return self._failed(outbox, error)
        finally:
            ended = time.monotonic()
            rested = ended + REST * (ended - started)
            self._looks[outbox.uid] = _Look(rested, max(rested, ended + IDLE_SECONDS))
        return outbox if outbox.queue else outbox.mended()

    def _send_first(self, workspace: Workspace, outbox: Outbox) -> Outbox:
        """It leaves the queue only once it is received, so a crash in between sends it again."""
        try:
            alert = Alert.parse(outbox.queue[0])
            if message := message_for(self._view(workspace), self._destination, alert):
                webhooks.send(self._destination, message)
                now = datetime.now(UTC)
                outbox = replace(outbox, delivered=outbox.delivered + 1, delivered_at=now)
        except Exception as error:
            return self._failed(outbox, error)
        return replace(outbox.mended(), queue=outbox.queue[1:])

    def _failed(self, outbox: Outbox, error: Exception) -> Outbox:
        cause, now = _cause(error), datetime.now(UTC)
        log.warning("An alert to %s failed: %s", self._destination.name, cause)
        wait = FIRST_WAIT_SECONDS * 2 ** min(outbox.failures, 20) * random.uniform(1, 1.25)
        wait = min(max(wait, getattr(error, "retry_after", 0)), LONGEST_WAIT_SECONDS)
        return replace(
            outbox,
            failures=outbox.failures + 1,
            error=cause,
            failing_since=outbox.failing_since or now,
            retry_at=now + timedelta(seconds=wait),
        )

    def _view(self, workspace: Workspace) -> View:
        user = self._destination.user
        view = self._service.session(Caller(user=user or "", role=Role.READ), workspace.name).view()
        return view if user else view.shared_only()

    @contextmanager
    def _logged(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            log.warning("Alerts to %s are held up: %s", self._destination.name, _cause(error))


def _cause(error: Exception) -> str:
    """An exception's message may quote a source."""
    known = isinstance(error, ErstwhileError)
    return str(error) if known else f"Erstwhile failed with {type(error).__name__}."


@contextmanager
def delivering(service: Service, destinations: Sequence[Destination]) -> Iterator[None]:
    """In the background. Whatever is written from here on is told."""
    couriers = [Courier(service, destination) for destination in destinations]
    threads = [threading.Thread(target=c.run, name="alerts", daemon=True) for c in couriers]
    for courier, thread in zip(couriers, threads, strict=True):
        courier.open()
        thread.start()
    try:
        yield
    finally:
        for courier in couriers:
            courier.stopping.set()
        deadline = time.monotonic() + 5
        for thread in threads:
            thread.join(max(0, deadline - time.monotonic()))
