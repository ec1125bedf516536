"""Which terms are so common in a workspace that searching for them would walk all of it."""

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


def is_common(snapshot: Snapshot, term: str) -> bool:
    return hash(term) in _common(snapshot)


@cached(TTLCache(256, ttl=120), key=lambda snapshot: snapshot.workspace.uid, lock=threading.Lock())
def _common(snapshot: Snapshot) -> frozenset[int]:
    """As hashes, so that no word outlives its erasure here."""
    common: set[int] = set()
    for kind in (Version, Passage):
        texts, weight = search.sample(snapshot, kind, SAMPLE)
        if len(texts) * weight >= COMMON_FROM:
            seen = Counter(t for text in texts for t in set(terms_for(words_in(text)).values()))
            least = max(FEWEST_SEEN, COMMON_FROM / weight)
            common.update(hash(term) for term, count in seen.items() if count >= least)
    return frozenset(common)
