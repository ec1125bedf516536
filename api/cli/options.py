"""The flags that commands share, and how they print."""

import json
import re
from collections.abc import Callable
from typing import Any, TypeVar

import click

from api.cli.client import Client

F = TypeVar("F", bound=Callable[..., Any])

workspace_option = click.option(
    "--workspace", "-w", envvar="ERSTWHILE_WORKSPACE", help="The workspace; `default` if left out."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
_as_of = click.option("--as-of", metavar="MOMENT", help="Read what was believed then.")
_valid_at = click.option("--valid-at", metavar="MOMENT", help="Ask what held then in the world.")


def writes(command: F) -> F:
    """Adds `workspace` and `as_json`."""
    return workspace_option(json_option(command))


def reads(command: F) -> F:
    """Adds `workspace`, `as_json`, `as_of` and `valid_at`."""
    return writes(_as_of(_valid_at(command)))


def say(line: str = "", *, err: bool = False) -> None:
    """Prints one line. Stored text cannot move the cursor or start a line of its own."""
    click.echo(re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", line), err=err)


def say_json(data: object) -> None:
    click.echo(json.dumps(data, indent=2))


def say_notices(client: Client) -> None:
    for notice in client.notices:
        say(notice, err=True)
