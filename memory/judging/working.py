"""Works through the sources that wait, durably: each is done and struck off in one transaction."""

import logging
import os
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial

from extraction.models import THREADS
from extraction.models.judge.running import judge
from extraction.statements.editions import added
from extraction.statements.pages import Status
from graph.clocks import TICK
from graph.errors import ErstwhileError, Unavailable
from graph.policy import ReviewMode
from graph.records import Evidence, Proposal, Said, Source, Unjudged
from graph.store import queueing
from memory.access import owner_of
from memory.committing.assertions import REVIEWS_ALL, in_doubt
from memory.committing.pending_write import PendingWrite
from memory.guard.shortlist import Shortlist
from memory.judging.deciding import decide
from memory.judging.editions import outdated
from memory.judging.endings import expect_due
from memory.judging.pairing import cases
from memory.limits import MOST_IN_BATCH
from memory.service import Service
from memory.session import Session
from memory.view import Present, View
from memory.writing.unjudged import LEASE

log = logging.getLogger(__name__)

POLL_SECONDS = 5.0
"""For what other processes write. This one's own writes wake it at once."""
NICENESS = 5
"""Reads and imports go first."""
_REPLAY_DRIFT = timedelta(seconds=1)


def backlog(view: View) -> int:
    return queueing.statements_waiting(view.snapshot)


class Judging:
    def __init__(self, service: Service, woken: threading.Event | None = None) -> None:
        self._service = service
        self._woken, self.stopping = woken or threading.Event(), threading.Event()

    def after_write(self, session: Session, backdated: bool) -> None:
        """A replay judges as it goes: at today's stamp, a judgement would cut the replay short."""
        if not backdated:
            self._woken.set()
            return
        with _logged():
            snapshot = session.view().snapshot
            for waiting in reversed(snapshot.latest(Unjudged, MOST_IN_BATCH)):
                if waiting.recorded_at == snapshot.at:
                    self.judge(session.name, waiting)
        session.refresh()

    def run(self) -> None:
        if sys.platform == "linux":  # only there does a priority belong to one thread
            os.nice(NICENESS)
        while not self.stopping.is_set():
            self._woken.clear()
            with _logged():
                while not self.stopping.is_set() and self.step():
                    pass
            self._woken.wait(POLL_SECONDS)

    def stop(self) -> None:
        self.stopping.set()
        self._woken.set()

    def step(self) -> bool:
        """Whether a source waited. One that fails is tried again when its lease runs out."""
        try:
            judge()
        except Unavailable:
            return False
        if taken := self._service.database.write(partial(queueing.take, lease=LEASE)):
            with _logged():
                self.judge(*taken)
        return taken is not None

    def judge(self, workspace: str, waiting: Unjudged) -> None:
        # With no listener, since these writes add nothing to judge.
        session = Session(self._service.database, owner_of(waiting.scope), workspace)
        now = session.present
        view = Present(now.caller, now.snapshot.within(waiting.scope), now.history).view
        found, renewed = dict[str, Said](), time.monotonic()
        for said in _judgements(view, waiting):
            if self.stopping.is_set():
                return
            if said:
                found.setdefault(said.id, said)
            if time.monotonic() - renewed > LEASE.total_seconds() / 3:
                queueing.hold(session.database.run, view.workspace, waiting, LEASE)
                renewed = time.monotonic()
        read = [source for said in found.values() if (source := view.source(said.source_id))]
        session.write(partial(_commit, waiting, [*found.values()], read), _stamp(session, waiting))


def _judgements(view: View, waiting: Unjudged) -> Iterator[Said | None]:
    """It yields after each pair, so that a stop need not wait for a whole document."""
    source, shortlist = view.record(Source, waiting.id), Shortlist(view)
    if source is None:
        return
    yield from outdated(shortlist, judge(), source)
    page, known = shortlist.page(source), view.source(waiting.judged_edition or "")
    lines = added(shortlist.page(known), page) if known else page.statements
    lines = [line for line in lines if page.status == Status.IN_FORCE and line.text[-1] != "?"]
    due = cases(shortlist, source, lines)
    expect_due(view, ((case.said, case.later) for case in due))
    for case in due:
        yield decide(shortlist, judge(), case)


def _stamp(session: Session, waiting: Unjudged) -> datetime | None:
    """Just after a replayed source, if nothing else has been written since."""
    session.refresh()
    last = session.workspace.last_write or waiting.recorded_at
    follows = waiting.replayed and last - waiting.recorded_at < _REPLAY_DRIFT
    return last + TICK if follows and last + TICK < datetime.now(UTC) else None


def _commit(
    waiting: Unjudged, found: Sequence[Said], read: Sequence[Source], write: PendingWrite
) -> None:
    snapshot = write.snapshot.within(waiting.scope)
    if not queueing.remove(snapshot.run, snapshot.workspace, waiting):
        return
    # Again under the lock: either side may have been edited or erased meanwhile.
    sources = {s.id: s for s in snapshot.find(Source, "id", (s.id for s in read)) if s in read}
    against = snapshot.find(
        Evidence, "id", (said.judged_against or "" for said in found), past=True
    )
    ids, mode = [said.id for said in found], write.terms.policy.review
    done = {
        r.id for kind in (Evidence, Proposal) for r in snapshot.find(kind, "id", ids, past=True)
    }
    for said in found:
        source = sources.get(said.source_id)
        if not source or said.id in done or said.judged_against not in {e.id for e in against}:
            continue
        if isinstance(said, Proposal):
            write.add(*[said] * (mode != ReviewMode.NOTHING))
        elif mode == ReviewMode.EVERYTHING or source.review_first:
            write.add(in_doubt(said, REVIEWS_ALL))
        elif isinstance(said, Evidence):
            write.state(said)


@contextmanager
def judging(service: Service, woken: threading.Event | None = None) -> Iterator[Judging]:
    worker = Judging(service, woken)
    # Each takes its own source, and asks the judge about one pair at a time.
    threads = [threading.Thread(target=worker.run, daemon=True) for _ in range(THREADS)]
    service.after_write = worker.after_write
    for thread in threads:
        thread.start()
    try:
        yield worker
    finally:
        service.after_write = None
        worker.stop()
        for thread in threads:
            thread.join(5 / THREADS)


@contextmanager
def _logged() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # Only our own errors are sure to quote no source.
        cause = error if isinstance(error, ErstwhileError) else type(error).__name__
        log.warning("Judging failed, and will be tried again: %s", cause)
