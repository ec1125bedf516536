"""`erstwhile demo`."""

import click

from api.cli import operations as ops
from api.cli.client import Client
from api.cli.options import say


@click.group()
def demo() -> None:
    """The demo workspace, which `serve --demo` loads."""


@demo.command()
@click.option("--workspace", "-w", default="demo", show_default=True)
def reset(workspace: str) -> None:
    """Put the demo back as it was. Any workspace not marked as the demo is refused."""
    Client(workspace).run(ops.reset_demo())
    say(f"The workspace {workspace} holds the demo again.")
