"""What a connector tells of itself: its state, its counts and what went wrong."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from enum import StrEnum

from pydantic import TypeAdapter

from graph.records import Workspace
from graph.store import connectors
from graph.store.connectors import Registration as Registration
from graph.store.database import Run
from memory.view import View

HEARTBEAT = timedelta(seconds=10)
SILENCE = 6 * HEARTBEAT
"""A sync that has shown no life for this long is taken for killed."""


class State(StrEnum):
    WAITING = "WAITING"
    SYNCING = "SYNCING"
    OK = "OK"
    FAILING = "FAILING"
    PAUSED = "PAUSED"


@dataclass(frozen=True, slots=True)
class Counts:
    """Of sources."""

    new: int = 0
    edited: int = 0
    withdrawn: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.new + other.new, self.edited + other.edited, self.withdrawn + other.withdrawn
        )

    def __bool__(self) -> bool:
        return bool(self.new or self.edited or self.withdrawn)


@dataclass(frozen=True, slots=True)
class Trouble:
    code: str
    message: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    last: Counts = Counts()
    total: Counts = Counts()
    error: Trouble | None = None
    notices: dict[str, int] = field(default_factory=dict)
    """Of the last sync that had any, each with how often it applied."""
    problems: dict[str, Trouble] = field(default_factory=dict)
    """By the item's mark. One stays until its item can be read or is gone."""


_JSON = TypeAdapter(Report)


def report_of(registration: Registration) -> Report:
    return _JSON.validate_json(registration.report)


def with_report(registration: Registration, report: Report) -> Registration:
    return replace(registration, report=_JSON.dump_json(report).decode())


def is_running(registration: Registration) -> bool:
    seen = registration.seen_at
    return bool(registration.claim and seen and datetime.now(UTC) - seen < SILENCE)


def state_of(registration: Registration) -> State:
    if is_running(registration):
        return State.SYNCING
    if registration.paused:
        return State.PAUSED
    if registration.failures:
        return State.FAILING
    return State.OK if registration.synced_at else State.WAITING


def next_sync(registration: Registration) -> datetime | None:
    if registration.paused or is_running(registration):
        return None
    return max(registration.due_at, registration.created_at)


def visible(view: View) -> list[Registration]:
    """One that keeps anything for a user is that user's to see."""
    found = connectors.every(view.snapshot.run, view.workspace.uid)
    return [each for _, each in found if each.user in (None, view.caller.user)]


def forget_problems(run: Run, workspace: Workspace) -> None:
    """For an erasure, since a problem names a file and may quote it."""

    def forget(stored: Registration) -> Registration:
        return with_report(stored, replace(report_of(stored), problems={}, notices={}))

    for _, each in connectors.every(run, workspace.uid):
        connectors.change(run, each.id, forget)
