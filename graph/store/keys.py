"""Stores access keys."""

from datetime import datetime

from graph.records import Key
from graph.store import models
from graph.store.database import Database, Run
from graph.store.tables import Table

_KEYS = Table(Key, models.AccessKey)
_RETURN = f"RETURN {_KEYS.columns('k')}"


def add(database: Database, key: Key) -> None:
    cypher = "MERGE (k:AccessKey {sha256: $new.sha256}) ON CREATE SET k = $new"
    database.write(lambda run: run(cypher, new=_KEYS.properties(key)))


def find(run: Run, sha256: str) -> Key | None:
    rows = run(f"MATCH (k:AccessKey {{sha256: $sha256}}) {_RETURN}", sha256=sha256)
    return _KEYS.read(rows[0][0]) if rows else None


def every(run: Run) -> list[Key]:
    rows = run(f"MATCH (k:AccessKey) WITH k ORDER BY k.created_at {_RETURN}")
    return [_KEYS.read(cells) for (cells,) in rows]


def any_exist(run: Run) -> bool:
    return bool(run("MATCH (k:AccessKey) RETURN 1 LIMIT 1"))


def revoke(database: Database, id_: str, at: datetime) -> Key | None:
    cypher = (
        f"MATCH (k:AccessKey {{id: $id}}) SET k.revoked_at = coalesce(k.revoked_at, $at) {_RETURN}"
    )
    rows = database.write(lambda run: run(cypher, id=id_, at=at))
    return _KEYS.read(rows[0][0]) if rows else None


def delete_all(database: Database) -> None:
    database.write(lambda run: run("MATCH (k:AccessKey) DELETE k"))
