"""Reads that go through a whole workspace: for policy, merges, erasure, export and checks."""

from collections.abc import Collection, Iterator
from typing import Any

from graph.claims import Assertion, Claim, SourceKind
from graph.clocks import BEGINNING
from graph.records import Evidence, R, Said, Source
from graph.store.snapshot import BELIEVED, RECORDED, Snapshot
from graph.store.tables import table

PAGE = 1_000


def _all(kind: type[R], space: str = "space") -> str:
    label = table(kind).label
    return f"MATCH (n:{label} {{space: {space}}}) USING INDEX SEEK n:{label}(space, id)"


def _where(snapshot: Snapshot, kind: type[R], condition: str, **parameters: Any) -> list[R]:
    cypher = (
        f"UNWIND $spaces AS space {_all(kind)} WHERE n.id > '' AND {RECORDED} AND ({condition})"
    )
    return snapshot.records(kind, cypher, **parameters)


def pages(snapshot: Snapshot, kind: type[R]) -> Iterator[list[R]]:
    """Every record of a kind, superseded ones too. Those that share an id come together."""
    for scope in snapshot.scopes:
        within, last = snapshot.within(scope), ""
        while rows := within.query(
            f"""{_all(kind, "$spaces[0]")} WHERE n.id > $last
            RETURN n.id ORDER BY n.space, n.id LIMIT $limit""",
            last=last,
            limit=PAGE,
        ):
            last = rows[-1][0]
            if records := within.find(kind, "id", (id_ for (id_,) in rows), past=True):
                yield sorted(records, key=lambda record: (record.id, record.recorded_at))


def claims(
    snapshot: Snapshot, predicates: Collection[str] | None = None, *, past: bool = False
) -> dict[str, Claim]:
    """The claim of every assertion, by id."""
    rows = snapshot.query(
        f"""UNWIND $spaces AS space {_all(Evidence)}
        WHERE n.id > '' AND {RECORDED if past else BELIEVED}
          AND ($predicates IS NULL OR n.predicate IN $predicates)
        RETURN n.id, n.subject, n.predicate, n.object, n.value""",
        predicates=None if predicates is None else list(predicates),
    )
    return {id_: Claim(*claim) for id_, *claim in rows}


def speakers(snapshot: Snapshot) -> Iterator[tuple[Assertion, list[tuple[str, str]]]]:
    """A sample assertion for each speaker and predicate, with every (scope, slot) that it is in."""
    rows = snapshot.query(
        f"""UNWIND $spaces AS space {_all(Evidence)} WHERE n.id > '' AND {BELIEVED}
        RETURN n.kind, n.author, n.system, n.predicate, collect(DISTINCT [n.scope, n.slot])"""
    )
    for kind, author, system, predicate, slots in rows:
        sample = Assertion(
            id="",
            claim=Claim("", predicate),
            kind=SourceKind(kind),
            author=author,
            system=system,
            stated_at=BEGINNING,
        )
        yield sample, [(scope, slot) for scope, slot in slots]


def naming(snapshot: Snapshot, kind: type[R], entities: Collection[str]) -> list[R]:
    """The assertions or candidates that mention any of these entities, superseded ones too."""
    assert issubclass(kind, Said)
    condition = "n.subject IN $ids OR n.object IN $ids OR any(e IN n.about WHERE e IN $ids)"
    return _where(snapshot, kind, condition, ids=list(entities)) if entities else []


def holding_words(snapshot: Snapshot, words: Collection[str]) -> list[Source]:
    """The sources with any of these in their text or their fields, in any letter case."""
    fields = "[n.text, n.author, n.system, n.thread, n.url, n.external_id]"
    condition = f"any(f IN {fields} WHERE any(w IN $words WHERE toLower(f) CONTAINS w))"
    return _where(snapshot, Source, condition, words=[word.lower() for word in words])
