"""Gathers the slots that a write touches in one scope, and resolves them again."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime

from graph import filing
from graph.clocks import BEGINNING, FOREVER
from graph.policy import JOB, ROLES
from graph.records import Change, Evidence, Flag, Support, Version
from graph.rules import repeats, resolve
from graph.rules.outcome import Resolution, Ruling
from graph.store.snapshot import Snapshot
from graph.terms import Terms
from graph.versioning import Versioning


@dataclass
class Disturbance:
    arrivals: list[Evidence] = field(default_factory=list)
    withdrawn: list[Evidence] = field(default_factory=list)
    revisited: set[str] = field(default_factory=set)
    """Slots, as they were filed, whose terms have changed."""


class Resolver:
    def __init__(self, snapshot: Snapshot, terms: Terms, disturbance: Disturbance) -> None:
        self._snapshot, self._terms, self._disturbance = snapshot, terms, disturbance
        self._arrivals = [terms.filed(evidence) for evidence in disturbance.arrivals]
        self._withdrawn = {evidence.id for evidence in disturbance.withdrawn}
        self._stored: dict[str, Evidence] = {}
        """As they are filed in the store."""
        self._pool = {evidence.id: evidence for evidence in self._arrivals}
        """As they are filed on today's terms."""
        self._repeats: set[str] = set()
        self.rulings: dict[str, Ruling] = {}

    def change(self) -> Change:
        slots = self._stirred_slots()
        evidence = self._with_leave_rule(slots)
        resolution = resolve(map(self._terms.assertion, evidence.values()), self._terms.policy)
        self.rulings = dict.fromkeys(self._repeats, filing.REPEATED) | resolution.rulings
        change = self._filing(slots, resolution)
        change.extend(self._versions(slots, evidence, resolution))
        return change

    def _take(self, stored: Iterable[Evidence]) -> list[Evidence]:
        taken = []
        for evidence in stored:
            if evidence.id not in self._withdrawn:
                self._stored[evidence.id] = evidence
                taken.append(self._pool.setdefault(evidence.id, self._terms.filed(evidence)))
        return taken

    def _stirred_slots(self) -> set[str]:
        """Loads the touched slots, and returns those in which more than a repeat has happened."""
        revisited = self._disturbance.revisited
        moved = self._take(self._snapshot.evidence_in(dict.fromkeys(revisited, BEGINNING)))
        since: dict[str, datetime] = {e.slot: BEGINNING for e in moved if e.slot not in revisited}
        for evidence in (*self._arrivals, *self._disturbance.withdrawn):
            since[evidence.slot] = min(since.get(evidence.slot, FOREVER), evidence.stated_at)
        self._take(self._snapshot.evidence_in(since))
        self._repeats = repeats(map(self._terms.assertion, self._pool.values()), self._terms.policy)
        changed = [
            evidence
            for id_, evidence in self._pool.items()
            if (id_ in self._repeats) != (id_ not in self._stored or self._stored[id_].dormant)
        ]
        return revisited | {e.slot for e in (*moved, *changed, *self._disturbance.withdrawn)}

    def _awake_in(self, slots: set[str]) -> list[Evidence]:
        return [e for e in self._pool.values() if e.slot in slots and e.id not in self._repeats]

    def _with_leave_rule(self, slots: set[str]) -> dict[str, Evidence]:
        """Adds to `slots` the roles that a change of job may end. Returns all to be resolved."""
        stirred = (*self._awake_in(slots), *self._disturbance.withdrawn)
        movers = {e.person for e in stirred if e.person and e.predicate == JOB}
        # A merge that is undone leaves the old survivor with roles, but perhaps with no job.
        revisited = self._disturbance.revisited
        movers |= {e.person for e in self._stored.values() if e.person and e.slot in revisited}
        roles = {e.slot for e in self._of_people(movers) if e.predicate in ROLES} - slots
        self._take(self._snapshot.evidence_in(dict.fromkeys(roles, FOREVER)))
        slots |= roles
        evidence = self._awake_in(slots)
        holders = {e.person for e in evidence if e.person and e.predicate in ROLES} - movers
        evidence += self._awake_in({e.slot for e in self._jobs(movers, holders)} - slots)
        return {e.id: e for e in evidence}

    def _of_people(self, people: set[str]) -> list[Evidence]:
        return self._take(self._snapshot.find(Evidence, "person", people))

    def _jobs(self, loaded: set[str], more: set[str]) -> list[Evidence]:
        self._of_people(more)
        people = loaded | more
        return [e for e in self._pool.values() if e.predicate == JOB and e.person in people]

    def _filing(self, slots: set[str], resolution: Resolution) -> Change:
        stamp, change = self._snapshot.at, Change()
        flags = filing.flags(resolution, self._snapshot.scopes[0], stamp)
        lowered = [e.id for e in self._disturbance.withdrawn if e.flag]
        for id_, evidence in self._pool.items():
            stored = self._stored.get(id_)
            if stored and evidence.slot not in slots:
                continue
            flag = flags.get(id_)
            filed = (
                filing.dormant(evidence) if id_ in self._repeats else filing.awake(evidence, flag)
            )
            if not stored:
                change.added.append(filed)
            elif filed != stored:
                change.amended.append(filed)
            if filed.flag != (stored.flag if stored else None):
                lowered += [id_] if stored and stored.flag else []
                change.added += [flag] if flag else []
        stale = self._snapshot.find(Flag, "id", lowered)
        change.closed += (replace(flag, superseded_at=stamp) for flag in stale)
        return change

    def _versions(
        self, slots: set[str], evidence: dict[str, Evidence], resolution: Resolution
    ) -> Change:
        live = self._snapshot.find(Version, "slot", slots)
        supports: dict[str, list[Support]] = defaultdict(list)
        for link in self._snapshot.supports(live):
            supports[link.memory_id].append(link)
        versioning = Versioning(
            stamp=self._snapshot.at,
            terms=self._terms,
            evidence=evidence,
            live={version.id: version for version in live},
            supports=supports,
            withdrawn=self._withdrawn,
            causes={e.slot: e.source_id for e in self._arrivals if e.id not in self._repeats},
        )
        slot = self._terms.policy.slot
        return versioning.change([p for p in resolution.periods if slot(p.claim) in slots])
