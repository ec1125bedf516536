"""Sources that were kept but could not be read are tried again, by request and by themselves."""

import logging
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial

from extraction.candidates import Reading
from graph.clocks import BEGINNING
from graph.errors import NotFound
from graph.records import Evidence, Pending, Position, Proposal, Source, position
from graph.store.inbox import scopes_with_pending
from memory.access import Role, owner_of
from memory.committing.pending_write import PendingWrite
from memory.committing.receipts import Receipt
from memory.limits import MOST_IN_BATCH, check_batch
from memory.reading.new_sources import Failure, what_was_read
from memory.service import Service
from memory.session import Session
from memory.writing.ingest import take_readings, understand
from memory.writing.sources import CLOCK_SKEW
from memory.writing.taking import CLAIM_JSON, said_in, state

log = logging.getLogger(__name__)

BATCH = 100
SWEEP_SECONDS = 30.0
LONGEST_WAIT_SECONDS = 3600.0


def retry(session: Session, ids: Sequence[str] | None = None) -> Receipt:
    """Reads the pending ones among some sources or, without ids, the newest batch of them."""
    session.caller.require(Role.WRITE, "Retrying")
    snapshot = session.view().snapshot
    if ids is None:
        newest = snapshot.latest(Pending, MOST_IN_BATCH)[:MOST_IN_BATCH]
        return session.aside(partial(_retry, newest))
    check_batch(len(ids), "ids")
    for id_ in set(ids) - {source.id for source in snapshot.find(Source, "id", ids, past=True)}:
        raise NotFound(f"There is no source {id_!r:.80}.", argument="ids")
    return session.aside(partial(_retry, snapshot.find(Pending, "id", ids)))


def _retry(waiting: Sequence[Pending], session: Session) -> Receipt:
    view = session.view()
    sources = view.snapshot.find(Source, "id", (pending.id for pending in waiting))
    sources.sort(key=lambda source: (source.recorded_at, source.position))
    claims = {p.id: CLAIM_JSON.validate_json(p.claim) for p in waiting if p.claim}
    results = understand(view, sources, claims, session.assistant)
    return session.write(partial(_commit, sources, results))


def _commit(
    sources: Sequence[Source], results: dict[str, Reading | Failure], write: PendingWrite
) -> Receipt:
    # Again under the lock: another process may have read, edited or erased them meanwhile.
    waiting = {pending.id: pending for pending in write.snapshot.find(Pending, "id", results)}
    read, left = [], []
    for source in sources:
        if not (pending := waiting.get(source.id)):
            continue
        result = results[source.id]
        reading = what_was_read(result)
        if reading is None or (pending.assist_only and isinstance(result, Failure)):
            left.append(pending)
            continue
        write.close(pending)
        if isinstance(result, Failure):
            write.add(replace(pending, error=result.error, assist_only=True))
        if pending.assist_only:
            suggested = _only_new_suggestions(write, source, reading)
            state(write, said_in(source, suggested, write.terms))
        else:
            read.append((source, reading))
    receipt = take_readings(write, read)
    return replace(receipt, sources=list(sources), pending=receipt.pending + left)


def _only_new_suggestions(write: PendingWrite, source: Source, reading: Reading) -> Reading:
    snapshot = write.snapshot.within(source.scope)
    taken = {e.claim for e in snapshot.find(Evidence, "source_id", [source.id], past=True)}
    taken |= {p.claim for p in snapshot.find(Proposal, "source_id", [source.id], past=True)}
    return Reading(tuple(c for c in reading.candidates if c.by_model and c.claim not in taken))


@dataclass(frozen=True, slots=True)
class _Turn:
    """When a scope is next tried. Losing this only makes the next try come sooner."""

    due: float = 0.0
    wait: float = 0.0
    last_write: datetime | None = None


class Retrier:
    def __init__(self, service: Service, every: float = SWEEP_SECONDS) -> None:
        self._service, self._every = service, every
        self._turns: dict[tuple[str, str], _Turn] = {}
        self.stopping = threading.Event()

    def run(self) -> None:
        while not self.stopping.is_set():
            with _logged():
                self.sweep()
            self.stopping.wait(self._every)

    def sweep(self) -> None:
        scopes = scopes_with_pending(self._service.database.read)
        self._turns = {key: self._turns.get(key, _Turn()) for key in scopes}
        for key, turn in self._turns.items():
            if turn.due <= time.monotonic() and not self.stopping.is_set():
                with _logged():
                    self._turns[key] = self._take_turn(*key, turn)

    def _take_turn(self, workspace: str, scope: str, turn: _Turn) -> _Turn:
        session = self._service.session(owner_of(scope), workspace)
        last_write = session.workspace.last_write or BEGINNING
        if last_write != turn.last_write and last_write < datetime.now(UTC) - CLOCK_SKEW:
            # A replay may be under way, which a write at today's stamp would cut short.
            return replace(turn, last_write=last_write)
        before: Position | None = None
        while not self.stopping.is_set() and (
            waiting := session.view().snapshot.within(scope).latest(Pending, BATCH, before=before)
        ):
            _retry(waiting, session)
            before = position(waiting[-1])
        wait = min(max(2 * turn.wait, self._every), LONGEST_WAIT_SECONDS)
        return _Turn(time.monotonic() + wait, wait, last_write)


@contextmanager
def retrying(service: Service, every: float = SWEEP_SECONDS) -> Iterator[None]:
    """Retries in the background, less often for as long as the failure lasts."""
    retrier = Retrier(service, every)
    thread = threading.Thread(target=retrier.run, name="retry-pending", daemon=True)
    thread.start()
    try:
        yield
    finally:
        retrier.stopping.set()
        thread.join(5)


@contextmanager
def _logged() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # An exception's message may quote a source.
        log.warning("Retrying pending sources failed with %s", type(error).__name__)
