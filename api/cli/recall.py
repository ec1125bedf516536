"""`erstwhile recall`."""

from typing import Any

import click

from api.cli import operations as ops
from api.cli.client import Client
from api.cli.options import reads, say, say_json, say_notices

_TYPES = click.Choice(["fact", "decision", "preference", "event"], case_sensitive=False)
_ORDERS = click.Choice(["relevance", "created", "changed"], case_sensitive=False)


@click.command()
@click.argument("query", default="")
@click.option("--first", "-n", default=10, show_default=True, help="How many hits.")
@click.option("--entity", help="Only what concerns this entity.")
@click.option("--type", "types", type=_TYPES, multiple=True, help="Only memories of this type.")
@click.option("--system", "systems", multiple=True, help="Only what came from this system.")
@click.option("--created-from", metavar="MOMENT", help="First recorded then or later.")
@click.option("--created-to", metavar="MOMENT", help="First recorded then or earlier.")
@click.option("--changed-from", metavar="MOMENT", help="Last changed then or later.")
@click.option("--changed-to", metavar="MOMENT", help="Last changed then or earlier.")
@click.option("--order", type=_ORDERS, default="relevance", help="What to sort by.")
@click.option("--ascending", is_flag=True, help="The oldest first.")
@click.option("--explain", is_flag=True, help="Show what each score is made of.")
@click.option("--context", "as_block", is_flag=True, help="Print a block for a prompt instead.")
@click.option("--budget", default=1000, show_default=True, help="The block's size in tokens.")
@reads
def recall(query: str, workspace: str | None, as_json: bool, **flags: Any) -> None:
    """Find what bears on a question. Without one, list what changed last."""
    client = Client(workspace)
    common: dict[str, Any] = {
        "query": query,
        "filter": _filter(flags),
        "as_of": flags["as_of"],
        "valid_at": flags["valid_at"],
    }
    if flags["as_block"]:
        found = client.run(ops.context(**common, budget=flags["budget"]))
    else:
        direction = "ASCENDING" if flags["ascending"] else "DESCENDING"
        order = flags["order"].upper()
        found = client.run(
            ops.recall(**common, first=flags["first"], order=order, direction=direction)
        )
    say_notices(client)
    if as_json:
        say_json(found)
    elif flags["as_block"]:
        click.echo(found["text"])
    else:
        _show(found, flags["explain"])


def _filter(flags: dict[str, Any]) -> dict[str, Any]:
    return {
        "entity": flags["entity"],
        "types": [name.upper() for name in flags["types"]],
        "systems": flags["systems"],
        "created": {"from": flags["created_from"], "to": flags["created_to"]},
        "changed": {"from": flags["changed_from"], "to": flags["changed_to"]},
    }


def _show(hits: list[dict[str, Any]], explain: bool) -> None:
    if not hits:
        say("Nothing found.", err=True)
    for hit in hits:
        speaker = "" if hit["memory"] else f"{hit['source']['author']}: "
        say(f"{hit['tag']} {speaker}{hit['text']}")
        if explain:
            parts = (f"{p['signal'].lower()} {p['score']:+.2f}" for p in hit["explanation"])
            say(f"    {hit['score']:.2f}: {', '.join(parts)}")
