"""Checks what an agent is about to say or do. Doubt is never CURRENT."""

from dataclasses import dataclass, replace
from datetime import datetime

from extraction import reader
from extraction.candidates import Candidate, Span
from extraction.documents import StatedClaim
from graph.claims import SourceKind, Stance, Verdict
from graph.clocks import TICK, day_of
from graph.policy import ROLES
from graph.records import Proposal, Version
from graph.store.filters import Filter
from memory.guard.verdicts import Finding, finding_for
from memory.history.chains import expect_claims
from memory.limits import LONGEST_QUERY, check_text
from memory.reading import context_lookup
from memory.reading.stated_claims import Linker, check_claim, sentence
from memory.view import View

WORST_FIRST = (Verdict.STALE, Verdict.CONFLICTED, Verdict.UNSUPPORTED, Verdict.CURRENT)
_UNREAD = Finding(Verdict.UNSUPPORTED, "No claim could be read from it, so it cannot be checked.")
_PARTLY_UNREAD = Finding(Verdict.UNSUPPORTED, "Part of it could not be read, so it cannot pass.")
_IN_QUESTION = "A later message may have ended it, and waits for review in the inbox."
_HEEDED = (SourceKind.PERSON, SourceKind.DOCUMENT)
_MOST_PROPOSALS = 50


@dataclass(frozen=True, slots=True)
class Checked:
    candidate: Candidate
    finding: Finding


@dataclass(frozen=True, slots=True)
class Verification:
    statement: str
    claims: tuple[Checked, ...]
    unread: tuple[Span, ...] = ()

    @property
    def worst(self) -> Finding:
        findings = [checked.finding for checked in self.claims] or [_UNREAD]
        findings += [_PARTLY_UNREAD] if self.unread else []
        return min(findings, key=lambda f: (WORST_FIRST.index(f.verdict), f.replacement is None))


def verify_statement(view: View, statement: str) -> Verification:
    check_text(statement, "statement", LONGEST_QUERY)
    context = context_lookup.context_for(view, statement)
    reading = reader.read_statement(statement, view.valid_at, context)
    expect_claims(view, (candidate.claim for candidate in reading.candidates))
    claims = tuple(_check(view, candidate) for candidate in reading.candidates)
    return Verification(statement, claims, reading.unread)


def verify_claim(view: View, claim: StatedClaim) -> Verification:
    check_claim(claim, "claim")
    text = sentence(claim)
    candidate = Linker(view, [claim]).candidate(claim, day_of(view.valid_at, view.zone), text)
    return Verification(text, (_check(view, candidate),))


def _check(view: View, candidate: Candidate) -> Checked:
    finding = finding_for(view, candidate)
    if finding.verdict == Verdict.CURRENT or finding.verdict == Verdict.UNSUPPORTED:
        finding = _with_dates(view, candidate, finding)
    if candidate.doubt and finding.verdict == Verdict.CURRENT:
        finding = replace(finding, verdict=Verdict.UNSUPPORTED, reason=candidate.doubt)
    if finding.verdict == Verdict.CURRENT and _is_in_question(view, candidate, finding):
        finding = replace(finding, verdict=Verdict.UNSUPPORTED, reason=_IN_QUESTION)
    return Checked(candidate, finding)


def _is_in_question(view: View, candidate: Candidate, finding: Finding) -> bool:
    """Whether a person or a document has since said something that may end it, still unreviewed."""
    memory = finding.memory
    if memory is None or candidate.stance in (Stance.ENDS, Stance.DENIES):
        return False
    # Whoever leaves gives up their roles, so a doubt about the job is one about those too.
    job = ["works_at"] if memory.predicate in ROLES else []
    only = Filter().where("predicate", "IN", [memory.predicate, *job])
    waiting = view.snapshot.latest(
        Proposal, _MOST_PROPOSALS, field="subject", keys=[memory.subject], only=only
    )
    doubted = [
        proposal.stated_at
        for proposal in waiting
        if (proposal.claim == memory.claim or proposal.predicate in job)
        and proposal.stance in (Stance.ENDS, Stance.DENIES)
        and proposal.kind in _HEEDED
        and not proposal.by_model
        and (proposal.valid_to or proposal.stated_at) <= view.valid_at
    ]
    return bool(doubted) and _last_vouched(view, memory) < max(doubted)


def _last_vouched(view: View, memory: Version) -> datetime:
    """A feed that merely lags behind does not lift a doubt."""
    links = [link for link in view.supports(memory) if link.kind in _HEEDED]
    last = view.assertion(links[-1].id) if links else None
    return last.stated_at if last else memory.stated_at


def _with_dates(view: View, candidate: Candidate, finding: Finding) -> Finding:
    """A statement that gives dates must be right about them too."""
    start, end = candidate.valid_from, candidate.valid_to
    if candidate.stance in (Stance.ENDS, Stance.DENIES):
        moments = [end] if end else []
    else:
        moments = [moment for moment in (start, end and end - TICK) if moment]
    findings = [finding_for(view, candidate, moment) for moment in moments] or [finding]
    return min(findings, key=lambda found: WORST_FIRST.index(found.verdict))
