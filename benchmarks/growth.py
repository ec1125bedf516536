"""`python -m benchmarks.growth`: what ten times the input costs, in CPU time and in memory."""

import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path

import click

from benchmarks.speed.history import Fact, History, batches
from benchmarks.speed.served import Served, serving

MOST = 12
"""How many times the CPU ten times the input may take. A quadratic step would give 100."""


@dataclass(frozen=True)
class Case:
    name: str
    usual: int
    """A size in facts."""
    send: Callable[[Served, list[Fact]], object]
    stored: bool = False
    """Whether the facts are to be known already."""


def _prose(facts: list[Fact]) -> str:
    return " ".join(fact.sentence for fact in facts)


def _unbroken(facts: list[Fact]) -> str:
    return " and ".join(fact.sentence[:-1] for fact in facts)


def _document(facts: list[Fact]) -> str:
    parts = enumerate(batches(facts, 5), 1)
    return "\n\n".join(f"## Part {number}\n\n{_prose(part)}" for number, part in parts)


def _table(facts: list[Fact]) -> str:
    rows = (f'{f.subject},{f.predicate},"{f.object}",{f.at:%Y-%m-%d}' for f in facts)
    return "\n".join(["subject,predicate,object,valid_from", *rows])


def _chat(facts: list[Fact]) -> str:
    return "\n".join(f"[{f.at:%Y-%m-%d %H:%M}] Registrar: {f.sentence}" for f in facts)


_VERIFY = "query ($s: String) { verify(statement: $s) { claims { verdict } } }"
_RECALL = "query ($q: String!) { recall(query: $q) { text tag } }"
_PAGE = "query ($n: Int!) { memories(first: $n) { nodes { content source { text } } } }"
CASES = (
    Case("A batch of claims", 100, Served.assert_facts),
    Case("A batch of messages", 100, lambda s, facts: s.ingest([f.sentence for f in facts])),
    Case("One message", 200, lambda s, facts: s.ingest([_prose(facts)])),
    Case("A document", 100, lambda s, facts: s.upload("page.md", _document(facts))),
    Case("A sentence with no full stop", 45, lambda s, facts: s.ingest([_unbroken(facts)])),
    Case("A CSV file", 500, lambda s, facts: s.upload("claims.csv", _table(facts))),
    Case("A chat log", 100, lambda s, facts: s.upload("chat.txt", _chat(facts))),
    Case("A draft to verify", 10, lambda s, facts: s.call(_VERIFY, s=_prose(facts)), stored=True),
    Case("A recall query", 40, lambda s, facts: s.call(_RECALL, q=_prose(facts)), stored=True),
    Case("A page", 50, lambda s, facts: s.call(_PAGE, n=len(facts)), stored=True),
)


def _measure(served: Served, case: Case, facts: list[Fact]) -> tuple[float, float]:
    """In a new workspace: CPU seconds, and the megabytes by which the processes grew at most."""
    own = served.new_workspace()
    if case.stored:
        own.assert_facts(facts)
    sizes, before = [served.gigabytes()], served.cpu_seconds()
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(case.send, own, facts)
        while not wait([running], timeout=0.1).done:
            sizes.append(served.gigabytes())
    running.result()
    return served.cpu_seconds() - before, 1000 * (max(sizes) - sizes[0])


@click.command()
@click.option("--check", is_flag=True, help=f"Fail if a case takes over {MOST} times the CPU.")
def main(check: bool) -> None:
    """Each case runs twice at a usual size, once to warm up, and then at ten times that."""
    facts, worst = iter(History(12 * sum(case.usual for case in CASES)).facts), 0.0
    click.echo("| Input | Facts | CPU seconds | Times as much | Added MB |\n|---|---|---|---|---|")
    with (
        tempfile.TemporaryDirectory() as home,
        serving(Path(home) / "data", judging=False) as served,
    ):
        for case in CASES:
            _, (short, little), (long, much) = (
                _measure(served, case, [next(facts) for _ in range(size)])
                for size in (case.usual, case.usual, 10 * case.usual)
            )
            worst = max(worst, long / short)
            click.echo(
                f"| {case.name} | {case.usual:,} / {10 * case.usual:,} | {short:.2f} / {long:.2f} "
                f"| {long / short:.1f} | {little:.0f} / {much:.0f} |"
            )
    if check and worst > MOST:
        raise SystemExit(1)


if __name__ == "__main__":
    main()
