"""From a sample: whether a workspace is large, and which terms are too common in it to search."""

import threading
from collections import Counter

from cachetools import TTLCache, cached

from graph.records import Passage, Version
from graph.store import search
from graph.store.snapshot import Snapshot
from memory.recall.words import terms_for, words_in

SAMPLE = 300
COMMON_FROM = 1_500
"""How many texts must have a term."""
FEWEST_SEEN = 4
LARGE = 5_000
"""Below this many texts, the vector index is quick with any condition."""


def is_common(snapshot: Snapshot, term: str) -> bool:
    return hash(term) in _survey(snapshot)[0]


def is_large(snapshot: Snapshot) -> bool:
    return bool(snapshot.scopes) and _survey(snapshot)[1] >= LARGE


@cached(TTLCache(256, ttl=120), key=lambda snapshot: snapshot.workspace.uid, lock=threading.Lock())
def _survey(snapshot: Snapshot) -> tuple[frozenset[int], float]:
    """The terms, as hashes so that none outlives its erasure here, and the number of texts."""
    common, size = set[int](), 0.0
    for kind in (Version, Passage):
        texts, weight = search.sample(snapshot, kind, SAMPLE)
        size += len(texts) * weight
        if len(texts) * weight >= COMMON_FROM:
            seen = Counter(t for text in texts for t in set(terms_for(words_in(text)).values()))
            least = max(FEWEST_SEEN, COMMON_FROM / weight)
            common.update(hash(term) for term, count in seen.items() if count >= least)
    return frozenset(common), size
