"""The verdict on one claim, and what holds in its place."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

from extraction.candidates import Candidate, Value
from extraction.values import agrees
from graph.claims import Claim, Stance, Verdict
from graph.clocks import day_of, last_day_held
from graph.records import Version
from graph.rules import judge
from memory.guard.hearing import Judgement
from memory.history.chains import counting, slot_of, successors, versions_of
from memory.reading.context_lookup import value_of
from memory.view import View

WORST_FIRST = (Verdict.STALE, Verdict.CONFLICTED, Verdict.UNSUPPORTED, Verdict.CURRENT)
BEST_FIRST = (Verdict.CURRENT, Verdict.CONFLICTED, Verdict.STALE, Verdict.UNSUPPORTED)


class Action(StrEnum):
    ALLOW = "ALLOW"
    BLOCK = "BLOCK"
    REVIEW = "REVIEW"


def action_for(verdict: Verdict) -> Action:
    return {Verdict.CURRENT: Action.ALLOW, Verdict.STALE: Action.BLOCK}.get(verdict, Action.REVIEW)


class Reader(StrEnum):
    RULES = "RULES"
    JUDGE = "JUDGE"


@dataclass(frozen=True, slots=True)
class Finding:
    verdict: Verdict
    reason: str
    memory: Version | None = None
    chain: tuple[Version, ...] = ()
    """For STALE, what took its place, step by step."""
    replacement: Version | None = None
    reader: Reader = Reader.RULES
    support: Judgement | None = None
    """The passage that says it."""
    opposition: Judgement | None = None
    """The passage that replaced, ended, disputes or casts doubt on it."""


def finding_for(view: View, candidate: Candidate, at: datetime | None = None) -> Finding:
    """At world time `at`, by default the view's."""
    at = at or view.valid_at
    verdict, memory, versions = _best_match(view, candidate.claim, candidate.value, at)
    if candidate.stance in (Stance.ENDS, Stance.DENIES):
        return _negated(view, verdict, memory, versions, at)
    return _followed(view, verdict, memory, at)


def finding_on(view: View, claim: Claim) -> Finding:
    return _followed(view, *judge(versions_of(view, claim), view.valid_at), view.valid_at)


def _followed(view: View, verdict: Verdict, memory: Version | None, at: datetime) -> Finding:
    if verdict == Verdict.CONFLICTED and memory and not memory.trusted:
        verdict = Verdict.UNSUPPORTED
    finding = Finding(verdict, reason_for(view, verdict, memory, at), memory)
    if verdict != Verdict.STALE or memory is None:
        return finding
    chain = tuple(successors(view, memory, at))
    holds = chain and not chain[-1].revised and at < chain[-1].valid_to and chain[-1].trusted
    return replace(finding, chain=chain, replacement=chain[-1] if holds else None)


def _best_match(
    view: View, claim: Claim, value: Value | None, at: datetime
) -> tuple[Verdict, Version | None, list[Version]]:
    """By the claim itself or, for a value, by any more exact one that it agrees with."""
    exact = versions_of(view, claim)
    matches = [(*judge(exact, at), exact)]
    if value and matches[0][0] not in (Verdict.CURRENT, Verdict.CONFLICTED):
        claims = defaultdict(list)
        for version in slot_of(view, claim):
            if (known := value_of(version)) and known.key != value.key and agrees(value, known):
                claims[known.key].append(version)
        matches += [(*judge(own, at), own) for own in map(counting, claims.values())]
    return min(matches, key=lambda match: (BEST_FIRST.index(match[0]), match[1] is None))


def _negated(
    view: View, verdict: Verdict, memory: Version | None, versions: list[Version], at: datetime
) -> Finding:
    """The verdict on saying that a claim is over, or is not so."""
    if verdict == Verdict.STALE:
        return Finding(Verdict.CURRENT, reason_for(view, verdict, memory, at), memory)
    if verdict != Verdict.CURRENT or memory is None:
        return Finding(verdict, reason_for(view, verdict, memory, at), memory)
    gaps = [v for v in versions if v.trusted and v.closed_by and (v.revised or v.valid_to <= at)]
    if gaps:
        return Finding(Verdict.STALE, "It was so, but holds again.", gaps[-1], (memory,), memory)
    return Finding(Verdict.UNSUPPORTED, "A trusted source says the opposite.", memory)


def reason_for(view: View, verdict: Verdict, memory: Version | None, at: datetime) -> str:
    if memory is None:
        return view.notice or "No source establishes it."
    if verdict == Verdict.CURRENT:
        return f"It holds, on a trusted source stated {day_of(memory.stated_at, view.zone)}."
    if verdict == Verdict.CONFLICTED:
        return "Sources contradict each other on it, and nobody has settled that."
    if verdict == Verdict.STALE and memory.revised_at:
        return f"It was revised on {day_of(memory.revised_at, view.zone)}."
    if verdict == Verdict.STALE:
        return f"It ended: the last day it held was {last_day_held(memory.valid_to, view.zone)}."
    if memory.trusted and at < memory.valid_from:
        return f"It has not begun: it holds from {day_of(memory.valid_from, view.zone)}."
    return "It rests only on untrusted sources, and nobody has approved it."
