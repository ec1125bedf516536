"""What is measured of Erstwhile."""

import shutil
import time
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from statistics import mean

import numpy as np
from neo4j import Query
from neo4j.vector import Vector

from benchmarks.speed import real
from benchmarks.speed.history import HUB, MIDDLE, START, TIMED, WARM_UP, YEAR, History, batches
from benchmarks.speed.queries import EXPLORE, PAGE, RECALL, VERIFY, VERIFY_CLAIM
from benchmarks.speed.served import Served, serving
from benchmarks.speed.timing import Figures, in_turn, latencies, percentiles, seconds
from extraction.models.embedding import embed_afresh
from graph.local import running_login
from graph.store import search, workspaces
from graph.store.database import Database
from graph.store.gathering import PASSAGE_DEPTH
from graph.store.snapshot import BELIEVED, Snapshot
from graph.store.wire import sendable
from memory.recall.common import is_large
from memory.recall.pooling import MORE_BY_MEANING

ROUNDS = 450
DRAFT = 40
SCANNED = 2000
_KEPT = "n.space IN $spaces AND n.recorded_at <= $at AND n.superseded_at > $at"


def load(folder: Path, history: History, report: Callable[[str], None]) -> None:
    """Records each batch at the time of its last fact. It goes on from where it was stopped."""
    with serving(folder) as served:
        last = served.call("{ workspace { lastWrite } }")["workspace"]["lastWrite"]
        for number, batch in enumerate(batches(history.facts), 1):
            if last is None or datetime.fromisoformat(last) < batch[-1].at:
                took = seconds(lambda batch=batch: served.assert_facts(batch, batch[-1].at))
                report(f"batch {number}: {len(batch) / took:.0f} claims/s")


def measure(
    loaded: Path, history: History, corpora: Sequence[real.Corpus], *, writes: bool
) -> Figures:
    """On a copy, so that the loaded folder serves again."""
    folder = loaded.with_name(f"{loaded.name}-copy")
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(loaded, folder)
    stored = sum(path.stat().st_size for path in loaded.rglob("*") if path.is_file())
    start = time.perf_counter()
    with serving(folder) as served, closing(_database(folder)) as database:
        figures = {"start to ready, s": time.perf_counter() - start} | _first(served, history)
        workspace = workspaces.find(database.read, "default")
        snapshot = Snapshot(database.read, workspace, workspace.scopes, workspace.last_write)
        figures |= _reads(served, snapshot, history) | {"KB a fact": stored / history.size / 1000}
        figures |= _vector_recall(database, snapshot, history)
        if writes:
            figures |= _drafts(served, history) | _claims(served, history) | _repeats(served)
            for corpus in corpora:
                figures |= real.measure(served, database, history, corpus)
        figures["memory GB"] = served.gigabytes()
    shutil.rmtree(folder)
    return figures


def _database(folder: Path) -> Database:
    login = running_login(folder)
    return Database(login.uri, login.username, login.password)


def _first(served: Served, history: History) -> Figures:
    """The write goes to another workspace, so that the loaded one stays as it is."""
    facts, (question,) = history.sample(3, 11), history.questions(1, 11)
    asks: dict[str, Callable[[], object]] = {
        "write": partial(served.new_workspace().ingest, [fact.sentence for fact in facts[:2]]),
        "recall": partial(served.call, RECALL, q=question),
        "judged verdict": partial(served.call, VERIFY, s=facts[2].sentence),
    }
    return {f"first {name}, s": seconds(ask) for name, ask in asks.items()}


