"""A sync from beginning to end: it claims its connector, shows that it lives, and reports."""

import logging
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial

from connectors import type_named
from connectors.visit import RateLimited, Stopped, Visit
from graph.errors import ErstwhileError, Unavailable
from graph.store import connectors
from graph.store.connectors import Registration
from graph.store.database import Database
from memory.service import Service
from memory.syncing.entries import caller_of, visit_for
from memory.syncing.marks import Feed
from memory.syncing.reports import HEARTBEAT, Counts, Trouble, is_running, report_of, with_report
from memory.syncing.steps import under_claim
from memory.syncing.taking import Taking

log = logging.getLogger(__name__)

SWEEP = timedelta(days=1)
LONGEST_BACKOFF = 3600


def is_due(stored: Registration) -> bool:
    return not stored.paused and stored.due_at <= datetime.now(UTC) and not is_running(stored)


def claim(database: Database, id_: str, *, only_if_due: bool = False) -> Registration | None:
    """Any other sync of it stops before its next write."""

    def take(stored: Registration) -> Registration | None:
        if only_if_due and not is_due(stored):
            return None
        now = datetime.now(UTC)
        claimed = replace(stored, claim=secrets.token_hex(12), seen_at=now, tried_at=now)
        return with_report(claimed, replace(report_of(stored), last=Counts()))

    return database.write(lambda run: connectors.change(run, id_, take))


def sync(
    service: Service,
    workspace: str,
    claimed: Registration,
    *,
    thorough: bool | None = None,
    stopping: threading.Event | None = None,
) -> Registration:
    """Gives its new state, which holds any failure. Raises `Stopped` if it was stopped."""
    database, session = service.database, service.session(caller_of(claimed), workspace)
    visit = visit_for(claimed, session.workspace)
    sweep_due = not claimed.swept_at or claimed.swept_at < visit.now - SWEEP
    visit.thorough = sweep_due if thorough is None else thorough
    visit.stopping = stopping or visit.stopping
    taking = Taking(session, Feed(claimed), visit)
    visit.cursor = taking.cursor
    if visit.thorough:
        # At its start, so that a long sweep that is often cut off cannot keep the news waiting.
        swept = partial(replace, swept_at=visit.now)
        database.write(lambda run: under_claim(run, claimed, swept))
    error: Exception | None = None
    try:
        with _heartbeat(database, claimed, visit.stopping):
            connector = type_named(claimed.type).model_validate_json(claimed.settings)
            taking.take(connector.pages(visit))
    except (Stopped, KeyboardInterrupt):
        with suppress(Stopped, Unavailable):
            database.write(lambda run: under_claim(run, claimed, partial(replace, claim=None)))
        raise
    except Exception as failure:
        error = failure
        # The log gets the kind of an exception and where it came from, but not its message.
        unforeseen = None if isinstance(failure, ErstwhileError) else failure
        log.warning("The connector %s failed", claimed.name, exc_info=unforeseen)
    ended = partial(_ended, claimed, visit, error)
    return database.write(lambda run: under_claim(run, claimed, ended))


def _ended(
    claimed: Registration, visit: Visit, error: Exception | None, stored: Registration
) -> Registration:
    now, report = datetime.now(UTC), report_of(stored)
    trouble = _trouble([error, *visit.failures] if error else [*visit.failures], visit)
    failures = stored.failures + 1 if trouble else 0
    # One closed channel does not slow the others.
    doubled = min(stored.every * 2 ** min(failures - 1, 12), LONGEST_BACKOFF) if error else 0
    due = now + timedelta(seconds=max(stored.every, doubled))
    notices = {visit.without_secrets(each.message): each.count for each in visit.notices.all()}
    return replace(
        with_report(stored, replace(report, error=trouble, notices=notices or report.notices)),
        claim=None,
        failures=failures,
        due_at=error.until if isinstance(error, RateLimited) else due,
        synced_at=stored.synced_at if trouble else now,
        swept_at=claimed.swept_at if error else stored.swept_at,
        replay=stored.replay and error is not None,
    )


def _trouble(errors: list[Exception], visit: Visit) -> Trouble | None:
    if not errors:
        return None
    said = (
        str(each) if isinstance(each, ErstwhileError) else f"It failed with {type(each).__name__}."
        for each in errors
    )
    code = errors[0].code if isinstance(errors[0], ErstwhileError) else "INTERNAL"
    return Trouble(code, visit.without_secrets(" ".join(said))[:2000])


@contextmanager
def _heartbeat(
    database: Database, claimed: Registration, stopping: threading.Event
) -> Iterator[None]:
    done = threading.Event()

    def beat() -> None:
        while not done.wait(HEARTBEAT.total_seconds()):
            try:
                alive = partial(replace, seen_at=datetime.now(UTC))
                database.write(partial(under_claim, claimed=claimed, edit=alive))
            except Stopped:
                stopping.set()
            except Unavailable:
                continue

    thread = threading.Thread(target=beat, name="sync-heartbeat", daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
