"""Turns records into node properties, and query rows back into records."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields
from enum import Enum
from typing import Any, Generic, TypeVar, get_args, get_origin, get_type_hints

from neomodel import DateTimeNeo4jFormatProperty, StructuredNode

from graph import records
from graph.records import R, Record
from graph.store import models
from graph.store.migrations import INDEXES
from graph.store.wire import instant, micros

T = TypeVar("T")


class Table(Generic[T]):
    """One kind of record, the model that declares it, and the indexes that find it."""

    def __init__(self, kind: type[T], model: type[StructuredNode]) -> None:
        self.kind, self.model, self.label = kind, model, model.__label__
        self._indexes = {index.split(",")[0]: index for index in reversed(INDEXES[self.label])}
        declared = model.defined_properties(aliases=False, rels=False)
        properties = {prop.get_db_property_name(name): prop for name, prop in declared.items()}
        self._names = [field.name for field in fields(kind)]  # type: ignore[arg-type]
        self._times = {
            name
            for name in self._names
            if isinstance(properties[name], DateTimeNeo4jFormatProperty)
        }
        self._readers = list(self._field_readers())

    def _field_readers(self) -> Iterator[tuple[str, Callable[[Any], Any]]]:
        for name, hint in get_type_hints(self.kind).items():
            if name in self._times:
                yield name, instant
            elif get_origin(hint) is tuple:
                yield name, tuple
            for option in (hint, *get_args(hint)):
                if isinstance(option, type) and issubclass(option, Enum):
                    yield name, option

    def columns(self, node: str = "n") -> str:
        """A Cypher list of the node's properties, which `read` takes."""
        cells = (micros(f"{node}.{n}") if n in self._times else f"{node}.{n}" for n in self._names)
        return f"[{', '.join(cells)}]"

    def read(self, cells: Sequence[Any]) -> T:
        values = {n: cell for n, cell in zip(self._names, cells, strict=True) if cell is not None}
        for name, reader in self._readers:
            if name in values:
                values[name] = reader(values[name])
        return self.kind(**values)

    def properties(self, record: T) -> dict[str, Any]:
        values = {}
        for name in self._names:
            value = getattr(record, name)
            if value is None or value == ():
                continue
            values[name] = str(value) if isinstance(value, Enum) else value
        return values

    def seek(self, field: str, key: str, node: str = "n", space: str = "space") -> str:
        """A MATCH by one of the indexes. Left alone, the planner may scan a whole workspace.

        The query's WHERE must bound any further property of that index.
        """
        return (
            f"MATCH ({node}:{self.label} {{space: {space}, {field}: {key}}}) "
            f"USING INDEX SEEK {node}:{self.label}(space, {self._indexes[field]})"
        )

    def scan(self, node: str = "n", space: str = "space") -> str:
        """A MATCH of a space's records in stamp order. The WHERE must bound `recorded_at`."""
        return (
            f"MATCH ({node}:{self.label} {{space: {space}}}) "
            f"USING INDEX SEEK {node}:{self.label}(space, {self._indexes['recorded_at']})"
        )

    def order_of(self, field: str) -> str | None:
        """The property by which the index on `field` keeps its records, if any."""
        return self._indexes[field].partition(", ")[2] or None

    @property
    def indexes(self) -> list[str]:
        return list(self._indexes.values())


WORKSPACES = Table(records.Workspace, models.Workspace)
TABLES: dict[type[Record], Table[Any]] = {
    table.kind: table
    for table in [
        # First, so that an export has either this or what came of it, while judging goes on.
        Table[Any](records.Unjudged, models.Unjudged),
        Table[Any](records.Entity, models.Entity),
        Table[Any](records.Name, models.Name),
        Table[Any](records.Source, models.Source),
        Table[Any](records.Pending, models.Pending),
        Table[Any](records.SyncMark, models.SyncMark),
        Table[Any](records.Passage, models.Passage),
        Table[Any](records.Evidence, models.Assertion),
        Table[Any](records.Proposal, models.Candidate),
        Table[Any](records.Flag, models.Flag),
        Table[Any](records.Review, models.Review),
        Table[Any](records.Version, models.Version),
        Table[Any](records.Use, models.Use),
        Table[Any](records.LoggedVerdict, models.LoggedVerdict),
        Table[Any](records.PolicyVersion, models.Policy),
        Table[Any](records.Erasure, models.Erasure),
        Table[Any](records.Merge, models.Merge),
    ]
}


def table(kind: type[R]) -> Table[R]:
    return TABLES[kind]
