"""`erstwhile check`."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from api.cli import operations as ops
from api.cli.client import Client
from api.cli.options import counted, everyone_options, say, say_json, writes


@click.command()
@click.option("--as-of", metavar="MOMENT", help="Check what was believed then.")
@everyone_options
@writes
def check(
    as_of: str | None, everyone: bool, data_dir: Path | None, workspace: str | None, as_json: bool
) -> None:
    """Resolve the evidence again, and report any memory, edge or fingerprint that disagrees.

    Exits 1 if anything does.
    """
    if everyone or data_dir:
        report = _directly(workspace, data_dir, as_of)
    else:
        report = Client(workspace).run(ops.check(as_of=as_of))
    if as_json:
        say_json(report)
    else:
        for problem in report["problems"]:
            say("{part} {id}: {detail}".format(**problem))
        result = "clean" if report["clean"] else counted(len(report["problems"]), "problem")
        nouns = {"sources": "source", "assertions": "assertion", "memories": "memory"}
        say(f"{', '.join(counted(report[key], noun) for key, noun in nouns.items())}: {result}.")
    raise SystemExit(0 if report["clean"] else 1)


def _directly(workspace: str | None, data_dir: Path | None, as_of: str | None) -> dict[str, Any]:
    from api.cli.startup import as_operator
    from graph.clocks import parse_moment
    from memory.admin import integrity

    with as_operator(data_dir) as operator:
        moment = parse_moment(as_of, "--as-of") if as_of else None
        report = integrity.check(operator.view(workspace).shift(moment))
    return {"clean": not report.problems, **asdict(report)}
