"""Reads of some scopes of one workspace, as believed at one stamp."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, ClassVar

from graph.claims import SourceKind
from graph.clocks import FOREVER
from graph.records import (
    Evidence,
    Position,
    R,
    Record,
    Source,
    Support,
    Version,
    Workspace,
    position,
)
from graph.store.database import Rows, Run
from graph.store.filters import Filter
from graph.store.tables import table
from graph.store.wire import instant, micros

RECORDED = "n.recorded_at <= $at"
BELIEVED = f"{RECORDED} AND $at < n.superseded_at"


@dataclass(frozen=True)
class Snapshot:
    run: Run
    workspace: Workspace
    scopes: tuple[str, ...]
    at: datetime

    hypothetical: ClassVar[bool] = False

    @property
    def horizon(self) -> datetime:
        """The stamp at which the database is read."""
        return self.at

    def unsaved(self, kind: type[R]) -> list[R]:
        """What a what-if adds, for a reader that runs Cypher of its own."""
        return []

    def query(self, cypher: str, /, **parameters: Any) -> Rows:
        """Runs Cypher that may use `$spaces` and `$at`."""
        spaces = [self.workspace.space(scope) for scope in self.scopes]
        return self.run(cypher, spaces=spaces, at=self.horizon, **parameters)

    def records(self, kind: type[R], cypher: str, /, **parameters: Any) -> list[R]:
        """The records that a query, given without its RETURN, leaves in `n`."""
        # As one row, since the driver spends more on each row than on all its cells.
        ((rows,),) = self.query(f"{cypher} RETURN collect({table(kind).columns()})", **parameters)
        return list(map(table(kind).read, rows))

    def within(self, *scopes: str) -> "Snapshot":
        return replace(self, scopes=scopes)

    def find(
        self, kind: type[R], field: str, keys: Iterable[str], *, past: bool = False
    ) -> list[R]:
        """The records whose indexed `field` is one of `keys`; with `past`, superseded ones too."""
        if not (keys := list(dict.fromkeys(keys))):
            return []
        order = table(kind).order_of(field)
        return self.records(
            kind,
            f"""UNWIND $spaces AS space UNWIND $keys AS key {table(kind).seek(field, "key")}
            WHERE {RECORDED if past else BELIEVED}
            {f"AND n.{order} IS NOT NULL" if order else ""}""",
            keys=keys,
        )

    def ever(self, kind: type[R]) -> list[R]:
        """Every record of a kind of which there are few, superseded ones too, oldest first."""
        cypher = f"UNWIND $spaces AS space {table(kind).scan()} WHERE n.recorded_at <= $at"
        return sorted(self.records(kind, cypher), key=position)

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
        """Newest first: up to `limit` records from each scope, for each key of `field` if given."""
        if not keys:
            return []
        only = only or Filter()
        until, last_id = before or (self.at, "~")
        # Sorting by the index's own columns lets it stop early on a hub.
        order = ", ".join(f"n.{c} DESC" for c in ("space", field, "recorded_at", "id") if c)
        found = self.records(
            kind,
            f"""UNWIND $spaces AS space UNWIND $keys AS key
            CALL (space, key) {{
                {table(kind).seek(field, "key") if field else table(kind).scan()}
                WHERE n.recorded_at <= $until {"" if past else "AND $at < n.superseded_at"}
                  AND (n.recorded_at <> $cursor OR n.id < $last_id) {only.cypher}
                RETURN n ORDER BY {order} LIMIT $limit
            }}""",
            keys=list(keys),
            until=min(until, self.horizon),
            cursor=until,
            last_id=last_id,
            limit=limit,
            **only.parameters,
        )
        return sorted(found, key=position, reverse=True)

    def mentioning(
        self, entities: Collection[str], limit: int, only: Filter, before: Position | None = None
    ) -> list[Version]:
        """Newest first, for each entity: versions that name it but not as subject or object."""
        until, last_id = before or (FOREVER, "")
        return self.records(
            Version,
            f"""UNWIND $spaces AS space UNWIND $keys AS key
            CALL (space, key) {{
                MATCH (e:Entity {{space: space, id: key}}) USING INDEX SEEK e:Entity(space, id)
                MATCH (e)<-[:MENTIONS]-(n)
                WHERE {BELIEVED} AND [n.recorded_at, n.id] < [$until, $last_id] {only.cypher}
                RETURN n ORDER BY n.recorded_at DESC, n.id DESC LIMIT $limit
            }}""",
            keys=list(entities),
            until=until,
            last_id=last_id,
            limit=limit,
            **only.parameters,
        )

    def count(self, kind: type[Record], most: int, only: Filter | None = None) -> int:
        """How many are believed, counting no further than `most`."""
        only = only or Filter()
        cypher = f"""UNWIND $spaces AS space {table(kind).scan()} WHERE {BELIEVED} {only.cypher}
            WITH n LIMIT $most RETURN count(n)"""
        return int(self.query(cypher, most=most, **only.parameters)[0][0])

    def supports(self, versions: Collection[Version], *, past: bool = False) -> list[Support]:
        if not versions:
            return []
        rows = self.query(
            f"""UNWIND $rows AS row {table(Version).seek("id", "row[1]", "v", "row[0]")}
            WHERE v.recorded_at = row[2]
            MATCH (v)<-[n:SUPPORTS]-(a) WHERE {RECORDED if past else BELIEVED}
            RETURN row[3], a.id, {micros("n.recorded_at")}, {micros("n.superseded_at")},
                a.source_id, a.kind, a.author
            ORDER BY a.stated_at, a.id""",
            rows=[
                [self.workspace.space(version.scope), version.id, version.recorded_at, place]
                for place, version in enumerate(versions)
            ],
        )
        asked = list(versions)
        return [
            Support(
                scope=asked[place].scope,
                id=assertion,
                recorded_at=instant(recorded),
                superseded_at=instant(superseded),
                memory_id=asked[place].id,
                version_at=asked[place].recorded_at,
                source_id=source,
                kind=SourceKind(kind),
                author=author,
            )
            for place, assertion, recorded, superseded, source, kind, author in rows
        ]

    def evidence_in(self, slots: dict[str, datetime]) -> list[Evidence]:
        """The slots' assertions, without the repeats stated before the moment given for each."""
        if not slots:
            return []
        return self.records(
            Evidence,
            f"""UNWIND $spaces AS space UNWIND $slots AS slot
            {table(Evidence).seek("slot", "slot[0]")}
            WHERE n.loaded_until >= slot[1] AND {BELIEVED}""",
            slots=[[slot, since] for slot, since in slots.items()],
        )

    def sayings(self, fingerprints: Collection[str]) -> list[Source]:
        """For each fingerprint, the last source that has it. A source's id starts with it."""
        if not fingerprints:
            return []
        return self.records(
            Source,
            f"""UNWIND $spaces AS space UNWIND $keys AS key
            CALL (space, key) {{
                MATCH (n:Source {{space: space}}) USING INDEX SEEK n:Source(space, id)
                WHERE n.id STARTS WITH key AND {BELIEVED}
                RETURN n ORDER BY n.recorded_at DESC LIMIT 1
            }}""",
            keys=list(fingerprints),
        )

    def last_stated(self, field: str, until: dict[str, datetime], limit: int) -> list[Source]:
        """For each thread or record, its last sources stated up to a moment."""
        if not until:
            return []
        return self.records(
            Source,
            f"""UNWIND $spaces AS space UNWIND $keys AS key
            CALL (space, key) {{
                {table(Source).seek(field, "key[0]")} WHERE n.stated_at <= key[1] AND {BELIEVED}
                RETURN n ORDER BY n.space DESC, n.{field} DESC, n.stated_at DESC,
                    n.recorded_at DESC, n.position DESC
                LIMIT $limit
            }}""",
            keys=[[key, moment] for key, moment in until.items()],
            limit=limit,
        )
