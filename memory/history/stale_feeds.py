"""Feeds, documents and agents that keep asserting what has been overruled."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from graph.claims import SourceKind, Verdict
from graph.clocks import FOREVER
from graph.records import Evidence, Flag, FlagReason, Version
from graph.rules import judge
from graph.store import disputes
from graph.store.filters import Filter
from memory.history import chains
from memory.history.notes import AFFIRMING
from memory.view import View

MOST_OVERRULED = 10_000
_OVERRULED = Filter().where("reason", "=", FlagReason.OVERRULED)


@dataclass(frozen=True, slots=True)
class StaleClaim:
    evidence: Evidence
    memory: Version
    times: int
    """How often it was said after it had been ended or revised."""
    last_stated_at: datetime


@dataclass(frozen=True, slots=True)
class StaleFeed:
    claims: list[StaleClaim]
    """The most repeated first."""

    @property
    def times(self) -> int:
        return sum(claim.times for claim in self.claims)

    @property
    def last_stated_at(self) -> datetime:
        return max(claim.last_stated_at for claim in self.claims)


def stale_feeds(view: View) -> list[StaleFeed]:
    """The most insistent first. One that has since caught up on a claim is not blamed for it."""
    spoken = _insisted_on(view)
    said = [evidence for evidence, _ in spoken]
    keys = [c.key for evidence in said for c in view.terms.spellings(evidence.claim)]
    chains.expect_by(view, "claim_key", keys)
    memories = [_stale_memory(view, evidence) for evidence in said]
    view.expect("Evidence", (memory.closed_by for memory in memories if memory))
    slots = {e.slot: FOREVER for e, memory in zip(said, memories, strict=True) if memory}
    others: dict[tuple[object, ...], list[Evidence]] = defaultdict(list)
    for evidence in view.snapshot.evidence_in(slots):
        others[evidence.slot, *_origin(evidence)].append(evidence)
    feeds: dict[tuple[object, ...], list[StaleClaim]] = defaultdict(list)
    for (evidence, stated), memory in zip(spoken, memories, strict=True):
        late = [moment for moment in stated if memory and moment >= _closed_at(view, memory)]
        since = others[evidence.slot, *_origin(evidence)]
        if memory and late and not any(_takes_back(e, evidence, max(late)) for e in since):
            feeds[_origin(evidence)].append(StaleClaim(evidence, memory, len(late), max(late)))
    found = [StaleFeed(sorted(claims, key=lambda c: -c.times)) for claims in feeds.values()]
    return sorted(found, key=lambda feed: (-feed.times, feed.claims[0].evidence.author))


def _origin(evidence: Evidence) -> tuple[SourceKind, str]:
    return evidence.kind, evidence.author.casefold()


def _insisted_on(view: View) -> list[tuple[Evidence, list[datetime]]]:
    """Each claim that an origin had overruled or repeated, with the times at which it said so."""
    flags = view.snapshot.latest(Flag, MOST_OVERRULED, only=_OVERRULED)
    overruled = {e.id: e for e in view.snapshot.find(Evidence, "id", (flag.id for flag in flags))}
    spoken = [(e, [e.stated_at]) for e in overruled.values() if not e.dormant]
    spoken += [(r.first, r.stated) for r in disputes.repetitions_in_closed_slots(view.snapshot)]
    found: dict[tuple[object, ...], tuple[Evidence, list[datetime]]] = {}
    for evidence, stated in spoken:
        claims_now = (evidence.valid_to or FOREVER) > view.valid_at
        if evidence.kind != SourceKind.PERSON and evidence.stance in AFFIRMING and claims_now:
            key = evidence.scope, view.terms.claim(evidence.claim), _origin(evidence)
            found.setdefault(key, (evidence, []))[1].extend(stated)
    return list(found.values())


def _stale_memory(view: View, evidence: Evidence) -> Version | None:
    keys = [claim.key for claim in view.terms.spellings(evidence.claim)]
    periods = [v for key in keys for v in chains.versions_by(view, "claim_key", key)]
    own = chains.counting([period for period in periods if period.scope == evidence.scope])
    verdict, memory = judge(own, view.valid_at)
    return memory if verdict == Verdict.STALE else None


def _closed_at(view: View, memory: Version) -> datetime:
    """From when saying it was wrong."""
    if not memory.revised:
        return memory.valid_to
    closer = view.assertion(memory.closed_by) if memory.closed_by else None
    return closer.stated_at if closer else memory.recorded_at


def _takes_back(other: Evidence, evidence: Evidence, last: datetime) -> bool:
    differs = other.claim != evidence.claim or other.stance not in AFFIRMING
    return differs and other.scope == evidence.scope and other.stated_at > last