def _reads(served: Served, snapshot: Snapshot, history: History) -> Figures:
    now, then, bare = (history.questions(ROUNDS, seed) for seed in range(3))
    facts, others = history.sample(ROUNDS, 4), history.sample(ROUNDS, 8)
    asks = {
        "recall": lambda i: served.call(RECALL, q=now[i]),
        "as-of recall": lambda i: served.call(RECALL, q=then[i], t=MIDDLE),
        "floor": lambda i: _floor(snapshot, bare[i]),
        "verify a claim": lambda i: served.call(VERIFY_CLAIM, c=facts[-i].claim),
        "entity page": lambda i: served.call(PAGE, n=others[i].subject),
        "hub page": lambda _: served.call(PAGE, n=HUB),
    }
    figures = in_turn(asks, ROUNDS)
    figures |= latencies(
        "verify a sentence", lambda f: served.call(VERIFY, s=f.sentence), facts[: ROUNDS // 3]
    )
    figures |= latencies(
        "hub, two hops", lambda _: served.call(EXPLORE, n=HUB, t=MIDDLE), range(30)
    )
    many = history.questions(2 * ROUNDS, 5)
    return figures | latencies("recall, 8 clients", lambda q: served.call(RECALL, q=q), many, 8)


def _drafts(served: Served, history: History) -> Figures:
    """Means, since a draft has its share of the slow sentences. None is asked about twice."""
    drafts = batches(history.sample(6 * DRAFT, 10), DRAFT)
    whole, alone = list[float](), list[float]()
    for one, other in zip(drafts[::2], drafts[1::2], strict=True):
        whole.append(seconds(partial(served.call, VERIFY, s=" ".join(f.sentence for f in one))))
        alone += (seconds(partial(served.call, VERIFY, s=fact.sentence)) for fact in other)
    return {
        "a draft, mean ms": 1000 * mean(whole),
        "one of its sentences, mean ms": 1000 * mean(alone),
    }


def _floor(snapshot: Snapshot, question: str) -> None:
    """Embeds the question, and asks each index for ten ids, straight through the driver."""
    snapshot.query(
        f"""MATCH (n:Searchable) SEARCH n IN (VECTOR INDEX search_vectors FOR $vector
        WHERE {_KEPT} LIMIT 10) RETURN n.id""",
        vector=Vector(embed_afresh([question])[0]),
    )
    snapshot.query(
        f"""CALL db.index.fulltext.queryNodes('search_words', $query) YIELD node AS n
        WHERE {BELIEVED} RETURN n.id LIMIT 10""",
        query=search.words_query(snapshot, [question.split()]),
    )


def _nearest(snapshot: Snapshot, vector: np.ndarray) -> list[float]:
    """The scores of what recall is given, for a page of ten."""
    rows = snapshot.query(
        f"{search.nearest(_KEPT, '$wanted')} RETURN score",
        vector=Vector(vector),
        large=is_large(snapshot),
        breadth=search.NEAREST,
        wanted=PASSAGE_DEPTH * (10 + MORE_BY_MEANING),
    )
    return [score for (score,) in rows]


def _vector_recall(database: Database, latest: Snapshot, history: History) -> Figures:
    """At the worst of four dates: how many of the exact ten nearest the index gives recall."""
    vectors, shares = embed_afresh(history.questions(100, 6)), []
    dates = [START + YEAR / 20, START + YEAR / 4, MIDDLE, latest.at]
    for at, tenth in zip(dates, _tenth_scores(database, latest, vectors, dates), strict=True):
        snapshot = replace(latest, at=at)
        found = [_nearest(snapshot, vector)[:10] for vector in vectors]
        shares.append(np.mean(np.array(found) >= tenth[:, None] - 1e-5))
    return {"vector recall@10": float(min(shares))}


def _tenth_scores(
    database: Database, latest: Snapshot, vectors: np.ndarray, dates: list[datetime]
) -> np.ndarray:
    """By date and question, from an exact scan. It streams: a million vectors fill the memory."""
    scan = """CYPHER 25 MATCH (n:Searchable) WHERE n.space IN $spaces
        RETURN n.embedding, [at IN $dates | n.recorded_at <= at AND at < n.superseded_at]"""
    spaces = list(map(latest.workspace.space, latest.scopes))
    best = np.full((len(dates), len(vectors), 10), -1.0, np.float32)
    with database.session(fetch=SCANNED) as session:
        rows = session.run(Query(scan, timeout=3600), sendable({"spaces": spaces, "dates": dates}))
        while page := rows.fetch(SCANNED):
            stored = np.array([np.frombuffer(row[0], np.int8) for row in page], np.float32)
            cosines = vectors @ (stored / np.linalg.norm(stored, axis=1, keepdims=True)).T
            believed = np.array([row[1] for row in page]).T[:, None, :]
            best = np.sort(np.concatenate([best, np.where(believed, cosines, -1)], -1))[..., -10:]
    tenth: np.ndarray = (1 + best[..., 0]) / 2
    return tenth


def _claims(served: Served, history: History) -> Figures:
    for batch in batches(history.more(WARM_UP)):
        served.assert_facts(batch)
    timed = batches(history.more(TIMED))
    rate = TIMED / seconds(lambda: [served.assert_facts(batch) for batch in timed])
    questions, times = iter(history.questions(100_000, 7)), []
    bulk = batches(history.more(TIMED))
    with ThreadPoolExecutor(1) as pool:
        importing = pool.submit(lambda: [served.assert_facts(batch) for batch in bulk])
        while not importing.done():
            times.append(seconds(lambda: served.call(RECALL, q=next(questions))))
        importing.result()
    return {"claims/s": rate} | percentiles("recall during import", times)


def _repeats(served: Served) -> Figures:
    """A write to a slot in which a feed has said one thing 10,000 times, beside a quiet slot."""
    query = "mutation ($a: [AssertionInput!]!) { assertClaims(assertions: $a) { recordedAt } }"
    noisy, quiet = (f"Meter {uuid.uuid4().hex[:8]}" for _ in range(2))

    def said(subject: str, minute: int) -> dict[str, object]:
        stated = START + timedelta(minutes=minute)
        source = {"kind": "SYNC", "author": "Feed", "system": "meters", "statedAt": stated}
        return {
            "claim": {"subject": subject, "predicate": "state", "value": "on"},
            "source": source,
        }

    for start in range(0, 10_000, 1000):
        served.call(query, a=[said(noisy, minute) for minute in range(start, start + 1000)])
    asks = {
        "write after 10,000 repeats": lambda i: served.call(query, a=[said(noisy, 10_000 + i)]),
        "write to a quiet slot": lambda i: served.call(query, a=[said(quiet, i)]),
    }
    return in_turn(asks, 60)
