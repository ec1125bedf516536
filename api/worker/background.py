"""The work that no request waits for, and the process in which it is done."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from api.settings import Settings
from api.worker.parent import working
from graph.local import Login
from memory.judging.working import Judging, judging
from memory.service import Service
from memory.syncing.scheduling import syncing
from memory.writing.retrying import retrying


@contextmanager
def background(service: Service, settings: Settings, login: Login) -> Iterator[None]:
    if not settings.worker:
        with in_this_process(service, settings, threading.Event()):
            yield
        return
    with working(settings, login) as worker:
        service.worker = worker
        if settings.judging:
            service.after_write = Judging(service, worker.woken).after_write
        yield


@contextmanager
def in_this_process(service: Service, settings: Settings, woken: threading.Event) -> Iterator[None]:
    """`woken` has the judge look at its backlog."""
    judged = judging(service, woken) if settings.judging else nullcontext()
    with judged, retrying(service), syncing(service):
        yield
