"""The only code that deletes or rewrites what is stored. It runs inside a write's transaction."""

from collections.abc import Iterable

from graph.records import Entity, Record, Version, Workspace
from graph.store.database import Run
from graph.store.saving import by_kind
from graph.store.tables import table

_BY_ID = ("id", "row.id", "n", "row.space")


def delete(run: Run, workspace: Workspace, records: Iterable[Record]) -> None:
    """Deletes every node of each record's kind and id, with its links and its typed edges."""
    for kind, some in by_kind(records):
        if kind is Version:
            _delete_edges(run, workspace, some)
        keys = {(workspace.space(record.scope), record.id) for record in some}
        rows = [{"space": space, "id": id_} for space, id_ in keys]
        run(f"UNWIND $rows AS row {table(kind).seek(*_BY_ID)} DETACH DELETE n", rows=rows)


def rewrite(run: Run, workspace: Workspace, records: Iterable[Record]) -> None:
    """Replaces the properties of nodes whose id is theirs alone. Their links stay."""
    for kind, some in by_kind(records):
        rows = [
            table(kind).properties(record)
            | {"workspace": workspace.name, "space": workspace.space(record.scope)}
            for record in some
        ]
        run(f"UNWIND $rows AS row {table(kind).seek(*_BY_ID)} SET n = row", rows=rows)


def _delete_edges(run: Run, workspace: Workspace, versions: list[Version]) -> None:
    run(
        f"""UNWIND $rows AS row {table(Entity).seek("id", "row[1]", "s", "row[0]")}
        {table(Entity).seek("id", "row[2]", "o", "row[0]")}
        WITH row, s, o SKIP 0 MATCH (s)-[r]->(o) WHERE r.memory_id = row[3] DELETE r""",
        rows=list(
            {(workspace.space(v.scope), v.subject, v.object, v.id) for v in versions if v.object}
        ),
    )
