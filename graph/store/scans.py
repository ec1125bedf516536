"""Reads that go through a whole workspace: for policy, merges, erasure, export and checks."""

from collections.abc import Collection, Iterator
from typing import Any

from graph.claims import Assertion, Claim, SourceKind
from graph.clocks import BEGINNING
from graph.records import Entity, Evidence, R, Said, Source, Version
from graph.replay import Tie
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


def count_ids(snapshot: Snapshot, kind: type[R]) -> int:
    cypher = f"UNWIND $spaces AS space {_all(kind)} WHERE n.id > '' RETURN count(DISTINCT n.id)"
    return int(snapshot.query(cypher)[0][0])


def claims(snapshot: Snapshot, *, past: bool = False) -> dict[str, Tie]:
    """The claim and the successor of every assertion, by id."""
    rows = snapshot.query(
        f"""UNWIND $spaces AS space {_all(Evidence)}
        WHERE n.id > '' AND {RECORDED if past else BELIEVED}
        RETURN n.id, n.successor, n.subject, n.predicate, n.object, n.value"""
    )
    return {id_: (Claim(*claim), successor) for id_, successor, *claim in rows}


def slots(snapshot: Snapshot) -> set[str]:
    """Every slot that has a memory."""
    cypher = f"UNWIND $spaces AS space {_all(Version)} WHERE n.id > '' AND {BELIEVED}"
    return {slot for (slot,) in snapshot.query(f"{cypher} RETURN DISTINCT n.slot")}


def edge_faults(snapshot: Snapshot) -> list[tuple[str, str]]:
    """Memory ids, each with what is wrong with its typed edge."""
    same = """r.memory_id = n.id AND r.recorded_at = n.recorded_at AND type(r) = n.edge_type
        AND r.superseded_at = n.superseded_at AND r.valid_from = n.valid_from
        AND r.valid_to = n.valid_to AND r.predicate = n.predicate AND r.trusted = n.trusted"""
    missing = snapshot.query(
        f"""UNWIND $spaces AS space {_all(Version)}
        WHERE n.id > '' AND {RECORDED} AND n:Memory AND n.edge_type IS NOT NULL
          AND COUNT {{
            {table(Entity).seek("id", "n.subject", "s")} {table(Entity).seek("id", "n.object", "o")}
            WITH n, s, o SKIP 0 MATCH (s)-[r]->(o) WHERE {same}
          }} <> 1
        RETURN DISTINCT n.id"""
    )
    stray = snapshot.query(
        f"""UNWIND $spaces AS space {_all(Entity)} WHERE n.id > ''
        WITH space, n AS s MATCH (s)-[r]->(o:Entity)
        WHERE coalesce(r.recorded_at <= $at, true) AND NOT EXISTS {{
            {table(Version).seek("id", "r.memory_id")}
            WHERE n:Memory AND n.subject = s.id AND n.object = o.id AND {same}
        }}
        RETURN DISTINCT coalesce(r.memory_id, '')"""
    )
    faults = {id_: "An edge is there that no version of a memory accounts for." for (id_,) in stray}
    return list((faults | {id_: "Its edge is missing or differs." for (id_,) in missing}).items())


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
