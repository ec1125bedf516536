"""News that could not be read may still have ended something. A person should look.

Each suspicion is a doubtful ending: it changes no belief, but the guard will not pass the fact
while it waits in the inbox.
"""

from collections.abc import Iterator

from extraction.candidates import Candidate, Mention, Value, ValueType
from extraction.context import KnownFact, Standing
from extraction.language import english
from extraction.language.clauses import Clause
from extraction.language.lexicon import CUES
from extraction.language.scene import Scene
from extraction.language.slots import Said, is_polar, is_valued, matches
from extraction.language.timing import word_before
from extraction.language.topics import ideas, topic_in
from extraction.language.units import Class
from extraction.language.wording import topic_of
from extraction.values import comparable
from graph.claims import EntityKind, SourceKind, Stance, name_key

_DOUBT = "The message seems to change this, but how could not be read."
_NEAR = 0.0
"""The least score of a slot that a value may have been meant for."""
_MOST = 4


def note_suspicions(scene: Scene) -> None:
    if scene.message.kind not in (SourceKind.PERSON, SourceKind.DOCUMENT):
        return
    for clause in scene.clauses:
        if not clause.asserted:
            continue
        facts = [
            *_after_parting(scene, clause),
            *_beside_newcomer(scene, clause),
            *_outbid(scene, clause),
            *_displaced(scene, clause),
            *_restated(scene, clause),
            *_echoed(scene, clause),
        ]
        for fact in [fact for fact in facts if _is_untouched(scene, fact)][:_MOST]:
            scene.add(
                Candidate(
                    subject=fact.subject,
                    predicate=fact.predicate,
                    object=fact.object,
                    value=fact.value,
                    stance=Stance.ENDS,
                    span=clause.span,
                    content=fact.content,
                    about=fact.about,
                    gist=fact.gist,
                    doubt=_DOUBT,
                )
            )


def _is_untouched(scene: Scene, fact: KnownFact) -> bool:
    """Whether it holds, and the message has no claim that competes with it or repeats it."""
    slot = scene.context.policy.slot
    taken = {slot(candidate.claim) for candidate in scene.candidates}
    earlier = fact.stated_at < scene.message.stated_at
    return earlier and fact.standing == Standing.HOLDS and slot(fact.claim) not in taken


def _understood(scene: Scene, clause: Clause) -> set[str]:
    """The entities of the sentence that a claim of some substance accounts for."""
    sure = [c for c in scene.candidates if c.span == clause.span and not c.doubt]
    listed = scene.context.policy.vocabulary
    sure = [c for c in sure if c.predicate in listed or (c.value and not is_polar(c.value))]
    return {m.id for c in sure for m in (c.subject, c.object, *c.about) if m}


def _spoken_of(clause: Clause) -> list[Mention]:
    return [thing for unit in (*clause.lead, *clause.units) for thing in unit.things]


def _after_parting(scene: Scene, clause: Clause) -> Iterator[KnownFact]:
    ceased = (
        clause.negated and clause.says("anymore", "no longer") and not _understood(scene, clause)
    )
    if not ceased and (
        clause.negated
        or not any(cue == "parting" for _, _, cue in CUES.within(clause.lead + clause.units))
    ):
        return
    ended = {
        m.id
        for c in scene.candidates
        if c.stance == Stance.ENDS and not c.doubt
        for m in (c.subject, c.object, *c.about)
        if m
    }
    for thing in _spoken_of(clause):
        own = scene.author is not None and thing.id == scene.author.id
        if thing.id not in ended and not own and not scene.is_home(thing):
            yield from scene.links("works_at", "customer_of", subject=thing)
            yield from scene.links("uses", object=thing)


def _beside_newcomer(scene: Scene, clause: Clause) -> Iterator[KnownFact]:
    """News that names a thing, and somebody or somewhere new that could fill one of its places."""
    if not _is_news(clause):
        return
    understood = _understood(scene, clause)
    things = [thing for unit in clause.sentence for thing in unit.things] or []
    things += [scene.person] if scene.person and clause.says("he", "she") else []
    for new in (t for u in clause.units if u.cls == Class.NAME for t in u.things):
        kind = scene.kind(new)
        town = kind == EntityKind.PLACE or english.sounds_like(new.name)[0] == EntityKind.PLACE
        if new.id in understood and not (town and new.id not in scene.directory.known):
            continue
        for thing in (thing for thing in things if thing.id != new.id):
            if town:
                facts = scene.links("based_in", subject=thing)
            elif kind == EntityKind.PERSON:
                facts = scene.links("leads", "owns", object=thing) + scene.links(
                    "reports_to", subject=thing
                )
            else:
                facts = scene.links("works_at", subject=thing) if not scene.is_home(new) else []
            yield from (
                f
                for f in facts
                if new.id not in (f.subject.id, f.object and f.object.id) and not is_valued(f, new)
            )


def _is_news(clause: Clause) -> bool:
    """Whether it tells of a change, or at least of something that has happened."""
    verbs = [unit for unit in clause.body if unit.cls == Class.VERB]
    happened = bool(verbs) and (
        verbs[0].tag == "VBD" or (verbs[0].word in ("have", "has", "'s") and verbs[-1].tag == "VBN")
    )
    return clause.stance != Stance.HOLDS or happened


