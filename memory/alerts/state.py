"""How each destination stands, and what an admin can do for one that is stuck."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace

from graph.errors import BadInput, Conflict, NotFound
from graph.store import outboxes
from graph.store.outboxes import Outbox
from memory.access import Caller, Role
from memory.alerts.delivery import LEASE
from memory.alerts.destinations import Destination
from memory.service import Service
from memory.session import Session


@dataclass(frozen=True, slots=True)
class Standing:
    destination: Destination
    workspace: str
    outbox: Outbox


def standings(
    service: Service, destinations: Sequence[Destination], caller: Caller, workspace: str | None
) -> list[Standing]:
    """A personal destination's counts tell of its user's memories, so few may see it."""
    operator = caller.runs_the_service
    shown = [d for d in destinations if operator or d.user in (None, caller.user)]
    opened = [w for w in service.workspaces(caller) if workspace in (None, w.name)] if shown else []
    return [
        Standing(destination, each.name, found[each.uid])
        for destination in shown
        for found in [outboxes.every(service.database.read, destination.name)]
        for each in opened
        if destination.covers(each.name) and each.uid in found
    ]


def retry(
    service: Service,
    destinations: Sequence[Destination],
    session: Session,
    name: str | None,
    *,
    skip: bool,
) -> list[Standing]:
    """Ends the back-off. With `skip`, the alert that fails is dropped, and the next goes first."""
    session.caller.require(Role.ADMIN, "Retrying alerts")
    if skip and name is None:
        raise BadInput("Name the destination whose alert is to be dropped.", argument="destination")
    found = standings(service, destinations, session.caller, session.workspace.name)
    chosen = [standing for standing in found if name in (None, standing.destination.name)]
    if name is not None and not chosen:
        raise NotFound(f"This workspace has no destination {name!r:.80}.", argument="destination")
    return [replace(each, outbox=_retried(service, each.outbox, skip=skip)) for each in chosen]


def _retried(service: Service, seen: Outbox, *, skip: bool) -> Outbox:
    if not seen.failures:
        return seen
    database, holder = service.database, secrets.token_hex(8)
    if not (outbox := outboxes.hold(database, seen, holder, LEASE)):
        raise Conflict(f"An alert to {seen.destination} is being sent. Try again in a moment.")
    try:
        if skip and outbox.failures:
            outbox = replace(outbox.mended(), queue=outbox.queue[1:])
        outboxes.save(database, outbox := replace(outbox, retry_at=None), holder, LEASE)
    finally:
        outboxes.release(database, seen, holder)
    return outbox
