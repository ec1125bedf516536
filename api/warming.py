"""Runs the commonest reads once after a start, since Neo4j takes seconds to plan each query."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from api import results
from graph.clocks import BEGINNING
from memory.access import Caller, Role
from memory.guard.verifying import verify_statement
from memory.history.timeline import timeline
from memory.recall import context, recall
from memory.service import Service
from memory.view import View

log = logging.getLogger(__name__)

_READER = Caller(role=Role.READ)
_SENTENCE = "Ada Byron works at Analytical Engines."


@contextmanager
def warming(service: Service) -> Iterator[None]:
    """In the background. Nothing is written, and no use is counted."""
    stopping = threading.Event()
    thread = threading.Thread(target=warm, args=(service, stopping), name="warm", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join(5)


def warm(service: Service, stopping: threading.Event) -> None:
    try:
        # One plan serves every workspace, but a read of an empty one skips most of its queries.
        latest = max(service.workspaces(_READER), key=lambda w: w.last_write or BEGINNING)
        for _ in _reads(service.session(_READER, latest.name).view()):
            if stopping.is_set():
                return
    except Exception as error:
        if not stopping.is_set():
            log.warning("The first reads after the start failed", exc_info=error)


def _reads(view: View) -> Iterator[object]:
    """It yields after each, so that a stop need not wait for them all."""
    whole = timeline(view)
    assert whole
    entries = whole.entries(3)
    # Facts that are over lead on to their replacements, and so to more queries.
    statement = " ".join(entry.account.first.content[:200] for entry in entries) or _SENTENCE
    yield results.Verification.of(view, verify_statement(view, statement))
    yield results.Memory.hits(view, list(context(view, statement[:200]).hits))
    yield results.Memory.hits(view, recall(view, _SENTENCE, 10))
