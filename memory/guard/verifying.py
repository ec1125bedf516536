"""Checks what an agent is about to say or do, by both readers. Doubt is never CURRENT."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from extraction import reader
from extraction.candidates import Candidate, Mention, Reading, Span, Value
from extraction.checking.drafts import Sentence, sentences_of
from extraction.documents import StatedClaim
from extraction.models import THREADS
from extraction.models.judge.pairs import Pair
from extraction.models.judge.running import judge
from graph.claims import SourceKind, Verdict
from graph.clocks import TICK, day_of
from graph.errors import Unavailable
from graph.policy import NOTE
from graph.records import Review, Version
from memory.guard import bars, stored
from memory.guard.behind import claim_of, with_stored_claim
from memory.guard.hearing import Hearing
from memory.guard.reading import Match, overruled, read
from memory.guard.shortlist import Shortlist
from memory.guard.verdicts import WORST_FIRST, Finding, Reader, finding_for
from memory.guard.weighing import HEEDED
from memory.history.chains import expect_claims
from memory.limits import LONGEST_QUERY, check_text
from memory.reading.context_lookup import ContextLookup
from memory.reading.search_terms import Utterance
from memory.reading.stated_claims import Linker, check_claim, sentence
from memory.view import View

STATEMENT = "statement"
"""The predicate of a sentence that was judged whole."""
_UNREAD = Finding(Verdict.UNSUPPORTED, "No claim could be read from it, so it cannot be checked.")
_PARTLY_UNREAD = Finding(Verdict.UNSUPPORTED, "Part of it could not be read, so it cannot pass.")
_NO_JUDGE = "The judge is not available, so no passage could be checked. See the service's status."


@dataclass(frozen=True, slots=True)
class Checked:
    candidate: Candidate
    finding: Finding

    @property
    def negated(self) -> bool:
        return self.candidate.stance in stored.CLOSING


@dataclass(frozen=True, slots=True)
class Verification:
    statement: str
    claims: tuple[Checked, ...]
    unread: tuple[Span, ...] = ()
    claimless: tuple[Span, ...] = ()
    overrules: tuple[tuple[Review, str], ...] = ()

    @property
    def worst(self) -> Finding:
        findings = [checked.finding for checked in self.claims] or [_UNREAD]
        findings += [_PARTLY_UNREAD] if self.unread else []
        return min(findings, key=lambda f: (WORST_FIRST.index(f.verdict), f.replacement is None))


def verify_statement(view: View, statement: str) -> Verification:
    """Sentence by sentence, so that no verdict depends on the rest of the draft."""
    check_text(statement, "statement", LONGEST_QUERY)
    sentences = sentences_of(statement)
    claiming = [each for each in sentences if not each.claims_nothing]
    shortlist, claims, unread = Shortlist(view), list[Checked](), list[Span]()
    readings, forks = _readings(view, statement, claiming), [shortlist.fork() for _ in claiming]
    # A sentence mostly gives the judge one pair at a time, which fills only one core.
    with ThreadPoolExecutor(2 * THREADS) as pool:
        each_of = pool.map if claiming[1:] else map
        for checked, left in each_of(_check_sentence, forks, claiming, readings):
            claims += checked
            unread += left
    claimless = tuple(each.span for each in sentences if each.claims_nothing)
    overrules = tuple({r: said for fork in forks for r, said in fork.overruled.items()}.items())
    return Verification(statement, tuple(claims), tuple(unread), claimless, overrules)


def verify_claim(view: View, claim: StatedClaim) -> Verification:
    check_claim(claim, "claim")
    text = sentence(claim)
    candidate = Linker(view, [claim]).candidate(claim, day_of(view.valid_at, view.zone), text)
    checked, shortlist = _by_rules(view, candidate), Shortlist(view)
    if checked.finding.verdict == Verdict.CURRENT and not checked.negated:
        checked = _looked_at(shortlist, checked)
    return Verification(text, (checked,), overrules=tuple(shortlist.overruled.items()))


def _readings(view: View, statement: str, sentences: Sequence[Sentence]) -> list[Reading]:
    """The rules' reading of each. One with a pronoun is read after the sentence before it."""
    starts = [
        (sentences[place - 1] if place and each.pronoun else each).span.start
        for place, each in enumerate(sentences)
    ]
    texts = [
        statement[start : each.span.end] for start, each in zip(starts, sentences, strict=True)
    ]
    known = ContextLookup(view, list(map(Utterance, texts)))
    readings = [
        _within(
            reader.read_statement(text, view.valid_at, known.context(bearing, view.valid_at)),
            start,
            each.span,
        )
        for text, bearing, start, each in zip(texts, known.bearings, starts, sentences, strict=True)
    ]
    expect_claims(view, (c.claim for reading in readings for c in reading.candidates))
    return readings


