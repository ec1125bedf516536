"""Puts a value in its slot, known or new, and makes the candidate."""

import re

from extraction.candidates import Candidate, Mention, Value, ValueType
from extraction.claims.links import OVER, doubt_about, link, memory_type, restate, with_dates
from extraction.claims.matching import ENOUGH, Match, Said, matches
from extraction.claims.plainness import is_plain_value
from extraction.claims.slots import Slot
from extraction.claims.wording import labelled, predicate_for, standing_alone
from extraction.context import KnownFact, Standing
from extraction.entities.naming import is_distinctive
from extraction.entities.reading_state import US, ReadingState
from extraction.entities.topics import ideas, weight
from extraction.text.clauses import Clause
from extraction.values import in_unit_of
from extraction.values.finder import text_key
from graph.claims import EntityKind, Stance

_ENOUGH_FOR_NEWS = 0.5


def name_value(state: ReadingState, thing: Mention) -> Value:
    name = state.linker.current(thing).name
    place = state.kind(thing) == EntityKind.PLACE
    return Value(name, text_key(name), ValueType.PLACE if place else ValueType.NAME)


def best_match(state: ReadingState, said: Said) -> Match | None:
    found = [match for match in matches(state, said) if not _is_sibling(state, said, match)]
    if not found:
        return None
    best = found[0]
    if said.thing and not (best.shared or said.old or best.slot.with_value(said.value, said.thing)):
        return None  # Any name would fit any slot that holds one.
    # News is usually of something known, so it takes less to place it.
    plain = not best.aliens and not any(
        weight(i) == 1 and i in said.topic.key_ideas for i in best.extra
    )
    only = said.news and plain and (not found[1:] or found[1].score < best.score - 0.5)
    return best if best.score >= (_ENOUGH_FOR_NEWS if only else ENOUGH) else None


def _is_sibling(state: ReadingState, said: Said, match: Match) -> bool:
    """Two values in one message are of two things, unless the second mends or repeats the first."""
    slot = match.slot
    mine = [
        c
        for c in state.candidates
        if c.value and (c.subject.id, c.predicate) == (slot.subject.id, slot.predicate)
    ]
    if not any(candidate.stance not in OVER for candidate in mine):
        return False
    if slot.with_value(said.value, said.thing) or any(map(slot.with_value, said.old)):
        return False
    differs = any(
        weight(idea) > 0.25 for idea in said.topic.narrow_ideas.keys() - slot.words.keys()
    )
    return not said.news or (differs and bool(said.topic.narrow_ideas))


def give_value(
    state: ReadingState,
    clause: Clause,
    said: Said,
    stance: Stance,
    written: str | None = None,
    match: Match | None = None,
    plain: bool | None = None,
) -> Candidate:
    """`written` is the clause's own wording, if that states this value and no other."""
    slot = match.slot if match else _new_slot(state, said)
    value, about = _in_slot(said, slot), _about(state, said, slot)
    subject = state.linker.current(slot.subject)
    candidate = Candidate(
        subject=subject,
        predicate=slot.predicate,
        value=value,
        stance=stance,
        span=clause.span,
        content=_content(state, slot, said, written, match),
        type=memory_type(clause),
        about=tuple({m.id: m for m in about if m.id != subject.id}.values()),
        gist=said.topic.gist,
        doubt=doubt_about(state, clause, (subject, *about)),
        plain=is_plain_value(state, clause, said.topic, value) if plain is None else plain,
    )
    before = slot.holding
    clause.read, state.topic = True, said.topic
    candidate = state.add(with_dates(state, clause, candidate, event=False))
    if said.thing and stance not in OVER:
        _end_use(state, clause, before, candidate)
    return candidate


def _in_slot(said: Said, slot: Slot) -> Value:
    """As the slot has it already, or in the slot's unit."""
    known = slot.with_value(said.value, said.thing)
    if known and known.value and _adds_nothing(said.value, known.value):
        return known.value
    return in_unit_of(said.value, slot.value) if slot.facts else said.value


def _about(state: ReadingState, said: Said, slot: Slot) -> list[Mention]:
    named = [m for name in said.topic.names for m in state.linker.find(name)[:1]]
    about = [state.linker.current(m) for m in (said.thing, *named, state.named_home) if m]
    # A new figure concerns the same parties as the old one.
    figure = slot.facts and not slot.value.key.startswith("text:")
    return [*about, *slot.facts[0].about] if figure else about


def _content(
    state: ReadingState, slot: Slot, said: Said, written: str | None, match: Match | None
) -> str:
    """The clause's own words if they name the attribute, or else a label for it."""
    subject = state.linker.current(slot.subject)
    unnamed = not said.topic.names and not (match and slot.topic.names)
    owner = US if unnamed and subject.id == state.employer.id else subject
    if written and (not match or _names_attribute(written, match)):
        return standing_alone(written, owner)
    return labelled(owner, slot.predicate, said.value.text)


def _names_attribute(written: str, match: Match) -> bool:
    wanted = match.slot.topic.narrow_ideas.keys()
    spoken = not wanted or not wanted.isdisjoint(ideas(re.findall(r"[\w-]+", written.lower())))
    # "Uses Elm for payroll" would lose the "provider" of "payroll provider".
    least = 0.5 if match.slot.value.type == ValueType.NAME else 1
    return spoken and not any(weight(idea) >= least for idea in match.missing)


def _adds_nothing(said: Value, known: Value) -> bool:
    """ "In June" confirms "12 June", but "12 June" refines "June"."""
    return said.type != ValueType.DATE or said.key == known.key or ".." in said.key


def _new_slot(state: ReadingState, said: Said) -> Slot:
    topic = said.topic
    owners = [m for name in topic.names for m in state.linker.find(name)]
    # In talk, what was last mentioned may be anything with a capital.
    hinted = state.linker.find(topic.hint) if topic.hint else []
    hinted = [m for m in hinted if state.heading or not state.links("uses", object=m)]
    owners += [
        m for m in hinted if not state.author or m.id in state.linker.known or is_distinctive(m)
    ]
    subject = next(iter(owners), state.employer)
    vocabulary = state.context.policy.vocabulary.values()
    for predicate in (declared for declared in vocabulary if declared.literal):
        wordings = (predicate.name.replace("_", " "), *predicate.phrases)
        if any(ideas(w.lower().split()).keys() <= topic.own_ideas.keys() for w in wordings):
            return Slot(subject, predicate.name)
    taken = {fact.predicate for fact in state.facts if fact.subject.id == subject.id}
    taken |= state.founded.get(subject.id, set())
    return Slot(subject, predicate_for(state, topic, said.value, taken))


def _end_use(state: ReadingState, clause: Clause, before: list[KnownFact], new: Candidate) -> None:
    """A tool or supplier that loses its only job is no longer used."""
    for old in before:
        thing = old.about[0] if old.about and old.value != new.value else None
        if (
            not thing
            or not new.about
            or (new.stance == Stance.HOLDS and old.author != state.message.author)
        ):
            continue
        jobs = (f for f in state.facts if f.about[:1] and f.about[0].id == thing.id and f.value)
        if any(job.standing == Standing.HOLDS for job in jobs):
            continue
        for use in state.live("uses", object=thing):
            successor = link(state, clause, (use.subject, "uses", new.about[0]), Stance.CHANGES)
            restate(state, clause, use, Stance.ENDS, successor)
