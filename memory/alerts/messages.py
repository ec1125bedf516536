"""Puts an alert into words when it is sent, so that nothing erased meanwhile goes out."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from graph.claims import digest
from graph.clocks import TICK, known
from graph.records import Version
from memory.alerts.destinations import Destination, Event
from memory.alerts.events import Alert, changes_after, waiting_after
from memory.guard import verdict_log
from memory.guard.unstored import is_unstored
from memory.guard.verdict_log import Fate
from memory.history.contradictions import contradiction
from memory.view import View

Json = dict[str, Any]
MOST_LISTED = 20
_LONGEST_TEXT = 500
_FATES = {
    Fate.ENDED: "has ended",
    Fate.REVISED: "has been revised",
    Fate.RESUMED: "it took to be over, and that holds again",
}


@dataclass(frozen=True, slots=True)
class Message:
    id: str
    """The same on every attempt."""
    type: str
    at: datetime
    workspace: str
    headline: str
    lines: list[str]
    data: Json


_Told = tuple[str, list[str], Json]


def message_for(view: View, destination: Destination, alert: Alert) -> Message | None:
    """None if what it tells of is no longer there."""
    match alert.event:
        case Event.CLEARANCE_OVERTAKEN:
            told = _clearance(view, alert)
        case Event.CONTRADICTION_OPENED:
            told = _contradiction(view.at_stamp(alert.at), alert)
        case Event.REVIEW_WAITING:
            told = _review(view.at_stamp(alert.at), alert)
        case Event.ENTITY_CHANGED:
            told = _entity(view, destination, alert)
    id_ = f"msg_{digest(view.workspace.uid, destination.name, str(alert))}"
    return told and Message(id_, alert.event, alert.at, view.workspace.name, *told)


def _clearance(present: View, alert: Alert) -> _Told | None:
    for view in (present.at_stamp(alert.at), present):
        if (found := verdict_log.clearance(view, alert.key)) and found.fate != Fate.STANDS:
            break
    else:
        return None
    logged, replacement = found.logged, verdict_log.replacement_for(view, found)
    data = {
        "clearance": logged.id,
        "agent": logged.agent,
        "user": logged.actor,
        "clearedAt": moment(logged.recorded_at),
        "outcome": found.fate,
        "heldThen": found.held_then,
        "memory": _memory(found.cleared),
        "replacement": _memory(replacement) if replacement else None,
    }
    lines = [f"Was: {_clipped(found.cleared.content)}"]
    lines += [f"Now: {_clipped(replacement.content)}"] if replacement else []
    return f"{logged.agent} was cleared to act on a fact that {_FATES[found.fate]}.", lines, data


def _contradiction(view: View, alert: Alert) -> _Told | None:
    if not (found := contradiction(view, alert.key)):
        return None
    sides = found.sides[:MOST_LISTED]
    lines = [f"{side.author}: {_clipped(side.content)}" for side in sides]
    data = {"contradiction": found.id, "sides": list(map(_memory, sides))}
    return "Sources contradict each other.", lines, data


def _review(view: View, alert: Alert) -> _Told | None:
    if not (found := list(waiting_after(view, alert.at - TICK))):
        return None
    items = [
        {
            "id": item.record.id,
            "kind": item.kind,
            "content": _clipped(item.said.content),
            "author": item.said.author,
            "reason": item.reason,
        }
        for item in found[:MOST_LISTED]
    ]
    headline = f"{len(found):,} {'item waits' if len(found) == 1 else 'items wait'} for review."
    lines = [f"{item['author']}: {item['content']}" for item in items]
    return headline, lines, {"count": len(found), "items": items}


def _entity(view: View, destination: Destination, alert: Alert) -> _Told | None:
    """In the present's view, since the watched name may have come to the entity later."""
    name = next((name for name in destination.watch if digest(name) == alert.key), None)
    found = []
    for change in changes_after(view, name, alert.at - TICK) if name else ():
        if change.at > alert.at:
            break
        found.append(change)
    if not found:
        return None
    listed = found[:MOST_LISTED]
    lines = [f"{change.step.capitalize()}: {_clipped(change.after.content)}" for change in listed]
    steps = [{"step": change.step, "memory": _memory(change.after)} for change in listed]
    data = {"entity": name, "count": len(found), "changes": steps}
    return f"What is known of {name} has changed.", lines, data


def _memory(version: Version) -> Json:
    return {
        "id": None if is_unstored(version.id) else version.id,
        "content": _clipped(version.content),
        "author": version.author,
        "system": version.system,
        "validFrom": moment(version.valid_from),
        "validTo": moment(version.valid_to),
    }


def moment(instant: datetime) -> str | None:
    return instant.astimezone(UTC).isoformat().replace("+00:00", "Z") if known(instant) else None


def _clipped(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else f"{text[: _LONGEST_TEXT - 1]}…"
