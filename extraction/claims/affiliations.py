""" "Is with", "joined", "moved to": the kinds of the two things decide the relationship."""

from itertools import product

from extraction.candidates import Mention
from extraction.claims.frames import Frame
from extraction.claims.links import OVER, link
from extraction.claims.purposes import read_purpose
from extraction.claims.relations import (
    GROUPS,
    assert_pairs,
    frame_stance,
    objects_of,
    subjects_of,
)
from extraction.entities.linking import marked_kind
from extraction.entities.references import things_in
from extraction.text import english
from extraction.text.phrases import Phrase
from extraction.text.units import Class
from extraction.vocabulary.lexicon import KIND_WORDS, word_list
from graph.claims import EntityKind, Stance

_AFFILIATIONS = ("works_at", "member_of", "based_in", "uses", "part_of", "customer_of")


def read_affiliation(frame: Frame) -> bool:
    state, phrase = frame.state, frame.object
    if not phrase:
        return False
    leaves = frame.wording.stance == Stance.ENDS
    onward = frame.after("to", "for", "into", "onto") if leaves else None
    done = False
    for subject in subjects_of(frame, "based_in"):
        predicate, things = affiliation_of(frame, subject, phrase)
        if onward and things and affiliation_of(frame, subject, onward, predicate)[1]:
            return _moves(frame, subject, (predicate, things), onward)
        if things:
            if predicate == "uses" and not (frame.subject and frame.subject.named):
                subject = state.home
            done = assert_pairs(frame, predicate, [(subject, thing) for thing in things])
            _further_affiliations(frame, subject, predicate)
    return done


def _moves(
    frame: Frame, subject: Mention, old: tuple[str, tuple[Mention, ...]], onward: Phrase
) -> bool:
    state, clause = frame.state, frame.clause
    stance = frame_stance(frame, Stance.CHANGES)
    predicate, things = affiliation_of(frame, subject, onward, old[0])
    if not stance or stance in OVER:
        return True
    new = link(state, clause, (subject, predicate, things[0]), stance, event=True)
    if predicate == "uses":
        rest = [phrase for phrase in frame.rest[1:] if phrase is not onward]
        read_purpose(state, clause, things[0], rest, stance, subject)
    for thing in old[1]:
        ended = link(state, clause, (subject, old[0], thing), Stance.ENDS, successor=new)
        if new.valid_from:
            state.amend(ended, valid_to=new.valid_from)
    return True


def _further_affiliations(frame: Frame, subject: Mention, first: str) -> None:
    """ "…works at Elm in York, on the Ops team with Bo, under Ada"."""
    state, clause = frame.state, frame.clause
    stance = frame_stance(frame)
    if not stance or stance in OVER or not state.is_person(subject):
        return
    for phrase in frame.rest[1:]:
        if phrase.prep == "under" and phrase.named:
            link(state, clause, (subject, "reports_to", phrase.named[0]), stance)
        elif phrase.prep in ("with", "alongside") and first == "member_of" and frame.object:
            for other, team in product(phrase.named, things_in(state, frame.object)):
                if state.kind(other) in (EntityKind.PERSON, EntityKind.THING):
                    link(state, clause, (other, "member_of", team), Stance.HOLDS)
        elif phrase.prep in ("at", "in", "on"):
            predicate, things = affiliation_of(frame, subject, phrase, prep=phrase.prep)
            for thing in things if predicate != first else ():
                link(state, clause, (subject, predicate, thing), stance)


