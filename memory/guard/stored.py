"""Where the two readers meet: what the stored claims of a passage mean for the judge's reading."""

from collections.abc import Collection, Iterator, Sequence

from extraction.candidates import Span
from extraction.models.judge.pairs import Pair
from graph.claims import SourceKind, Stance, Verdict
from graph.policy import JOB, NOTE, ReviewMode
from graph.records import Evidence, Proposal, Review, ReviewOutcome, Said, Source, Version
from graph.rules import Rule
from memory.guard import bars
from memory.guard.excerpts import Excerpt
from memory.guard.hearing import Hearing, Judgement
from memory.guard.verdicts import Finding, finding_on
from memory.history.evidence import said_by
from memory.review.reviews import last_reviews
from memory.view import View

CLOSING = (Stance.ENDS, Stance.DENIES)
_UNAPPROVED = Finding(Verdict.UNSUPPORTED, "Its passage waits for review, or was rejected there.")


def is_typed(view: View, said: Evidence) -> bool:
    """Whether it was given field by field, by id or by a reviewer, so that no parse is in it."""
    source = view.source(said.source_id)
    given = said.updates or said.reviewer or (said.is_note and not said.judged_by)
    return bool(given or (source and source.structured))


def witnesses(view: View, memory: Version, *, negated: bool = False) -> list[Evidence]:
    """The first and the last to say it, and the last person or document. Or what closed it."""
    if negated:
        return list(filter(None, [view.assertion(memory.closed_by or memory.assertion_id)]))
    links = view.supports(memory)
    heeded = [link for link in links if link.kind in (SourceKind.PERSON, SourceKind.DOCUMENT)]
    ids = [link.id for link in (*links[:1], *heeded[-1:], *links[-1:])] or [memory.assertion_id]
    return list(filter(None, map(view.assertion, dict.fromkeys(ids))))


def claims_in(view: View, judgement: Judgement) -> list[Evidence]:
    """What was read from a passage, and not what it was judged to end."""
    own = (said for said in said_by(view, judgement.source.id) if not said.judged_by)
    return [said for said in own if _is_in(said, judgement.excerpt)]


def _is_in(said: Said, excerpt: Excerpt) -> bool:
    return any(said.lies_in(s.span.start, s.span.end) for s in excerpt.statements)


def rests_on(hearing: Hearing, said: Said | Version, source: Source, bar: float) -> bool:
    """Whether the statement says this claim, or follows from it."""
    there, back = Pair("", said.content, hearing.claim), Pair("", hearing.claim, said.content)
    return any(hearing.scores([pair], source)[0].says >= bar for pair in (there, back))


def approval(hearing: Hearing, support: Judgement) -> Evidence | None:
    """A claim of the passage that a reviewer has approved, and from which the statement follows."""
    for said in claims_in(hearing.view, support):
        stands = said.believed_at(hearing.view.snapshot.at) and said.stance not in CLOSING
        if said.reviewer and stands:
            (scores,) = hearing.scores([Pair("", said.content, hearing.claim)], support.source)
            if scores.says >= bars.SAYS:
                return said
    return None


def objections(hearing: Hearing, support: Judgement) -> Iterator[Finding]:
    """What has become of the claims in a supporting passage, where the statement rests on them."""
    view, source = hearing.view, support.source
    affirmed = [said for said in claims_in(view, support) if said.stance not in CLOSING]
    for said in affirmed:
        found = finding_on(view, said.claim)
        if found.verdict == Verdict.CURRENT or not is_confirmed(hearing, found, by_hand=True):
            continue
        if (
            said.predicate == NOTE
            or source.structured
            or rests_on(hearing, said, source, bars.DOUBT)
        ):
            yield found
    if view.terms.policy.review == ReviewMode.EVERYTHING or source.review_first:
        approved = (s for s in affirmed if s.believed_at(view.snapshot.at))
        if not any(rests_on(hearing, said, source, bars.DOUBT) for said in approved):
            yield _UNAPPROVED
    elif any(
        rests_on(hearing, said, source, bars.DOUBT)
        for said in _unapproved(view, support)
        if said.stance not in CLOSING
    ):
        yield _UNAPPROVED


def is_restated(view: View, objection: Finding, saying: Collection[str]) -> bool:
    """Whether it is to a note whose new version is among the sources that say the claim."""
    memory = objection.memory
    closer = memory and memory.is_note and view.assertion(memory.closed_by or "")
    return bool(closer and closer.source_id in saying)


def has_ended(view: View, opposed: Judgement, said: Sequence[Judgement]) -> bool:
    judged = [
        ending.judged_against
        for ending in said_by(view, opposed.source.id)
        if ending.judged_by and ending.believed_at(view.snapshot.at)
    ]
    return bool(judged) and any(own.id in judged for j in said for own in claims_in(view, j))


def _unapproved(view: View, judgement: Judgement) -> list[Proposal]:
    source = judgement.source
    found = view.snapshot.find(Proposal, "source_id", [source.id], past=True)
    own = [p for p in found if _is_in(p, judgement.excerpt) and not (p.by_model or p.judged_by)]
    if source.kind == SourceKind.DOCUMENT:
        # What the rules merely doubt in prose is mostly their own misreading.
        own = [p for p in own if not p.believed_at(view.snapshot.at)]
    outcomes = {
        review.id: review.outcome
        for review in view.snapshot.find(Review, "id", (p.id for p in own))
    }
    return [p for p in own if outcomes.get(p.id) != ReviewOutcome.APPROVED]


