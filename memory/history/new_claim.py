"""The claim that is to take a memory's place: from a new value, from fields or from a text."""

from collections.abc import Sequence
from dataclasses import replace

from extraction.candidates import Candidate, Mention, Span
from extraction.documents import Entry, StatedClaim
from extraction.values import in_unit_of
from graph.clocks import day_of, start_of
from graph.errors import BadInput
from graph.policy import NOTE
from graph.records import SHARED, Version
from memory.entities.lookup import entities
from memory.history.notes import AFFIRMING
from memory.limits import LONGEST_FIELD, check_text
from memory.reading.context_lookup import value_of
from memory.reading.stated_claims import Linker, check_claim
from memory.view import View


def stated_claim(
    view: View, memory: Version, entry: Entry, value: str | None
) -> tuple[Entry, Candidate]:
    """From `value` or the entry's claim. The entry comes back with a claim and a text."""
    if memory.predicate == NOTE:
        raise BadInput("This is a free-text memory. Give its new text.", argument="text")
    if value is not None and entry.claim:
        raise BadInput("Give a value or a claim, not both.", argument="value")
    check_text(value, "value", LONGEST_FIELD)
    view = view.shared_only() if memory.scope == SHARED else view
    known = {
        id_: Mention(entity.name, entity.kind, entity.id)
        for id_, entity in entities(view, memory.entities).items()
    }
    claim = entry.claim or StatedClaim(
        subject=known[memory.subject].name,
        predicate=memory.predicate,
        object=value if memory.object else None,
        value=None if memory.object else value,
    )
    check_claim(claim, "claim")
    stated = start_of(entry.stated_at, view.zone) if entry.stated_at else view.present.now
    # The subject of a new value is known by id, so its namesakes are not looked up.
    linked = claim if entry.claim else replace(claim, subject=memory.subject)
    candidate = Linker(view, [linked]).candidate(linked, day_of(stated, view.zone))
    if not entry.claim:
        candidate = _like(memory, candidate, known)
    text = entry.text if entry.text.strip() else candidate.content
    return replace(entry, text=text, claim=claim), replace(candidate, span=Span(0, len(text)))


def _like(memory: Version, new: Candidate, known: dict[str, Mention]) -> Candidate:
    """With the memory's own subject, unit and turn of phrase."""
    subject, old = known[memory.subject], value_of(memory)
    value = in_unit_of(new.value, old) if new.value and old else new.value
    was = old.text if old else known[memory.object or ""].name
    now = value.text if value else new.object.name if new.object else ""
    head, found, tail = memory.content.rpartition(was)
    written_out = new.content.replace(memory.subject, subject.name, 1)
    return replace(
        new,
        subject=subject,
        predicate=memory.predicate,
        value=value,
        content=f"{head}{now}{tail}" if found else written_out,
        about=tuple(known[id_] for id_ in memory.about if id_ in known),
        gist=memory.gist,
    )


def claim_in(view: View, memory: Version, facts: Sequence[Candidate]) -> Candidate | None:
    """The one sure fact that competes with a memory or, failing that, is of its kind."""
    terms = view.terms
    sure = {terms.claim(f.claim): f for f in facts if f.stance in AFFIRMING and not f.doubt}
    rivals = [claim for claim in sure if terms.policy.slot(claim) == memory.slot]
    akin = [c for c in sure if (c.subject, c.predicate) == (memory.subject, memory.predicate)]
    found = rivals or akin
    return sure[found[0]] if len(found) == 1 else None