def affiliation_of(
    frame: Frame, subject: Mention, phrase: Phrase, like: str = "", prep: str = ""
) -> tuple[str, tuple[Mention, ...]]:
    """Which relationship "is with", "joined" or "moved to" means between these two."""
    state, prep = frame.state, prep or frame.words[-1]
    premises = bool(phrase.names and phrase.nouns) and phrase.nouns[-1].lemma in KIND_WORDS["PLACE"]
    named = phrase.names[0].things if premises else things_in(state, phrase)
    pointed = phrase.head and phrase.head.cls == Class.PRON and phrase.head.word != "us"
    if not named or (
        pointed and frame.wording.stance == Stance.HOLDS and not frame.clause.says("back")
    ):
        return "", ()
    thing = named[0]
    kind = EntityKind.PLACE if premises else state.kind(thing)
    own = state.links(*_AFFILIATIONS, subject=subject, object=thing)
    if not own and frame.wording.stance == Stance.ENDS:
        own = state.live("leads", "owns", subject=subject, object=thing)
    unsure = thing.id not in state.linker.known and not premises and not marked_kind(thing.name)
    parent = like == "part_of" and kind not in (EntityKind.PERSON, EntityKind.PLACE)
    works = frame.words[0] in ("work", "join", "resign") and not state.is_home(subject)
    if own or parent or (like and (kind == EntityKind.THING or unsure)):
        predicate = own[0].predicate if own else like
    elif state.is_person(subject) or (works and state.kind(subject) == EntityKind.THING):
        predicate = _of_person(frame, subject, thing, kind, prep)
    else:
        predicate = _of_thing(frame, subject, thing, kind, phrase)
    return (predicate, objects_of(state, phrase, predicate) or named) if predicate else ("", ())


def _of_thing(
    frame: Frame, subject: Mention, thing: Mention, kind: EntityKind, phrase: Phrase
) -> str:
    state, prep = frame.state, frame.words[-1]
    if "part" in frame.words or frame.words[0] in ("belong", "sit") or prep == "within":
        return "part_of" if kind != EntityKind.PERSON else ""
    if kind == EntityKind.PLACE or state.links("based_in", object=thing):
        room = any(noun.lemma in ("room", "hall", "floor") for noun in phrase.nouns)
        return "" if room or state.kind(subject) == EntityKind.PROJECT else "based_in"
    if kind == EntityKind.TEAM:
        return (
            "part_of" if prep in ("to", "into") and state.links("part_of", subject=subject) else ""
        )
    if (
        phrase.nouns
        or state.is_surely_person(thing)
        or state.links("leads", "owns", object=subject)
    ):
        return ""
    moved = frame.wording.stance == Stance.CHANGES and prep == "to"
    return "uses" if moved or state.is_home(subject) or state.links("uses", object=thing) else ""


def _of_person(frame: Frame, subject: Mention, thing: Mention, kind: EntityKind, prep: str) -> str:
    state, verb = frame.state, frame.words[0]
    known = {fact.predicate for fact in state.links(*_AFFILIATIONS, object=thing)}
    employer = " ".join(frame.words) in word_list("employing")
    if kind in GROUPS or "member_of" in known:
        return "member_of"
    if kind == EntityKind.PLACE or "based_in" in known:
        return "works_at" if employer and not known and _is_firm(frame, thing) else _based(frame)
    named_after = verb in ("join", "start", "leave") or prep == "at"
    if kind == EntityKind.PERSON and (thing.id in state.linker.known or not named_after):
        return "reports_to" if frame.words == ("work", "for") else ""
    led = state.links("leads", "owns", object=thing) and not state.is_home(thing)
    if (kind == EntityKind.PRODUCT and not employer) or (frame.words == ("work", "on") and not led):
        return ""
    if "works_at" in known:
        return "works_at"
    if led or prep in ("on", "onto", "in", "into", "of"):
        unsure = kind == EntityKind.ORGANISATION if led else frame.words == ("be", "in")
        return "" if unsure else "member_of"
    if verb in word_list("travelling") and kind != EntityKind.ORGANISATION:
        return "works_at" if verb == "leave" else ""
    if prep == "to" and kind == EntityKind.THING and verb in ("move", "transfer", "relocate"):
        had = {fact.predicate for fact in state.live(subject=subject)}
        return next((p for p in ("member_of", "works_at", "based_in") if p in had), "member_of")
    return "works_at"


def _is_firm(frame: Frame, place: Mention) -> bool:
    """As an Elm Hall that someone works at is."""
    town = frame.words[0] == "leave" or english.sounds_like(place.name)[0] == EntityKind.PLACE
    return bool(frame.object and not frame.object.nouns and (marked_kind(place.name) or not town))


def _based(frame: Frame) -> str:
    """ "I'm in Paris this week" is a trip."""
    verb, clause = frame.words[0], frame.clause
    passing = verb in word_list("travelling") or "off" in frame.words
    dated = verb == "be" and clause.stance == Stance.HOLDS and any(u.is_date for u in clause.body)
    return "" if passing or dated else "based_in"
