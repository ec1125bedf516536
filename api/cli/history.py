"""`erstwhile timeline`, `versions`, `explore`, `diff` and `changes`."""

import click

from api.cli import operations as ops
from api.cli.options import reads, say, say_json
from api.cli.reader import Json, Reader, first_option

_INDENT = " " * 22

_until = click.option("--until", metavar="MOMENT", help="The window's last day or instant.")
_entity = click.option("--entity", help="Only what is about this entity.")
_topic = click.option("--topic", help="Only memories that have all these words.")


@click.command()
@click.argument("entity", required=False)
@click.option("--since", metavar="MOMENT", help="The window's first day or instant.")
@_until
@first_option
@reads
def timeline(
    entity: str | None,
    since: str | None,
    until: str | None,
    first: int,
    as_json: bool,
    **where: str | None,
) -> None:
    """Show what was recorded, ended or revised, oldest first."""
    reader, asked = Reader(**where), ops.timeline(entity=entity, since=since, until=until)
    entries, _ = reader.pages(asked, first, under="entries")
    counts = reader.ask(ops.timeline_counts(entity=entity, since=since, until=until))["counts"]
    if as_json:
        say_json({"counts": counts, "entries": entries})
        return
    say(", ".join(f"{count:,} {name}" for name, count in counts.items()))
    for entry in entries:
        _show_entry(reader, entry)


def _show_entry(reader: Reader, entry: Json) -> None:
    statement = f"{entry['content']}{reader.validity(entry)}  [{entry['memory']['id']}]"
    say(f"{reader.day(entry['at'])}  {entry['standing']:<9} {statement}")
    if entry["recordedAt"] != entry["at"]:
        say(f"{_INDENT}Recorded {reader.day(entry['recordedAt'])}")
    if source := entry["changedBy"]:
        verb = "Revised" if entry["revisedAt"] else "Ending recorded"
        when = reader.day(entry["revisedAt"] or entry["endedAt"])
        say(f"{_INDENT}{verb} {when} ({reader.origin(source)})")
    if following := entry["replacedBy"]:
        say(f"{_INDENT}Replaced by: {following['content']}")
    if entry["chain"]["startsBeforeWindow"]:
        say(f"{_INDENT}Its chain starts before the window.")
    if entry["chain"]["continuesAfterWindow"]:
        say(f"{_INDENT}Its chain goes on after the window.")


@click.command()
@click.argument("id_", metavar="ID")
@reads
def versions(id_: str, as_json: bool, **where: str | None) -> None:
    """List a memory's numbered versions, along its chain of replacements."""
    reader = Reader(**where)
    found = reader.about(ops.versions(id=id_))
    if as_json:
        say_json(found)
        return
    for version in found:
        head = f"{version['number']:>3}  {reader.day(version['recordedAt'])}  {version['step']:<9}"
        by = f"  ({reader.origin(source)})" if (source := version["changedBy"]) else ""
        say(f"{head} {version['content']}{reader.validity(version)}{by}")


@click.command()
@click.argument("entity")
@click.option("--hops", default=1, show_default=True, help="How far to go, up to 3.")
@click.option("--include-ended", is_flag=True, help="Follow ended relationships too.")
@click.option("--predicate", "predicates", multiple=True, help="Follow only these. Repeatable.")
@click.option("--limit", type=int, help="The most relationships in all; 200 if left out.")
@click.option("--per-entity", type=int, help="The most from any one entity; 50 if left out.")
@reads
def explore(
    entity: str,
    hops: int,
    include_ended: bool,
    predicates: tuple[str, ...],
    limit: int | None,
    per_entity: int | None,
    as_json: bool,
    **where: str | None,
) -> None:
    """Show the graph around an entity."""
    reader = Reader(**where)
    asked = ops.explore(
        entity=entity,
        hops=hops,
        include_ended=include_ended,
        predicates=list(predicates),
        limit=limit,
        per_entity=per_entity,
    )
    found = reader.about(asked)
    if as_json:
        say_json(found)
        return
    for edge in found["relationships"]:
        marks = {"ENDED": edge["ended"], "disputed": edge["disputed"]}
        marks["unreviewed"] = not edge["trusted"]
        line = f"{edge['subject']['name']} -{edge['predicate']}-> {edge['object']['name']}"
        say("  ".join([line + reader.validity(edge), *(m for m, on in marks.items() if on)]))
    if not found["relationships"]:
        say(f"{found['centre']['name']} has no relationships at that time.")
    if found["notice"]:
        say(found["notice"], err=True)


@click.command()
@click.argument("since")
@click.argument("until", required=False)
@_entity
@_topic
@first_option
@reads
def diff(
    since: str,
    until: str | None,
    entity: str | None,
    topic: str | None,
    first: int,
    as_json: bool,
    **where: str | None,
) -> None:
    """Show the net change from the start of SINCE to the end of UNTIL, or to now."""
    reader = Reader(**where)
    asked = ops.diff(since=since, until=until, entity=entity, topic=topic)
    found, _ = reader.pages(asked, first, under="changes")
    if as_json:
        say_json(found)
    else:
        _show_changes(reader, found)


@click.command()
@click.option("--after", metavar="CURSOR", help="The cursor that the last look ended with.")
@click.option("--since", metavar="MOMENT", help="Leave out what is older.")
@_entity
@_topic
@first_option
@reads
def changes(
    after: str | None,
    since: str | None,
    entity: str | None,
    topic: str | None,
    first: int,
    as_json: bool,
    **where: str | None,
) -> None:
    """Show every change since you last looked, and the cursor for next time."""
    reader, asked = Reader(**where), ops.changes(since=since, entity=entity, topic=topic)
    found, cursor = reader.pages(asked, first, after=after)
    if as_json:
        say_json({"changes": found, "cursor": cursor})
        return
    _show_changes(reader, found)
    if cursor:
        say(f"Next time: --after {cursor}", err=True)


def _show_changes(reader: Reader, found: list[Json]) -> None:
    for change in found:
        memory, before = change["memory"], change["before"]
        statement = f"{memory['content']}{reader.validity(memory)}  [{memory['id']}]"
        say(f"{reader.day(change['at'])}  {change['step']:<9} {statement}")
        if before and before["content"] != memory["content"]:
            say(f"{_INDENT}Was: {before['content']}")
        if following := change["replacedBy"]:
            say(f"{_INDENT}Replaced by: {following['content']}")
    if not found:
        say("Nothing changed.")
