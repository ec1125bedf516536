"""The flags that commands share, and how they print."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from api.cli.client import Client

F = TypeVar("F", bound=Callable[..., Any])

workspace_option = click.option(
    "--workspace", "-w", envvar="ERSTWHILE_WORKSPACE", help="The workspace; `default` if left out."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
data_dir_option = click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the managed Neo4j keeps its data. By default your user's data folder.",
)
_as_of = click.option("--as-of", metavar="MOMENT", help="Read what was believed then.")
_valid_at = click.option("--valid-at", metavar="MOMENT", help="Ask what held then in the world.")


def writes(command: F) -> F:
    """Adds `workspace` and `as_json`."""
    return workspace_option(json_option(command))


def reads(command: F) -> F:
    """Adds `workspace`, `as_json`, `as_of` and `valid_at`."""
    return writes(_as_of(_valid_at(command)))


def everyone_options(command: F) -> F:
    """Adds `everyone` and `data_dir`. Either goes to the database and not through the service."""
    everyone = click.option(
        "--everyone",
        is_flag=True,
        help="Include every user's personal memories. Needs the database, not a key.",
    )
    return everyone(data_dir_option(command))


def one_line(text: str) -> str:
    """Stored text cannot move the cursor or start a line of its own."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", text)


def counted(count: int, noun: str) -> str:
    several = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
    return f"{count:,} {noun if count == 1 else several}"


def say(line: str = "", *, err: bool = False) -> None:
    click.echo(one_line(line), err=err)


def say_json(data: object) -> None:
    click.echo(json.dumps(data, indent=2))


def say_notices(client: Client) -> None:
    for notice in client.notices:
        say(notice, err=True)
