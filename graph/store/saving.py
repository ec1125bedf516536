"""Writes a change, inside the caller's transaction."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graph.records import (
    Change,
    Entity,
    Evidence,
    Name,
    Passage,
    Record,
    Source,
    Support,
    Version,
    Workspace,
)
from graph.store.database import Run
from graph.store.tables import TABLES, table

Embed = Callable[[Sequence[str]], NDArray[np.float32]]
Row = dict[str, Any]

_VERSION = table(Version).seek("id", "row.memory_id", "v", "row.space")


def _entity(node: str, id_: str, space: str = "n.space") -> str:
    return table(Entity).seek("id", id_, node, space)


_LINK_ENTITIES = f"""
    CALL (n, row) {{ UNWIND row.parties AS id {_entity("e", "id")} CREATE (n)-[:ABOUT]->(e) }}
    CALL (n, row) {{ UNWIND row.others AS id {_entity("e", "id")} CREATE (n)-[:MENTIONS]->(e) }}"""

_CREATE_MEMORIES = f"""
    UNWIND $rows AS row
    WITH row, coalesce(row.vector, head(COLLECT {{
        {table(Version).seek("id", "row.node.id", "old", "row.node.space")}
        WHERE old:Memory AND old.content = row.node.content RETURN old.embedding LIMIT 1
    }})) AS vector
    CREATE (n:Version:Memory:Searchable) SET n = row.node, n.embedding = vector
    WITH n, row {_LINK_ENTITIES}"""

_CREATE_EDGES = f"""
    UNWIND $rows AS row
    {_entity("s", "row.subject", "row.space")} {_entity("o", "row.object", "row.space")}
    CREATE (s)-[r:$(row.type)]->(o) SET r = row.edge"""

_CLOSE_EDGES = f"""
    UNWIND $rows AS row
    {_entity("s", "row.subject", "row.space")} {_entity("o", "row.object", "row.space")}
    WITH row, s, o SKIP 0
    MATCH (s)-[r]->(o) WHERE r.memory_id = row.id AND r.recorded_at = row.recorded_at
    SET r.superseded_at = row.superseded_at"""

_CREATE_ASSERTIONS = f"""
    UNWIND $rows AS row {table(Source).seek("id", "row.source_id", "s", "row.space")}
    CREATE (s)-[:STATES]->(n:Assertion) SET n = row"""

_CREATE_SUPPORTS = f"""
    UNWIND $rows AS row {_VERSION} WHERE v.recorded_at = row.version_at
    {table(Evidence).seek("id", "row.id", "a", "row.space")}
    CREATE (a)-[r:SUPPORTS]->(v) SET r = row.link"""

_CLOSE_SUPPORTS = f"""
    UNWIND $rows AS row {table(Evidence).seek("id", "row.id", "a", "row.space")}
    MATCH (a)-[r:SUPPORTS]->(v)
    WHERE v.id = row.memory_id AND v.recorded_at = row.version_at
      AND r.recorded_at = row.link.recorded_at
    SET r.superseded_at = row.link.superseded_at"""

_AMENDABLE: dict[type[Record], tuple[str, ...]] = {
    Entity: ("name", "kind"),
    Evidence: ("slot", "person", "loaded_until", "flag"),
}


def save(run: Run, workspace: Workspace, change: Change, embed: Embed) -> None:
    saver = _Saver(run, workspace, change, embed)
    for kind, records in by_kind(change.closed):
        saver.close(kind, records)
    for kind, records in by_kind(change.amended):
        saver.amend(kind, records)
    for kind, records in by_kind(change.added):
        saver.add(kind, records)


def by_kind(records: Iterable[Record]) -> list[tuple[type[Record], list[Any]]]:
    """In an order in which whatever a record links to comes before it."""
    groups: dict[type[Record], list[Record]] = defaultdict(list)
    for record in records:
        groups[type(record)].append(record)
    return [(kind, groups[kind]) for kind in (*TABLES, Support) if kind in groups]


@dataclass(frozen=True)
class _Saver:
    run: Run
    workspace: Workspace
    change: Change
    embed: Embed

    def add(self, kind: type[Record], records: list[Any]) -> None:
        if kind is Version:
            self._add_versions(records)
        elif kind is Support:
            self._each(_CREATE_SUPPORTS, map(self._support, records))
        elif kind is Evidence:
            self._each(_CREATE_ASSERTIONS, map(self._node, records))
        elif kind is Passage:
            self._add_passages(records)
        else:
            create = f"UNWIND $rows AS row CREATE (n:{table(kind).label}) SET n = row"
            self._each(create, map(self._node, records))

    def close(self, kind: type[Record], records: list[Any]) -> None:
        if kind is Support:
            self._each(_CLOSE_SUPPORTS, map(self._support, records))
            return
        same_name = "AND n.key = row.key AND n.role = row.role" if kind is Name else ""
        extra = ("key", "role") if kind is Name else ()
        self._each(
            f"""UNWIND $rows AS row {table(kind).seek("id", "row.id", space="row.space")}
            WHERE n.recorded_at = row.recorded_at {same_name}
            SET n.superseded_at = row.superseded_at""",
            (self._some(record, "recorded_at", "superseded_at", *extra) for record in records),
        )
        if kind is Version:
            wanted = ("subject", "object", "recorded_at", "superseded_at")
            self._each(_CLOSE_EDGES, (self._some(v, *wanted) for v in records if _has_edge(v)))

    def amend(self, kind: type[Record], records: list[Any]) -> None:
        names = _AMENDABLE[kind]
        self._each(
            f"""UNWIND $rows AS row {table(kind).seek("id", "row.id", space="row.space")}
            SET {", ".join(f"n.{name} = row.{name}" for name in names)}""",
            (self._some(record, *names) for record in records),
        )

    def _add_passages(self, passages: list[Passage]) -> None:
        self._each(
            """UNWIND $rows AS row
            CREATE (n:Passage:Searchable) SET n = row.node, n.embedding = row.vector""",
            (self._searchable(passage) for passage in passages if passage.rest),
        )
        self._each(
            "UNWIND $rows AS row CREATE (n:Passage) SET n = row",
            (self._node(passage) for passage in passages if not passage.rest),
        )

    def _add_versions(self, versions: list[Version]) -> None:
        memories = (self._searchable(v) | _entities(v) for v in versions if not v.revised)
        self._each(_CREATE_MEMORIES, memories)
        self._each(
            f"""UNWIND $rows AS row CREATE (n:Version:Withdrawal) SET n = row.node
            WITH n, row {_LINK_ENTITIES}""",
            ({"node": self._node(v)} | _entities(v) for v in versions if v.revised),
        )
        self._each(_CREATE_EDGES, (self._edge(v) for v in versions if _has_edge(v)))

    def _each(self, cypher: str, rows: Iterable[Row]) -> None:
        if rows := list(rows):
            self.run(cypher, rows=rows)

    @cached_property
    def _spaces(self) -> dict[str, str]:
        return {scope: self.workspace.space(scope) for scope in self.workspace.scopes}

    @cached_property
    def _vectors(self) -> dict[str, bytes]:
        """For every new text. A new version of an unchanged memory copies the stored vector."""
        stored = {(v.id, v.content) for v in self.change.gone(Version) if not v.revised}
        texts = {p.embedded_text for p in self.change.new(Passage) if p.rest} | {
            v.content
            for v in self.change.new(Version)
            if not v.revised and (v.id, v.content) not in stored
        }
        return dict(zip(texts, map(_packed, self.embed(list(texts))), strict=True))

    def _node(self, record: Record) -> Row:
        owner = {"workspace": self.workspace.name, "space": self._spaces[record.scope]}
        return table(type(record)).properties(record) | owner

    def _some(self, record: Record, *names: str) -> Row:
        node = self._node(record)
        return {name: node.get(name) for name in ("space", "id", *names)}

    def _searchable(self, record: Passage | Version) -> Row:
        node = self._node(record) | {"search_text": record.search_text}
        return {"node": node, "vector": self._vectors.get(record.embedded_text)}

    def _link(self, record: Record) -> Row:
        return {
            "workspace": self.workspace.name,
            "scope": record.scope,
            "recorded_at": record.recorded_at,
            "superseded_at": record.superseded_at,
        }

    def _support(self, support: Support) -> Row:
        return {
            "space": self._spaces[support.scope],
            "id": support.id,
            "memory_id": support.memory_id,
            "version_at": support.version_at,
            "link": self._link(support),
        }

    def _edge(self, version: Version) -> Row:
        edge = self._link(version) | {
            "valid_from": version.valid_from,
            "valid_to": version.valid_to,
            "memory_id": version.id,
            "predicate": version.predicate,
            "trusted": version.trusted,
        }
        ends = {"subject": version.subject, "object": version.object}
        return ends | {
            "space": self._spaces[version.scope],
            "type": version.edge_type,
            "edge": edge,
        }


def _packed(vector: NDArray[np.float32]) -> bytes:
    """A byte for each dimension, in a quarter of the room. A cosine moves by under 0.002."""
    return bytes(np.rint(vector * (127 / abs(vector).max())).astype(np.int8))


def _has_edge(version: Version) -> bool:
    return version.edge_type is not None and not version.revised


def _entities(version: Version) -> Row:
    others = [entity for entity in version.about if entity not in version.parties]
    return {"parties": list(dict.fromkeys(version.parties)), "others": others}