def _displaced(scene: Scene, clause: Clause) -> Iterator[KnownFact]:
    """Something happened to whoever fills a place, in a message that brings in a new name."""
    if not _is_news(clause) or clause.negated:
        return
    named = [
        t
        for c in scene.clauses
        if c.asserted
        for u in c.units
        if u.cls == Class.NAME
        for t in u.things
    ]
    slots = {(fact.subject.id, fact.predicate) for fact in scene.context.facts if fact.value}
    placed = {
        c.about[0].id for c in scene.candidates if c.about and (c.subject.id, c.predicate) in slots
    }
    fresh = [t for t in named if t.id not in scene.directory.known and t.id not in placed]
    for thing in _spoken_of(clause):
        if any(
            scene.is_surely_person(new) == scene.is_surely_person(thing) for new in fresh
        ) and not scene.is_home(thing):
            yield from (fact for fact in scene.context.facts if is_valued(fact, thing))
            yield from scene.links("uses", object=thing)


def _restated(scene: Scene, clause: Clause) -> Iterator[KnownFact]:
    """News in the words of a fact that has no figure to compare: "the shuttle is free"."""
    if (
        clause.stance == Stance.HOLDS
        and not clause.cues & {"stops", "parting"}
        and not clause.says("no longer", "anymore")
    ):
        return
    words = ideas(unit.lemma for unit in clause.lead + clause.units).keys()
    named = {
        thing.id
        for thing in _spoken_of(clause)
        if not scene.is_home(thing) and not scene.is_person(thing)
    }
    for fact in scene.context.facts:
        if fact.value and fact.value.type == ValueType.TEXT:
            own = topic_in(fact.gist, fact.predicate, "").key_ideas.keys()
            if (own and own <= words) or (
                fact.subject.id in named and not _understood(scene, clause)
            ):
                yield fact


def _echoed(scene: Scene, clause: Clause) -> Iterator[KnownFact]:
    """The last resort, which needs no reading: news that changed nothing known, in a fact's terms.

    It names one of the fact's entities, and either the other one, a word of the attribute or its
    value, or somebody else who could hold the place. Names count in any letter case.
    """
    news = _is_news(clause) or clause.says("now", "instead")
    if not news or _changed_something(scene, clause):
        return
    spoken = f" {name_key(clause.span.of(scene.message.text))} "
    linked = {thing.id: thing for unit in clause.sentence for thing in unit.things}
    words = ideas(spoken.split()).keys()

    def named(thing: Mention) -> bool:
        return thing.id in linked or f" {name_key(thing.name)} " in spoken

    for fact in reversed(scene.context.facts):
        if fact.value and named(fact.subject) and not scene.is_home(fact.subject):
            own = ideas([*fact.predicate.split("_"), *name_key(fact.value.text).split()]).keys()
            if (own - ideas(name_key(fact.subject.name).split()).keys()) & words:
                yield fact
        elif fact.object and named(fact.object):
            others = (t for t in linked.values() if t.id not in (fact.subject.id, fact.object.id))
            newcomers = [
                t for t in others if scene.is_person(t) or t.id not in scene.directory.known
            ]
            if named(fact.subject) or (fact.predicate in ("leads", "owns") and newcomers):
                yield fact


def _changed_something(scene: Scene, clause: Clause) -> bool:
    """Whether a claim of this sentence falls in a slot that was known."""
    slot = scene.context.policy.slot
    own = [c for c in scene.candidates if c.span == clause.span and not c.doubt]
    predicates, slots = {c.predicate for c in own}, {slot(c.claim) for c in own}
    return any(f.predicate in predicates and slot(f.claim) in slots for f in scene.context.facts)


def _outbid(scene: Scene, clause: Clause) -> Iterator[KnownFact]:
    """A new value that was placed in no known slot, although one came close."""
    if not _is_news(clause) or clause.negated:
        return
    known = {(fact.subject.id, fact.predicate) for fact in scene.context.facts}
    placed = [c.value for c in scene.candidates if c.value and (c.subject.id, c.predicate) in known]
    for unit in clause.body:
        if (
            not unit.value
            or (unit.is_date and not unit.used)
            or any(v.text == unit.value.text for v in placed)
        ):
            continue
        topic = topic_of(scene, clause, [unit])
        said = Said(topic=topic, value=unit.value, news=True)
        near = [m for m in matches(scene, said) if (m.slot.subject.id, m.slot.predicate) in known]
        if near and near[0].score >= _NEAR:
            yield from near[0].slot.holding if not near[0].slot.with_value(unit.value) else ()
        elif not topic.narrow_ideas or word_before(clause, unit) == "to":
            yield from _lately_named(scene, unit.value)


def _lately_named(scene: Scene, value: Value) -> Iterator[KnownFact]:
    """The facts with a like value whose subject or value the message, or the one before, has."""
    text = f"{scene.previous.text if scene.previous else ''} {scene.message.text}".casefold()
    for fact in reversed(scene.context.facts):
        if (fact.value and not is_polar(fact.value) and comparable(value, fact.value)) and (
            fact.value.text.casefold() in text or fact.subject.name.casefold() in text
        ):
            yield fact