def _within(reading: Reading, offset: int, span: Span) -> Reading:
    def moved(part: Span) -> Span:
        return Span(part.start + offset, part.end + offset)

    candidates = (replace(c, span=moved(c.span)) for c in reading.candidates)
    return Reading(
        tuple(c for c in candidates if c.span.end > span.start),
        tuple(part for part in map(moved, reading.unread) if part.end > span.start),
    )


def _check_sentence(
    shortlist: Shortlist, each: Sentence, reading: Reading
) -> tuple[list[Checked], Sequence[Span]]:
    ruled = [_by_rules(shortlist.view, candidate) for candidate in reading.candidates]
    try:
        hearing = Hearing(shortlist, judge(), _standing_alone(each, ruled))
    except Unavailable:
        return [_held_back(checked, _NO_JUDGE) for checked in ruled], reading.unread if ruled else [
            each.span
        ]
    held = bool(ruled) and all(checked.finding.verdict == Verdict.CURRENT for checked in ruled)
    found = read(
        hearing, _match(shortlist.view, ruled, complete=not reading.unread) if held else Match()
    )
    if held and found.verdict == Verdict.CURRENT:
        return [replace(c, finding=replace(c.finding, support=found.support)) for c in ruled], ()
    if held and found.memory is None and _follow_from(hearing, ruled):
        return [_looked_at(shortlist, checked) for checked in ruled], ()
    objecting = [checked for checked in ruled if _objects(hearing, checked, found)]
    final = overruled(hearing, found, [checked.finding for checked in objecting])
    if final.reader == Reader.RULES and objecting:
        return _beside_objection(ruled, objecting, final), ()
    if final.memory and final.memory.predicate == NOTE:
        final = with_stored_claim(hearing, final)
    unread = reading.unread if final.verdict == Verdict.UNSUPPORTED and not final.support else ()
    return [Checked(_claim_shown(shortlist.view, each, reading, final), final)], unread


def _claim_shown(view: View, each: Sentence, reading: Reading, final: Finding) -> Candidate:
    """One claim stands for its sentence, so that a program still finds its fields."""
    if final.memory and final.memory.predicate != NOTE:
        return claim_of(view, final.memory, each.span)
    whole = len(reading.candidates) == 1 and not reading.unread
    return reading.candidates[0] if whole else _whole(each)


def _beside_objection(
    ruled: list[Checked], objecting: list[Checked], final: Finding
) -> list[Checked]:
    unconfirmed = Finding(Verdict.UNSUPPORTED, "No passage was found to say it.")
    return [
        replace(c, finding=final)
        if c in objecting and c.finding.memory == final.memory
        else c
        if c in objecting or c.finding.verdict in (Verdict.CURRENT, Verdict.UNSUPPORTED)
        else replace(c, finding=unconfirmed)
        for c in ruled
    ]


def _standing_alone(each: Sentence, ruled: Sequence[Checked]) -> str:
    """With a leading pronoun's name put in, if the rules found it in the sentence before."""
    pronoun = each.pronoun
    if not pronoun or pronoun.start() or not ruled:
        return each.text
    name = ruled[0].candidate.subject.name
    if name.casefold() in each.text.casefold() or ruled[0].finding.memory is None:
        return each.text
    owning = pronoun[0].lower() in ("his", "her", "its", "their")
    return name + "'s" * owning + each.text[pronoun.end() :]


def _whole(each: Sentence) -> Candidate:
    value = Value(each.text, each.text)
    return Candidate(
        subject=Mention(""), predicate=STATEMENT, value=value, span=each.span, content=each.text
    )


def _match(view: View, ruled: Sequence[Checked], *, complete: bool) -> Match:
    """Two readers that agree need be less sure. But the rules misread too much of a document."""
    memories = [(c.finding.memory, c.negated) for c in ruled if c.finding.memory]
    said = [
        w for memory, negated in memories for w in stored.witnesses(view, memory, negated=negated)
    ]
    prose = any(w.kind == SourceKind.DOCUMENT and not stored.is_typed(view, w) for w in said)
    return Match(
        [m for m, negated in memories if not negated],
        said,
        bars.DOCUMENT_SAYS if prose else bars.AGREED if complete else bars.SAYS,
    )


