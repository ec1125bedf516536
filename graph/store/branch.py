"""A snapshot seen through a change that is never saved."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Any, ClassVar

from graph.clocks import FOREVER, TICK
from graph.records import Change, Position, R, Record, Support, Version, position
from graph.store.filters import Filter
from graph.store.snapshot import Snapshot


@dataclass(frozen=True)
class Branch(Snapshot):
    """The stored record up to just before `fork`, then `change` at `fork`, and nothing after."""

    fork: datetime
    change: Change
    hypothetical: ClassVar[bool] = True

    @property
    def horizon(self) -> datetime:
        return min(self.at, self.fork - TICK)

    @cached_property
    def _closed(self) -> set[tuple[object, ...]]:
        return {record.identity for record in self.change.closed}

    def unsaved(self, kind: type[R]) -> list[R]:
        added = self.change.new(kind)
        return [r for r in added if r.scope in self.scopes and r.believed_at(self.at)]

    def records(self, kind: type[R], cypher: str, /, **parameters: Any) -> list[R]:
        return self._believed(super().records(kind, cypher, **parameters))

    def find(
        self, kind: type[R], field: str, keys: Iterable[str], *, past: bool = False
    ) -> list[R]:
        keys = set(keys)
        stored = list(map(self._redated, self._stored.find(kind, field, keys, past=past)))
        added = [record for record in self.unsaved(kind) if getattr(record, field) in keys]
        return (stored if past else self._believed(stored)) + added

    def latest(
        self,
        kind: type[R],
        limit: int,
        *,
        field: str | None = None,
        keys: Collection[str] = ("",),
        only: Filter | None = None,
        before: Position | None = None,
        past: bool = False,
    ) -> list[R]:
        more = limit + len(self.change.gone(kind))
        stored = self._stored.latest(
            kind, more, field=field, keys=keys, only=only, before=before, past=past
        )
        added = [r for r in self.unsaved(kind) if not field or getattr(r, field) in keys]
        kept = list(map(self._redated, stored)) if past else self._believed(stored)
        found = kept + _passing(added, only or Filter(), before)
        return sorted(found, key=position, reverse=True)

    def mentioning(
        self, entities: Collection[str], limit: int, only: Filter, before: Position | None = None
    ) -> list[Version]:
        more = limit + len(self.change.gone(Version))
        added = [v for v in self.unsaved(Version) if set(v.about) & set(entities)]
        return _passing(added, only, before) + super().mentioning(entities, more, only, before)

    def supports(self, versions: Collection[Version], *, past: bool = False) -> list[Support]:
        asked = {(version.id, version.recorded_at) for version in versions}
        added = [s for s in self.unsaved(Support) if (s.memory_id, s.version_at) in asked]
        stored = self._stored.supports(
            [v for v in versions if v.recorded_at < self.fork], past=past
        )
        return (list(map(self._redated, stored)) if past else self._believed(stored)) + added

    @property
    def _stored(self) -> Snapshot:
        return Snapshot(self.run, self.workspace, self.scopes, self.horizon)

    def _redated(self, record: R) -> R:
        """What happened to it in reality after the fork did not happen here."""
        if record.identity in self._closed:
            return replace(record, superseded_at=self.fork)
        if self.fork <= record.superseded_at < FOREVER:
            return replace(record, superseded_at=FOREVER)
        return record

    def _believed(self, stored: list[R]) -> list[R]:
        return [r for r in map(self._redated, stored) if not self._hides(r)]

    def _hides(self, record: Record) -> bool:
        return record.superseded_at == self.fork <= self.at


def _passing(records: list[R], only: Filter, before: Position | None) -> list[R]:
    return [r for r in records if only.keeps(r) and (before is None or position(r) < before)]
