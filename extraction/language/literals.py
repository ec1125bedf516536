"""Puts a value in its slot, known or new, and makes the candidate."""

import re
from dataclasses import replace

from extraction.candidates import Candidate, Mention, Value, ValueType
from extraction.context import KnownFact, Standing
from extraction.language.clauses import Clause, Form
from extraction.language.lexicon import AUDIENCE, BARRING, KIND_WORDS, concept, listed
from extraction.language.links import OVER, doubt_about, link, memory_type, restate, with_dates
from extraction.language.matching import ENOUGH, Match, Said, matches
from extraction.language.scene import US, Scene
from extraction.language.slots import Slot, is_polar
from extraction.language.timing import word_before
from extraction.language.topics import CONTRASTS, MEASURES, ideas, weight
from extraction.language.units import Class
from extraction.language.wording import labelled, nouns_of, predicate_for, standing_alone
from extraction.values import in_unit_of
from extraction.values.finder import text_key
from graph.claims import EntityKind, Stance

_NARROWING = frozenset().union(MEASURES - {concept("limit")}, *CONTRASTS) - {
    concept("limit"),
    concept("main"),
    concept("standard"),
}
_BOUNDS = ("over", "under", "above", "below", "than")
_DUE = frozenset(map(concept, ("due", "deadline", "cutoff", "end", "submit")))
_UNDOING = ("cancel", "scrap", "waive", "withdraw", "revoke", "abolish", "refuse", "reject")
_OTHER_ATTRIBUTES = frozenset(map(concept, listed("topics", "lists", "measuring_verbs")))
_ENOUGH_FOR_NEWS = 0.5
_ENOUGH_TO_CHECK = 1.0


def name_value(scene: Scene, thing: Mention) -> Value:
    name = scene.directory.current(thing).name
    place = scene.kind(thing) == EntityKind.PLACE
    return Value(name, text_key(name), ValueType.PLACE if place else ValueType.NAME)


def best_match(scene: Scene, said: Said) -> Match | None:
    found = matches(scene, said)
    if scene.checking:
        return found[0] if found and found[0].score >= _ENOUGH_TO_CHECK else None
    found = [match for match in found if not _is_sibling(scene, said, match)]
    if not found:
        return None
    best = found[0]
    # News is usually of something known, so it takes less to place it.
    plain = not best.aliens and not any(
        weight(i) == 1 and i in said.topic.key_ideas for i in best.extra
    )
    only = said.news and plain and (not found[1:] or found[1].score < best.score - 0.5)
    return best if best.score >= (_ENOUGH_FOR_NEWS if only else ENOUGH) else None


def _is_sibling(scene: Scene, said: Said, match: Match) -> bool:
    """Two values in one message are of two things, unless the second mends or repeats the first."""
    slot = match.slot
    mine = [
        c
        for c in scene.candidates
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
    scene: Scene,
    clause: Clause,
    said: Said,
    stance: Stance,
    written: str | None = None,
    match: Match | None = None,
    aligned: bool = False,
) -> Candidate:
    """`written` is the clause's own wording, if that states this value and no other.

    With `aligned`, the caller has looked for the slot, and no match means a new one.
    """
    match = match if aligned else match or best_match(scene, said)
    slot = match.slot if match else _new_slot(scene, said)
    known = slot.with_value(said.value, said.thing) if slot.facts else None
    value = said.value
    if known and known.value and (scene.checking or _adds_nothing(value, known.value)):
        value = known.value
    elif slot.facts and not scene.checking:
        value = in_unit_of(value, slot.value)
    named = [m for name in said.topic.names for m in scene.directory.find(name)[:1]]
    about = [
        scene.directory.current(m)
        for m in (said.thing, *named, *scene.parties, scene.named_home)
        if m
    ]
    if slot.facts and not scene.checking and not slot.value.key.startswith("text:"):
        # A new figure concerns the same parties as the old one.
        about += slot.facts[0].about
    if scene.checking and match:
        about = [
            mention
            for mention in about
            if not any(mention.name.startswith(alien) for alien in match.aliens)
        ]
    subject = scene.directory.current(slot.subject)
    candidate = Candidate(
        subject=subject,
        predicate=slot.predicate,
        value=value,
        stance=stance,
        span=clause.span,
        content=_content(scene, slot, said, written, match),
        type=memory_type(clause),
        about=tuple({m.id: m for m in about if m.id != subject.id}.values()),
        gist=said.topic.gist,
        doubt=doubt_about(scene, clause, (subject, *about))
        or (_unsupported(scene, clause, said, match) if scene.checking and match else None),
    )
    before = slot.holding
    clause.read, scene.topic = True, said.topic
    clause.understood = clause.understood or bool(slot.facts)
    weighed = said.topic.own_ideas
    for unit in clause.units:
        kind = any(unit.lemma in words for words in KIND_WORDS.values())
        if unit.cls in (Class.NOUN, Class.ADJ) and (
            kind
            or not nouns_of([unit])
            or not ideas([unit.lemma, unit.word]).keys().isdisjoint(weighed)
        ):
            unit.used = True
    candidate = scene.add(with_dates(scene, clause, candidate, event=False))
    if not scene.checking and said.thing and stance not in OVER:
        _end_use(scene, clause, before, candidate)
    return candidate


