"""`erstwhile inbox`."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

import click
from erstwhile_client.protocol import Operation

from api.cli import operations as ops
from api.cli.client import Client
from api.cli.options import reads, say, say_json, writes
from graph.claims import Stance
from graph.errors import BadInput
from graph.policy import ReviewMode

Json = dict[str, Any]

_PAGE = 500
_CHANGES = ("added", "confirmed", "ended", "revised", "contested")

_first = click.option(
    "--first", default=50, show_default=True, type=click.IntRange(0), help="How many to show."
)
_all = click.option("--all", "everything", is_flag=True, help="Everything in the inbox.")


@click.group(invoke_without_command=True)
@reads
@_first
@click.pass_context
def inbox(context: click.Context, /, first: int, as_json: bool, **where: str | None) -> None:
    """List what waits for review, or decide it."""
    if name := context.invoked_subcommand:
        # Flags given before the subcommand count for it too.
        given = {key: value for key, value in (where | {"as_json": as_json}).items() if value}
        context.default_map = {name: given}
        return
    items = _listed(ops.inbox(), first, **where)
    if as_json:
        say_json(items)
        return
    for item in items:
        say(f"{item['id']}  {claim_line(item)}")
        say(f'    "{item["span"]["text"]}" {_origin(item["source"])}')
        say(f"    {item['reason']}")
        if against := item["against"]:
            say(f"    Against: {against['content']} {_origin(against['source'])}")
    if not items:
        say("Nothing waits for review.")
    elif len(items) == first:
        say(f"These are the newest {first}; see --first.", err=True)


@inbox.command()
@click.argument("ids", nargs=-1)
@_all
@writes
def approve(ids: Sequence[str], everything: bool, workspace: str | None, as_json: bool) -> None:
    """Let items count as they are."""
    _decide(ops.approve, "Approved", Client(workspace), ids, everything, as_json)


@inbox.command()
@click.argument("ids", nargs=-1)
@_all
@writes
def reject(ids: Sequence[str], everything: bool, workspace: str | None, as_json: bool) -> None:
    """Drop items. Their sources stay."""
    _decide(ops.reject, "Rejected", Client(workspace), ids, everything, as_json)


@inbox.command()
@click.argument("ids", nargs=-1, required=True)
@click.option("--subject", help="An entity's name, alias or identifier.")
@click.option("--predicate", help="A relationship or attribute.")
@click.option("--object", help="An entity, in place of the object or the value.")
@click.option("--value", help="A literal, in place of the object or the value.")
@click.option(
    "--stance",
    type=click.Choice([str(stance) for stance in Stance], case_sensitive=False),
    help="What the source says of the claim.",
)
@click.option("--valid-from", "validFrom", metavar="MOMENT", help="Its start; '' removes it.")
@click.option("--valid-to", "validTo", metavar="MOMENT", help="Its end; '' removes it.")
@writes
def edit(ids: Sequence[str], workspace: str | None, as_json: bool, **fields: str | None) -> None:
    """Change items, and approve them as changed."""
    changes = {
        name: (value or None) if name.startswith("valid") else value
        for name, value in fields.items()
        if value is not None
    }
    if not changes:
        raise BadInput("Give something to change, such as --value, or use `inbox approve`.")
    receipt = Client(workspace).run(ops.approve(ids=list(ids), edit=changes))
    _show("Edited and approved", len(set(ids)), [receipt], as_json)


@inbox.command()
@click.argument(
    "review", required=False, type=click.Choice([str(m) for m in ReviewMode], case_sensitive=False)
)
@writes
def mode(review: str | None, workspace: str | None, as_json: bool) -> None:
    """Show or set which candidates wait for review."""
    client = Client(workspace)
    if review:
        client.run(ops.set_review_mode(review=review))
    policy = client.run(ops.review_mode())
    if as_json:
        say_json(policy)
    else:
        say(policy["review"].lower())


@inbox.command()
@reads
@_first
def history(first: int, as_json: bool, **where: str | None) -> None:
    """List what was decided, and by whom."""
    reviews = _listed(ops.reviews(), first, **where)
    if as_json:
        say_json(reviews)
        return
    for review in reviews:
        edited = f" -> {review['assertion']['content']}" if review["outcome"] == "EDITED" else ""
        decision = f"{review['outcome']} by {review['reviewer']}"
        say(f"{review['recordedAt'][:10]}  {decision}: {review['content']}{edited}")


@inbox.command()
@reads
@_first
def pending(first: int, as_json: bool, **where: str | None) -> None:
    """List the sources that are kept but could not be read yet."""
    waiting = _listed(ops.pending_sources(), first, **where)
    if as_json:
        say_json(waiting)
        return
    for item in waiting:
        say(f"{item['source']['id']}  {item['error']} {_origin(item['source'])}")
    if not waiting:
        say("No source is pending.")


@inbox.command()
@click.argument("ids", nargs=-1)
@writes
def retry(ids: Sequence[str], workspace: str | None, as_json: bool) -> None:
    """Read pending sources now. Exits 1 if some fail again."""
    receipt = Client(workspace).run(ops.retry_pending(ids=list(ids) or None))
    left = len(receipt["pending"])
    if as_json:
        say_json(receipt)
    else:
        say(f"Read {len(receipt['sources']) - left:,}; {left:,} still pending.")
    raise SystemExit(1 if left else 0)


def claim_line(item: Json) -> str:
    """A candidate or an item of the inbox, field by field."""
    claim = item["claim"]
    parts = (claim["subject"], claim["predicate"], claim["object"] or claim["value"])
    marks = [item["stance"]] if item["stance"] != Stance.HOLDS else []
    marks += [f"from {item['validFrom']}"] if item["validFrom"] else []
    marks += [f"to {item['validTo']}"] if item["validTo"] else []
    line = " | ".join(parts) if claim["subject"] else item["content"]
    return f"{line} [{', '.join(marks).replace('T00:00:00Z', '')}]" if marks else line


def _origin(source: Json) -> str:
    return f"({source['author']}, {source['system']}, {source['statedAt'][:10]})"


def _listed(
    operation: Operation[Any],
    first: int,
    workspace: str | None,
    as_of: str | None,
    valid_at: str | None,
) -> list[Json]:
    asked = operation.with_variables(first=min(first, _PAGE), asOf=as_of, validAt=valid_at)
    return list(islice(_nodes(Client(workspace), asked), first))


def _nodes(client: Client, operation: Operation[Any]) -> Iterator[Json]:
    info = {"hasNextPage": True, "endCursor": None}
    while info["hasNextPage"]:
        page = client.run(operation.with_variables(after=info["endCursor"]))
        yield from page["nodes"]
        info = page["pageInfo"]


def _decide(
    action: Callable[..., Operation[Any]],
    done: str,
    client: Client,
    ids: Sequence[str],
    everything: bool,
    as_json: bool,
) -> None:
    if bool(ids) == everything:
        raise BadInput("Give the ids of some items, or --all.")
    receipts, count = [], 0
    for batch in _pages(client) if everything else [list(dict.fromkeys(ids))]:
        receipts.append(client.run(action(ids=batch)))
        count += len(batch)
    _show(done, count, receipts, as_json)


def _pages(client: Client) -> Iterator[list[str]]:
    """Each is fetched after the last was decided, since deciding one item can settle another."""
    nodes = _nodes(client, ops.inbox_ids(first=_PAGE))
    while ids := [node["id"] for node in islice(nodes, _PAGE)]:
        yield ids


def _show(done: str, count: int, receipts: list[Json], as_json: bool) -> None:
    count -= sum(receipt["duplicates"] for receipt in receipts)
    changes = {name: [memory for r in receipts for memory in r[name]] for name in _CHANGES}
    if as_json:
        say_json({"decided": count} | changes)
        return
    say(f"{done} {count:,}.")
    for name, memories in changes.items():
        for memory in memories:
            say(f"  {name.capitalize():<10} {memory['content']}")
