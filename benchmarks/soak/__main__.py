"""`python -m benchmarks.soak`: exits 1 if anything is lost, changed or broken."""

import math
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import click

from benchmarks.soak.histories import PROPERTIES, faults_in_histories
from benchmarks.soak.kills import Kills
from benchmarks.soak.victims import Victims
from extraction.models.download import cache_dir
from graph.local import LocalNeo4j
from tests.neo4j_server import BRIEF

Count = click.IntRange(0)


@click.command()
@click.option("--kills", type=Count, default=100, show_default=True)
@click.option("--of-neo4j", type=Count, help="How many of them hit Neo4j; a fifth unless set.")
@click.option("--minutes", type=float, default=math.inf, help="Kill no more after this, and audit.")
@click.option("--histories", type=Count, default=10_000, show_default=True)
@click.option("--seed", type=int, default=0, show_default=True)
def main(kills: int, of_neo4j: int | None, minutes: float, histories: int, seed: int) -> None:
    """Kills the service and Neo4j under writes, and tries the rules on generated histories."""
    of_neo4j = kills // 5 if of_neo4j is None else of_neo4j
    if of_neo4j > kills:
        raise click.BadParameter("It is more than --kills.", param_hint="--of-neo4j")
    faults = _shown(faults_in_histories(histories, seed))
    click.echo(f"Histories, each held to {len(PROPERTIES)} properties: {histories:,}")
    if kills:
        faults += _faults_under_kills(kills, of_neo4j, minutes, seed)
    click.echo(f"Faults: {faults}")
    raise SystemExit(bool(faults))


def _faults_under_kills(count: int, of_neo4j: int, minutes: float, seed: int) -> int:
    home = Path(tempfile.mkdtemp(prefix="erstwhile-soak-"))
    _report(f"The data and the logs are in {home}, and are kept if there is a fault")
    with LocalNeo4j(home, cache_dir(), BRIEF) as neo4j:
        kills = Kills(victims := Victims(neo4j, home), seed, _report)
        try:
            faults = _shown(kills.faults(count, of_neo4j, minutes))
        finally:
            victims.kill_service()
    for name, figure in kills.counts.items():
        click.echo(f"{name}: {figure:,}")
    if not faults:
        shutil.rmtree(home)
    return faults


def _shown(faults: Iterator[str]) -> int:
    seen = set()
    for fault in faults:
        if fault not in seen:
            click.echo(f"FAULT {fault}")
        seen.add(fault)
    return len(seen)


def _report(line: str) -> None:
    click.echo(line, err=True)


if __name__ == "__main__":
    main()
