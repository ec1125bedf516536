"""Events in which one takes the place of another: handovers, replacements and swaps."""

from collections.abc import Callable

from extraction.candidates import Candidate, Mention
from extraction.changes.endings import (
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
from extraction.claims.affiliations import read_affiliation
from extraction.claims.frames import Frame
from extraction.claims.links import OVER, link, restate
from extraction.claims.literals import give_value, name_value
from extraction.claims.matching import Match, Said
from extraction.claims.purposes import read_purpose
from extraction.claims.relations import GROUPS, frame_stance, holding_predicate, read_relation
from extraction.claims.slots import slot_of
from extraction.context import KnownFact
from extraction.entities.reading_state import ReadingState
from extraction.entities.references import things_in
from extraction.entities.topics import Topic
from extraction.text.clauses import Clause
from extraction.text.phrases import Phrase
from extraction.vocabulary.lexicon import event_words
from graph.claims import EntityKind, Stance

_CHARGES = event_words("charges")
_PLACING = ("put", "bring", "pull")
_STATIC = ("belong", "sit", "stay", "remain", "be")


def read_frame(frame: Frame) -> bool:
    gift = any(p.indefinite and not p.preps and p.nouns for p in frame.rest[1:2])
    if gift and frame.words in (("leave",), ("drop",), ("cut",), ("fire",)):
        return False  # "We dropped Elm a line" ends nothing.
    return _READERS.get(frame.wording.meaning, read_relation)(frame)


def _held_by(state: ReadingState, thing: Mention) -> list[KnownFact]:
    """The facts in which someone or something could be replaced by another."""
    held = valued_by(state, thing) + state.live("leads", "owns", subject=thing)
    return held + state.live("uses", object=thing) or state.live("reports_to", object=thing)


def put_in_place(
    state: ReadingState, clause: Clause, fact: KnownFact, old: Mention, new: Mention, stance: Stance
) -> Candidate:
    if fact.object:
        holder = fact.subject.id == old.id
        triple = (
            (new, fact.predicate, fact.object) if holder else (fact.subject, fact.predicate, new)
        )
        return link(state, clause, triple, stance, event=True)
    slot = slot_of(state, fact)
    topic = Topic(names=slot.topic.names, naming=tuple(fact.predicate.split("_")))
    said = Said(topic=topic, value=name_value(state, new), thing=new)
    written = (
        fact.content.replace(fact.value.text, said.value.text).removesuffix(".")
        if fact.value
        else ""
    )
    plain = written if said.value.text in written else None
    return give_value(state, clause, said, stance, plain, Match(slot, 0, 2, {}, {}, (), True))


def _supersede(frame: Frame, old: Mention, new: Mention, qualifiers: list[Phrase]) -> bool:
    state, clause = frame.state, frame.clause
    stance = frame_stance(frame, Stance.CHANGES)
    if not stance or stance in OVER or old.id == new.id:
        return True
    everything = _held_by(state, old)
    facts = concerning(everything, qualifiers)
    if (
        state.is_person(old)
        and old.id in state.linker.known
        and (everything or state.links(subject=old))
    ):
        state.linker.settle(new, EntityKind.PERSON)
    for fact in facts:
        successor = put_in_place(state, clause, fact, old, new, stance)
        if "cover" not in frame.words and not successor.valid_to:
            ended = restate(state, clause, fact, Stance.ENDS, successor)
            state.amend(ended, valid_to=successor.valid_from)
    for unit in (unit for phrase in qualifiers for unit in phrase.nouns if facts):
        unit.used = True
    uses = state.links("uses", object=old)
    if uses or not (
        everything
        or (state.is_surely_person(old) or state.is_surely_person(new))
        or state.kind(new) == EntityKind.PLACE
    ):
        user = (
            uses[0].subject
            if uses
            else next(
                (a for a in frame.actors if a not in (old, new) and not state.is_person(a)),
                state.home,
            )
        )
        successor = link(state, clause, (user, "uses", new), stance, event=True)
        if not facts:
            read_purpose(state, clause, new, qualifiers, stance, user)
        if not valued_by(state, old):
            link(state, clause, (user, "uses", old), Stance.ENDS, successor=successor)
        return True
    if not facts and (on := next((p for p in qualifiers if p.prep in ("on", "at")), None)):
        for thing in things_in(state, on):
            link(state, clause, (new, holding_predicate(state, thing), thing), stance, event=True)
    return bool(facts)


def _named(phrase: Phrase | None) -> Mention | None:
    names = phrase.names if phrase else []
    return names[-1].things[0] if names else None


def _last_holder(state: ReadingState) -> Mention | None:
    """The latest name in the message that has a place to lose."""
    named = (
        t
        for c in reversed(state.clauses)
        if c.subject
        for u in c.subjects[0].names
        for t in u.things
    )
    return next((thing for thing in named if _held_by(state, thing)), None)


def _replaces(frame: Frame) -> bool:
    if (
        frame.object
        and frame.object.units[0].word in ("them", "it")
        and (last := _last_holder(frame.state))
    ):
        frame.object.units[0].things = (last,)
    old, new = _named(frame.object), _named(frame.subject) or next(iter(frame.actors), None)
    if not old or not new or frame.after("with") or frame.state.is_home(new):
        return False
    return _supersede(frame, old, new, qualifiers_of(frame))


def _switches(frame: Frame) -> bool:
    """ "Replaced Elm with Oak", "moved payroll from Elm to Oak"."""
    state, source = frame.state, frame.after("from", "off")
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
    if source and mover and mover.named and not state.is_home(mover.named[0]):
        return False
    if source and not _held_by(state, old) and (state.links("based_in", object=old) or not moved):
        return False
    purpose = [Phrase(("for",), mover.units)] if source and mover and not mover.named else []
    return _supersede(frame, old, new, purpose + qualifiers_of(frame, target))


def _swaps(frame: Frame) -> bool:
    state, clause, pair = frame.state, frame.clause, frame.actors
    if len(pair) != 2 or not frame_stance(frame, Stance.CHANGES):
        return False
    # If the sentence goes on to say who has what, that is the safer account.
    if any(c.sentence is clause.sentence for c in state.clauses[state.clauses.index(clause) + 1 :]):
        for later in state.clauses[state.clauses.index(clause) + 1 :]:
            later.stance = Stance.CHANGES
    held = [
        (fact, old, new)
        for old, new in (pair, pair[::-1])
        for fact in state.live("leads", "owns", subject=old)
    ]
    if len(held) != 2:
        return False
    for fact, old, new in held:
        put_in_place(state, clause, fact, old, new, Stance.CHANGES)
    return True


def _hands(frame: Frame) -> bool:
    """ "Handed Atlas to Ada", "Atlas goes to Ada", "gave Ada the Elm account"."""
    state, verb = frame.state, frame.words[0]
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
    things = things_in(state, given)
    if not stance or not things:
        return False
    if all(map(state.is_person, things)) and not state.links("leads", "owns", object=things[0]):
        teams = [
            t
            for t in things_in(state, target)
            if state.kind(t) in (EntityKind.TEAM, EntityKind.PROJECT)
        ]
        source = frame.after("from", "off")
        for person in things if frame.object else ():
            for team in teams:
                new = link(state, frame.clause, (person, "member_of", team), stance, event=True)
                for old in things_in(state, source) if source else ():
                    link(
                        state, frame.clause, (person, "member_of", old), Stance.ENDS, successor=new
                    )
        return bool(teams and frame.object)
    if not receiver or state.is_home(things[0]):
        return False
    marked = any(noun.lemma == "account" for noun in given.nouns) or verb in ("hand", "reassign")
    held = state.links("leads", "owns", object=things[0])
    if not (
        (state.is_person(receiver) and (held or marked or given.names))
        or (
            held
            and state.kind(receiver) == EntityKind.THING
            and verb in ("hand", "give", "pass", "reassign")
        )
    ):
        return False
    for thing in things:
        link(
            state,
            frame.clause,
            (receiver, holding_predicate(state, thing), thing),
            stance,
            event=True,
        )
    return True


def _places(frame: Frame) -> bool:
    """ "Brought Ada onto the Ops team", "pulled Ada off it"."""
    state, off = frame.state, frame.after("off", "out", "from")
    target = frame.after("on", "onto", "into") or off
    people = frame.object.named if frame.object else ()
    if not target or not people or not all(map(state.is_person, people)):
        return False
    teams = [thing for thing in things_in(state, target) if state.kind(thing) in GROUPS]
    stance = frame_stance(frame, Stance.ENDS if target is off else Stance.CHANGES)
    for person in people if teams and stance else ():
        link(
            state, frame.clause, (person, "member_of", teams[0]), stance or Stance.HOLDS, event=True
        )
    return bool(teams)


def follow_through(state: ReadingState) -> None:
    """What a message's endings and beginnings mean for each other."""
    for ended in [c for c in state.candidates if c.stance == Stance.ENDS and c.object]:
        clause = next(c for c in state.clauses if c.span == ended.span)
        begun = [
            c
            for c in state.candidates
            if c.stance not in OVER
            and c.object
            and (c.subject.id, c.predicate) == (ended.subject.id, ended.predicate)
        ]
        if len(begun) == 1 and not ended.successor:
            state.amend(ended, successor=begun[0])
        gone = (
            ended.subject
            if ended.predicate == "works_at"
            else ended.object
            if ended.predicate == "uses"
            else None
        )
        for fact in valued_by(state, gone) if gone and not ended.doubt else ():
            if any(c.claim == fact.claim for c in state.candidates):
                continue
            state.amend(
                restate(state, clause, fact, Stance.ENDS), valid_to=ended.valid_to, doubt=None
            )
    for ended in [c for c in state.candidates if c.stance == Stance.ENDS and c.value and c.about]:
        _fill_vacancy(state, ended)


def _fill_vacancy(state: ReadingState, ended: Candidate) -> None:
    """ "We dropped Elm and went with Oak": Oak now does what Elm did."""
    same_slot = (
        c
        for c in state.candidates
        if (c.subject.id, c.predicate) == (ended.subject.id, ended.predicate)
    )
    if any(candidate.stance not in OVER for candidate in same_slot):
        return
    old = ended.about[0]
    uses = (
        c for c in state.candidates if c.predicate == "uses" and c.object and c.object.id == old.id
    )
    successor = next((c.successor for c in uses if c.successor), None)
    if successor and successor.object:
        clause = next(c for c in state.clauses if c.span == successor.span)
        fact = next(f for f in state.facts if f.claim == ended.claim)
        put_in_place(state, clause, fact, old, successor.object, Stance.CHANGES)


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
