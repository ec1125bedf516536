"""Resolves the evidence again, and reports whatever is stored otherwise."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from graph.records import Evidence, Source, Support, Version
from graph.replay import Conclusion, conclude, tangles
from graph.store import scans
from graph.store.snapshot import Snapshot
from graph.terms import Terms, TermsHistory
from graph.versioning import Versioning
from memory.access import Role
from memory.view import View

BATCH = 1_000


class Part(StrEnum):
    MEMORY = "MEMORY"
    EDGE = "EDGE"
    SOURCE = "SOURCE"
    ASSERTION = "ASSERTION"


@dataclass(frozen=True, slots=True)
class Problem:
    part: Part
    id: str
    detail: str


@dataclass
class Report:
    sources: int = 0
    assertions: int = 0
    memories: int = 0
    problems: list[Problem] = field(default_factory=list)


def check(view: View) -> Report:
    view.caller.require(Role.ADMIN, "Checking a workspace")
    return check_scopes(view.snapshot, view.present.history)


def check_scopes(snapshot: Snapshot, history: TermsHistory) -> Report:
    report, terms = Report(), history.at(snapshot.at)
    for own in map(snapshot.within, snapshot.scopes):
        unvisited = scans.slots(own)
        for found in conclusions(own, terms):
            slots = {evidence.slot for evidence in found.filed.values()}
            unvisited -= slots
            report.assertions += len(found.filed)
            _check_memories(own, terms, found, slots, report)
        _check_memories(own, terms, Conclusion((), {}, {}), unvisited, report)
        _check_sources(own, report)
        report.problems += (Problem(Part.EDGE, *fault) for fault in scans.edge_faults(own))
    return report


def conclusions(own: Snapshot, terms: Terms) -> Iterator[Conclusion]:
    """What one scope's evidence comes to, some whole tangles at a time."""
    groups, ids = tangles(scans.claims(own), [terms]), []
    while groups:
        ids += groups.pop()
        if len(ids) >= BATCH or not groups:
            yield conclude(own.find(Evidence, "id", ids), terms, own.at)
            ids = []


def _check_memories(
    own: Snapshot, terms: Terms, found: Conclusion, slots: set[str], report: Report
) -> None:
    live = own.find(Version, "slot", slots)
    supports: dict[str, list[Support]] = defaultdict(list)
    for link in own.supports(live):
        supports[link.memory_id].append(link)
    stored = {version.id: version for version in live}
    versioning = Versioning(
        stamp=own.at, terms=terms, evidence=found.filed, live=stored, supports=supports
    )
    change = versioning.change(found.periods)
    links = (*change.new(Support), *change.gone(Support))
    faults = {link.memory_id: "It is not tied to the assertions that support it." for link in links}
    for version in change.new(Version):
        faults[version.id] = _fault(version, stored.get(version.id))
    faults |= {v.id: "It has two versions at one time." for v in live if stored[v.id] is not v}
    report.memories += len(stored)
    report.problems += (Problem(Part.MEMORY, *fault) for fault in faults.items())


def _fault(expected: Version, stored: Version | None) -> str:
    if stored is None:
        return "The evidence gives this memory, but it is not stored."
    if expected.lapse:
        return "It is stored, but the evidence does not give it."
    return "It is stored otherwise than the evidence gives it."


def _check_sources(own: Snapshot, report: Report) -> None:
    for sources in scans.pages(own, Source):
        report.sources += len(sources)
        texts = {source.id: source.text for source in sources}
        report.problems += (
            Problem(Part.SOURCE, source.id, "Its text does not match its fingerprint.")
            for source in sources
            if hashlib.sha256(source.text.encode()).hexdigest() != source.sha256
        )
        report.problems += (
            Problem(Part.ASSERTION, one.id, "Its wording is not what its source says there.")
            for one in own.find(Evidence, "source_id", texts, past=True)
            if not texts[one.source_id].startswith(one.wording, one.span_start)
        )
