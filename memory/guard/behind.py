"""Finds the stored claim behind a judged sentence, so that its verdict has the claim's fields."""

from dataclasses import replace

from extraction.candidates import Candidate, Mention, Span
from graph.claims import Verdict
from graph.policy import NOTE
from graph.records import Version
from memory.entities.lookup import entity_name
from memory.guard import bars, stored
from memory.guard.hearing import Hearing
from memory.guard.reading import overruled
from memory.guard.verdicts import Finding, finding_on
from memory.reading.context_lookup import value_of
from memory.view import View


def with_stored_claim(hearing: Hearing, found: Finding) -> Finding:
    """Only where the rules give that claim the same verdict, so this decides nothing."""
    view, support = hearing.view, found.support
    if not support or found.verdict == Verdict.UNSUPPORTED:
        return found
    claims = (said for said in stored.claims_in(view, support) if said.predicate != NOTE)
    affirmed = [said for said in claims if said.stance not in stored.CLOSING]
    ruled = [(finding_on(view, said.claim), said) for said in affirmed]
    for finding, said in sorted(ruled, key=lambda pair: pair[0].replacement is None):
        agrees = finding.verdict == found.verdict
        if agrees and stored.rests_on(hearing, said, support.source, bars.DOUBT):
            if found.verdict == Verdict.STALE:
                return replace(overruled(hearing, found, [finding]), reader=found.reader)
            return replace(found, memory=finding.memory)
    return found


def claim_of(view: View, memory: Version, span: Span) -> Candidate:
    def mention(id_: str) -> Mention:
        return Mention(entity_name(view, id_), known_id=id_)

    return Candidate(
        subject=mention(memory.subject),
        predicate=memory.predicate,
        object=mention(memory.object) if memory.object else None,
        value=value_of(memory),
        span=span,
        content=memory.content,
    )
