"""`erstwhile workspaces`."""

import click

from api.cli import operations as ops
from api.cli.client import Client
from api.cli.options import counted, json_option, say, say_json


@click.group()
def workspaces() -> None:
    """Make, list and delete workspaces. Each is a separate memory."""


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
    made = Client().run(ops.create_workspace(name=name, timezone=timezone, day_first=day_first))
    if as_json:
        say_json(made)
    else:
        say(f"Made the workspace {made['name']}, in {made['timezone']}.")


@workspaces.command("list")
@json_option
def list_workspaces(as_json: bool) -> None:
    """List the workspaces that you may open."""
    found = Client().run(ops.workspaces())
    if as_json:
        say_json(found["workspaces"])
        return
    for each in found["workspaces"]:
        written = f"last written {each['lastWrite'][:10]}" if each["lastWrite"] else "empty"
        say(f"{each['name']}  ({each['timezone']}, {written})")


@workspaces.command()
@click.argument("name")
@click.option("--confirm", metavar="NAME", help="The name again, so as not to be asked for it.")
@json_option
def delete(name: str, confirm: str | None, as_json: bool) -> None:
    """Delete a workspace, all its history and everyone's personal memories in it, for good."""
    client = Client(name)
    if confirm is None:
        client.run(ops.workspace())  # one that does not exist is not asked about
        say("This cannot be undone. `erstwhile export --everyone` keeps a copy.", err=True)
        confirm = click.prompt("Type the name to delete it", err=True)
    receipt = client.run(ops.delete_workspace(name=name, confirm=confirm))
    if as_json:
        say_json(receipt)
        return
    say(
        f"Deleted the workspace {name}: {counted(receipt['sources'], 'source')}, "
        f"{counted(receipt['memories'], 'memory')} and {counted(receipt['entities'], 'entity')}."
    )
    if receipt["otherUsers"]:
        say(f"The personal memories of {counted(receipt['otherUsers'], 'other user')} went too.")
