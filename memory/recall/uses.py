"""Counts how often memories are recalled, off the request path."""

import logging
import threading
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime

from graph.records import Workspace
from graph.store import journal
from graph.store.database import Database
from memory.recall.hits import Hit
from memory.session import Session
from memory.view import View

log = logging.getLogger(__name__)

DELAY_SECONDS = 5.0

_waiting: dict[tuple[Database, str], tuple[Workspace, Counter[tuple[str, str]]]] = {}
_lock, _writing = threading.Lock(), threading.Lock()


def count_use(session: Session, view: View, hits: Iterable[Hit]) -> None:
    """Doors call this with what they hand out. Only a read of the real present counts."""
    if view.pinned or view.true_on or view.snapshot.hypothetical:
        return
    if not (used := [(memory.scope, memory.id) for hit in hits for memory in hit.sketches]):
        return
    with _lock:
        if not _waiting:
            timer = threading.Timer(DELAY_SECONDS, flush)
            timer.daemon = True
            timer.start()
        key = session.database, view.workspace.uid
        _waiting.setdefault(key, (view.workspace, Counter()))[1].update(used)


def flush() -> None:
    """Stores the counts that wait. They only nudge a ranking, so a failure drops them."""
    with _writing:
        with _lock:
            due = dict(_waiting)
            _waiting.clear()
        for (database, _), (workspace, counts) in due.items():
            try:
                journal.count_uses(database, workspace, counts, datetime.now(UTC))
            except Exception as error:
                log.warning("Use counts could not be stored", exc_info=error)
