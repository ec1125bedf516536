"""`erstwhile erase`."""

from typing import Any

import click

from api.cli import operations as ops
from api.cli.client import Client
from api.cli.options import counted, say, say_json, writes

_ERASE = {"source": ops.erase_source, "memory": ops.erase_memory, "entity": ops.erase_entity}


@click.command()
@click.argument("target", type=click.Choice(["source", "memory", "entity"]))
@click.argument("id_", metavar="ID")
@click.option("--preview", is_flag=True, help="Only show what would go.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@writes
def erase(
    target: str, id_: str, preview: bool, yes: bool, workspace: str | None, as_json: bool
) -> None:
    """Remove a source, a memory or an entity from every date. It cannot be undone.

    An entity may be given by name.
    """
    client = Client(workspace)
    if target == "entity":
        named = client.run(ops.entity_named(name=id_))
        id_ = named["id"] if named else id_
    if preview or not yes:
        plan = client.run(ops.erasure_preview(**{target: id_}))
        (say_json if as_json and preview else _show)(plan)
        if preview:
            return
        click.confirm("Erase for good?", abort=True, err=True)
    receipt = client.run(_ERASE[target](id=id_))
    if as_json:
        say_json(receipt)
    else:
        say(
            f"Erased {counted(receipt['sources'], 'source')}, "
            f"{counted(receipt['memories'], 'memory')} and "
            f"{counted(receipt['entities'], 'entity')}; "
            f"blacked out words in {counted(receipt['redactedSources'], 'source')}."
        )


def _show(plan: Any) -> None:
    for part, lead in (("sources", "Removes source"), ("redactedSources", "Blacks out words in")):
        for source in plan[part]:
            say("{lead} {id} ({author}, {system}, {statedAt:.10})".format(lead=lead, **source))
    leads = {"memories": "Removes", "currentAgain": "CURRENT again", "changed": "Changes"}
    for part, lead in leads.items():
        for memory in plan[part]:
            say(f"{lead}: {memory['content']}")
