"""Forwarded words are not the author's claims, but nobody forwards news that they think false."""

from collections.abc import Iterator

from extraction.candidates import Candidate
from extraction.changes.remarks import Backdrop
from extraction.changes.suspicions import doubtful_ending
from extraction.claims.links import OVER
from extraction.entities.reading_state import ReadingState
from graph.claims import SourceKind

_DOUBT = "Forwarded words say that this has changed."


def may_pass_on(state: ReadingState) -> bool:
    """Whether the author leaves it standing: no news of their own, and no denial or question."""
    if state.checking or state.message.kind != SourceKind.PERSON or not state.context.facts:
        return False
    plain = all(clause.asserted and not clause.negated for clause in state.clauses)
    disowned = any(clause.cues & {"correction", "retraction"} for clause in state.clauses)
    return plain and not disowned and not Backdrop(state).is_explained()


def doubts_from(own: ReadingState, forwarded: ReadingState) -> Iterator[Candidate]:
    """For each fact that the forwarded words would end, had the author said them."""
    backdrop, slot = Backdrop(own), own.context.policy.slot
    known = {fact.claim for fact in own.context.facts}
    for told in (candidate for candidate in forwarded.candidates if not candidate.doubt):
        for fact in filter(backdrop.is_untouched, backdrop.standing):
            ends = told.stance in OVER and told.claim == fact.claim
            # An old value is only the thread's history.
            new = told.stance not in OVER and told.claim not in known
            if ends or (new and slot(told.claim) == slot(fact.claim)):
                yield doubtful_ending(fact, told.span, _DOUBT)
