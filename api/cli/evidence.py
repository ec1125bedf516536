"""`erstwhile evidence`, `contradictions` and `settle`."""

import click

from api.cli import operations as ops
from api.cli.client import Client
from api.cli.options import reads, say, say_json, writes
from api.cli.reader import Json, Reader, first_option


@click.command()
@click.argument("id_", metavar="[ID]", required=False)
@click.option("--source", metavar="ID", help="Show what rests on this source instead.")
@click.option("--stale-feeds", is_flag=True, help="List who keeps asserting what was overruled.")
@first_option
@reads
def evidence(
    id_: str | None,
    source: str | None,
    stale_feeds: bool,
    first: int,
    as_json: bool,
    **where: str | None,
) -> None:
    """Show why a memory or an edge is believed: each assertion, and the rule for it."""
    if [bool(id_), bool(source), stale_feeds].count(True) != 1:
        raise click.UsageError("Give exactly one of a memory's id, --source and --stale-feeds.")
    reader = Reader(**where)
    if id_:
        found = reader.about(ops.evidence(id=id_))
        found["rulings"], _ = reader.pages(ops.rulings(id=id_), first, under="rulings")
    elif source:
        found, _ = reader.pages(ops.dependents(id=source), first, under="dependents")
    else:
        found = reader.ask(ops.stale_feeds())
    if as_json:
        say_json(found)
    elif id_:
        _show_evidence(reader, found)
    elif source:
        _show_dependents(found)
    else:
        _show_feeds(reader, found)


def _show_evidence(reader: Reader, found: Json) -> None:
    memory = found["memory"]
    say(f"{memory['content']}{reader.validity(memory)} {memory['tag']}")
    for ruling in found["rulings"]:
        said, source = ruling["assertion"], ruling["assertion"]["source"]
        say()
        say(f'{ruling["rule"] or "WITHDRAWN":<9} "{said["span"]["text"]}"{reader.validity(said)}')
        lines = [ruling["reason"], f"{source['kind']} {reader.origin(source)}"]
        if ruling["repeats"]:
            last = reader.day(ruling["lastStatedAt"])
            lines.append(f"Said {ruling['repeats']:,} more times, the last on {last}")
        lines += [f"Source {source['id']}, SHA-256 {source['sha256']}"]
        for line in filter(None, [*lines, source["externalId"], source["url"]]):
            say(f"{'':<9} {line}")


def _show_dependents(found: list[Json]) -> None:
    for one in found:
        memory, sole = one["memory"], "  (its only source)" if one["sole"] else ""
        say(f"{one['bearing']:<9} {memory['content']}  [{memory['id']}]{sole}")
    if not found:
        say("Nothing rests on it.")


def _show_feeds(reader: Reader, found: list[Json]) -> None:
    for feed in found:
        last = reader.day(feed["lastStatedAt"])
        say(f"{feed['author']} ({feed['system']}): {feed['times']:,} in all, the last on {last}")
        for claim in feed["claims"]:
            say(f"  {claim['times']:>5,}  {claim['memory']['content']} {claim['memory']['tag']}")
        if more := feed["claimCount"] - len(feed["claims"]):
            say(f"  And {more:,} more claims.")
    if not found:
        say("No feed asserts what has been overruled.")


@click.command()
@click.option(
    "--status",
    type=click.Choice(["open", "settled", "all"], case_sensitive=False),
    default="open",
    show_default=True,
    help="Which to list.",
)
@click.option("--entity", help="Only those about this entity.")
@first_option
@reads
def contradictions(
    status: str, entity: str | None, first: int, as_json: bool, **where: str | None
) -> None:
    """List contradictions with each side's words, the newest first."""
    reader = Reader(**where)
    wanted = None if status == "all" else status.upper()
    found, _ = reader.pages(ops.contradictions(status=wanted, entity=entity), first)
    if as_json:
        say_json(found)
        return
    for contradiction in found:
        _show_contradiction(reader, contradiction)
    if not found:
        say("There are none.")


def _show_contradiction(reader: Reader, found: Json) -> None:
    say(f"{found['id']}  {found['status']}, opened {reader.day(found['openedAt'])}")
    for side in found["sides"]:
        say(f"  {side['id']}  {side['content']}")
        say(f'      "{side["wording"]}" ({reader.origin(side["source"])})')
    if found["settledAt"]:
        by = f" by {found['settledBy']['author']}" if found["settledBy"] else ""
        upheld = " ".join(memory["content"] for memory in found["upheld"]) or "Neither holds."
        say(f"  Settled {reader.day(found['settledAt'])}{by}: {upheld}")


@click.command()
@click.argument("id_", metavar="ID")
@click.option("--winner", metavar="MEMORY", help="The id of the side that holds.")
@click.option("--value", help="The value or object that holds instead of any side.")
@click.option("--both-hold", is_flag=True, help="All its sides hold.")
@click.option("--reason", help="Why. It is kept as the settlement's own words.")
@click.option("--author", help="Whose decision it is; the calling user if left out.")
@writes
def settle(
    id_: str, both_hold: bool, workspace: str | None, as_json: bool, **given: str | None
) -> None:
    """Settle a contradiction. An earlier date still shows it."""
    if [given["winner"], given["value"], both_hold or None].count(None) != 2:
        raise click.UsageError("Give exactly one of --winner, --value and --both-hold.")
    done = Client(workspace).run(ops.settle(id=id_, both_hold=both_hold, **given))
    if as_json:
        say_json(done["contradiction"])
    else:
        _show_contradiction(Reader(workspace, None, None), done["contradiction"])
