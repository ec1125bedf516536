"""The full-text and vector indexes."""

import re
from collections.abc import Iterable

import numpy as np
from neo4j.vector import Vector
from numpy.typing import NDArray

from graph.records import Name, Version
from graph.store.database import Rows
from graph.store.snapshot import BELIEVED, Snapshot

# Lucene refuses a query of more than 1,024 clauses, and is slow long before.
MOST_TERMS = 64
# The stop words of Lucene's English analyser. A query of these alone would match everything.
_UNINDEXED = re.compile(
    "a|an|and|are|as|at|be|but|by|for|if|in|into|is|it|no|not|of|on|or|such|that|the|their|then|"
    "there|these|they|this|to|was|will|with"
)


def lucene_query(snapshot: Snapshot, field: str, texts: Iterable[str]) -> str | None:
    """Any of the texts' words, within the snapshot's scopes. No word can act as syntax."""
    terms = " ".join(f'"{word}"' for word in _words(texts))
    return f"{_within(snapshot)} +{field}:({terms})" if terms else None


def every_word(snapshot: Snapshot, text: str) -> str | None:
    """All the words of a text that the index keeps, within the snapshot's scopes."""
    terms = " ".join(f'+"{word}"' for word in _words([text]) if not _UNINDEXED.fullmatch(word))
    return f"{_within(snapshot)} +search_text:({terms})" if terms else None


def _words(texts: Iterable[str]) -> list[str]:
    words = (word[:100] for text in texts for word in re.findall(r"\w+", text.lower()))
    return list(dict.fromkeys(words))[:MOST_TERMS]


def _within(snapshot: Snapshot) -> str:
    return f"+space:({' '.join(map(snapshot.workspace.space, snapshot.scopes))})^0"


def names_like(snapshot: Snapshot, words: Iterable[str], limit: int) -> list[Name]:
    """The names that share most words with these."""
    return _names(snapshot, lucene_query(snapshot, "key", words), limit)


def names_starting(snapshot: Snapshot, text: str, limit: int) -> list[Name]:
    """The names that have, for each word of the text, a word that starts with it."""
    terms = " ".join(f"+{word}*" for word in _words([text]))
    return _names(snapshot, terms and f"{_within(snapshot)} +key:({terms})", limit)


def _names(snapshot: Snapshot, query: str | None, limit: int) -> list[Name]:
    if not query:
        return []
    cypher = f"""CALL db.index.fulltext.queryNodes('name_words', $query) YIELD node AS n
        WHERE n.space IN $spaces AND {BELIEVED} WITH n LIMIT $limit"""
    return snapshot.records(Name, cypher, query=query, limit=limit)


def memories_like(snapshot: Snapshot, words: Iterable[str], limit: int) -> list[Version]:
    """The believed memories that share most words with these."""
    if not (query := lucene_query(snapshot, "search_text", words)):
        return []
    cypher = f"""CALL db.index.fulltext.queryNodes('search_words', $query) YIELD node AS n
        WHERE n:Memory AND n.space IN $spaces AND {BELIEVED} WITH n LIMIT $limit"""
    return snapshot.records(Version, cypher, query=query, limit=limit)


def by_words(snapshot: Snapshot, text: str, limit: int) -> Rows:
    if not (query := lucene_query(snapshot, "search_text", [text])):
        return []
    cypher = f"""CALL db.index.fulltext.queryNodes('search_words', $query) YIELD node AS n
        WHERE n.space IN $spaces AND {BELIEVED} RETURN n.id LIMIT $limit"""
    return snapshot.query(cypher, query=query, limit=limit)


def by_meaning(snapshot: Snapshot, vector: NDArray[np.float32], limit: int) -> Rows:
    cypher = """MATCH (n:Searchable) SEARCH n IN (VECTOR INDEX search_meaning FOR $vector
        WHERE n.space IN $spaces AND n.recorded_at <= $at AND n.superseded_at > $at LIMIT $limit)
        RETURN n.id"""
    return snapshot.query(cypher, vector=Vector(vector), limit=limit) if snapshot.scopes else []
