"""What memories are about."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from graph.claims import EntityKind
from graph.clocks import BEGINNING, FOREVER
from graph.records.base import Record


@dataclass(frozen=True, slots=True, kw_only=True)
class Entity(Record):
    """The node that edges join. It bears the present name; `Name` records hold the history."""

    name: str
    kind: EntityKind
    valid_from: datetime = BEGINNING
    valid_to: datetime = FOREVER


class NameRole(StrEnum):
    NAME = "NAME"
    ALIAS = "ALIAS"
    IDENTIFIER = "IDENTIFIER"


@dataclass(frozen=True, slots=True, kw_only=True)
class Name(Record):
    """One way to refer to the entity with this id."""

    text: str
    key: str
    role: NameRole
    kind: EntityKind
    source_id: str | None = None

    @property
    def identity(self) -> tuple[object, ...]:
        return Name, self.scope, self.id, self.key, self.role, self.recorded_at


@dataclass(frozen=True, slots=True, kw_only=True)
class Merge(Record):
    """The entity with this id is the entity `into`. Superseded when undone."""

    into: str
    actor: str
