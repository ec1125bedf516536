"""Belief worked out afresh from the evidence alone: for erasure, and for checking the store."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from graph import filing
from graph.claims import Claim
from graph.clocks import FOREVER
from graph.policy import JOB, ROLES
from graph.records import Change, Evidence, Flag, Record, Support, Version
from graph.rules import repeats, resolve
from graph.rules.outcome import Period
from graph.terms import Terms, TermsHistory
from graph.versioning import Versioning

Tie = tuple[Claim, str | None]
"""An assertion's claim, and the key of the successor that it names."""


def tangles(claims: dict[str, Tie], every_terms: Sequence[Terms]) -> list[list[str]]:
    """Groups assertions, by id, so that on none of the terms can one group bear on another."""
    leader: dict[str, str] = {}

    def top(key: str) -> str:
        while leader.setdefault(key, key) != key:
            leader[key] = leader[leader[key]]
            key = leader[key]
        return key

    keys = {tie: _ties(*tie, every_terms) for tie in set(claims.values())}
    for first, *others in keys.values():
        for other in others:
            leader[top(other)] = top(first)
    groups: dict[str, list[str]] = defaultdict(list)
    for id_, tie in claims.items():
        groups[top(keys[tie][0])].append(id_)
    return list(groups.values())


def slots_of(claim: Claim, every_terms: Sequence[Terms]) -> list[str]:
    return [terms.policy.slot(terms.claim(claim)) for terms in every_terms]


def _ties(claim: Claim, successor: str | None, every_terms: Sequence[Terms]) -> list[str]:
    ties = [claim.key, successor or claim.key, *slots_of(claim, every_terms)]
    if claim.predicate in (JOB, *ROLES):
        ties += [terms.survivor(claim.subject) for terms in every_terms]
    return ties


@dataclass(frozen=True, slots=True)
class Conclusion:
    periods: tuple[Period, ...]
    filed: dict[str, Evidence]
    flags: dict[str, Flag]


def conclude(evidence: Collection[Evidence], terms: Terms, stamp: datetime) -> Conclusion:
    """From all the assertions of some whole tangles of one scope."""
    assertions = list(map(terms.assertion, evidence))
    void = repeats(assertions, terms.policy)
    resolution = resolve((a for a in assertions if a.id not in void), terms.policy)
    flags = filing.flags(resolution, next((e.scope for e in evidence), ""), stamp)
    filed = {
        e.id: filing.dormant(e) if e.id in void else filing.awake(e, flags.get(e.id))
        for e in map(terms.filed, evidence)
    }
    return Conclusion(resolution.periods, filed, flags)


class Replay:
    """The history that one tangle's evidence gives, stamp by stamp."""

    def __init__(
        self, evidence: Iterable[Evidence], history: TermsHistory, familiar: dict[str, str]
    ) -> None:
        self._history, self._familiar = history, familiar
        self.filed: dict[str, Evidence] = {}
        """Every assertion, as it is filed at the end."""
        self._records: dict[tuple[object, ...], Record] = {}
        self._awake: dict[str, Evidence] = {}
        self._flags: dict[str, Flag] = {}
        self._versions: dict[str, Version] = {}
        self._supports: dict[str, list[Support]] = defaultdict(list)
        self._last_stated: datetime | None = None
        self._run(evidence)

    @property
    def records(self) -> list[Record]:
        """Every version, link and flag there has been."""
        return list(self._records.values())

    def _run(self, evidence: Iterable[Evidence]) -> None:
        arrivals: dict[datetime, list[Evidence]] = defaultdict(list)
        leavers: dict[datetime, set[str]] = defaultdict(set)
        for one in evidence:
            arrivals[one.recorded_at].append(one)
            leavers[one.superseded_at].add(one.id)
        changes = set(self._history.stamps)
        for stamp in sorted({*arrivals, *leavers, *changes} - {FOREVER}):
            terms, new = self._history.at(stamp), arrivals[stamp]
            if leavers[stamp] or stamp in changes or not self._only_repeats(new, terms):
                self.filed |= {one.id: one for one in new}
                self._step(stamp, terms, {one.id for one in new}, leavers[stamp])
            else:
                self.filed |= {one.id: filing.dormant(terms.filed(one)) for one in new}
            stated = [one.stated_day_end or one.stated_at for one in new]
            self._last_stated = max(filter(None, [self._last_stated, *stated]), default=None)

    def _only_repeats(self, new: list[Evidence], terms: Terms) -> bool:
        """The quick way past a feed's thousands of repeats, as a write takes it."""
        if self._last_stated is None or any(one.stated_at <= self._last_stated for one in new):
            return False
        void = repeats(map(terms.assertion, (*self._awake.values(), *new)), terms.policy)
        return void == {one.id for one in new}

    def _step(self, stamp: datetime, terms: Terms, new: set[str], withdrawn: set[str]) -> None:
        found = conclude([e for e in self.filed.values() if e.believed_at(stamp)], terms, stamp)
        self.filed |= found.filed
        self._awake = {id_: one for id_, one in found.filed.items() if not one.dormant}
        versioning = Versioning(
            stamp=stamp,
            terms=terms,
            evidence=self._awake,
            live=dict(self._versions),
            supports=self._supports,
            withdrawn=withdrawn,
            causes={e.slot: e.source_id for e in self._awake.values() if e.id in new},
            familiar=self._familiar,
        )
        self._apply(versioning.change(found.periods))
        self._flag(found.flags, stamp)

    def _apply(self, change: Change) -> None:
        self._records |= {record.identity: record for record in (*change.closed, *change.added)}
        for link in change.gone(Support):
            links = self._supports[link.memory_id]
            self._supports[link.memory_id] = [other for other in links if other.id != link.id]
        for version in change.new(Version):
            self._versions[version.id], self._supports[version.id] = version, []
        for link in change.new(Support):
            self._supports[link.memory_id].append(link)

    def _flag(self, wanted: dict[str, Flag], stamp: datetime) -> None:
        for id_, flag in list(self._flags.items()):
            if id_ not in wanted or wanted[id_].reason != flag.reason:
                self._records[flag.identity] = replace(self._flags.pop(id_), superseded_at=stamp)
        for id_ in wanted.keys() - self._flags.keys():
            self._flags[id_] = self._records[wanted[id_].identity] = wanted[id_]
