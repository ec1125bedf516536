""" "Is with", "joined", "moved to": the kinds of the two things decide the relationship."""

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
    uncapitalised_name,
)
from extraction.entities.linking import marked_kind
from extraction.entities.references import things_in
from extraction.text import english
from extraction.text.clauses import Form
from extraction.text.phrases import Phrase
from extraction.text.units import Class
from extraction.vocabulary.lexicon import KIND_WORDS
from graph.claims import EntityKind, Stance

_AFFILIATIONS = ("works_at", "member_of", "based_in", "uses", "part_of", "customer_of")


def read_affiliation(frame: Frame) -> bool:
    state, phrase = frame.state, frame.object
    if not phrase:
        return False
    onward = (
        frame.after("to", "for", "into", "onto", *(("on",) if "off" in frame.words else ()))
        if frame.wording.stance == Stance.ENDS
        else None
    )
    done = False
    for subject in (
        subjects_of(frame, "based_in")
        or subjects_of(frame, "uses")[
            : frame.clause.form == Form.COMMAND
            and frame.words[0] in ("move", "switch", "migrate", "stay", "stick")
        ]
    ):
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
    if stance in (None, Stance.DENIES, Stance.ENDS):
        return True
    assert stance
    new = link(state, clause, (subject, predicate, things[0]), stance, event=True)
    if predicate == "uses":
        read_purpose(
            state,
            clause,
            things[0],
            [p for p in frame.rest[1:] if p is not onward],
            stance,
            subject,
        )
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
            for team in things_in(state, frame.object):
                for other in (
                    m
                    for m in phrase.named
                    if state.kind(m) in (EntityKind.PERSON, EntityKind.THING)
                ):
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
    person = state.is_person(subject) or (
        state.kind(subject) == EntityKind.THING
        and frame.words[0] in ("work", "join", "resign")
        and not state.is_home(subject)
    )
    premises = bool(phrase.names and phrase.nouns) and phrase.nouns[-1].lemma in KIND_WORDS["PLACE"]
    named = phrase.names[0].things if premises else things_in(state, phrase)
    named = named or uncapitalised_name(state, phrase, "based_in")
    if not named or (
        phrase.head
        and phrase.head.cls == Class.PRON
        and phrase.head.word != "us"
        and frame.wording.stance == Stance.HOLDS
        and not frame.clause.says("back")
    ):
        return "", ()
    thing = named[0]
    kind = EntityKind.PLACE if premises else state.kind(thing)
    known = [f.predicate for f in state.links(*_AFFILIATIONS, object=thing)]
    own = [f.predicate for f in state.links(*_AFFILIATIONS, subject=subject, object=thing)]
    unsure = thing.id not in state.linker.known and not premises and not marked_kind(thing.name)
    parent = like == "part_of" and kind not in (EntityKind.PERSON, EntityKind.PLACE)
    own = own or [
        f.predicate
        for f in state.links("leads", "owns", subject=subject, object=thing)
        if frame.wording.stance == Stance.ENDS and state.counts(f)
    ]
    if own or parent or (like and (kind == EntityKind.THING or unsure)):
        predicate = own[0] if own else like
    elif person:
        predicate = _of_person(frame, subject, thing, kind, known, prep) or (
            like if kind == EntityKind.PERSON and thing.id not in state.linker.known else ""
        )
    elif "part" in frame.words or frame.words[0] in ("belong", "sit") or prep == "within":
        predicate = "part_of" if kind != EntityKind.PERSON else ""
    elif (
        kind == EntityKind.PLACE
        or "based_in" in known
        or (prep == "in" and kind == EntityKind.THING)
    ):
        room = bool(phrase.nouns) and phrase.nouns[-1].lemma in ("room", "hall", "floor")
        predicate = "based_in" if state.kind(subject) != EntityKind.PROJECT and not room else ""
    elif (
        kind == EntityKind.TEAM
        and prep in ("to", "into")
        and state.links("part_of", subject=subject)
    ):
        predicate = "part_of"
    elif state.is_home(thing):
        predicate = "customer_of"
    else:
        tool = (
            kind != EntityKind.TEAM
            and not state.is_surely_person(thing)
            and not state.links("leads", "owns", object=subject)
        )
        predicate = (
            "uses"
            if tool
            and not phrase.nouns
            and (
                state.is_home(subject)
                or "uses" in known
                or (frame.wording.stance == Stance.CHANGES and prep == "to")
            )
            else ""
        )
    return (predicate, objects_of(state, phrase, predicate) or named) if predicate else ("", ())


def _of_person(
    frame: Frame, subject: Mention, thing: Mention, kind: EntityKind, known: list[str], prep: str
) -> str:
    state, verb = frame.state, frame.words[0]
    if kind in GROUPS or "member_of" in known:
        return "member_of"
    employer = frame.words in (
        ("work", "at"),
        ("work", "for"),
        ("join",),
        ("leave",),
        ("quit",),
        ("start", "at"),
    )
    town = not marked_kind(thing.name) and (
        verb == "leave" or english.sounds_like(thing.name)[0] == EntityKind.PLACE
    )
    if (
        kind == EntityKind.PLACE
        and employer
        and "based_in" not in known
        and not town
        and frame.object
        and not frame.object.nouns
    ):
        return "works_at"
    if kind == EntityKind.PLACE or "based_in" in known:
        # "I'm in Paris this week" is a trip.
        passing = (
            verb in ("go", "come", "head", "arrive", "leave", "return", "stay")
            or "off" in frame.words
        )
        dated = (
            verb == "be"
            and any(unit.is_date for unit in frame.clause.body)
            and frame.clause.stance == Stance.HOLDS
        )
        return "" if passing or dated else "based_in"
    if kind == EntityKind.PERSON and (
        thing.id in state.linker.known or (verb not in ("join", "start", "leave") and prep != "at")
    ):
        return (
            "reports_to"
            if frame.words == ("work", "for") and thing.id in state.linker.known
            else ""
        )
    if (kind == EntityKind.PRODUCT and not employer) or (
        frame.words == ("work", "on") and not state.links("leads", object=thing)
    ):
        return ""
    if (
        state.links("leads", "owns", object=thing)
        and not state.is_home(thing)
        and "works_at" not in known
    ):
        return "member_of" if kind != EntityKind.ORGANISATION else ""
    if prep in ("on", "onto", "in", "into", "of") and "works_at" not in known:
        return "" if verb == "be" and prep == "in" else "member_of"
    if prep == "to" and kind == EntityKind.THING and "works_at" not in known:
        had = {fact.predicate for fact in state.live(subject=subject)}
        sound = english.sounds_like(thing.name)[0]
        if sound == EntityKind.PLACE or (verb in ("move", "relocate") and had == {"based_in"}):
            return "based_in"
        if verb not in ("move", "transfer", "switch", "rotate", "be") or (
            sound == EntityKind.ORGANISATION and "member_of" not in had
        ):
            return "works_at"
        return next((p for p in ("member_of", "works_at", "based_in") if p in had), "member_of")
    return "works_at"
