"""A workspace, and what all its records have."""

from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar
from zoneinfo import ZoneInfo

from graph.claims import digest
from graph.clocks import FOREVER

SHARED = "shared"


def personal_scope(user: str) -> str:
    return f"user:{user}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Workspace:
    name: str
    uid: str
    """Random, so that a workspace made again under an old name shares nothing with the old one."""
    timezone: str = "UTC"
    day_first: bool = True
    day_first_given: bool = False
    """Whether someone chose the order. A file's ambiguous dates are not read by a default."""
    demo: bool = False
    created_at: datetime
    first_write: datetime | None = None
    last_write: datetime | None = None
    scopes: tuple[str, ...] = (SHARED,)
    """Those that have been written to."""
    terms_changed_at: datetime | None = None
    """The stamp of the last change to the policy or the merges."""

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def space(self, scope: str) -> str:
        """Workspace and scope as one token. The final digit keeps a stemmer from changing it."""
        return f"s{digest(self.uid, scope)}0"


@dataclass(frozen=True, slots=True, kw_only=True)
class Record:
    scope: str
    id: str
    recorded_at: datetime
    superseded_at: datetime = FOREVER

    def believed_at(self, stamp: datetime) -> bool:
        return self.recorded_at <= stamp < self.superseded_at

    @property
    def identity(self) -> tuple[object, ...]:
        return type(self), self.scope, self.id, self.recorded_at


R = TypeVar("R", bound=Record)


Position = tuple[datetime, str]
"""A record's place in a list: its `recorded_at` and its id."""


def position(record: Record) -> Position:
    return record.recorded_at, record.id
