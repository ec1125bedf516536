"""The records that one stamp adds, closes and amends."""

from dataclasses import dataclass, field

from graph.records.assertions import Evidence
from graph.records.base import R, Record
from graph.records.entities import Entity


@dataclass(slots=True)
class Change:
    """All that one stamp does to the record."""

    added: list[Record] = field(default_factory=list)
    closed: list[Record] = field(default_factory=list)
    """Stored records, each with the `superseded_at` that it is to get."""
    amended: list[Entity | Evidence] = field(default_factory=list)
    """Stored entities with their present name, and stored assertions with their new filing."""

    def __bool__(self) -> bool:
        return bool(self.added or self.closed or self.amended)

    def extend(self, other: "Change") -> None:
        self.added += other.added
        self.closed += other.closed
        self.amended += other.amended

    def new(self, kind: type[R]) -> list[R]:
        return [record for record in self.added if isinstance(record, kind)]

    def gone(self, kind: type[R]) -> list[R]:
        return [record for record in self.closed if isinstance(record, kind)]
