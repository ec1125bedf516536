"""Does the commonest work once before the service listens, since Neo4j is slow to plan a query."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import replace

from api import results
from extraction.documents import Entry, StatedClaim
from graph.claims import SourceKind, Stance
from graph.clocks import BEGINNING
from graph.records import Unjudged
from memory.access import Caller, Role
from memory.admin.scratch import scratch_workspace
from memory.guard.verifying import verify_claim, verify_statement
from memory.history.timeline import timeline
from memory.judging.working import Judging
from memory.recall import context, recall
from memory.service import Service
from memory.session import Session
from memory.view import View
from memory.writing.ingest import ingest, preview

log = logging.getLogger(__name__)

LONGEST_SECONDS = 180
"""After this the service listens all the same, and the rest is done beside its requests."""

_READER = Caller(role=Role.READ)
_SENTENCE = "Ada Byron works at Analytical Engines."
_RULE = "Always wind the clock in the hall on Mondays."
_CLAIM = StatedClaim(subject="Ada Byron", predicate="works_at", object="Analytical Engines")
_ENTRY = Entry(text="", kind=SourceKind.PERSON, author="Charles", system="chat")
# Each kind of change has queries of its own: new, confirmed, ended, revised and judged.
_STORY = (
    replace(_ENTRY, text=f"{_SENTENCE} The loom's price is $500. {_RULE}", thread="hall"),
    replace(_ENTRY, claim=_CLAIM, author="Mary"),
    replace(_ENTRY, claim=replace(_CLAIM, object="Difference Works", stance=Stance.CHANGES)),
    replace(_ENTRY, text="Correction: the loom's price is $600.", external_id="loom"),
    replace(_ENTRY, text="From now on, wind the clock in the hall on Fridays instead."),
)


def warm(service: Service) -> None:
    """No user's workspace is written to, and no use is counted. A failure is only logged."""
    threads = [
        threading.Thread(target=_logged, args=(work, service), name="warm", daemon=True)
        for work in (_rehearse, _read_the_latest)
    ]
    deadline = time.monotonic() + LONGEST_SECONDS
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(max(deadline - time.monotonic(), 0))


def _rehearse(service: Service) -> None:
    """One plan serves every workspace."""
    with scratch_workspace(service.database) as name:
        session = Session(service.database, Caller(), name)
        for entry in _STORY:
            ingest(session, [entry], edits=not entry.claim)
        for waiting in session.view().snapshot.latest(Unjudged, 1):
            Judging(service).judge(name, waiting)
        session.refresh()
        _read(session.view(), f"{_SENTENCE} {_RULE}")


def _read_the_latest(service: Service) -> None:
    """A large workspace is read by other queries than a small one, and has indexes to load."""
    latest = max(service.workspaces(_READER), key=lambda w: w.last_write or BEGINNING)
    view = service.session(_READER, latest.name).view()
    if latest.last_write and (whole := timeline(view)):
        statement = " ".join(entry.account.first.content[:200] for entry in whole.entries(3))
        preview(view, replace(_ENTRY, text=statement or _SENTENCE))
        _read(view, statement or _SENTENCE)


def _read(view: View, statement: str) -> None:
    results.Verification.of(view, verify_statement(view, statement))
    results.Verification.of(view, verify_claim(view, _CLAIM))
    results.Memory.hits(view, list(context(view, statement[:200]).hits))
    results.Memory.hits(view, recall(view, "Where does Ada Byron work?", 10))


def _logged(work: Callable[[Service], None], service: Service) -> None:
    try:
        work(service)
    except Exception as error:
        log.warning("Warming up failed, so the first requests may be slow", exc_info=error)