def _content(scene: Scene, slot: Slot, said: Said, written: str | None, match: Match | None) -> str:
    """The clause's own words if they name the attribute, or else a label for it."""
    subject = scene.directory.current(slot.subject)
    unnamed = not said.topic.names and not (match and slot.topic.names)
    owner = US if unnamed and subject.id == scene.employer.id else subject
    if written and (not match or is_polar(said.value) or _names_attribute(written, match)):
        return standing_alone(written, owner)
    label = slot.predicate
    if (
        match
        and len(said.topic.naming) > 1
        and said.topic.key_ideas.keys().isdisjoint(slot.topic.narrow_ideas)
    ):
        label = "_".join((re.sub(r"_(value|\d)$", "", label), *said.topic.naming))
    return labelled(owner, label, said.value.text)


def _names_attribute(written: str, match: Match) -> bool:
    wanted = match.slot.topic.narrow_ideas.keys()
    spoken = not wanted or not wanted.isdisjoint(ideas(re.findall(r"[\w-]+", written.lower())))
    # "Uses Elm for payroll" would lose the "provider" of "payroll provider".
    least = 0.5 if match.slot.value.type == ValueType.NAME else 1
    return spoken and not any(weight(idea) >= least for idea in match.missing)


def _adds_nothing(said: Value, known: Value) -> bool:
    """ "In June" confirms "12 June", but "12 June" refines "June"."""
    return said.type != ValueType.DATE or said.key == known.key or ".." in said.key


def _new_slot(scene: Scene, said: Said) -> Slot:
    topic = said.topic
    owners = (m for name in (*topic.names, topic.hint) if name for m in scene.directory.find(name))
    subject = next(owners, scene.employer)
    vocabulary = scene.context.policy.vocabulary.values()
    for predicate in (declared for declared in vocabulary if declared.literal):
        wordings = (predicate.name.replace("_", " "), *predicate.phrases)
        if any(ideas(w.lower().split()).keys() <= topic.own_ideas.keys() for w in wordings):
            return Slot(subject, predicate.name)
    taken = {fact.predicate for fact in scene.facts if fact.subject.id == subject.id}
    taken |= scene.founded.get(subject.id, set())
    return Slot(subject, predicate_for(scene, topic, said.value, taken))


