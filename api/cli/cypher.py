"""`erstwhile cypher`."""

import csv
import json
import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import click
from rich.console import Console
from rich.table import Table
from rich.text import Text

from api.cli.options import data_dir_option, one_line, reads, say, say_json
from api.cli.startup import as_operator
from graph.clocks import end_of, parse_moment
from graph.records import Workspace
from memory.admin.operating import Audit


@click.command()
@click.argument("query")
@click.option("--format", "form", type=click.Choice(["table", "csv", "json"]), default="table")
@click.option("--limit", type=click.IntRange(1), default=1000, show_default=True, help="Most rows.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=30,
    show_default=True,
    help="Seconds.",
)
@click.option("--param", "-p", "params", multiple=True, metavar="NAME=TEXT", help="Sets $NAME.")
@data_dir_option
@reads
def cypher(
    query: str,
    form: str,
    limit: int,
    timeout: float,
    params: tuple[str, ...],
    data_dir: Path | None,
    workspace: str | None,
    as_json: bool,
    as_of: str | None,
    valid_at: str | None,
) -> None:
    """Run a read-only audit on the database itself. Give - to read the query from stdin.

    It sees every workspace and every user. The flags only set $workspace, $asOf (also $t) and
    $validAt, for the query to use.
    """
    if any("=" not in param for param in params):
        raise click.BadParameter("Write it as NAME=TEXT.", param_hint="--param")
    text = sys.stdin.read() if query == "-" else query
    with as_operator(data_dir) as operator:
        given = _moments(operator.workspace(workspace), as_of, valid_at)
        given |= dict(param.split("=", 1) for param in params)
        found = operator.audit(text, given, timeout, limit)
    {"table": _table, "csv": _csv, "json": _json}["json" if as_json else form](found)
    if found.cut:
        say(f"Cut at the row limit of {limit:,}. Raise it with --limit.", err=True)


def _moments(workspace: Workspace, as_of: str | None, valid_at: str | None) -> dict[str, Any]:
    zone = workspace.zone
    believed = end_of(parse_moment(as_of, "--as-of"), zone) if as_of else datetime.now(UTC)
    true_on = end_of(parse_moment(valid_at, "--valid-at"), zone) if valid_at else believed
    return {"workspace": workspace.name, "asOf": believed, "t": believed, "validAt": true_on}


def _json(found: Audit) -> None:
    say_json([dict(zip(found.columns, row, strict=True)) for row in found.rows])


def _csv(found: Audit) -> None:
    rows = (map(_csv_cell, row) for row in (found.columns, *found.rows))
    csv.writer(sys.stdout, lineterminator="\n").writerows(rows)


def _csv_cell(value: object) -> str:
    """A spreadsheet would run a text that starts like a formula."""
    formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if formula else _cell(value)


def _table(found: Audit) -> None:
    table = Table(box=None, pad_edge=False)
    for column in found.columns:
        table.add_column(Text(one_line(column)), overflow="fold")
    for row in found.rows:
        table.add_row(*(Text(one_line(_cell(value))) for value in row))
    Console(width=None if sys.stdout.isatty() else 10_000).print(table)


def _cell(value: object) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
