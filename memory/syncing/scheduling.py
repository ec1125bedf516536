"""Runs the syncs that are due, each in a thread of its own, so that none holds up another."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from connectors.visit import Stopped
from graph.store import connectors
from graph.store.connectors import Registration
from memory.service import Service
from memory.syncing import running

log = logging.getLogger(__name__)

LOOK_SECONDS = 2.0
MOST_AT_ONCE = 16


class Scheduler:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._syncs: dict[threading.Thread, threading.Event] = {}
        self.stopping = threading.Event()

    def run(self, every: float) -> None:
        while not self.stopping.is_set():
            with _logged():
                self._start_those_due()
            self.stopping.wait(every)
        for stopping in self._syncs.values():
            stopping.set()
        deadline = time.monotonic() + 5
        for thread in self._syncs:
            thread.join(max(deadline - time.monotonic(), 0))

    def _start_those_due(self) -> None:
        database = self._service.database
        self._syncs = {thread: event for thread, event in self._syncs.items() if thread.is_alive()}
        due = [pair for pair in connectors.every(database.read) if running.is_due(pair[1])]
        due.sort(key=lambda pair: pair[1].due_at)
        for workspace, each in due[: MOST_AT_ONCE - len(self._syncs)]:
            if claimed := running.claim(database, each.id, only_if_due=True):
                given = (workspace, claimed, stopping := threading.Event())
                thread = threading.Thread(target=self._sync, args=given, name="sync", daemon=True)
                thread.start()
                self._syncs[thread] = stopping

    def _sync(self, workspace: str, claimed: Registration, stopping: threading.Event) -> None:
        with _logged(), suppress(Stopped):
            running.sync(self._service, workspace, claimed, stopping=stopping)


@contextmanager
def syncing(service: Service, every: float = LOOK_SECONDS) -> Iterator[None]:
    """In the background. Several processes may do this on one database."""
    scheduler = Scheduler(service)
    thread = threading.Thread(target=scheduler.run, args=(every,), name="syncs", daemon=True)
    thread.start()
    try:
        yield
    finally:
        scheduler.stopping.set()
        thread.join(6)


@contextmanager
def _logged() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        log.warning("Syncing failed with %s", type(error).__name__)
