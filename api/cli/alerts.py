"""`erstwhile alerts`."""

import base64
import secrets
from typing import Any

import click

from api.cli import operations as ops
from api.cli.client import Client
from api.cli.options import say, say_json, writes


@click.group()
def alerts() -> None:
    """See how alerts are being delivered. Destinations are set in ERSTWHILE_ALERTS_FILE."""


@alerts.command("list")
@writes
def list_alerts(workspace: str | None, as_json: bool) -> None:
    """List each destination, in every workspace unless one is named. Exits 1 if any is failing."""
    found = Client().run(ops.alerts(workspace=workspace))["alerts"]
    _show(found, as_json)
    raise SystemExit(1 if any(each["state"] == "FAILING" for each in found) else 0)


@alerts.command()
@click.argument("destination", required=False)
@click.option("--skip", is_flag=True, help="Drop the alert that the destination refuses.")
@writes
def retry(destination: str | None, skip: bool, workspace: str | None, as_json: bool) -> None:
    """Try a failing destination again now, or all of them."""
    _show(Client(workspace).run(ops.retry_alerts(destination=destination, skip=skip)), as_json)


@alerts.command()
def secret() -> None:
    """Print a new signing secret."""
    say(f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}")


def _show(found: list[Any], as_json: bool) -> None:
    if as_json:
        say_json(found)
        return
    for each in found:
        counts = f"{each['delivered']:,} delivered, {each['waiting']:,} waiting"
        say(f"{each['state']:<8} {each['name']} ({each['workspace']}): {counts}")
        if each["error"]:
            say(f"{'':<8} {each['error']} Next try: {each['retryAt'] or 'now'}")
    if not found:
        say("No destination is named. See docs/alerts.md.")