def _follow_from(hearing: Hearing, ruled: Sequence[Checked]) -> bool:
    """Whether the matched memories say the whole sentence, together or by their fuller names."""
    memories = [(c.finding.memory, c.negated) for c in ruled if c.finding.memory]
    told = " ".join(
        dict.fromkeys(f"No longer so: {m.content}" if no else m.content for m, no in memories)
    )
    sources = hearing.shortlist.by_id(memory.source_id for memory, _ in memories)
    opposed = filter(None, map(hearing.opposing, sources))
    return (
        bool(sources)
        and all(judgement.scores.against < bars.AGAINST for judgement in opposed)
        and hearing.scores([Pair("", told, hearing.claim)], sources[0])[0].says >= bars.SAYS
    )


def _looked_at(shortlist: Shortlist, checked: Checked) -> Checked:
    if checked.finding.memory is None or checked.negated:
        return checked
    return replace(checked, finding=_two_looks(shortlist, checked.finding, checked.finding.memory))


def holds(shortlist: Shortlist, memory: Version) -> bool:
    """Whether a memory that the rules hold would pass the guard too."""
    return (
        _two_looks(shortlist, Finding(Verdict.CURRENT, "", memory), memory).verdict
        == Verdict.CURRENT
    )


def _two_looks(shortlist: Shortlist, held: Finding, memory: Version) -> Finding:
    """Does the memory's passage say it, and is there later news?"""
    view = shortlist.view
    said = stored.witnesses(view, memory)
    last = next((witness for witness in reversed(said) if witness.kind in HEEDED), said[0])
    if stored.is_typed(view, last) and not shortlist.is_told_of(memory, last.stated_at):
        return held
    try:
        hearing = Hearing(shortlist, judge(), memory.content)
    except Unavailable:
        return replace(held, verdict=Verdict.UNSUPPORTED, reason=_NO_JUDGE)
    prose = all(witness.kind == SourceKind.DOCUMENT for witness in said)
    found = read(
        hearing, Match([memory], said, bars.AGREED if prose else bars.SOUND, typed_suffices=True)
    )
    return _on_stored(held, found)


def _on_stored(held: Finding, found: Finding) -> Finding:
    """The judge's verdict on a matched memory, which stays the one that is shown."""
    if found.verdict == Verdict.CURRENT:
        return replace(held, support=found.support)
    return (
        found
        if found.verdict == Verdict.STALE
        else replace(found, memory=found.memory or held.memory)
    )


def _objects(hearing: Hearing, checked: Checked, found: Finding) -> bool:
    """Whether the rules have something against it that the sources' words bear out."""
    finding, memory = checked.finding, checked.finding.memory
    if finding.verdict == Verdict.CURRENT or memory is None:
        return False
    if finding.verdict == Verdict.UNSUPPORTED:
        begun = memory.valid_from <= hearing.view.valid_at and not checked.candidate.valid_from
        plain = found.verdict == Verdict.UNSUPPORTED and not found.support
        if memory.trusted and begun:
            return plain and checked.negated
        if not memory.trusted:
            return found.verdict == Verdict.UNSUPPORTED
    source = hearing.view.source(memory.source_id)
    relied = (
        found.support
        or checked.negated
        or (source and stored.rests_on(hearing, memory, source, bars.SOUND))
    )
    return bool(relied) and stored.is_confirmed(hearing, finding)


def _held_back(checked: Checked, reason: str) -> Checked:
    if checked.finding.verdict != Verdict.CURRENT:
        return checked
    return replace(
        checked, finding=replace(checked.finding, verdict=Verdict.UNSUPPORTED, reason=reason)
    )


def _by_rules(view: View, candidate: Candidate) -> Checked:
    finding = finding_for(view, candidate)
    if finding.verdict in (Verdict.CURRENT, Verdict.UNSUPPORTED):
        finding = _with_dates(view, candidate, finding)
    checked = Checked(candidate, finding)
    return _held_back(checked, candidate.doubt) if candidate.doubt else checked


def _with_dates(view: View, candidate: Candidate, finding: Finding) -> Finding:
    """A statement that gives dates must be right about them too."""
    start, end = candidate.valid_from, candidate.valid_to
    if candidate.stance in stored.CLOSING:
        moments = [end] if end else []
    else:
        moments = [moment for moment in (start, end and end - TICK) if moment]
    findings = [finding_for(view, candidate, moment) for moment in moments] or [finding]
    return min(findings, key=lambda found: WORST_FIRST.index(found.verdict))
