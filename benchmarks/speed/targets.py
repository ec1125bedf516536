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


def targets(largest: dict[str, Figures], smallest: dict[str, Figures]) -> Iterator[Target]:
    """Both are by system."""
    ours = largest["erstwhile"]
    yield from _against_peers(largest, smallest)
    yield from _reads(ours, smallest["erstwhile"])
    for kind in ("documents", "chat"):
        if f"{kind}: import KB/s" in ours:
            yield from _real_text(ours, kind)
    busy = ours["recall during import p95 ms"] / ours["recall p95 ms"]
    yield Target("Recall p95 during an import of claims / idle", busy, most=2)
    noisy = ours["write after 10,000 repeats p50 ms"] / ours["write to a quiet slot p50 ms"]
    yield Target("Write after 10,000 repeats / to a quiet slot", noisy, most=1.5)
    yield Target("Vector recall@10, at the worst date", ours["vector recall@10"], 0.95)
    yield Target("Disk for a fact, KB", ours["KB a fact"], most=6)
    yield Target("Memory of the service, its worker and Neo4j, GB", ours["memory GB"], most=3.5)


def _against_peers(largest: dict[str, Figures], smallest: dict[str, Figures]) -> Iterator[Target]:
    ours = largest["erstwhile"]
    if graphiti := largest.get("graphiti"):
        for key in ("recall p50", "recall p95", "recall, 8 clients p50", "recall, 8 clients p95"):
            yield Target(f"Graphiti's {key} / ours", graphiti[f"{key} ms"] / ours[f"{key} ms"], 10)
        yield Target("Claims a second / Graphiti's", ours["claims/s"] / graphiti["claims/s"], 10)
    if memvara := largest.get("memvara"):
        key, then = "recall p50 ms", "as-of recall p50 ms"
        yield Target("memvara's recall / ours", memvara[key] / ours[key], 1.5)
        small = smallest["memvara"][key] / smallest["erstwhile"][key]
        yield Target("The same at the smallest size", small, 0.8)
        yield Target("memvara's as-of recall / ours", memvara[then] / ours[then], 1)
        yield Target("Claims a second / memvara's", ours["claims/s"] / memvara["claims/s"], 1)


def _reads(ours: Figures, small: Figures) -> Iterator[Target]:
    recall = ours["recall p50 ms"]
    yield Target("Recall / its floor", recall / ours["floor p50 ms"], most=1.4)
    yield Target("As-of recall / present recall", ours["as-of recall p50 ms"] / recall, most=1.2)
    for read in ("recall", "verify a claim", "verify a sentence", "entity page", "hub page"):
        growth = ours[f"{read} p50 ms"] / small[f"{read} p50 ms"]
        most = 1.4 if read == "recall" else 1.5
        yield Target(f"{read.capitalize()} / the same at the smallest size", growth, most=most)
    yield Target("Verify a claim / recall", ours["verify a claim p50 ms"] / recall, most=2)
    yield Target("Verify a sentence / recall", ours["verify a sentence p50 ms"] / recall, most=12)
    draft = ours["a draft, mean ms"] / ours["one of its sentences, mean ms"]
    yield Target("A draft of 40 sentences / one", draft, most=20)


def _real_text(ours: Figures, kind: str) -> Iterator[Target]:
    rate = ours[f"{kind}: import KB/s"] / ours[f"{kind}: spaCy and embedding alone KB/s"]
    yield Target(f"Import of {kind} / spaCy and embedding alone", rate, 0.5)
    judged = ours[f"{kind}: judging / the model alone"]
    yield Target(f"Judging {kind} / the model alone on the same pairs", judged, 0.8)
    busy = ours[f"{kind}: recall during import and judging p95 ms"] / ours["recall p95 ms"]
    yield Target(f"Recall p95 during the import and judging of {kind} / idle", busy, most=2)
