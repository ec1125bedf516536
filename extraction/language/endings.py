"""Ties that end or begin again: departures, cancellations, withdrawals and returns."""

from collections.abc import Sequence
from dataclasses import replace

from extraction.candidates import Mention
from extraction.context import KnownFact
from extraction.language.clauses import Clause, Form
from extraction.language.frames import Frame
from extraction.language.lexicon import NEWCOMERS, Phrasebook, event_words
from extraction.language.links import link, restate, stance_of
from extraction.language.matching import Said, matches
from extraction.language.phrases import Phrase, phrases
from extraction.language.references import things_in
from extraction.language.relations import frame_stance
from extraction.language.scene import Scene
from extraction.language.slots import is_valued, slots_of
from extraction.language.timing import is_timing
from extraction.language.topics import ideas, name_ideas, topic_in, weight
from extraction.language.units import Class
from extraction.language.wording import nouns_of, topic_of
from graph.claims import EntityKind, Stance
from graph.policy import ROLES

_TIES = event_words("ties")
_LAST_DAY = Phrasebook((entry, True) for entry in event_words("last_day"))
_FAREWELLS = Phrasebook((entry, True) for entry in event_words("farewells"))


def valued_by(scene: Scene, thing: Mention) -> list[KnownFact]:
    return [fact for fact in scene.facts if scene.counts(fact) and is_valued(fact, thing)]


def concerning(facts: list[KnownFact], qualifiers: Sequence[Phrase]) -> list[KnownFact]:
    """Those that "as auditor" or "on the Elm account" picks out."""
    units = [unit for phrase in qualifiers for unit in phrase.units]
    named = (name_ideas(t.name) for u in units if u.cls == Class.NAME for t in u.things)
    words = frozenset(ideas(nouns_of(units))).union(*named)
    if not words:
        return facts

    def overlap(fact: KnownFact) -> int:
        topic = topic_in(fact.gist, fact.predicate, fact.subject.name)
        theirs = (
            name_ideas(fact.object.name)
            if fact.object
            else topic.own_ideas.keys() | topic.named_ideas
        )
        return len(words & theirs)

    most = max(map(overlap, facts), default=0)
    return [fact for fact in facts if most and overlap(fact) == most]


def qualifiers_of(frame: Frame, *besides: Phrase | None) -> list[Phrase]:
    wanted = ("as", "for", "on", "at", "in", "of")
    return [phrase for phrase in frame.rest if phrase.prep in wanted and phrase not in besides]


def _tied(scene: Scene, phrase: Phrase | None, rest: Sequence[Phrase]) -> tuple[Mention, ...]:
    """The other party, in "Elm", "the Elm contract" or "our contract with Elm"."""
    if not phrase or not all(noun.lemma in _TIES or noun.word == "old" for noun in phrase.nouns):
        return ()
    owner = [phrase.possessor] if phrase.possessor and phrase.nouns else []
    named = (
        phrase.names
        + [n for p in rest[:1] if p.prep == "with" and phrase.nouns for n in p.names]
        + owner
    )
    return next((u.things for u in named if u.things and not scene.is_home(u.things[0])), ())


def _end_ties(frame: Frame, thing: Mention, qualifiers: Sequence[Phrase] = ()) -> bool:
    scene = frame.scene
    stance = frame_stance(frame, Stance.ENDS)
    valued = valued_by(scene, thing)
    facts = concerning(valued, qualifiers) or valued
    if len(facts) == len(valued):
        facts += scene.live("uses", object=thing) + scene.live("customer_of", subject=thing)
        facts += [f for f in scene.live("customer_of", object=thing) if scene.is_home(f.subject)]
    if not facts and scene.kind(thing) == EntityKind.TEAM:
        facts = scene.live("leads", "member_of", object=thing)
    for fact in facts if stance else ():
        restate(scene, frame.clause, fact, stance or Stance.ENDS)
    for unit in frame.clause.units if facts else ():
        unit.used = unit.used or unit.lemma in _TIES
    return bool(facts)


