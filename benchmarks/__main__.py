"""`python -m benchmarks`: speed at each size, beside the peers."""

import json
import shutil
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import click

from benchmarks.speed import ours, peers
from benchmarks.speed.history import History
from benchmarks.speed.real import Corpus
from benchmarks.speed.targets import targets
from benchmarks.speed.timing import Figures

SYSTEMS = ("erstwhile", *peers.PEERS)
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.option(
    "--size", "sizes", type=click.IntRange(4000), multiple=True, default=(10_000, 100_000)
)
@click.option("--only", "systems", type=click.Choice(SYSTEMS), multiple=True, default=SYSTEMS)
@click.option(
    "--keep", type=click.Path(path_type=Path), help="Keep what is loaded here, to use again."
)
@click.option("--documents", type=_FOLDER, help="A folder of real documents to import.")
@click.option("--chat", type=_FOLDER, help="A folder of real chat logs to import.")
@click.option("--load-only", is_flag=True, help="Stop before measuring.")
@click.option("--check", is_flag=True, help="Fail if a target is missed.")
def main(
    sizes: tuple[int, ...],
    systems: tuple[str, ...],
    keep: Path | None,
    documents: Path | None,
    chat: Path | None,
    load_only: bool,
    check: bool,
) -> None:
    """Loads one generated history into each system, and measures it. The largest size is judged."""
    results: dict[tuple[str, int], Figures] = {}
    given = (("documents", documents, 120), ("chat", chat, 20))
    corpora = [Corpus.sampled(name, folder, size) for name, folder, size in given if folder]
    with ExitStack() as stack:
        home = (keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))).resolve()
        python = peers.environment(home / "peers") if set(systems) & set(peers.PEERS) else Path()
        for size in sorted(sizes):
            for system in systems:
                folder, report = home / f"{system}-{size}", partial(_report, system, size)
                _load(system, folder, size, python, report)
                if load_only:
                    continue
                report("measuring")
                if system == "erstwhile":
                    figures = ours.measure(
                        folder, History(size), corpora, writes=size == max(sizes)
                    )
                else:
                    figures = peers.run(python, system, "measure", folder, size)
                results[system, size] = figures
                report(json.dumps({name: round(figure, 3) for name, figure in figures.items()}))
    if results and not _show(results, sizes) and check:
        raise SystemExit(1)


def _report(system: str, size: int, line: str) -> None:
    click.echo(f"{system} at {size:,}: {line}", err=True)


def _load(
    system: str, folder: Path, size: int, python: Path, report: Callable[[str], None]
) -> None:
    done = folder.with_suffix(".loaded")
    if done.exists():
        return
    report("loading")
    if system == "erstwhile":
        ours.load(folder, History(size), report)
    else:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        peers.run(python, system, "load", folder, size)
    done.touch()


def _show(results: dict[tuple[str, int], Figures], sizes: tuple[int, ...]) -> bool:
    """Prints both tables as Markdown, and says whether every target was met."""
    click.echo(f"| Measure | {' | '.join(f'{system}, {size:,}' for system, size in results)} |")
    click.echo("|---" * (len(results) + 1) + "|")
    for name in dict.fromkeys(name for figures in results.values() for name in figures):
        cells = (f"{figures[name]:,.2f}" if name in figures else "" for figures in results.values())
        click.echo(f"| {name} | {' | '.join(cells)} |")
    smallest, largest = (
        {system: figures for (system, size), figures in results.items() if size == wanted}
        for wanted in (min(sizes), max(sizes))
    )
    if "erstwhile" not in largest:
        return False
    judged = list(targets(largest, smallest))
    click.echo(f"\n| At {max(sizes):,} facts | Target | Measured | |\n|---|---|---|---|")
    click.echo("\n".join(map(str, judged)))
    return all(target.met for target in judged)


main()
