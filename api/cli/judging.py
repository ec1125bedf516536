"""`erstwhile backlog` and `erstwhile reread`."""

import sys
import time
from collections.abc import Iterator
from typing import Any

import click

from api.cli import operations as ops
from api.cli.client import Client
from api.cli.options import counted, say, say_json, writes

_SHOWN = 20


@click.command()
@click.option("--wait", is_flag=True, help="Show the progress until none is left.")
@writes
def backlog(wait: bool, workspace: str | None, as_json: bool) -> None:
    """Count the statements that have yet to be judged against the others."""
    client = Client(workspace)
    left = client.run(ops.backlog())["backlog"]
    if wait and left:
        with click.progressbar(length=left, label="Judging", file=sys.stderr) as bar:
            while left:
                time.sleep(0.5)
                before, left = left, client.run(ops.backlog())["backlog"]
                bar.update(max(before - left, 0))
    if as_json:
        say_json({"backlog": left})
    else:
        say(f"{counted(left, 'statement')} to judge.")


@click.command()
@click.option("--preview", is_flag=True, help="Only show what would change.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@writes
def reread(preview: bool, yes: bool, workspace: str | None, as_json: bool) -> None:
    """Read the stored sources again with today's reader.

    Reviewers' decisions stand, and earlier dates read as before.
    """
    client = Client(workspace)
    if preview or not yes:
        plan = _reread(client, apply=False)
        (say_json if as_json and preview else _show)(plan)
        if preview or not (plan["withdrawn"] or plan["added"]):
            return
        click.confirm("Go ahead?", abort=True, err=True)
    done = _reread(client, apply=True)
    if as_json:
        say_json(done)
    else:
        withdrawn, added = len(done["withdrawn"]), len(done["added"])
        say(f"Read {counted(done['sources'], 'source')}: withdrew {withdrawn}, added {added}.")


def _reread(client: Client, *, apply: bool) -> dict[str, Any]:
    pages = list(_pages(client, apply))
    texts = {
        part: [text for page in pages for text in page[part]] for part in ("withdrawn", "added")
    }
    return {"sources": sum(page["sources"] for page in pages), **texts}


def _pages(client: Client, apply: bool) -> Iterator[Any]:
    after = None
    while True:
        yield (page := client.run(ops.reread(after=after, apply=apply)))
        if not (after := page["next"]):
            return


def _show(plan: Any) -> None:
    for part, lead in (("withdrawn", "Withdraws"), ("added", "Adds")):
        say(f"{lead} {len(plan[part])}{':' if plan[part] else '.'}")
        for text in plan[part][:_SHOWN]:
            say(f"  {text}")
        if plan[part][_SHOWN:]:
            say("  … (--preview --json lists all)")
