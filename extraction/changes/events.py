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
from graph.claims import EntityKind, Stance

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
    return give_value(state, clause, said, stance, plain, Match(slot, 0, 2, {}, {}, ()))


def _supersede(frame: Frame, old: Mention, new: Mention, qualifiers: list[Phrase]) -> bool:
    state, clause = frame.state, frame.clause
    stance = frame_stance(frame, Stance.CHANGES)
    if not stance or stance in OVER or old.id == new.id:
        return True
    everything = _held_by(state, old)
    facts = concerning(everything, qualifiers)
    if state.is_surely_person(old):
        state.linker.settle(new, EntityKind.PERSON)
    for fact in facts:
        successor = put_in_place(state, clause, fact, old, new, stance)
        if "cover" not in frame.words and not successor.valid_to:
            ended = restate(state, clause, fact, Stance.ENDS, successor)
            state.amend(ended, valid_to=successor.valid_from)
    uses = state.links("uses", object=old)
    personal = state.is_surely_person(old) or state.is_surely_person(new)
    vague = frame.words[0] in ("change", "go", "cut", "shift", "trade")
    if not uses and (everything or personal or vague or state.kind(new) == EntityKind.PLACE):
        return bool(facts)
    users = [use.subject for use in uses]
    users += [a for a in frame.actors if a not in (old, new) and not state.is_person(a)]
    user = next(iter(users), state.home)
    successor = link(state, clause, (user, "uses", new), stance, event=True)
    if not facts:
        read_purpose(state, clause, new, qualifiers, stance, user)
    if not valued_by(state, old):
        link(state, clause, (user, "uses", old), Stance.ENDS, successor=successor)
    return True


def _named(phrase: Phrase | None) -> Mention | None:
    names = phrase.names if phrase else []
    return names[-1].things[0] if names else None


def _replaces(frame: Frame) -> bool:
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
    """ "Handed Atlas to Ada", "Atlas goes to Ada", "moved Ada to the Ops team"."""
    state, verb = frame.state, frame.words[0]
    target = frame.after("to", "with") if verb in _STATIC else frame.after("to", "into", "onto")
    given = frame.object or frame.subject
    stance = frame_stance(frame, Stance.HOLDS if verb in _STATIC else Stance.CHANGES)
    if not target or not given or not stance or (verb in _STATIC and frame.object):
        return False
    things = things_in(state, given)
    if not things or state.is_home(things[0]):
        return False
    held = state.links("leads", "owns", object=things[0])
    if all(map(state.is_person, things)) and not held:
        teams = [t for t in things_in(state, target) if state.kind(t) in GROUPS and frame.object]
        triples = [(person, "member_of", team) for person in things for team in teams]
    else:
        marked = verb in ("hand", "reassign") or any(n.lemma == "account" for n in given.nouns)
        takers = [t for t in target.named[:1] if state.is_person(t) or (held and marked)]
        takers = takers if (held or marked) and verb not in _PLACING else []
        triples = [(who, holding_predicate(state, t), t) for who in takers for t in things]
    for triple in triples:
        link(state, frame.clause, triple, stance, event=True)
    return bool(triples)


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
        gone = {"works_at": ended.subject, "uses": ended.object}.get(ended.predicate)
        for fact in valued_by(state, gone) if gone and not ended.doubt else ():
            if any(c.claim == fact.claim for c in state.candidates):
                continue
            state.amend(
                restate(state, clause, fact, Stance.ENDS), valid_to=ended.valid_to, doubt=None
            )


_READERS: dict[str, Callable[[Frame], bool]] = {
    "affiliation": read_affiliation,
    "replaces": _replaces,
    "switches": _switches,
    "swaps": _swaps,
    "hands": _hands,
    "severs": read_severance,
    "lapses": read_lapse,
    "returns": read_return,
    "departs": read_departure,
}
