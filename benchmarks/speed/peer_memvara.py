"""memvara, in its own environment: `load FOLDER SIZE` or `measure FOLDER SIZE`."""

import json
import shutil
import sys
from pathlib import Path

from memvara import Memvara, NullLLM
from memvara.schema import Cardinality, PredicateRegistry, PredicateSpec

from benchmarks.speed.history import MIDDLE, TIMED, WARM_UP, Fact, History, batches
from benchmarks.speed.timing import Figures, latencies, seconds
from extraction.models.embedding import DIMENSIONS, embed_afresh


class Embedder:
    dim = DIMENSIONS
    encode = staticmethod(embed_afresh)


def opened(folder: Path) -> Memvara:
    registry = PredicateRegistry()
    for name, cardinality in (("price", Cardinality.ONE), ("member_of", Cardinality.MANY)):
        registry.register(PredicateSpec(name, cardinality))
    return Memvara(
        str(folder / "memvara.db"),
        user="team",
        llm=NullLLM(),
        embedder=Embedder(),
        registry=registry,
        telemetry=None,
        query_rewrite=False,
        ingest_urls=False,
    )


def write(memory: Memvara, facts: list[Fact]) -> None:
    for batch in batches(facts):
        with memory.store.batch():
            for fact in batch:
                memory.remember(
                    fact.subject,
                    # Its own name for a single place.
                    fact.predicate.replace("based_in", "lives_in"),
                    fact.object,
                    polarity=-1 if fact.stance == "ENDS" else 1,
                    valid_from=fact.at,
                    recorded_at=fact.at,
                )


def measure(loaded: Path, history: History) -> Figures:
    folder = loaded.with_name(f"{loaded.name}-copy")
    memory = opened(shutil.copytree(loaded, folder, dirs_exist_ok=True))
    now, then, many = (history.questions(150, seed) for seed in (0, 1, 5))
    figures = latencies("recall", lambda q: memory.search(q, k=10), now)
    figures |= latencies("as-of recall", lambda q: memory.search(q, k=10, as_of=MIDDLE), then)
    figures |= latencies("recall, 8 clients", lambda q: memory.search(q, k=10), many, 8)
    write(memory, history.more(WARM_UP))
    timed = history.more(TIMED)
    figures["claims/s"] = len(timed) / seconds(lambda: write(memory, timed))
    memory.close()
    shutil.rmtree(folder)
    return figures


if __name__ == "__main__":
    step, place, story = sys.argv[1], Path(sys.argv[2]), History(int(sys.argv[3]))
    if step == "load":
        write(store := opened(place), story.facts)
        store.close()
    print(json.dumps(measure(place, story) if step == "measure" else {}))
