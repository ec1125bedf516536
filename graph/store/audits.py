"""The operator's own Cypher. Read mode alone is no sandbox, so the plan is inspected first."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

import neo4j
from neo4j.exceptions import ClientError
from neo4j.graph import Node, Path, Relationship

from graph.errors import BadInput, ErstwhileError, Forbidden, LimitExceeded
from graph.store.database import Database
from graph.store.wire import sendable

# Each of these counts as a read, yet reaches files, the network or the server itself.
_BEYOND_THE_GRAPH = re.compile(r"LoadCSV|Show|Terminate|ProcedureCall")
_HARMLESS_CALL = re.compile(
    r"db\.(labels|relationshipTypes|propertyKeys|schema\.\w+|index\.fulltext\.query\w+)\("
)


@dataclass(frozen=True, slots=True)
class Audit:
    columns: list[str]
    rows: list[list[Any]]
    cut: bool
    """Whether there were more rows than the limit."""


def audit(
    database: Database, cypher: str, parameters: dict[str, Any], *, seconds: float, most_rows: int
) -> Audit:
    parameters = sendable(parameters)
    # Leaving the session rolls the transaction back.
    with database.session(fetch=most_rows + 1) as session:
        try:
            transaction = session.begin_transaction(timeout=seconds)
            _refuse_unless_reading(transaction.run(f"EXPLAIN {cypher}", parameters).consume())
            result = transaction.run(cypher, parameters)
            rows = [list(map(_plain, row)) for row in islice(result, most_rows + 1)]
            return Audit(list(result.keys()), rows[:most_rows], len(rows) > most_rows)
        except ClientError as error:
            raise _refusal(error, seconds) from None


def _refusal(error: ClientError, seconds: float) -> ErstwhileError:
    if "TimedOut" in (error.code or ""):
        return LimitExceeded(f"The query ran past its time limit of {seconds:g} s.")
    if "AccessMode" in (error.code or ""):
        return Forbidden("Audits only read, and this query writes.")
    return BadInput(error.message or "Neo4j refused the query.")


def _refuse_unless_reading(summary: neo4j.ResultSummary) -> None:
    if summary.query_type != "r" or summary.plan is None:
        raise Forbidden("Audits only read, and this query writes or administers.")
    for step in _steps(summary.plan):
        operator = step["operatorType"].partition("@")[0]
        harmless = operator == "ProcedureCall" and _HARMLESS_CALL.match(step["args"]["Details"])
        if _BEYOND_THE_GRAPH.match(operator) and not harmless:
            raise Forbidden(f"Audits only read the graph, and this query needs {operator}.")


def _steps(plan: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    yield plan
    for child in plan.get("children", ()):
        yield from _steps(child)


def _plain(value: Any) -> Any:
    """As JSON would hold it."""
    if isinstance(value, Node | Relationship | dict):
        return {key: _plain(item) for key, item in value.items() if key != "embedding"}
    if isinstance(value, Path):
        return list(map(_plain, value.nodes))
    if hasattr(value, "iso_format"):
        return value.iso_format().replace(".000000000", "").replace("+00:00", "Z")
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return value if isinstance(value, str | int | float | None) else str(value)