def _unsupported(scene: Scene, clause: Clause, said: Said, match: Match) -> str | None:
    """Why a statement that has the right value may still say more than is known."""
    topic, slot = said.topic, match.slot
    counted = (
        topic.key_ideas
        if clause.form == Form.COMMAND
        else ideas(topic.naming + topic.scope + topic.nouns)
    )
    # Who pays a fee is no part of it.
    doers = ideas(nouns_of(clause.subject)).keys() if _has_object(clause, match) else ()
    counted = {idea: word for idea, word in counted.items() if idea not in doers}
    extra = [
        word
        for idea, word in match.extra.items()
        if word not in AUDIENCE
        and word not in topic.verbs[:1]
        and (idea in _NARROWING or (idea in counted and weight(idea) == 1))
    ]
    if bound := _bound(clause, said, match):
        return f'Nothing known says "{bound}" of it.'
    if extra:
        return f'Nothing known says "{extra[0]}" of it.'
    if (
        topic.tags
        and not slot.topic.tags
        and not all(
            concept(t.lower()) in slot.around or t.startswith("this ") for t, _ in topic.tags
        )
    ):
        return f'Nothing known says "{topic.tags[0][0]}" of it.'
    identity = [idea for idea in slot.topic.narrow_ideas if weight(idea) == 1]
    vague = identity and all(idea in match.missing for idea in identity) and match.shared < 0.5
    if (vague and (topic.key_ideas or not match.named)) or _means_other(clause, said, match):
        return "It does not say which attribute it means."
    rivals = [
        m
        for m in matches(scene, replace(said, value=said.value))
        if m.slot.subject.id != slot.subject.id
    ]
    if not match.named and any(
        rival.shared >= match.shared > 0
        and rival.slot.predicate == slot.predicate
        and slot.subject.id != US.id
        for rival in rivals
    ):
        return "It does not say whose it is."
    return None


def _means_other(clause: Clause, said: Said, match: Match) -> bool:
    """Whether its verb names another attribute ("owes £300", of a fee), or undoes this one."""
    verbs = [act.verb.lemma for act in clause.acts]
    if clause.form != Form.COMMAND and verbs and verbs[0] in _UNDOING:
        return concept(verbs[0]) not in match.slot.words.keys() | match.slot.around
    if said.value.type == ValueType.TEXT and not is_polar(said.value):
        spoken = {unit.lemma for unit in clause.body} - set(match.slot.words.values())
        if not spoken.isdisjoint(BARRING):
            return True
    if match.shared >= 0.5 or not match.missing:
        return False
    paid = {concept("pay")} if said.value.type != ValueType.MONEY else set()
    return not match.extra.keys().isdisjoint(_OTHER_ATTRIBUTES | paid)


def _bound(clause: Clause, said: Said, match: Match) -> str:
    """ "Over £300" is not £300, unless that is how the fact was worded."""
    unit = next((u for u in clause.body if u.value == said.value), None)
    before = word_before(clause, unit) if unit else ""
    if said.value.type == ValueType.DATE:
        due = clause.form == Form.COMMAND or not _DUE.isdisjoint(match.slot.words)
        told = any(before in fact.wording.lower().split() for fact in match.slot.facts)
        return (
            before if not told and (before == "after" or (before == "before" and not due)) else ""
        )
    if before not in _BOUNDS or clause.negated or clause.says("no"):
        return ""
    spoken = {word for fact in match.slot.facts for word in fact.wording.lower().split()}
    limit = not match.slot.words.keys().isdisjoint(map(concept, ("limit", "minimum")))
    copular = bool(clause.acts) and clause.acts[-1].verb.lemma in ("be", "cost")
    return before if copular and not limit and spoken.isdisjoint(_BOUNDS) else ""


def _has_object(clause: Clause, match: Match) -> bool:
    """Whether the attribute is named in full after a verb that has a doer for its subject."""
    if not clause.acts or clause.acts[-1].verb.lemma in ("be", "have") or clause.acts[-1].passive:
        return False
    named = ideas(nouns_of(clause.body)).keys()
    return not named.isdisjoint(match.slot.words) and not any(weight(i) == 1 for i in match.missing)


def _end_use(scene: Scene, clause: Clause, before: list[KnownFact], new: Candidate) -> None:
    """A tool or supplier that loses its only job is no longer used."""
    for old in before:
        thing = old.about[0] if old.about and old.value != new.value else None
        if (
            not thing
            or not new.about
            or (new.stance == Stance.HOLDS and old.author != scene.message.author)
        ):
            continue
        jobs = (f for f in scene.facts if f.about[:1] and f.about[0].id == thing.id and f.value)
        if any(job.standing == Standing.HOLDS for job in jobs):
            continue
        for use in scene.live("uses", object=thing):
            successor = link(scene, clause, (use.subject, "uses", new.about[0]), Stance.CHANGES)
            restate(scene, clause, use, Stance.ENDS, successor)