def _withdraw(frame: Frame, phrase: Phrase) -> bool:
    """ "The discount has been scrapped" ends the attribute, whatever its value was."""
    scene, clause = frame.scene, frame.clause
    stance = frame_stance(frame, Stance.ENDS)
    if not stance or not phrase.nouns or any(u.value and not u.is_date for u in clause.units):
        return False
    topic = topic_of(scene, clause, [])
    topic = replace(
        topic,
        verbs=(),
        around=topic.around + tuple(text.lower() for text, _ in topic.tags),
        tags=(),
    )
    options = {
        slot.value for slot in slots_of(scene) if not topic.own_ideas.keys().isdisjoint(slot.words)
    }
    found = [
        m
        for value in sorted(options, key=lambda v: v.key)
        for m in matches(scene, Said(topic=topic, value=value))[:1]
    ]
    fitting = [
        m
        for m in found
        if m.shared >= 1.5
        and not m.aliens
        and not any(weight(i) == 1 for i in m.extra if i in topic.key_ideas)
    ]
    best = max(fitting, key=lambda match: match.score, default=None)
    for fact in (best.slot.holding or best.slot.facts[-1:]) if best else ():
        restate(scene, clause, fact, stance)
        for unit in clause.units:
            unit.used = unit.used or unit.cls != Class.NAME
    return best is not None


def read_severance(frame: Frame) -> bool:
    scene = frame.scene
    if (frame.after("to") and frame.words[0] != "lose") or (
        frame.clause.form == Form.COMMAND and scene.checking
    ):
        return False
    if any(u.value and u.value.key.startswith("weekly") for u in frame.clause.body):
        return False  # What is "closed on Fridays" has not closed down.
    things = _tied(scene, frame.object, frame.rest[1:])
    if not things and frame.object:
        return _withdraw(frame, frame.object)
    people = [thing for thing in things if scene.is_person(thing) and scene.links(subject=thing)]
    if people and frame.words[0] in ("fire", "sack", "lose", "terminate", "end"):
        return all(
            depart(scene, frame.clause, person, frame_stance(frame, Stance.ENDS))
            for person in people
        )
    ended = [
        _end_ties(frame, thing, qualifiers_of(frame)) for thing in things if thing not in people
    ]
    return any(ended)


def read_lapse(frame: Frame) -> bool:
    scene = frame.scene
    if (
        frame.object
        and not all(n.lemma in _TIES for n in frame.object.nouns or frame.object.own)
        and not (frame.object.named and scene.is_home(frame.object.named[0]))
    ):
        return False
    if (frame.words == ("go",) and frame.rest) or (
        frame.words == ("be", "out") and frame.rest and not frame.after("as")
    ):
        return False
    things = _tied(scene, frame.subject, frame.clause.subjects[1:])
    if (
        not things
        and frame.subject
        and frame.words[-1] in ("gone", "over", "dead", "off", "lapse", "end", "expire")
    ):
        return not any(
            u.is_date for u in frame.clause.body if not is_timing(frame.clause, u)
        ) and _withdraw(frame, frame.subject)
    if things and scene.is_person(things[0]) and frame.subject and frame.subject.nouns:
        return depart(scene, frame.clause, things[0], frame_stance(frame, Stance.ENDS))
    ended = [
        _end_ties(frame, t, qualifiers_of(frame)) for t in things if not scene.is_surely_person(t)
    ]
    return any(ended)


def read_signing(frame: Frame) -> bool:
    scene, stance = frame.scene, frame_stance(frame, Stance.CHANGES)
    if frame.object and not (frame.object.named and scene.is_home(frame.object.named[0])):
        return False
    if frame.after("as") and frame.object:
        return False
    firms = [
        a
        for a in frame.actors
        if scene.kind(a) not in (EntityKind.TEAM, EntityKind.PROJECT)
        and not scene.is_surely_person(a)
    ]
    if not stance or not firms or frame.after("to", "for", "on") or scene.is_home(firms[0]):
        return False
    link(scene, frame.clause, (firms[0], "customer_of", scene.home), stance, event=True)
    return True


def depart(
    scene: Scene,
    clause: Clause,
    person: Mention,
    stance: Stance | None,
    firm: Mention | None = None,
) -> bool:
    """Leaving with no employer named is leaving the known one."""
    jobs = [fact.object for fact in scene.live("works_at", subject=person) if fact.object]
    roles = scene.links(*ROLES, subject=person) or scene.links("reports_to", object=person)
    firm = firm or next(iter(jobs), scene.home if roles else None)
    if not stance:
        return True
    if firm:
        link(scene, clause, (person, "works_at", firm), stance)
    valued = valued_by(scene, person) if not firm else []
    for fact in valued:
        restate(scene, clause, fact, stance)
    return bool(firm or valued)


