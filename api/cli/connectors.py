"""`erstwhile connectors`. It goes straight to the database, since no key may name a path."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any

import click
from pydantic.alias_generators import to_camel

from api.cli.options import F, counted, data_dir_option, say, say_json, writes
from api.cli.startup import opened_database, operators_settings
from api.models import assistant_for
from graph.claims import Visibility
from memory.access import DEFAULT_WORKSPACE
from memory.service import Service
from memory.syncing.registry import Registry
from memory.syncing.reports import Counts, Registration, next_sync, report_of, state_of


def operators_options(command: F) -> F:
    """Adds `workspace`, `as_json` and `data_dir`."""
    return writes(data_dir_option(command))


@contextmanager
def opened(workspace: str | None, data_dir: Path | None) -> Iterator[Registry]:
    settings = operators_settings(data_dir)
    with opened_database(settings, share=True) as operator:
        service = Service(operator.database, assistant_for(settings))
        service.prepare()
        yield Registry(service, workspace or DEFAULT_WORKSPACE)


class _ListsByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = any(arg in self.commands or arg == "--help" for arg in args)
        return super().parse_args(ctx, args if named else ["list", *args])


@click.group(cls=_ListsByDefault)
def connectors() -> None:
    """List, sync, pause and remove connectors, on the machine that runs the service."""


@connectors.command("list")
@operators_options
def list_connectors(workspace: str | None, as_json: bool, data_dir: Path | None) -> None:
    """Show each one's state, last sync, counts and error."""
    with opened(workspace, data_dir) as registry:
        show(registry.every(), as_json)


@connectors.command()
@click.argument("names", nargs=-1)
@click.option("--recent", is_flag=True, help="Look only at what is recent, as most syncs do.")
@operators_options
def sync(
    names: tuple[str, ...],
    recent: bool,
    workspace: str | None,
    as_json: bool,
    data_dir: Path | None,
) -> None:
    """Sync now, in this process: those named, or all that are not paused. Exits 1 if one fails."""
    with opened(workspace, data_dir) as registry:
        wanted = map(registry.named, names) if names else registry.every()
        wanted = [each for each in wanted if names or not each.paused]
        synced = [registry.sync(each.name, thorough=not recent) for each in wanted]
    show(synced, as_json)
    raise SystemExit(1 if any(each.failures for each in synced) else 0)


@connectors.command()
@click.argument("name")
@operators_options
def pause(name: str, workspace: str | None, as_json: bool, data_dir: Path | None) -> None:
    """Stop syncing one, also in the middle of a sync."""
    with opened(workspace, data_dir) as registry:
        show([registry.pause(name)], as_json)


@connectors.command()
@click.argument("name")
@operators_options
def resume(name: str, workspace: str | None, as_json: bool, data_dir: Path | None) -> None:
    """Have the service sync one again, at once."""
    with opened(workspace, data_dir) as registry:
        show([registry.resume(name)], as_json)


@connectors.command()
@click.argument("name")
@click.option("--withdraw", is_flag=True, help="Also withdraw all that it took, from now on.")
@operators_options
def remove(
    name: str, withdraw: bool, workspace: str | None, as_json: bool, data_dir: Path | None
) -> None:
    """Remove one. What it took stays in force, unless you withdraw it."""
    with opened(workspace, data_dir) as registry:
        withdrawn = registry.remove(name, withdraw=withdraw)
    if as_json:
        say_json({"name": name, "withdrawn": withdrawn})
    else:
        rest = f"Withdrew {counted(withdrawn, 'source')}." if withdraw else "What it took stays."
        say(f"Removed {name}. {rest}")


def show(found: Sequence[Registration], as_json: bool) -> None:
    if as_json:
        say_json([plain(each) for each in found])
        return
    for line in [line for each in found for line in _lines(each)]:
        say(line)
    if not found:
        say("No connectors. Add one with `erstwhile connect`.")


def plain(stored: Registration) -> dict[str, Any]:
    """Named as in GraphQL."""
    report, state = report_of(stored), state_of(stored)
    names = ("name", "type", "place", "kind", "user", "review_first", "keep_removed")
    moments = {
        "lastSync": stored.synced_at,
        "lastAttempt": stored.tried_at,
        "lastChange": stored.changed_at,
        "nextSync": next_sync(stored),
    }
    return {
        **{to_camel(name): getattr(stored, name) for name in names},
        **{name: moment and moment.isoformat() for name, moment in moments.items()},
        "visibility": Visibility.PERSONAL if stored.personal else Visibility.SHARED,
        "everySeconds": stored.every,
        "state": state,
        "last": asdict(report.last),
        "total": asdict(report.total),
        "error": report.error and asdict(report.error),
        "problems": [asdict(each) for each in report.problems.values()],
        "notices": [{"message": said, "count": count} for said, count in report.notices.items()],
    }


def _lines(stored: Registration) -> Iterator[str]:
    report = report_of(stored)
    yield f"{stored.name}  {state_of(stored).lower()}  {stored.type}  {stored.place}"
    if stored.tried_at:
        yield f"  Last sync, {_when(stored.tried_at)}: {_counts(report.last)}"
        yield f"  In all: {_counts(report.total)}"
    if report.error:
        yield f"  Error: {report.error.message}"
    yield from (f"  Not read: {each.message}" for each in report.problems.values())
    yield from (f"  {said} ({count:,})" for said, count in report.notices.items())


def _when(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M:%S} UTC"


def _counts(counts: Counts) -> str:
    return f"{counts.new:,} new, {counts.edited:,} edited, {counts.withdrawn:,} withdrawn"
