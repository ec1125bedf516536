"""Joins the learned relations to what the rules read, in documents and records."""

import re
from dataclasses import replace

from spacy.language import Language
from spacy.tokens import Doc

from extraction.candidates import Candidate, Mention, Span
from extraction.claims.learned.relations import Name, Relation, relations_in
from extraction.claims.links import OVER, sentence_for
from extraction.dates import Cue, Tense, find_dates
from extraction.entities.linking import core
from extraction.entities.reading_state import ReadingState
from graph.claims import EntityKind, SourceKind, Stance, name_key
from graph.clocks import start_of
from graph.policy import JOB

LONGEST_PLAIN = 10
"""Up to this many words the rules read a sentence better. Beyond it, the classifiers do."""
_POSTS = ("works_at", "leads", "member_of")
_CONFUSED_WITH = {**dict.fromkeys(_POSTS, _POSTS), "part_of": ("owns", *_POSTS), "based_in": ()}


@Language.component("prose")
def read_prose(doc: Doc) -> Doc:
    state = ReadingState.of(doc)
    if state.message.kind == SourceKind.PERSON:
        return doc
    relations = [r for sentence in doc.sents for r in relations_in(sentence)]
    for span in dict.fromkeys(clause.span for clause in state.clauses if clause.asserted):
        inside = [r for r in relations if _holds(span, r.subject) and _holds(span, r.object)]
        if inside:
            _join(state, span, inside)
    return doc


def _holds(span: Span, name: Name) -> bool:
    return span.start <= name.start_char < span.end


def _join(state: ReadingState, span: Span, relations: list[Relation]) -> None:
    ruled = [c for c in state.candidates if c.span == span and c.object]
    plain = len(span.of(state.message.text).split()) <= LONGEST_PLAIN
    for candidate in ruled:
        backed = any(_same_claim(r, candidate) and _same_time(r, candidate) for r in relations)
        contested = any(_bears_on(relation, candidate) for relation in relations)
        looped = candidate.claim.subject == candidate.claim.object
        if looped or (contested and not backed and not plain):
            state.candidates.remove(candidate)
    kept = [candidate for candidate in ruled if candidate in state.candidates]
    # Leading comes first, so that the company someone leads is the one that they work at.
    led = [(r.subject, r.object) for r in relations if r.predicate == "leads"]
    for relation in sorted(relations, key=lambda r: (r.subject, r.object) not in led):
        read = any(_same_claim(relation, candidate) for candidate in kept)
        if not read and not (plain and any(c.predicate != "leads" for c in kept)):
            _add(state, span, _candidate(state, span, relation))
    state.unread[:] = [part for part in state.unread if not span.start <= part.start < span.end]


def _same_name(name: Name, mention: Mention | None) -> bool:
    words = set(name_key(name.text).split())
    forms = (mention.name, *mention.aliases) if mention else ()
    others = [set(name_key(form).split()) for form in forms]
    head = name_key(name.text).split()[0]
    return any(words <= other or (other <= words and head in other) for other in others)


def _same_claim(relation: Relation, candidate: Candidate) -> bool:
    return (
        relation.predicate == candidate.predicate
        and _same_name(relation.subject, candidate.subject)
        and _same_name(relation.object, candidate.object)
    )


def _same_time(relation: Relation, candidate: Candidate) -> bool:
    return not relation.ended or candidate.stance in OVER or candidate.valid_to is not None


def _bears_on(relation: Relation, candidate: Candidate) -> bool:
    """Whether the two look like readings of the same words."""
    shared = any(
        _same_name(name, mention)
        for name in (relation.subject, relation.object)
        for mention in (candidate.subject, candidate.object)
    )
    confused = shared and candidate.predicate in _CONFUSED_WITH[relation.predicate]
    return confused or candidate.predicate == relation.predicate


def _candidate(state: ReadingState, span: Span, relation: Relation) -> Candidate:
    subjects, objects = (_entities(state, n) for n in (relation.subject, relation.object))
    if subjects[0].id == objects[0].id:
        # A subsidiary often bears most of its parent's name.
        names = relation.subject, relation.object
        subjects, objects = ([state.linker.add(n.text, n.kind)] for n in names)
    candidate = Candidate(
        subject=subjects[0],
        predicate=relation.predicate,
        object=objects[0],
        stance=Stance.ENDS if relation.ended else Stance.HOLDS,
        span=span,
        content=sentence_for(subjects[0], relation.predicate, objects[0]),
        doubt="A name in it could be several known entities."
        if subjects[1:] + objects[1:]
        else None,
    )
    return _dated(state, candidate, relation)


def _entities(state: ReadingState, name: Name) -> list[Mention]:
    """More than one if the name is ambiguous."""
    # A town goes by its own name, as it does in chat, whether or not its region is given.
    written = name.text.split(",")[0] if name.kind == EntityKind.PLACE else name.text
    found = [m for m in state.linker.resolve(written) if _is_meant(state, m, written)]
    found = found or [state.linker.add(written, name.kind)]
    if len(found) == 1:
        state.linker.settle(found[0], name.kind)
        if name.alias:
            state.linker.alias(found[0], name.alias)
    return [state.linker.current(mention) for mention in found]


def _is_meant(state: ReadingState, mention: Mention, written: str) -> bool:
    """A longer name that is new in this message may be one that the rules cut badly."""
    known = mention.id in state.linker.known
    return known or " " not in written or core(mention.name) == core(written)


def _dated(state: ReadingState, candidate: Candidate, relation: Relation) -> Candidate:
    """Takes "since 2019", "until May" or "from 2001 to 2006" from just after the object."""
    rest = state.message.text[relation.object.end_char : candidate.span.end]
    dates = find_dates(
        rest, state.day, state.context.day_first, Tense.PAST if relation.ended else None
    )
    if not dates or not re.fullmatch(r"[ (]*(?:\w+ )?", rest[: dates[0].span.start]):
        return candidate
    when = dates[0]
    start, end = (start_of(day, state.context.zone) for day in (when.start, when.end))
    if when.ranged:
        return replace(candidate, stance=Stance.HOLDS, valid_from=start, valid_to=end)
    if when.cue in (Cue.UNTIL, Cue.THROUGH):
        return replace(candidate, valid_to=end)
    since = when.cue == Cue.FROM and not relation.ended
    return replace(candidate, valid_from=start) if since else candidate


def _add(state: ReadingState, span: Span, candidate: Candidate) -> None:
    """A sentence must not contradict itself: one job, base or parent holds at a time."""
    slot = state.context.policy.slot
    rival = _is_open(candidate) and any(
        other.span == span
        and _is_open(other)
        and other.claim != candidate.claim
        and slot(other.claim) == slot(candidate.claim)
        for other in state.candidates
    )
    if candidate.claim.subject == candidate.claim.object:
        return
    if not rival:
        state.add(candidate)
    elif candidate.predicate == JOB and candidate.object:
        content = sentence_for(candidate.subject, "member_of", candidate.object)
        state.add(replace(candidate, predicate="member_of", content=content))


def _is_open(candidate: Candidate) -> bool:
    return candidate.stance not in OVER and candidate.valid_to is None
