"""Events that change what is known: handovers, replacements, departures and cancellations."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from extraction.candidates import Candidate, Mention
from extraction.context import KnownFact
from extraction.language.clauses import Clause, Form
from extraction.language.frames import Frame
from extraction.language.lexicon import Phrasebook, event_words
from extraction.language.links import OVER, link, restate, stance_of
from extraction.language.literals import give_value, name_value
from extraction.language.phrases import Phrase, phrases
from extraction.language.purposes import read_purpose
from extraction.language.references import things_in
from extraction.language.relations import frame_stance, holding_predicate, read_relation
from extraction.language.scene import Scene
from extraction.language.slots import Match, Said, is_valued, matches, slots_of
from extraction.language.timing import is_timing
from extraction.language.topics import Topic, ideas, name_ideas, topic_in, weight
from extraction.language.units import Class
from extraction.language.wording import nouns_of, topic_of
from graph.claims import EntityKind, Stance
from graph.policy import ROLES

_CHARGES = event_words("charges")
_TIES = event_words("ties")
_LAST_DAY = Phrasebook((entry, True) for entry in event_words("last_day"))
_NEWCOMERS = ("starter", "joiner", "hire", "recruit", "colleague")
_STATIC = ("belong", "sit", "stay", "remain", "be")


def read_frame(frame: Frame) -> bool:
    return _READERS.get(frame.wording.meaning, read_relation)(frame)


def _valued(scene: Scene, thing: Mention) -> list[KnownFact]:
    return [fact for fact in scene.facts if scene.counts(fact) and is_valued(fact, thing)]


def _held_by(scene: Scene, thing: Mention) -> list[KnownFact]:
    """The facts in which someone or something could be replaced by another."""
    held = _valued(scene, thing) + scene.live("leads", "owns", subject=thing)
    return held + scene.live("uses", object=thing) or scene.live("reports_to", object=thing)


def _concerning(facts: list[KnownFact], qualifiers: Sequence[Phrase]) -> list[KnownFact]:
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


def _put_in_place(
    scene: Scene, clause: Clause, fact: KnownFact, old: Mention, new: Mention, stance: Stance
) -> Candidate:
    if fact.object:
        holder = fact.subject.id == old.id
        triple = (
            (new, fact.predicate, fact.object) if holder else (fact.subject, fact.predicate, new)
        )
        return link(scene, clause, triple, stance, event=True)
    slot = next(
        s
        for s in slots_of(scene)
        if (s.subject.id, s.predicate) == (fact.subject.id, fact.predicate)
    )
    topic = Topic(names=slot.topic.names, naming=tuple(fact.predicate.split("_")))
    said = Said(topic=topic, value=name_value(scene, new), thing=new)
    written = (
        fact.content.replace(fact.value.text, said.value.text).removesuffix(".")
        if fact.value
        else ""
    )
    plain = written if said.value.text in written else None
    return give_value(scene, clause, said, stance, plain, Match(slot, 0, 2, {}, {}, (), True))


def _supersede(frame: Frame, old: Mention, new: Mention, qualifiers: list[Phrase]) -> bool:
    scene, clause = frame.scene, frame.clause
    stance = frame_stance(frame, Stance.CHANGES)
    if not stance or stance in OVER or old.id == new.id:
        return not scene.checking
    everything = _held_by(scene, old)
    facts = _concerning(everything, qualifiers)
    if (
        scene.is_person(old)
        and old.id in scene.directory.known
        and (everything or scene.links(subject=old))
    ):
        scene.directory.settle(new, EntityKind.PERSON)
    for fact in facts:
        successor = _put_in_place(scene, clause, fact, old, new, stance)
        if "cover" not in frame.words and not successor.valid_to:
            ended = restate(scene, clause, fact, Stance.ENDS, successor)
            scene.amend(ended, valid_to=None if scene.checking else successor.valid_from)
    for unit in (unit for phrase in qualifiers for unit in phrase.nouns if facts):
        unit.used = True
    uses = scene.links("uses", object=old)
    if uses or not (
        everything
        or (scene.is_surely_person(old) or scene.is_surely_person(new))
        or scene.kind(new) == EntityKind.PLACE
    ):
        user = (
            uses[0].subject
            if uses
            else next(
                (a for a in frame.actors if a not in (old, new) and not scene.is_person(a)),
                scene.home,
            )
        )
        successor = link(scene, clause, (user, "uses", new), stance, event=True)
        if not facts:
            read_purpose(scene, clause, new, qualifiers, stance, user)
        if not _valued(scene, old) or scene.checking:
            link(scene, clause, (user, "uses", old), Stance.ENDS, successor=successor)
        return True
    if not facts and (on := next((p for p in qualifiers if p.prep in ("on", "at")), None)):
        for thing in things_in(scene, on):
            link(scene, clause, (new, holding_predicate(scene, thing), thing), stance, event=True)
    return bool(facts)


def _qualifiers(frame: Frame, *besides: Phrase | None) -> list[Phrase]:
    wanted = ("as", "for", "on", "at", "in", "of")
    return [phrase for phrase in frame.rest if phrase.prep in wanted and phrase not in besides]


def _named(phrase: Phrase | None) -> Mention | None:
    names = phrase.names if phrase else []
    return names[-1].things[0] if names else None


def _last_holder(scene: Scene) -> Mention | None:
    """The latest name in the message that has a place to lose."""
    named = (
        t
        for c in reversed(scene.clauses)
        if c.subject
        for u in c.subjects[0].names
        for t in u.things
    )
    return next((thing for thing in named if _held_by(scene, thing)), None)


def _replaces(frame: Frame) -> bool:
    if (
        frame.object
        and frame.object.units[0].word in ("them", "it")
        and (last := _last_holder(frame.scene))
    ):
        frame.object.units[0].things = (last,)
    old, new = _named(frame.object), _named(frame.subject) or next(iter(frame.actors), None)
    if not old or not new or frame.after("with") or frame.scene.is_home(new):
        return False
    return _supersede(frame, old, new, _qualifiers(frame))


def _switches(frame: Frame) -> bool:
    """ "Replaced Elm with Oak", "moved payroll from Elm to Oak"."""
    scene, source = frame.scene, frame.after("from", "off")
    source = source or (frame.object if frame.words[-1] == "off" else None)
    target = frame.after("to", "onto", "on") if source else frame.after("with", "for")
    old, new = _named(source or frame.object), _named(target)
    if (
        not old
        or not new
        or (not source and frame.words[0] not in ("replace", "swap", "switch", "trade", "exchange"))
    ):
        return False
    moved = frame.object if source is not frame.object and source else None
    mover = moved or frame.subject
    if source and mover and mover.named and not scene.is_home(mover.named[0]):
        return False
    if source and not _held_by(scene, old) and (scene.links("based_in", object=old) or not moved):
        return False
    purpose = [Phrase(("for",), mover.units)] if source and mover and not mover.named else []
    return _supersede(frame, old, new, purpose + _qualifiers(frame, target))


def _swaps(frame: Frame) -> bool:
    scene, clause, pair = frame.scene, frame.clause, frame.actors
    if len(pair) != 2 or scene.checking or not frame_stance(frame, Stance.CHANGES):
        return False
    # If the sentence goes on to say who has what, that is the safer account.
    if any(c.sentence is clause.sentence for c in scene.clauses[scene.clauses.index(clause) + 1 :]):
        for later in scene.clauses[scene.clauses.index(clause) + 1 :]:
            later.stance = Stance.CHANGES
    held = [
        (fact, old, new)
        for old, new in (pair, pair[::-1])
        for fact in scene.live("leads", "owns", subject=old)
    ]
    if len(held) != 2:
        return False
    for fact, old, new in held:
        _put_in_place(scene, clause, fact, old, new, Stance.CHANGES)
    return True


def _hands(frame: Frame) -> bool:
    """ "Handed Atlas to Ada", "Atlas goes to Ada", "gave Ada the Elm account", "moved Ada to Ops"."""
    scene, verb = frame.scene, frame.words[0]
    target = frame.after("to", "with") if verb in _STATIC else frame.after("to", "into", "onto")
    given = frame.object or frame.subject
    if given and given.head and given.head.lemma in _CHARGES:
        given.head.used = True
        given = next(iter(frame.rest[1:] if frame.object else frame.clause.subjects[1:]), None)
    if (
        not target
        and frame.object
        and frame.rest[1:]
        and not frame.rest[1].preps
        and verb in ("give", "hand", "assign")
    ):
        target, given = frame.rest[:2]
    if not target or not given or (verb in _STATIC and frame.object):
        return False
    stance = frame_stance(frame, Stance.HOLDS if verb in _STATIC else Stance.CHANGES)
    receiver = target.named[0] if target.named else None
    things = things_in(scene, given)
    if (
        not stance
        or not things
        or (scene.checking and frame.clause.form == Form.COMMAND and not given.names)
    ):
        return False
    if all(map(scene.is_person, things)) and not scene.links("leads", "owns", object=things[0]):
        teams = [
            t
            for t in things_in(scene, target)
            if scene.kind(t) in (EntityKind.TEAM, EntityKind.PROJECT)
        ]
        source = frame.after("from", "off")
        for person in things if frame.object else ():
            for team in teams:
                new = link(scene, frame.clause, (person, "member_of", team), stance, event=True)
                for old in things_in(scene, source) if source else ():
                    link(
                        scene, frame.clause, (person, "member_of", old), Stance.ENDS, successor=new
                    )
        return bool(teams and frame.object)
    if not receiver or scene.is_home(things[0]):
        return False
    marked = any(noun.lemma == "account" for noun in given.nouns) or verb in ("hand", "reassign")
    held = scene.links("leads", "owns", object=things[0])
    if not (
        (scene.is_person(receiver) and (held or marked or given.names))
        or (
            held
            and scene.kind(receiver) == EntityKind.THING
            and verb in ("hand", "give", "pass", "reassign")
        )
    ):
        return False
    for thing in things:
        link(
            scene,
            frame.clause,
            (receiver, holding_predicate(scene, thing), thing),
            stance,
            event=True,
        )
    return True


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
    valued = _valued(scene, thing)
    facts = _concerning(valued, qualifiers) or valued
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


def _severs(frame: Frame) -> bool:
    scene = frame.scene
    if frame.after("to") or (frame.clause.form == Form.COMMAND and scene.checking):
        return False
    things = _tied(scene, frame.object, frame.rest[1:])
    if not things and frame.object:
        return _withdraw(frame, frame.object)
    people = [thing for thing in things if scene.is_person(thing) and scene.links(subject=thing)]
    if people and frame.words[0] in ("fire", "sack", "lose", "terminate", "end"):
        return all(
            depart(scene, frame.clause, person, frame_stance(frame, Stance.ENDS))
            for person in people
        )
    return any(
        [_end_ties(frame, thing, _qualifiers(frame)) for thing in things if thing not in people]
    )


def _lapses(frame: Frame) -> bool:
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
    return any(
        [_end_ties(frame, t, _qualifiers(frame)) for t in things if not scene.is_surely_person(t)]
    )


def _signs(frame: Frame) -> bool:
    scene, stance = frame.scene, frame_stance(frame, Stance.CHANGES)
    if frame.object and not (frame.object.named and scene.is_home(frame.object.named[0])):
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
    valued = _valued(scene, person) if not firm else []
    for fact in valued:
        restate(scene, clause, fact, stance)
    return bool(firm or valued)


def _departs(frame: Frame) -> bool:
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
    if generic and phrase and phrase.head:
        phrase.head.used = True
    people = [actor for actor in frame.actors if scene.is_person(actor)]
    return any(
        [depart(scene, frame.clause, person, frame_stance(frame, Stance.ENDS)) for person in people]
    )


def _steps_down(frame: Frame) -> bool:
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
        for f in _valued(scene, actor) + scene.live("leads", subject=actor)
    ]
    return len(facts) == 1 and bool(restate(scene, frame.clause, facts[0], stance))


def _returns(frame: Frame) -> bool:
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
    people = [t for u in clause.units for t in u.things if scene.is_person(t)] or [scene.author]
    place = next(
        (p for p in found if p.prep in ("at", "with", "on", "in") and things_in(scene, p)), None
    )
    stance = stance_of(scene, clause, Stance.ENDS)
    if (
        not people[0]
        or not stance
        or not (scene.links(subject=people[0]) or place or _valued(scene, people[0]))
    ):
        return False
    for unit in clause.units:
        unit.used = unit.used or unit.cls in (Class.NOUN, Class.ADJ)
    thing = things_in(scene, place)[0] if place else None
    if thing and scene.kind(thing) in (EntityKind.TEAM, EntityKind.PROJECT):
        return bool(link(scene, clause, (people[0], "member_of", thing), stance))
    return depart(scene, clause, people[0], stance, thing)


def welcome(scene: Scene) -> None:
    """After "two new starters at Elm", the people described work there."""
    for i, clause in enumerate(scene.clauses):
        found = phrases(clause.lead + clause.units)
        if not clause.asserted or not any(n.lemma in _NEWCOMERS for p in found for n in p.nouns):
            continue
        firms = [
            t for p in found if p.prep in ("at", "to") for t in p.named if not scene.is_person(t)
        ]
        people = (t for later in scene.clauses[i:] for p in later.subjects[:1] for t in p.named)
        for person in filter(scene.is_person, people) if firms else ():
            if person.id not in scene.directory.known and scene.kind(firms[0]) != EntityKind.TEAM:
                link(scene, clause, (person, "works_at", firms[0]), Stance.HOLDS)


def follow_through(scene: Scene) -> None:
    """What a message's endings and beginnings mean for each other."""
    for ended in [c for c in scene.candidates if c.stance == Stance.ENDS and c.object]:
        clause = next(c for c in scene.clauses if c.span == ended.span)
        begun = [
            c
            for c in scene.candidates
            if c.stance not in OVER
            and c.object
            and (c.subject.id, c.predicate) == (ended.subject.id, ended.predicate)
        ]
        if len(begun) == 1 and not ended.successor:
            scene.amend(ended, successor=begun[0])
        gone = (
            ended.subject
            if ended.predicate == "works_at"
            else ended.object
            if ended.predicate == "uses"
            else None
        )
        for fact in _valued(scene, gone) if gone and not ended.doubt else ():
            if any(c.claim == fact.claim for c in scene.candidates):
                continue
            scene.amend(
                restate(scene, clause, fact, Stance.ENDS), valid_to=ended.valid_to, doubt=None
            )
    for ended in [c for c in scene.candidates if c.stance == Stance.ENDS and c.value and c.about]:
        _fill_vacancy(scene, ended)


def _fill_vacancy(scene: Scene, ended: Candidate) -> None:
    """ "We dropped Elm and went with Oak": Oak now does what Elm did."""
    same_slot = (
        c
        for c in scene.candidates
        if (c.subject.id, c.predicate) == (ended.subject.id, ended.predicate)
    )
    if any(candidate.stance not in OVER for candidate in same_slot):
        return
    old = ended.about[0]
    uses = (
        c for c in scene.candidates if c.predicate == "uses" and c.object and c.object.id == old.id
    )
    successor = next((c.successor for c in uses if c.successor), None)
    if successor and successor.object:
        clause = next(c for c in scene.clauses if c.span == successor.span)
        fact = next(f for f in scene.facts if f.claim == ended.claim)
        _put_in_place(scene, clause, fact, old, successor.object, Stance.CHANGES)


_READERS: dict[str, Callable[[Frame], bool]] = {
    "replaces": _replaces,
    "switches": _switches,
    "swaps": _swaps,
    "hands": _hands,
    "severs": _severs,
    "lapses": _lapses,
    "signs": _signs,
    "departs": _departs,
    "steps_down": _steps_down,
    "returns": _returns,
}
