"""The full-text indexes. `gathering` has the search that recall makes."""

import re
from collections.abc import Iterable, Sequence

from graph.policy import STATEMENT
from graph.records import Name, Passage, Version
from graph.store.snapshot import BELIEVED, Snapshot
from graph.store.tables import table

# Lucene refuses a query of more than 1,024 clauses, and is slow long before.
MOST_TERMS = 64
# The vector index is approximate, and finds the true nearest ten only if asked for many more.
NEAREST = 200
# The stop words of Lucene's English analyser. A query of these alone would match everything.
_UNINDEXED = re.compile(
    "a|an|and|are|as|at|be|but|by|for|if|in|into|is|it|no|not|of|on|or|such|that|the|their|then|"
    "there|these|they|this|to|was|will|with"
)
# Thai, Lao, Myanmar, Khmer, Katakana and Hangul. The index keeps each run of these as one term,
# although it is several words, or in Korean a word with its particles.
_RUNS = "\\u0e00-\\u0eff\\u1000-\\u109f\\u1780-\\u17d3\\u30a1-\\u30fa\\u30fc\\uac00-\\ud7a3"
_IN_A_RUN = re.compile(f"[{_RUNS}]+")
# With Hiragana and Han, which it keeps letter by letter.
UNSPACED = re.compile(f"[{_RUNS}\\u3005\\u3041-\\u3096\\u3400-\\u9fff\\U00020000-\\U000323af]+")
# Each one reads through all the index's terms.
MOST_WILDCARDS = 12


def nearest(condition: str, wanted: str, vector: str = "$vector") -> str:
    """Cypher for up to `wanted` of the nearest `n` that meet a condition, each with its `score`.

    A condition inside the index takes time for every node that meets it. So with `$large`, the
    nearest of all are tried first, of which enough will mostly do. `$breadth` are looked at.
    """
    found = f"WITH n, score LIMIT {wanted} RETURN collect([n, score]) AS"
    index = f"MATCH (n:Searchable) SEARCH n IN (VECTOR INDEX search_vectors FOR {vector}"
    return f"""CALL (*) {{ FILTER $large
            {index} LIMIT $breadth) SCORE AS score FILTER {condition} {found} quick }}
        CALL (*) {{ FILTER size(quick) < {wanted}
            {index} WHERE {condition} LIMIT $breadth) SCORE AS score {found} careful }}
        UNWIND CASE WHEN size(quick) < {wanted} THEN careful ELSE quick END AS near
        WITH near[0] AS n, near[1] AS score"""


def every_word(snapshot: Snapshot, text: str) -> str | None:
    """All the words of a text that the index keeps, within the snapshot's scopes."""
    terms = " ".join(f'+"{word}"' for word in _words([text]) if not _UNINDEXED.fullmatch(word))
    return f"{_within(snapshot)} +search_text:({terms})" if terms else None


def _words(texts: Iterable[str]) -> list[str]:
    words = (word[:100] for text in texts for word in re.findall(r"\w+", text.lower()))
    return list(dict.fromkeys(words))[:MOST_TERMS]


def _within(snapshot: Snapshot) -> str:
    return f"+space:({' '.join(map(snapshot.workspace.space, snapshot.scopes))})^0"


def bearers_of(
    snapshot: Snapshot, forms: Iterable[Sequence[Sequence[str]]], limit: int
) -> list[list[str]]:
    """For each list of choices, the ids of entities with a name that has a word from each."""
    clauses = (" ".join(f"+key:({_phrases(words)})" for words in form) for form in forms)
    queries = [f"{_within(snapshot)} {clause}" for clause in clauses]
    found = _ids(snapshot, "name_words", "Name", queries, limit)
    return [found[query] for query in queries]


def names_starting(snapshot: Snapshot, text: str, limit: int) -> list[Name]:
    """The names that have, for each word of the text, a word that starts with it."""
    if not (terms := " ".join(f"+{word}*" for word in _words([text]))):
        return []
    cypher = f"""CALL db.index.fulltext.queryNodes('name_words', $query) YIELD node AS n
        WHERE n.space IN $spaces AND {BELIEVED} WITH n LIMIT $limit"""
    return snapshot.records(Name, cypher, query=f"{_within(snapshot)} +key:({terms})", limit=limit)


def memories_like(
    snapshot: Snapshot, queries: Iterable[str], limit: int
) -> dict[str, list[Version]]:
    """For each `words_query`, the believed memories that match it best. Statements are left out."""
    found = _ids(snapshot, "search_words", "Memory", queries, limit)
    stored = snapshot.find(Version, "id", (id_ for ids in found.values() for id_ in ids))
    versions = {version.id: version for version in stored}
    return {query: [versions[i] for i in ids if i in versions] for query, ids in found.items()}


def _ids(
    snapshot: Snapshot, index: str, label: str, queries: Iterable[str], limit: int
) -> dict[str, list[str]]:
    if not (queries := list(dict.fromkeys(queries))):
        return {}
    cypher = f"""UNWIND $queries AS query RETURN COLLECT {{
        CALL db.index.fulltext.queryNodes('{index}', query) YIELD node AS n
        WHERE n:{label} AND n.space IN $spaces AND {BELIEVED}
            AND NOT coalesce(n.subject, '') STARTS WITH '{STATEMENT}' RETURN n.id LIMIT $limit }}"""
    rows = snapshot.query(cypher, queries=queries, limit=limit)
    return {query: ids for query, (ids,) in zip(queries, rows, strict=True)}


def words_query(
    snapshot: Snapshot, needed: Sequence[Sequence[str]], optional: Iterable[str] = ()
) -> str | None:
    """Matches a word or phrase from each group of `needed`. The others only add to the score."""
    if not needed or not all(groups := [_in_texts(group) for group in needed]):
        return None
    clauses = [f"+search_text:({group})" for group in groups]
    clauses += [f"search_text:({more})"] if (more := _phrases(optional)) else []
    return " ".join([_within(snapshot), *clauses])


def _in_texts(words: Iterable[str]) -> str:
    """Each as a phrase, and also inside a longer term where the index does not cut runs."""
    words = list(words)
    inside = [f"*{word}*" for word in words if len(word) <= 2 and _IN_A_RUN.fullmatch(word)]
    return " ".join([_phrases(words), *inside[:MOST_WILDCARDS]]).strip()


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
