"""The full-text indexes. `gathering` has the search that recall makes."""

import re
from collections.abc import Iterable, Sequence

from graph.records import Name, Passage, Version
from graph.store.snapshot import BELIEVED, Snapshot
from graph.store.tables import table

# Lucene refuses a query of more than 1,024 clauses, and is slow long before.
MOST_TERMS = 64
# The vector index is approximate, and finds the true nearest ten only if asked for many more.
NEAREST = 80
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


def words_query(
    snapshot: Snapshot, needed: Sequence[Sequence[str]], optional: Iterable[str] = ()
) -> str | None:
    """Matches a word or phrase from each group of `needed`. The others only add to the score."""
    if not needed or not all(groups := [_phrases(group) for group in needed]):
        return None
    clauses = [f"+search_text:({group})" for group in groups]
    clauses += [f"search_text:({more})"] if (more := _phrases(optional)) else []
    return " ".join([_within(snapshot), *clauses])


def _phrases(texts: Iterable[str]) -> str:
    phrases = (" ".join(re.findall(r"\w+(?:[.,']\w+)*", text.lower()[:200])) for text in texts)
    return " ".join([f'"{phrase}"' for phrase in dict.fromkeys(phrases) if phrase][:MOST_TERMS])


def sample(snapshot: Snapshot, kind: type[Version | Passage], size: int) -> tuple[list[str], float]:
    """Some searchable texts, and how many stored ones each stands for.

    Ids are digests, so the lowest are a fair sample, and the highest of those tells its share.
    """
    label = table(kind).label
    rows = snapshot.query(
        f"""MATCH (n:{label} {{space: $spaces[0]}}) USING INDEX SEEK n:{label}(space, id)
        WHERE n.id > '' RETURN n.id, n.search_text ORDER BY n.space, n.id LIMIT $size""",
        size=size,
    )
    weight = 16**6 / (int(rows[-1][0][:6], 16) + 1) if len(rows) == size else 1
    return [text for _, text in rows if text], weight
