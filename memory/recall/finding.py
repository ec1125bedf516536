"""Recall."""

from collections import defaultdict

from extraction.embedding import embed_afresh
from graph.records import Passage, Version
from graph.store import search
from memory.limits import LONGEST_QUERY, check_page, check_text
from memory.recall.hits import Hit, Only, Order, Signal
from memory.view import View


def recall(
    view: View,
    query: str,
    first: int = 10,
    *,
    only: Only | None = None,
    order: Order = Order.RELEVANCE,
    ascending: bool = False,
) -> list[Hit]:
    check_text(query, "query", LONGEST_QUERY, blank=True)
    check_page(first)
    snapshot, parts = view.snapshot, defaultdict(dict)
    for signal, rows in (
        (Signal.WORDS, search.by_words(snapshot, query, 50 + first)),
        (Signal.MEANING, search.by_meaning(snapshot, embed_afresh([query])[0], 50 + first)),
    ):
        for place, (id_,) in enumerate(rows):
            parts[id_][signal] = 10 / (10 + place)
    memories = snapshot.find(Version, "id", parts)
    passages = [passage for passage in snapshot.find(Passage, "id", parts) if passage.rest]
    hits = [Hit(found, found.source_id, parts[found.id]) for found in (*memories, *passages)]
    return sorted(hits, key=lambda hit: -hit.score)[:first]
