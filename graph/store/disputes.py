"""Contested versions and repeated assertions, in outline: there can be very many of both."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from graph.clocks import FOREVER
from graph.records import Evidence, Version
from graph.store.snapshot import BELIEVED, RECORDED, Snapshot
from graph.store.tables import table
from graph.store.wire import instant, micros

_EVIDENCE = table(Evidence)


@dataclass(frozen=True, slots=True)
class Contested:
    """One version that has rivals."""

    id: str
    recorded_at: datetime
    superseded_at: datetime
    rivals: list[str]
    entities: list[str]


def contested(snapshot: Snapshot) -> list[Contested]:
    """All there have been up to the snapshot's stamp, oldest first."""
    rows = snapshot.query(
        f"""UNWIND $spaces AS space MATCH (n:Version {{space: space}})
        USING INDEX SEEK n:Version(space, contested_from)
        WHERE n.contested_from IS NOT NULL AND {RECORDED}
        RETURN n.id, {micros("n.recorded_at")},
            CASE WHEN n.superseded_at <= $at THEN {micros("n.superseded_at")} END,
            n.rivals, [n.subject, coalesce(n.object, n.subject)] + coalesce(n.about, [])
        ORDER BY n.recorded_at, n.id"""
    )
    return [
        Contested(id_, instant(start), instant(end) if end else FOREVER, rivals, entities)
        for id_, start, end, rivals, entities in rows
    ]


@dataclass(frozen=True, slots=True)
class Repetition:
    """All the times that one origin said one thing again."""

    first: Evidence
    stated: list[datetime]
    """When each was stated, in order."""


def repetitions(snapshot: Snapshot, slots: Collection[str]) -> list[Repetition]:
    match = f"UNWIND $slots AS slot {_EVIDENCE.seek('slot', 'slot')} WHERE true"
    return _repetitions(snapshot, match, "", list(slots)) if slots else []


def repetitions_in_closed_slots(snapshot: Snapshot) -> list[Repetition]:
    """Those in any slot where something has been ended or revised."""
    match = """MATCH (n:Assertion {space: space})
        USING INDEX SEEK n:Assertion(space, slot, loaded_until) WHERE n.slot IS NOT NULL"""
    closed = f"""WHERE EXISTS {{ {table(Version).seek("slot", "slot", "v")}
        WHERE v.closed_by IS NOT NULL }}"""
    return _repetitions(snapshot, match, closed, [])


def _repetitions(snapshot: Snapshot, match: str, only: str, slots: list[str]) -> list[Repetition]:
    rows = snapshot.query(
        f"""UNWIND $spaces AS space {match} AND n.loaded_until < $forever AND {BELIEVED}
        WITH space, n.slot AS slot, collect(n) AS repeats {only}
        UNWIND repeats AS n WITH space, slot, n ORDER BY n.stated_at, n.id
        WITH space, slot, n.kind AS kind, toLower(n.author) AS author, n.subject AS subject,
            n.object AS object, n.value AS value, n.stance AS stance, n.valid_from AS start,
            n.valid_to AS until, collect(n)[0] AS n, collect({micros("n.stated_at")}) AS stated
        RETURN {_EVIDENCE.columns()}, stated""",
        slots=slots,
        forever=FOREVER,
    )
    return [Repetition(_EVIDENCE.read(cells), list(map(instant, times))) for cells, times in rows]
