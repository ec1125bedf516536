"""Why a memory is believed, and what rests on a source. Rulings are worked out when asked for."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

from graph.claims import Claim, SourceKind, Stance
from graph.clocks import FOREVER
from graph.filing import REPEATED
from graph.policy import JOB, ROLES
from graph.records import Evidence, Position, Version
from graph.rules import resolve
from graph.rules.outcome import Rule, Ruling
from graph.store import disputes
from memory.history import chains
from memory.view import View

_WITHDRAWN = "It no longer counts: it was edited away or undone, or its note was revised."


class Bearing(StrEnum):
    SUPPORTS = "SUPPORTS"
    CLOSES = "CLOSES"
    OPPOSES = "OPPOSES"
    NONE = "NONE"


@dataclass(frozen=True, slots=True, kw_only=True)
class Ruled:
    evidence: Evidence
    rule: Rule | None
    """None for an assertion that no longer counts."""
    reason: str
    against: str | None = None
    bearing: Bearing = Bearing.NONE
    repeats: int = 0
    """How many more times its origin said exactly this. They are not listed."""
    last_stated_at: datetime

    @property
    def position(self) -> Position:
        return self.evidence.stated_at, self.evidence.id


def rulings_on(view: View, memory: Version) -> list[Ruled]:
    """All that was said of its claim, or that met it, in the order it was stated."""
    heard = hearing(view, memory.scope, memory.claim)
    supports = [link.id for link in view.supports(memory)]
    claim = view.terms.claim(memory.claim)
    own = {id_ for id_, one in heard.items() if view.terms.claim(one.evidence.claim) == claim}
    view.expect("Support", rivalling := list(filter(None, map(view.memory, memory.rivals))))
    rivals = {link.id for rival in rivalling for link in view.supports(rival)}
    met = {id_ for id_, one in heard.items() if one.against in supports} - own
    bearings = (
        dict.fromkeys([*own, *met, memory.assertion_id], Bearing.NONE)
        | dict.fromkeys(rivals, Bearing.OPPOSES)
        | {id_: Bearing.OPPOSES for id_ in own | met if _opposes(heard[id_], supports)}
        | dict.fromkeys(filter(None, [memory.closed_by]), Bearing.CLOSES)
        | dict.fromkeys(supports, Bearing.SUPPORTS)
    )
    view.expect("Evidence", bearings.keys() - heard.keys())
    found = [
        replace(one, bearing=bearing)
        for id_, bearing in bearings.items()
        if (one := heard.get(id_) or _elsewhere(view, id_))
    ]
    return sorted(found, key=lambda one: one.position)


def _opposes(one: Ruled, supports: list[str]) -> bool:
    return one.rule in (Rule.HOLD, Rule.OVERRULE) and one.against in supports


def _elsewhere(view: View, id_: str) -> Ruled | None:
    evidence = view.assertion(id_)
    return ruling_of(view, evidence) if evidence else None


def ruling_of(view: View, evidence: Evidence) -> Ruled:
    when = evidence.stated_at
    if not evidence.believed_at(view.snapshot.at):
        return Ruled(evidence=evidence, rule=None, reason=_WITHDRAWN, last_stated_at=when)
    heard = hearing(view, evidence.scope, evidence.claim)
    return heard.get(evidence.id) or _ruled(evidence, REPEATED, [when])


def hearing(view: View, scope: str, claim: Claim) -> dict[str, Ruled]:
    """By assertion id, the rulings in a claim's slot as the evidence stood at the view's moment."""

    def fetch(claims: list[tuple[str, Claim]]) -> dict[tuple[str, Claim], dict[str, Ruled]]:
        return _hear(view, claims)

    return view.load("Hearing", (scope, claim), fetch) or {}


def _hear(view: View, claims: list[tuple[str, Claim]]) -> dict[tuple[str, Claim], dict[str, Ruled]]:
    terms, snapshot = view.terms, view.snapshot
    slots = _filed_under(view, [claim for _, claim in claims])
    repetitions = disputes.repetitions(snapshot, slots)
    said = snapshot.evidence_in(dict.fromkeys(slots, FOREVER)) + [r.first for r in repetitions]
    said += [evidence for evidence in snapshot.unsaved(Evidence) if evidence.slot in slots]
    people = {terms.survivor(e.subject) for e in said if e.predicate in ROLES}
    said += [e for e in snapshot.find(Evidence, "person", people) if e.predicate == JOB]
    stated = {repetition.first.id: repetition.stated for repetition in repetitions}
    heard: dict[tuple[str, str], dict[str, Ruled]] = defaultdict(dict)
    for scope in snapshot.scopes:
        own = {evidence.id: evidence for evidence in said if evidence.scope == scope}
        for id_, ruling in resolve(
            map(terms.assertion, own.values()), terms.policy
        ).rulings.items():
            slot = terms.policy.slot(terms.claim(own[id_].claim))
            heard[scope, slot][id_] = _ruled(own[id_], ruling, stated.get(id_))
    return {(s, c): heard[s, terms.policy.slot(terms.claim(c))] for s, c in claims}


def _filed_under(view: View, claims: list[Claim]) -> set[str]:
    """Assertions are filed on today's terms, which may part claims that competed at the time."""
    today = view.present.view.terms
    if today.policy != view.terms.policy:
        claims = claims + [v.claim for claim in claims for v in chains.slot_of(view, claim)]
    return {today.policy.slot(today.claim(claim)) for claim in claims}