def is_overturned(view: View, opposed: Judgement) -> bool:
    """Whether a person has since taken back, or rejected, all that the passage was read to say."""
    rejected = [p for p in _unapproved(view, opposed) if not p.believed_at(view.snapshot.at)]
    said = claims_in(view, opposed)
    return bool(said or rejected) and all(_is_taken_back(view, one) for one in said)


def is_dismissed(hearing: Hearing, opposed: Judgement) -> bool:
    """Whether a reviewer, asked if the passage ends what the statement rests on, said no."""
    view, source = hearing.view, opposed.source
    found = view.snapshot.find(Proposal, "source_id", [source.id], past=True)
    asked = {p.id: p for p in found if p.judged_by and _is_in(p, opposed.excerpt)}
    return any(
        review.outcome == ReviewOutcome.REJECTED
        and rests_on(hearing, asked[review.id], source, bars.SAYS)
        for review in last_reviews(view.snapshot, asked).values()
    )


def _is_taken_back(view: View, said: Evidence) -> bool:
    if not said.believed_at(view.snapshot.at):
        return True
    found = finding_on(view, said.claim)
    closer = found.memory and found.memory.closed_by and view.assertion(found.memory.closed_by)
    if said.stance in CLOSING or not found.memory or not found.memory.revised:
        return False
    return bool(
        closer and closer.stance in (Stance.DENIES, Stance.CORRECTS) and is_typed(view, closer)
    )


def is_ruled_on(view: View, opposed: Judgement, held: Sequence[Version | Said]) -> bool:
    """Whether the rules have already heard this passage against these memories, which stand."""
    slot = view.terms.policy.slot
    slots = {slot(view.terms.claim(m.claim)): view.terms.claim(m.claim) for m in held}
    own = [(said, view.terms.claim(said.claim)) for said in claims_in(view, opposed)]
    return any(
        slot(claim) in slots and (claim != slots[slot(claim)] or said.stance in CLOSING)
        for said, claim in own
    )


def is_confirmed(hearing: Hearing, found: Finding, *, by_hand: bool = False) -> bool:
    """Whether the words behind a stored memory's ending or dispute bear it out.

    Documents are left to the judge, which knows their editions. With `by_hand`, so is every parse.
    """
    view, memory = hearing.view, found.memory
    own = memory and view.assertion(memory.assertion_id)
    if not memory or not own:
        return False
    if memory.is_statement:
        # The judge reads a statement's fate afresh, since a sentence may say more than has changed.
        closer = view.assertion(memory.closed_by or "")
        return bool(closer and is_typed(view, closer))
    others = [m.assertion_id for m in map(view.memory, memory.rivals) if m]
    ids = others if found.verdict == Verdict.CONFLICTED else [memory.closed_by or ""]
    against = [said for said in map(view.assertion, filter(None, ids)) if said]
    if not against:
        dated = memory.trusted and memory.lapse is None
        return is_typed(view, own) or (
            dated and not by_hand and _bears_out(hearing, own, own.content)
        )
    return any(_goes_against(hearing, said, own, memory, by_hand) for said in against)


def _goes_against(
    hearing: Hearing, said: Evidence, own: Evidence, memory: Version, by_hand: bool
) -> bool:
    if is_typed(hearing.view, said):
        return True
    left, parsed = memory.closing_rule == Rule.LEAVE, not is_typed(hearing.view, own)
    documents = said.kind == own.kind == SourceKind.DOCUMENT
    if (parsed and not left and (by_hand or documents)) or not _is_sound(hearing, own):
        return False
    if left or said.id == own.id:
        return _is_sound(hearing, said)
    if said.predicate == own.predicate == JOB and said.stance not in CLOSING:
        # That a person has one employer is the policy's word, which no sentence need give.
        return _is_sound(hearing, said, bars.SAYS) or _is_denied(hearing, said, own, memory)
    return _is_denied(hearing, said, own, memory)


def _is_denied(hearing: Hearing, said: Evidence, own: Evidence, memory: Version) -> bool:
    # The statement's own words are the better test, where the memory's passage says them.
    stated = hearing.heard.get(own.source_id, ())
    claim = hearing.claim if any(j.scores.says >= bars.SAYS for j in stated) else memory.content
    return any(j.scores.against >= bars.CONFIRMED for j in _judged(hearing, said, claim))


def _is_sound(hearing: Hearing, said: Evidence, bar: float = bars.SOUND) -> bool:
    if is_typed(hearing.view, said):
        return True
    judged = _judged(hearing, said, said.content)
    return any(
        (j.scores.against if said.stance in CLOSING else j.scores.says) >= bar for j in judged
    )


def _bears_out(hearing: Hearing, said: Evidence, content: str) -> bool:
    return said.stance in CLOSING or any(
        j.scores.says >= bars.SOUND for j in _judged(hearing, said, content)
    )


def _judged(hearing: Hearing, said: Evidence, claim: str) -> list[Judgement]:
    """The sentence that it was read from, with what that leans on."""
    if not (source := hearing.view.source(said.source_id)):
        return []
    hearing.shortlist.answered(source)
    own = hearing.about(claim)
    return own.ask(own.excerpts(source).at(Span(said.span_start, said.span_end)))
