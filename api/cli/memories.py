"""`erstwhile remember`, `update`, `end` and `retract`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import click
from erstwhile_client.protocol import Operation

from api.cli import operations as ops
from api.cli.client import Client
from api.cli.options import F, say, say_json, writes
from graph.claims import MemoryType, SourceKind

NOT_APPLIED = 3
_FOLLOWED = ("added", "confirmed", "ended", "revised", "contested")


def _choice(values: type[SourceKind] | type[MemoryType]) -> click.Choice[str]:
    return click.Choice([value.lower() for value in values], case_sensitive=False)


def _spoken(command: F) -> F:
    """Adds the flags that say who speaks, and those of `writes`."""
    for option in (
        click.option("--stated-at", metavar="MOMENT", help="When it was said; now if left out."),
        click.option("--system", default="cli", show_default=True, help="Where it was said."),
        click.option("--author", help="Who says it; the calling user if left out."),
        click.option("--kind", type=_choice(SourceKind), help="By default the highest allowed."),
    ):
        command = option(command)
    return writes(command)


_id = click.argument("id_", metavar="ID")
_type = click.option("--type", "type_", type=_choice(MemoryType), help="What sort of memory it is.")
_expect = click.option(
    "--expected-version", type=int, help="Refuse unless this is the last that `versions` shows."
)
_reason = click.option("--reason", help="Why. It is kept as the source's words.")


@click.command()
@click.argument("text")
@_type
@click.option("--about", multiple=True, help="An entity that it concerns. Repeatable.")
@click.option("--valid-from", metavar="MOMENT", help="When it began to hold.")
@click.option("--valid-to", metavar="MOMENT", help="The first moment at which it no longer holds.")
@click.option("--personal", is_flag=True, help="Keep it for the calling user alone.")
@_spoken
def remember(
    text: str,
    type_: str | None,
    about: tuple[str, ...],
    valid_from: str | None,
    valid_to: str | None,
    **options: Any,
) -> None:
    """Store a text as one memory, with the facts that can be read from it."""
    asked = partial(ops.remember, text=text, type=type_ and type_.upper(), about=list(about))
    _write(partial(asked, valid_from=valid_from, valid_to=valid_to), **options)


@click.command()
@_id
@click.argument("text", required=False)
@click.option("--value", help="For a claim, its new value or object.")
@_type
@click.option("--valid-from", metavar="MOMENT", help="It changed then, and was right before.")
@_expect
@_spoken
def update(
    id_: str,
    text: str | None,
    value: str | None,
    type_: str | None,
    valid_from: str | None,
    expected_version: int | None,
    **options: Any,
) -> None:
    """Correct a memory or, with --valid-from, change it. Exits 3 if that is held or overruled."""
    asked = partial(ops.update_memory, id=id_, text=text, value=value, type=type_ and type_.upper())
    _write(partial(asked, valid_from=valid_from, expected_version=expected_version), **options)


@click.command()
@_id
@click.option("--valid-to", metavar="MOMENT", help="The first moment at which it no longer holds.")
@_reason
@_expect
@_spoken
def end(
    id_: str, valid_to: str | None, reason: str | None, expected_version: int | None, **options: Any
) -> None:
    """Say that a memory is over. Exits 3 if that is held or overruled."""
    asked = partial(ops.end_memory, id=id_, valid_to=valid_to, reason=reason)
    _write(partial(asked, expected_version=expected_version), **options)


@click.command()
@_id
@_reason
@_expect
@_spoken
def retract(id_: str, reason: str | None, expected_version: int | None, **options: Any) -> None:
    """Say that a memory never held. Exits 3 if that is held or overruled."""
    asked = partial(ops.retract_memory, id=id_, reason=reason, expected_version=expected_version)
    _write(asked, **options)


def _write(
    mutation: Callable[..., Operation[Any]], workspace: str | None, as_json: bool, **spoken: Any
) -> None:
    """`mutation` lacks only its source."""
    client = Client(workspace)
    written = client.run(mutation(source=_source(client, **spoken)))
    if as_json:
        say_json(written)
    else:
        _show(written)
    if not written["applied"]:
        raise SystemExit(NOT_APPLIED)


def _source(
    client: Client,
    kind: str | None,
    author: str | None,
    system: str,
    stated_at: str | None,
    personal: bool = False,
) -> dict[str, Any]:
    caller = client.run(ops.caller())["caller"]
    return {
        "kind": kind.upper() if kind else caller["highestKind"],
        "author": author or caller["user"],
        "system": system,
        "statedAt": stated_at,
        "visibility": "PERSONAL" if personal else "SHARED",
    }


def _show(written: dict[str, Any]) -> None:
    memory, receipt = written["memory"], written["receipt"]
    if not written["applied"]:
        say("Not applied: " + ("it waits for review." if receipt["held"] else "it was overruled."))
    if memory:
        say(f"{memory['id']}  version {written['version']}  {memory['content']} {memory['tag']}")
    for name in _FOLLOWED:
        for other in receipt[name]:
            if other["claim"]["predicate"] != "note" and other["id"] != (memory or {}).get("id"):
                say(f"  {name.capitalize():<10} {other['content']}")
    for item in receipt["held"]:
        say(f"  {'Inbox':<10} {item['id']}  {item['reason']}")
    if receipt["pending"]:
        say("  Its text could not be read for facts yet. That is tried again.")
