"""Memories whose stored vectors lie close together."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np
from neo4j.vector import Vector
from numpy.typing import NDArray

from graph.policy import NOTE
from graph.records import Source, Version
from graph.store import search
from graph.store.snapshot import BELIEVED, Snapshot
from graph.store.tables import table

Vectors = NDArray[np.float32]
# Passages share the index and take some of these places.
_NEIGHBOURS = 16
_LOOKED_AT = 40


def nearest(
    snapshot: Snapshot, versions: Collection[Version], least: float
) -> dict[str, list[tuple[Version, float]]]:
    """By id and best first, the memories of its scope with a cosine of at least `least`.

    Only those that changed before it, hold beside it, and could be about the same subject.
    """
    versions_table = table(Version)
    rows = snapshot.query(
        f"""UNWIND $rows AS row {versions_table.seek("id", "row[1]", "v", "row[0]")}
        WHERE v.recorded_at = row[2]
        WITH v, v.embedding AS vector, v.space AS space
        MATCH (n:Searchable) SEARCH n IN (VECTOR INDEX search_vectors FOR vector
            WHERE n.space = space AND n.recorded_at <= $at AND n.superseded_at > $at
            LIMIT $neighbours) SCORE AS score
        WITH v, n, 2 * score - 1 AS cosine WHERE n:Memory AND cosine >= $least
            AND [n.recorded_at, n.id] < [v.recorded_at, v.id] AND n.slot <> v.slot
            AND n.valid_from < v.valid_to AND v.valid_from < n.valid_to
            AND ($note IN [n.predicate, v.predicate] OR v.subject IN [n.subject, n.object]
                OR v.subject IN n.about)
        RETURN v.id, {versions_table.columns()}, cosine ORDER BY cosine DESC""",
        rows=[[snapshot.workspace.space(v.scope), v.id, v.recorded_at] for v in versions],
        neighbours=_NEIGHBOURS,
        least=least,
        note=NOTE,
    )
    found = defaultdict(list)
    for id_, cells, cosine in rows:
        found[id_].append((versions_table.read(cells), min(cosine, 1.0)))
    return found


def assertions_like(
    snapshot: Snapshot, source: Source, vectors: Vectors, least: float, most: int, *, large: bool
) -> list[str]:
    """For each vector, those behind the nearest memories that held when the source was stated."""
    held = "n.stated_at <= $stated AND n.valid_to > $stated AND n.created_at <= $recorded"
    found = _like(snapshot, source, vectors, held, "n.assertion_id", least, most, large=large)
    return [id_ for ids in found for id_ in ids]


def sources_like(
    snapshot: Snapshot, source: Source, vectors: Vectors, least: float, most: int
) -> list[list[str]]:
    """For each vector, the nearest sources that were stated after this one but recorded first."""
    later = "n.stated_at >= $stated AND n.created_at < $recorded"
    # Most sources come in the order they were stated, and one search shows that none is later.
    if not any(_like(snapshot, source, vectors[:1], later, "n.source_id", -2, 1)):
        return [[] for _ in vectors]
    return _like(snapshot, source, vectors, later, "n.source_id", least, most)


def _like(
    snapshot: Snapshot,
    source: Source,
    vectors: Vectors,
    condition: str,
    wanted: str,
    least: float,
    most: int,
    *,
    large: bool = False,
) -> list[list[str]]:
    kept = f"n.space IN $spaces AND {BELIEVED} AND {condition}"
    near = search.nearest(kept, str(_LOOKED_AT), "vector")
    rows = snapshot.query(
        f"""UNWIND $vectors AS vector CALL (vector) {{ {near}
            WITH {wanted} AS id, score WHERE id IS NOT NULL AND n.source_id <> $source
                AND 2 * score - 1 >= $least
            WITH id, max(score) AS best ORDER BY best DESC, id LIMIT $most
            RETURN collect(id) AS ids }} RETURN ids""",
        large=large,
        breadth=search.NEAREST,
        vectors=list(map(Vector, vectors)),
        source=source.id,
        stated=source.stated_at,
        recorded=source.recorded_at,
        least=least,
        most=most,
    )
    return [ids for (ids,) in rows]
