"""Events in which one takes the place of another: handovers, replacements and swaps."""

from collections.abc import Callable

from extraction.candidates import Candidate, Mention
from extraction.context import KnownFact
from extraction.language.affiliations import read_affiliation
from extraction.language.clauses import Clause, Form
from extraction.language.endings import (
    concerning,
    qualifiers_of,
    read_departure,
    read_lapse,
    read_return,
    read_severance,
    read_signing,
    read_stepping_down,
    valued_by,
)
from extraction.language.frames import Frame
from extraction.language.lexicon import event_words
from extraction.language.links import OVER, link, restate
from extraction.language.literals import give_value, name_value
from extraction.language.matching import Match, Said
from extraction.language.phrases import Phrase
from extraction.language.purposes import read_purpose
from extraction.language.references import things_in
from extraction.language.relations import GROUPS, frame_stance, holding_predicate, read_relation
from extraction.language.scene import Scene
from extraction.language.slots import slot_of
from extraction.language.topics import Topic
from graph.claims import EntityKind, Stance

_CHARGES = event_words("charges")
_PLACING = ("put", "bring", "pull")
_STATIC = ("belong", "sit", "stay", "remain", "be")


def read_frame(frame: Frame) -> bool:
    gift = any(p.indefinite and not p.preps and p.nouns for p in frame.rest[1:2])
    if gift and frame.words in (("leave",), ("drop",), ("cut",), ("fire",)):
        return False  # "We dropped Elm a line" ends nothing.
    return _READERS.get(frame.wording.meaning, read_relation)(frame)


def _held_by(scene: Scene, thing: Mention) -> list[KnownFact]:
    """The facts in which someone or something could be replaced by another."""
    held = valued_by(scene, thing) + scene.live("leads", "owns", subject=thing)
    return held + scene.live("uses", object=thing) or scene.live("reports_to", object=thing)


def put_in_place(
    scene: Scene, clause: Clause, fact: KnownFact, old: Mention, new: Mention, stance: Stance
) -> Candidate:
    if fact.object:
        holder = fact.subject.id == old.id
        triple = (
            (new, fact.predicate, fact.object) if holder else (fact.subject, fact.predicate, new)
        )
        return link(scene, clause, triple, stance, event=True)
    slot = slot_of(scene, fact)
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
    facts = concerning(everything, qualifiers)
    if (
        scene.is_person(old)
        and old.id in scene.directory.known
        and (everything or scene.links(subject=old))
    ):
        scene.directory.settle(new, EntityKind.PERSON)
    for fact in facts:
        successor = put_in_place(scene, clause, fact, old, new, stance)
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
        if not valued_by(scene, old) or scene.checking:
            link(scene, clause, (user, "uses", old), Stance.ENDS, successor=successor)
        return True
    if not facts and (on := next((p for p in qualifiers if p.prep in ("on", "at")), None)):
        for thing in things_in(scene, on):
            link(scene, clause, (new, holding_predicate(scene, thing), thing), stance, event=True)
    return bool(facts)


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
    return _supersede(frame, old, new, qualifiers_of(frame))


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
    return _supersede(frame, old, new, purpose + qualifiers_of(frame, target))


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
        put_in_place(scene, clause, fact, old, new, Stance.CHANGES)
    return True


def _hands(frame: Frame) -> bool:
    """ "Handed Atlas to Ada", "Atlas goes to Ada", "gave Ada the Elm account"."""
    scene, verb = frame.scene, frame.words[0]
    target = frame.after("to", "with") if verb in _STATIC else frame.after("to", "into", "onto")
    if verb in _PLACING:
        return _places(frame)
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


def _places(frame: Frame) -> bool:
    """ "Brought Ada onto the Ops team", "pulled Ada off it"."""
    scene, off = frame.scene, frame.after("off", "out", "from")
    target = frame.after("on", "onto", "into") or off
    people = frame.object.named if frame.object else ()
    if scene.checking or not target or not people or not all(map(scene.is_person, people)):
        return False
    teams = [thing for thing in things_in(scene, target) if scene.kind(thing) in GROUPS]
    stance = frame_stance(frame, Stance.ENDS if target is off else Stance.CHANGES)
    for person in people if teams and stance else ():
        link(
            scene, frame.clause, (person, "member_of", teams[0]), stance or Stance.HOLDS, event=True
        )
    return bool(teams)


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
        for fact in valued_by(scene, gone) if gone and not ended.doubt else ():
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
        put_in_place(scene, clause, fact, old, successor.object, Stance.CHANGES)


_READERS: dict[str, Callable[[Frame], bool]] = {
    "affiliation": read_affiliation,
    "replaces": _replaces,
    "switches": _switches,
    "swaps": _swaps,
    "hands": _hands,
    "severs": read_severance,
    "lapses": read_lapse,
    "signs": read_signing,
    "departs": read_departure,
    "steps_down": read_stepping_down,
    "returns": read_return,
}
