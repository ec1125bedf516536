"""`erstwhile workspaces`."""

import click

from api.cli.client import Client
from api.cli.options import json_option, say, say_json

_FIELDS = "name timezone dayFirst demo createdAt firstWrite lastWrite"
_CREATE = f"""mutation ($name: String!, $timezone: String, $dayFirst: Boolean) {{
  createWorkspace(name: $name, timezone: $timezone, dayFirst: $dayFirst) {{ {_FIELDS} }}
}}"""


@click.group()
def workspaces() -> None:
    """Make and list workspaces. Each is a separate memory."""


@workspaces.command()
@click.argument("name")
@click.option("--timezone", metavar="ZONE", help="Such as Europe/London; UTC if left out.")
@click.option(
    "--day-first/--month-first",
    default=None,
    help="How to read 3/4. If left out, text is read day first and an unclear file is refused.",
)
@json_option
def create(name: str, timezone: str | None, day_first: bool | None, as_json: bool) -> None:
    """Make an empty workspace. Its zone and date order cannot be changed later."""
    answer = Client().graphql(_CREATE, name=name, timezone=timezone, dayFirst=day_first)
    made = answer["createWorkspace"]
    if as_json:
        say_json(made)
    else:
        say(f"Made the workspace {made['name']}, in {made['timezone']}.")


@workspaces.command("list")
@json_option
def list_workspaces(as_json: bool) -> None:
    """List the workspaces that you may open."""
    found = Client().graphql(f"{{ system {{ workspaces {{ {_FIELDS} }} }} }}")["system"]
    if as_json:
        say_json(found["workspaces"])
        return
    for each in found["workspaces"]:
        written = f"last written {each['lastWrite'][:10]}" if each["lastWrite"] else "empty"
        say(f"{each['name']}  ({each['timezone']}, {written})")
