"""The targets, as ratios of what was measured."""

from collections.abc import Iterator
from dataclasses import dataclass

from benchmarks.speed.timing import Figures


@dataclass(frozen=True)
class Target:
    name: str
    measured: float
    least: float = 0
    most: float = float("inf")

    @property
    def met(self) -> bool:
        return self.least <= self.measured <= self.most

    def __str__(self) -> str:
        mark = f"at least {self.least:g}" if self.least else f"at most {self.most:g}"
        return f"| {self.name} | {mark} | {self.measured:.3g} | {'met' if self.met else 'MISSED'} |"


def targets(ours: Figures, small: Figures, peers: dict[str, Figures]) -> Iterator[Target]:
    recall = ours["recall p50 ms"]
    if graphiti := peers.get("graphiti"):
        for key in ("recall p50", "recall p95", "recall, 8 clients p50", "recall, 8 clients p95"):
            yield Target(f"Graphiti's {key} / ours", graphiti[f"{key} ms"] / ours[f"{key} ms"], 10)
        yield Target("Claims a second / Graphiti's", ours["claims/s"] / graphiti["claims/s"], 10)
    if memvara := peers.get("memvara"):
        key = "as-of recall p50 ms"
        yield Target("memvara's as-of recall / ours", memvara[key] / ours[key], 1)
        yield Target("Claims a second / memvara's", ours["claims/s"] / memvara["claims/s"], 1)
    yield Target("Recall / its floor", recall / ours["floor p50 ms"], most=2.5)
    yield Target("As-of recall / present recall", ours["as-of recall p50 ms"] / recall, most=1.2)
    for read in ("recall", "verify a claim", "verify a sentence", "entity page", "hub page"):
        key = f"{read} p50 ms"
        yield Target(
            f"{read.capitalize()} / the same at the smallest size", ours[key] / small[key], most=1.5
        )
    yield Target("Verify a claim / recall", ours["verify a claim p50 ms"] / recall, most=2)
    yield Target("Verify a sentence / recall", ours["verify a sentence p50 ms"] / recall, most=12)
    alone = ours["spaCy and embedding alone, texts/s"]
    yield Target("Text ingest / spaCy and embedding alone", ours["texts/s"] / alone, 0.4)
    busy = ours["recall during import p95 ms"] / ours["recall p95 ms"]
    yield Target("Recall p95 during an import / idle", busy, most=3)
    noisy = ours["write after 10,000 repeats p50 ms"] / ours["write to a quiet slot p50 ms"]
    yield Target("Write after 10,000 repeats / to a quiet slot", noisy, most=1.5)
    yield Target("Vector recall@10, at the worst date", ours["vector recall@10"], 0.95)
    yield Target("Memory of the service and Neo4j, GB", ours["memory GB"], most=3)
