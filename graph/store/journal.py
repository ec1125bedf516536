"""What reading leaves behind. It takes no lock and no stamp, and so changes no belief.

Each write first finds its memory, so that one that comes after an erasure stores nothing.
"""

from collections.abc import Mapping, Sequence
from datetime import datetime

from graph.clocks import FOREVER
from graph.records import LoggedVerdict, Source, Version, Workspace
from graph.store.database import Database
from graph.store.tables import table
from graph.store.wire import micros


def _stored(memory: str, space: str) -> str:
    return f"EXISTS {{ {table(Version).seek('id', memory, 'v', space)} }}"


_COUNT_USES = f"""
    UNWIND $rows AS row WITH row WHERE {_stored("row.id", "row.space")}
    MERGE (n:Use {{space: row.space, id: row.id}})
    ON CREATE SET n.workspace = $workspace, n.scope = row.scope, n.recorded_at = $now,
        n.superseded_at = $forever, n.count = 0, n.doubled_at = []
    SET n.count = n.count + row.count
    SET n.doubled_at = n.doubled_at
        + [power IN range(size(n.doubled_at), 40) WHERE 2 ^ power <= n.count | {micros("$now")}]"""

_LOG_VERDICTS = f"""
    WITH $rows AS rows
    WHERE all(row IN rows WHERE {_stored("row.node.memory_id", "row.memory_space")}
        OR EXISTS {{ {table(Source).seek("id", "row.source_id", "s", "row.memory_space")} }})
    UNWIND rows AS row CREATE (n:LoggedVerdict) SET n = row.node"""


def count_uses(
    database: Database, workspace: Workspace, counts: Mapping[tuple[str, str], int], now: datetime
) -> None:
    """`counts` are by scope and memory id."""
    # In a fixed order, so that two services cannot deadlock.
    rows = [
        {"scope": scope, "space": workspace.space(scope), "id": id_, "count": count}
        for (scope, id_), count in sorted(counts.items())
    ]
    database.write(
        lambda run: run(_COUNT_USES, rows=rows, workspace=workspace.name, now=now, forever=FOREVER)
    )


def log_verdicts(
    database: Database, workspace: Workspace, verdicts: Sequence[tuple[LoggedVerdict, Version]]
) -> None:
    rows = [
        {
            "node": table(LoggedVerdict).properties(verdict)
            | {"workspace": workspace.name, "space": workspace.space(verdict.scope)},
            "memory_space": workspace.space(memory.scope),
            # A passage is not stored as a memory, so its source must be there.
            "source_id": memory.source_id if memory.id != verdict.memory_id else "",
        }
        for verdict, memory in verdicts
    ]
    database.write(lambda run: run(_LOG_VERDICTS, rows=rows))
