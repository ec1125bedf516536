"""Graphiti on the Neo4j at NEO4J_URI, in its own environment: `load SIZE` or `measure SIZE`."""

import asyncio
import json
import logging
import os
import sys
import time
import uuid
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from graphiti_core import Graphiti
from graphiti_core.cross_encoder.client import CrossEncoderClient
from graphiti_core.edges import EntityEdge
from graphiti_core.embedder.client import EmbedderClient
from graphiti_core.llm_client.client import LLMClient
from graphiti_core.nodes import EntityNode
from graphiti_core.search.search_filters import ComparisonOperator as Is
from graphiti_core.search.search_filters import DateFilter, SearchFilters
from graphiti_core.utils.bulk_utils import add_nodes_and_edges_bulk

from benchmarks.speed.history import MIDDLE, START, Fact, History, batches
from benchmarks.speed.timing import Figures, percentiles
from extraction.models.embedding import embed_afresh

GROUP = "team"
AS_OF = SearchFilters(
    valid_at=[[DateFilter(date=MIDDLE, comparison_operator=Is.less_than_equal)]],
    invalid_at=[
        [DateFilter(date=MIDDLE, comparison_operator=Is.greater_than)],
        [DateFilter(comparison_operator=Is.is_null)],
    ],
)


class Embedder(EmbedderClient):
    async def create(self, input_data: Any) -> list[float]:
        return embed_afresh([input_data] if isinstance(input_data, str) else input_data)[0].tolist()

    async def create_batch(self, input_data_list: list[str]) -> list[list[float]]:
        return embed_afresh(input_data_list).tolist()


class FreeModel(LLMClient):
    """Answers at once that nothing is a duplicate or a contradiction."""

    async def _generate_response(self, *_: Any, **__: Any) -> dict[str, Any]:
        return {"duplicate_facts": [], "contradicted_facts": [], "entity_resolutions": []}


class NoReranker(CrossEncoderClient):
    async def rank(self, query: str, passages: list[str]) -> list[tuple[str, float]]:
        return [(passage, 0.0) for passage in passages]


def node(name: str) -> EntityNode:
    id_ = str(uuid.uuid5(uuid.NAMESPACE_OID, name))
    return EntityNode(uuid=id_, name=name, group_id=GROUP, labels=["Entity"], created_at=START)


def edge(fact: Fact) -> EntityEdge:
    return EntityEdge(
        source_node_uuid=node(fact.subject).uuid,
        target_node_uuid=node(fact.object).uuid,
        name=fact.predicate.upper(),
        fact=fact.sentence,
        group_id=GROUP,
        created_at=fact.at,
        valid_at=fact.at,
    )


async def load(graphiti: Graphiti, history: History) -> Figures:
    """The bulk loader applies no rules, so what a later fact displaces is closed here."""
    # The driver builds its indexes by itself too, and logs each one that this call wins.
    logging.getLogger("graphiti_core").setLevel(logging.CRITICAL)
    await graphiti.build_indices_and_constraints()
    edges, holders = {}, {}
    for fact in history.facts:
        if old := holders.get((fact.subject, fact.predicate)):
            old.invalid_at = old.expired_at = fact.at
        holders[fact.subject, fact.predicate] = edges[fact] = edge(fact)
    known: set[str] = set()
    for batch in batches(history.facts):
        names = list({name for fact in batch for name in (fact.subject, fact.object)} - known)
        known.update(names)
        nodes = list(map(node, names))
        for one, vector in zip(nodes, embed_afresh(names).tolist(), strict=True):
            one.name_embedding = vector
        some = [edges.pop(fact) for fact in batch]
        for one, vector in zip(some, embed_afresh([e.fact for e in some]).tolist(), strict=True):
            one.fact_embedding = vector
        await add_nodes_and_edges_bulk(graphiti.driver, [], [], nodes, some, graphiti.embedder)
        for one in some:
            one.fact_embedding = None
    return {}


async def timed(
    ask: Callable[[Any], Awaitable[Any]], items: Sequence[Any], clients: int = 1
) -> list[float]:
    """The first quarter only warms up."""
    turns = asyncio.Semaphore(clients)

    async def one(item: Any) -> float:
        async with turns:
            start = time.perf_counter()
            await ask(item)
            return time.perf_counter() - start

    return (await asyncio.gather(*map(one, items)))[len(items) // 4 :]


async def measure(graphiti: Graphiti, history: History) -> Figures:
    def search(query: str, only: SearchFilters | None = None) -> Awaitable[Any]:
        return graphiti.search(query, group_ids=[GROUP], num_results=10, search_filter=only)

    def add(fact: Fact) -> Awaitable[Any]:
        return graphiti.add_triplet(node(fact.subject), edge(fact), node(fact.object))

    now, then, many = (history.questions(n, seed) for n, seed in ((28, 0), (16, 1), (24, 5)))
    figures = percentiles("recall", await timed(search, now))
    figures |= percentiles("as-of recall", await timed(lambda q: search(q, AS_OF), then))
    figures |= percentiles("recall, 8 clients", await timed(search, many, 8))
    times = await timed(add, history.more(16))
    return figures | {"claims/s": len(times) / sum(times)}


async def main(step: str, size: str) -> None:
    # Each search names properties that these edges lack, and the driver would warn of it.
    logging.getLogger("neo4j.notifications").setLevel(logging.ERROR)
    login = (os.environ[f"NEO4J_{name}"] for name in ("URI", "USERNAME", "PASSWORD"))
    graphiti = Graphiti(*login, FreeModel(None), Embedder(), NoReranker())
    figures = await {"load": load, "measure": measure}[step](graphiti, History(int(size)))
    await graphiti.close()
    print(json.dumps(figures))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