def read_departure(frame: Frame) -> bool:
    scene, phrase = frame.scene, frame.object
    generic = (
        phrase
        and phrase.head
        and phrase.head.lemma in ("company", "firm", "business", "organisation", "job")
    )
    if (
        (phrase and not generic)
        or frame.after("for", "at", "with", "as", "from")
        or not frame.subject
    ):
        return False
    if frame.words[0] == "finish" and not any(unit.is_date for unit in frame.clause.body):
        return False
    if frame.clause.says("early", "late") and not generic:
        return False
    if generic and phrase and phrase.head:
        phrase.head.used = True
    people = [actor for actor in frame.actors if scene.is_person(actor)]
    ended = [
        depart(scene, frame.clause, person, frame_stance(frame, Stance.ENDS)) for person in people
    ]
    return any(ended)


def read_stepping_down(frame: Frame) -> bool:
    scene, stance = frame.scene, frame_stance(frame, Stance.ENDS)
    from_role = [
        p
        for p in frame.rest
        if p.prep == "from" and p.head and p.head.lemma in ("role", "post", "position")
    ]
    steps = frame.words[0] in ("step", "stand") and frame.words[1:]
    if frame.rest != from_role or not stance or not (steps or from_role):
        return False
    facts = [
        f
        for actor in frame.actors
        for f in valued_by(scene, actor) + scene.live("leads", subject=actor)
    ]
    return len(facts) == 1 and bool(restate(scene, frame.clause, facts[0], stance))


def read_return(frame: Frame) -> bool:
    """ "Elm is back" revives the tie that had ended."""
    scene = frame.scene
    if (
        frame.object
        or scene.checking
        or frame.clause.negated
        or not (frame.clause.says("back") or (frame.words[0] != "be" and frame.words[0] != "come"))
    ):
        return False
    for actor in frame.actors:
        ties = scene.links("works_at", "customer_of", subject=actor) + scene.links(
            "uses", object=actor
        )
        if ties and not any(map(scene.counts, ties)):
            return bool(restate(scene, frame.clause, ties[0], Stance.CHANGES))
    return False


def read_last_day(scene: Scene, clause: Clause) -> bool:
    """ "Friday is Ada's last day at Elm"."""
    if not any(_LAST_DAY.within(clause.units)):
        return False
    found = [*clause.subjects, *phrases(clause.body)]
    people = [t for u in clause.units for t in u.things if scene.is_person(t)]
    people = people or ([scene.author] if scene.author else [])
    place = next(
        (p for p in found if p.prep in ("at", "with", "on", "in") and things_in(scene, p)), None
    )
    stance = stance_of(scene, clause, Stance.ENDS)
    if (
        not people
        or not stance
        or not (scene.links(subject=people[0]) or place or valued_by(scene, people[0]))
    ):
        return False
    for unit in clause.units:
        unit.used = unit.used or unit.cls in (Class.NOUN, Class.ADJ)
    thing = things_in(scene, place)[0] if place else None
    if thing and scene.kind(thing) in (EntityKind.TEAM, EntityKind.PROJECT):
        return bool(link(scene, clause, (people[0], "member_of", thing), stance))
    return depart(scene, clause, people[0], stance, thing)


def read_farewell(scene: Scene, clause: Clause) -> bool:
    """Set phrases for going that no verb's pattern fits: "Ada was let go"."""
    people = [
        t for t in (clause.subjects[0].named if clause.subjects else ()) if scene.is_person(t)
    ]
    if not people or not any(_FAREWELLS.within(clause.body)):
        return False
    for unit in clause.units:
        unit.used = unit.used or unit.cls in (Class.NOUN, Class.ADJ)
    return depart(scene, clause, people[0], stance_of(scene, clause, Stance.ENDS))


def welcome(scene: Scene) -> None:
    """After "two new starters at Elm", the people described work there."""
    for i, clause in enumerate(scene.clauses):
        found = phrases(clause.lead + clause.units)
        if not clause.asserted or not any(n.lemma in NEWCOMERS for p in found for n in p.nouns):
            continue
        firms = [
            t for p in found if p.prep in ("at", "to") for t in p.named if not scene.is_person(t)
        ]
        people = (t for later in scene.clauses[i:] for p in later.subjects[:1] for t in p.named)
        for person in filter(scene.is_person, people) if firms else ():
            if person.id not in scene.directory.known and scene.kind(firms[0]) != EntityKind.TEAM:
                link(scene, clause, (person, "works_at", firms[0]), Stance.HOLDS)