def _ruled(evidence: Evidence, ruling: Ruling, stated: list[datetime] | None) -> Ruled:
    stated = stated or [evidence.stated_at]
    return Ruled(
        evidence=evidence,
        rule=ruling.rule,
        reason=ruling.reason,
        against=ruling.against,
        repeats=len(stated) - 1,
        last_stated_at=stated[-1],
    )


@dataclass(frozen=True, slots=True)
class Origin:
    kind: SourceKind
    author: str
    assertions: int


def origins(view: View, memory: Version) -> list[Origin]:
    """Its independent sources, in the order they first spoke."""
    found: dict[tuple[SourceKind, str], Origin] = {}
    for link in view.supports(memory):
        key = link.kind, link.author.casefold()
        old = found.get(key) or Origin(link.kind, link.author, 0)
        found[key] = replace(old, assertions=old.assertions + 1)
    return list(found.values())


def said_by(view: View, source_id: str) -> list[Evidence]:
    """A source's assertions in the order of its text, withdrawn ones too."""

    def fetch(ids: list[str]) -> dict[str, list[Evidence]]:
        found = defaultdict(list)
        said = view.snapshot.find(Evidence, "source_id", ids, past=True)
        for evidence in sorted(said, key=lambda e: (e.span_start, e.id)):
            found[evidence.source_id].append(evidence)
        return found

    return view.load("Source", source_id, fetch, "assertions") or []


def affirmed_by(view: View, source_id: str) -> list[Evidence]:
    """What a source says holds, as far as that still counts."""
    said = (one for one in said_by(view, source_id) if one.believed_at(view.snapshot.at))
    return [one for one in said if one.stance not in (Stance.ENDS, Stance.DENIES)]


def rulings_of(view: View, said: Iterable[Evidence]) -> list[Ruled]:
    said = list(said)
    view.expect("Hearing", ((evidence.scope, evidence.claim) for evidence in said))
    return [ruling_of(view, evidence) for evidence in said]


@dataclass(frozen=True, slots=True)
class Dependent:
    memory: Version
    bearing: Bearing
    sole: bool


def dependents(view: View, source_id: str) -> list[Dependent]:
    """The memories that a source supports, and those that it ended or revised."""
    said = [e for e in said_by(view, source_id) if e.believed_at(view.snapshot.at)]
    ids, claims = {e.id for e in said}, {view.terms.claim(e.claim) for e in said}
    chains.expect_by(view, "slot", map(view.terms.policy.slot, claims))
    near = {version for claim in claims for version in chains.slot_of(view, claim)}
    movers = [id_ for c in claims if c.predicate == JOB for id_ in view.terms.group(c.subject)]
    near |= set(view.snapshot.find(Version, "subject", movers))
    found = {v: Dependent(v, Bearing.CLOSES, False) for v in near if v.closed_by in ids}
    own = [version for version in near if view.terms.claim(version.claim) in claims]
    view.expect_memories(own)
    for version in own:
        sources = {link.source_id for link in view.supports(version)}
        if source_id in sources:
            found.setdefault(version, Dependent(version, Bearing.SUPPORTS, len(sources) == 1))
            heir = chains.replaced_by(view, version) if version.successor else None
            if heir and version.id in heir.folds and heir not in own:
                own.append(heir)
    return sorted(found.values(), key=lambda one: (one.memory.created_at, one.memory.id))


def memory_of(view: View, evidence: Evidence) -> Version | None:
    """The period of its claim that it supports or closed; failing that, the last one stated."""
    key = view.terms.claim(evidence.claim).key
    periods = [v for v in chains.versions_by(view, "claim_key", key) if v.scope == evidence.scope]
    periods = chains.counting(periods)
    if len(periods) > 1:
        view.expect("Support", periods)
        for period in periods:
            if evidence.id in (period.closed_by, *(link.id for link in view.own_supports(period))):
                return period
    return periods[-1] if periods else None
