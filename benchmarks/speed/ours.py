"""What is measured of Erstwhile."""

import json
import shutil
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

import numpy as np
import spacy
from neo4j import Query
from neo4j.vector import Vector

from benchmarks.speed.history import HUB, MIDDLE, START, TIMED, WARM_UP, YEAR, History, batches
from benchmarks.speed.served import Served, serving
from benchmarks.speed.timing import Figures, in_turn, latencies, percentiles, seconds
from benchmarks.stories import DATA as STORIES
from extraction.models.download import spacy_model
from extraction.models.embedding import embed_afresh
from graph.local import running_login
from graph.store import search, workspaces
from graph.store.database import Database
from graph.store.snapshot import BELIEVED, Snapshot
from graph.store.wire import sendable

ROUNDS = 450
SCANNED = 2000
RECALL = """query ($q: String!, $t: Moment) {
    recall(query: $q, asOf: $t) { text tag source { id } } }"""
VERIFY = "query ($s: String) { verify(statement: $s) { verdict reason replacement { content } } }"
VERIFY_CLAIM = "query ($c: ClaimInput) { verify(claim: $c) { verdict replacement { content } } }"
PAGE = """query ($n: String) { entity(name: $n) { name aliases
    relationships(first: 20) { nodes { predicate ended subject { name } object { name } } } } }"""
EXPLORE = """query ($n: String!, $t: Moment) {
    explore(entity: $n, hops: 2, asOf: $t) { truncated relationships { id } } }"""


def load(folder: Path, history: History, report: Callable[[str], None]) -> None:
    """Records each batch at the time of its last fact. It goes on from where it was stopped."""
    with serving(folder) as served:
        last = served.call("{ workspace { lastWrite } }")["workspace"]["lastWrite"]
        for number, batch in enumerate(batches(history.facts), 1):
            if last is None or datetime.fromisoformat(last) < batch[-1].at:
                took = seconds(lambda batch=batch: served.assert_facts(batch, batch[-1].at))
                report(f"batch {number}: {len(batch) / took:.0f} claims/s")


def measure(loaded: Path, history: History, *, writes: bool) -> Figures:
    """On a copy, so that the loaded folder serves again."""
    folder = loaded.with_name(f"{loaded.name}-copy")
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(loaded, folder)
    with serving(folder) as served:
        login = running_login(folder)
        with closing(Database(login.uri, login.username, login.password)) as database:
            workspace = workspaces.find(database.read, "default")
            snapshot = Snapshot(database.read, workspace, workspace.scopes, workspace.last_write)
            figures = _reads(served, snapshot, history)
            figures |= _vector_recall(database, snapshot, history)
        if writes:
            figures |= _claims(served, history) | _texts(served, history) | _repeats(served)
        figures["memory GB"] = served.gigabytes()
    shutil.rmtree(folder)
    return figures


def _reads(served: Served, snapshot: Snapshot, history: History) -> Figures:
    now, then, bare = (history.questions(ROUNDS, seed) for seed in range(3))
    facts, others = history.sample(ROUNDS, 4), history.sample(ROUNDS, 8)
    asks = {
        "recall": lambda i: served.call(RECALL, q=now[i]),
        "as-of recall": lambda i: served.call(RECALL, q=then[i], t=MIDDLE),
        "floor": lambda i: _floor(snapshot, bare[i]),
        "verify a claim": lambda i: served.call(VERIFY_CLAIM, c=facts[-i].claim),
        "verify a sentence": lambda i: served.call(VERIFY, s=facts[i].sentence),
        "entity page": lambda i: served.call(PAGE, n=others[i].subject),
        "hub page": lambda _: served.call(PAGE, n=HUB),
    }
    figures = in_turn(asks, ROUNDS)
    figures |= latencies(
        "hub, two hops", lambda _: served.call(EXPLORE, n=HUB, t=MIDDLE), range(30)
    )
    many = history.questions(2 * ROUNDS, 5)
    return figures | latencies("recall, 8 clients", lambda q: served.call(RECALL, q=q), many, 8)


def _floor(snapshot: Snapshot, question: str) -> None:
    """Embeds the question, and asks each index for ten ids, straight through the driver."""
    _nearest(snapshot, embed_afresh([question])[0], 10)
    snapshot.query(
        f"""CALL db.index.fulltext.queryNodes('search_words', $query) YIELD node AS n
        WHERE {BELIEVED} RETURN n.id LIMIT 10""",
        query=search.words_query(snapshot, [question.split()]),
    )


def _nearest(snapshot: Snapshot, vector: np.ndarray, limit: int) -> list[float]:
    rows = snapshot.query(
        """MATCH (n:Searchable) SEARCH n IN (VECTOR INDEX search_vectors FOR $vector
        WHERE n.space IN $spaces AND n.recorded_at <= $at AND n.superseded_at > $at LIMIT $limit)
        SCORE AS score RETURN n.id, score""",
        vector=Vector(vector),
        limit=limit,
    )
    return [score for _, score in rows]


def _vector_recall(database: Database, latest: Snapshot, history: History) -> Figures:
    """At the worst of four dates: how many of the exact ten nearest the index gives recall."""
    vectors, shares = embed_afresh(history.questions(100, 6)), []
    dates = [START + YEAR / 20, START + YEAR / 4, MIDDLE, latest.at]
    for at, tenth in zip(dates, _tenth_scores(database, latest, vectors, dates), strict=True):
        snapshot = replace(latest, at=at)
        found = [_nearest(snapshot, vector, search.NEAREST)[:10] for vector in vectors]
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
            cosines = vectors @ np.array([row[0] for row in page], np.float32).T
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


def _texts(served: Served, history: History) -> Figures:
    """The history's own sentences, then messages as people write them, which ask more."""
    pipeline = spacy.load(spacy_model())

    def alone(texts: list[str]) -> None:
        list(pipeline.pipe(texts))
        embed_afresh(texts)

    def rates(name: str, texts: list[str]) -> Figures:
        parts = [texts[start : start + 200] for start in range(0, len(texts), 200)]
        pairs = [
            [seconds(partial(work, part)) for work in (served.ingest, alone)] for part in parts
        ]
        warm = len(parts) // 3
        ours, bare = sum(map(len, parts[warm:])) / np.sum(pairs[warm:], axis=0)
        return {f"{name}/s": ours, f"spaCy and embedding alone, {name}/s": bare}

    lines = (
        line for path in sorted(STORIES.glob("stories-*")) for line in path.open(encoding="utf8")
    )
    written = [message["text"] for line in lines for message in json.loads(line)["messages"]]
    sentences = [fact.sentence for fact in history.more(3000)]
    return rates("texts", sentences) | rates("story messages", written)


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
