"""Finds what a destination is to be told. An alert is only a pointer until it is sent."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from graph.claims import digest
from graph.clocks import TICK
from graph.records import position
from graph.store.outboxes import MOST_QUEUED, Outbox
from memory.alerts.destinations import Destination, Event
from memory.guard import verdict_log
from memory.history import changes
from memory.history.contradictions import contradictions
from memory.review import inbox
from memory.view import View

_PAGE = 200
_ALL = 10**9


@dataclass(frozen=True, order=True, slots=True)
class Alert:
    at: datetime
    event: Event
    key: str = ""
    """A clearance's or a contradiction's id, or the digest of a watched name."""

    def __str__(self) -> str:
        return f"{self.at.isoformat()} {self.event} {self.key}"

    @staticmethod
    def parse(queued: str) -> "Alert":
        at, event, key = queued.split(" ")
        return Alert(datetime.fromisoformat(at), Event(event), key)


def refilled(view: View, destination: Destination, outbox: Outbox) -> Outbox:
    """With what has happened since it was last filled, oldest first."""
    stamped = set(_stamped(view, destination, outbox.read_to))
    overtaken = _overtaken(view, destination, outbox.started_at)
    due = sorted({*stamped, *(alert for key, alert in overtaken.items() if key not in outbox.told)})
    read_to = max(outbox.read_to, view.snapshot.at)
    if len(due) > MOST_QUEUED:
        # All of one stamp goes together, since the cursor cannot stand inside it.
        cut = due[MOST_QUEUED - 1].at
        due, read_to = [a for a in due if a.at <= cut], max(outbox.read_to, min(read_to, cut))
    told = (key for key, alert in overtaken.items() if key in outbox.told or alert in due)
    queue = (*outbox.queue, *map(str, due))
    return replace(outbox, read_to=read_to, queue=queue, told=tuple(sorted(told)))


def _stamped(view: View, destination: Destination, after: datetime) -> Iterator[Alert]:
    """Stamps are committed in order, so nothing ever lands behind the cursor."""
    if view.snapshot.at <= after:
        return
    if Event.CONTRADICTION_OPENED in destination.events:
        opened = (one for one in contradictions(view, _ALL) if one.opened_at > after)
        yield from (Alert(one.opened_at, Event.CONTRADICTION_OPENED, one.id) for one in opened)
    if Event.REVIEW_WAITING in destination.events:
        for item in waiting_after(view, after):
            yield Alert(item.record.recorded_at, Event.REVIEW_WAITING)
    for name in destination.watch:
        for change in changes_after(view, name, after):
            yield Alert(change.at, Event.ENTITY_CHANGED, digest(name))


def waiting_after(view: View, after: datetime) -> Iterator[inbox.InboxItem]:
    """Newest first."""
    before = None
    while page := inbox.waiting(view, _PAGE, before):
        yield from (item for item in page if item.record.recorded_at > after)
        if (before := position(page[-1].record))[0] <= after:
            return


def changes_after(view: View, entity: str, after: datetime) -> Iterator[changes.Change]:
    place = None
    while page := changes.feed(view, _PAGE, place, since=after + TICK, entity=entity):
        yield from page
        place = page[-1].position


def _overtaken(view: View, destination: Destination, start: datetime) -> dict[str, Alert]:
    """One for each agent and fact, however often it was cleared."""
    if Event.CLEARANCE_OVERTAKEN not in destination.events:
        return {}
    since = view.present.now - timedelta(days=destination.clearance_days)
    found: dict[str, Alert] = {}
    for clearance in verdict_log.clearances(view, _ALL, since=since):
        logged = clearance.logged
        # A verdict may be logged just after the write that overtakes it.
        at = max(clearance.overtaken_at or logged.recorded_at, logged.recorded_at)
        key = digest(logged.agent, clearance.cleared.id, clearance.fate, clearance.overtaken_at)
        if at > start:
            found.setdefault(key, Alert(at, Event.CLEARANCE_OVERTAKEN, logged.id))
    return found
