"""Relationships that a verb states: "works at", "looks after", "has joined", "went with"."""

import re
from dataclasses import replace

from extraction.candidates import Candidate, Mention
from extraction.claims.frames import Frame
from extraction.claims.links import OVER, link, restate, stance_of
from extraction.claims.purposes import read_purpose
from extraction.claims.slots import is_valued
from extraction.clauses.timing import is_fleeting, period, takes_effect
from extraction.entities.linking import core, marked_kind
from extraction.entities.reading_state import ReadingState
from extraction.entities.references import things_in
from extraction.text import english
from extraction.text.clauses import Form
from extraction.text.phrases import Phrase, phrases
from extraction.vocabulary.lexicon import KIND_WORDS, event_words
from graph.claims import EntityKind, Stance
from graph.policy import Cardinality

_LEADING, _FAINT = event_words("leading"), event_words("faint")
_CHARGES = event_words("charges")
_SEATS = ("headquarters", "hq", "office", "base")
GROUPS = (EntityKind.TEAM, EntityKind.PROJECT)
_HOSTING = re.compile(r"\b(hosted|runs?) on\b")
_WHEREABOUTS = ("works_at", "based_in")
_PERSONAL = ("works_at", "reports_to", "member_of")


def read_relation(frame: Frame) -> bool:
    meaning = frame.wording.meaning
    if not frame.object:
        return False
    head = frame.object.head
    if (
        meaning in ("charge", "owns", "leads")
        and head
        and head.lemma in _CHARGES
        and frame.rest[1:]
        and frame.rest[1].prep in ("of", "for", "on", "at")
    ):
        # "Took over ownership of Atlas".
        words = (
            (*frame.words, "run")
            if head.lemma not in ("ownership", "responsibility")
            else (*frame.words, "own")
        )
        frame = replace(
            frame, words=words, rest=[replace(frame.rest[1], preps=()), *frame.rest[2:]]
        )
    if meaning == "charge":
        return _charge(frame)
    return _stated(frame, meaning)


def frame_stance(frame: Frame, worded: Stance | None = None) -> Stance | None:
    worded, clause = worded or frame.wording.stance, frame.clause
    past = clause.body[0].tag == "VBD" and not frame.act.before and not clause.parent
    if past and worded == Stance.HOLDS and clause.stance == Stance.HOLDS and not clause.negated:
        # "Ada worked at Elm" is over, unless it gives the dates or is a participle.
        participle = frame.act.passive and clause.body[0] is frame.act.verb
        held = period(frame.state, clause, event=True)
        if not (participle or held.start or frame.words[0] in ("keep", "have", "stay", "remain")):
            worded = Stance.ENDS
    return stance_of(frame.state, clause, worded, frame.act)


def subjects_of(frame: Frame, predicate: str) -> tuple[Mention, ...]:
    state, subject = frame.state, frame.subject
    if frame.clause.form == Form.COMMAND and not subject:
        return (
            (state.home,) if (predicate == "uses" and frame.clause.stance != Stance.HOLDS) else ()
        )
    if predicate == "uses" and not subject:
        return (state.home,)
    if not subject or subject.named:
        return frame.actors
    if predicate == "based_in" and subject.head and subject.head.lemma in _SEATS:
        owners = subject.names or ([subject.possessor] if subject.possessor else [])
        if subject.head.lemma != "office" or "head" in (noun.word for noun in subject.nouns):
            return owners[0].things if owners else (state.home,)
    if (
        subject.head
        and subject.head.lemma in ("company", "firm", "business", "everyone")
        and not subject.own[1:]
    ):
        return (state.home,)
    return things_in(state, subject) if predicate not in _PERSONAL or frame.wording.inverse else ()


def objects_of(state: ReadingState, phrase: Phrase, predicate: str) -> tuple[Mention, ...]:
    nouns = [noun for noun in phrase.nouns if noun.word not in ("new", "same", "head", "main")]
    if phrase.names and predicate in ("based_in", "works_at", "uses"):
        kinds = {"based_in": "PLACE", "uses": "PRODUCT", "works_at": "ORGANISATION"}
        if all(
            noun.lemma in KIND_WORDS[kinds[predicate]] or noun.lemma in _SEATS for noun in nouns
        ):
            name = phrase.names[0]
            return (
                _places(state, name.text, name.things) if predicate == "based_in" else name.things
            )
    if predicate in ("based_in", "works_at", "uses", "reports_to", "customer_of"):
        return phrase.named or uncapitalised_name(state, phrase, predicate)
    return things_in(state, phrase, loosely=predicate in ("owns", "leads", "member_of"))


def uncapitalised_name(state: ReadingState, phrase: Phrase, predicate: str) -> tuple[Mention, ...]:
    """A name in lower case that is also an ordinary word: "based in bath"."""
    own = phrase.own
    if not own or len(own) > 2 or own[0] is not phrase.units[0] or own != phrase.nouns:
        return ()
    written = " ".join(unit.text for unit in own)
    if found := state.linker.find(written):
        return (found[0],)
    like = english.resembles(own[0].text.title())
    wanted = {"based_in": EntityKind.PLACE, "reports_to": EntityKind.PERSON}.get(predicate)
    return (state.linker.add(written.title(), like),) if like and like == wanted else ()


def _places(state: ReadingState, written: str, things: tuple[Mention, ...]) -> tuple[Mention, ...]:
    """ "Based in York" means the town, even if York Council is known."""
    shortened = not things[1:] and core(written) != core(things[0].name)
    if shortened and state.kind(things[0]) != EntityKind.PLACE:
        return (state.linker.add(written.title(), EntityKind.PLACE),)
    return things


def _stated(frame: Frame, predicate: str) -> bool:
    state, inverse = frame.state, frame.wording.inverse
    assert frame.object
    subjects = subjects_of(frame, predicate)
    if not subjects:
        return False
    if inverse:
        pairs = [(thing, subject) for thing in frame.object.named for subject in subjects]
    else:
        objects = objects_of(state, frame.object, predicate)
        pairs = [(subject, thing) for subject in subjects for thing in objects]
    if (
        predicate == "customer_of"
        and frame.words[-1] == "from"
        and frame.subject
        and frame.subject.units[0].word == "we"
    ):
        predicate = "uses"
    elif predicate == "uses" and any(state.is_home(thing) for _, thing in pairs):
        predicate = "customer_of"
    if predicate == "uses" and frame.words[0] in ("choose", "select", "pick", "go", "bring"):
        pairs = [(state.home, thing) for _, thing in pairs if not state.is_person(thing)]
    if predicate == "works_at" and inverse and frame.subject and frame.subject.units[0].word == "i":
        pairs = [(person, state.home) for person, _ in pairs]
    if (
        predicate == "owns"
        and any(state.links("part_of", subject=thing) for _, thing in pairs)
        and not any(state.is_person(s) for s, _ in pairs)
    ):
        predicate, pairs = "part_of", [(thing, subject) for subject, thing in pairs]
    pairs = [pair for pair in pairs if _fits(frame, predicate, *pair)]
    if (
        pairs
        and predicate == "part_of"
        and frame.words[0] == "sell"
        and (buyer := frame.after("to"))
        and buyer.named
    ):
        assert_pairs(frame, predicate, [(pairs[0][0], buyer.named[0])], Stance.CHANGES)
    return bool(pairs) and assert_pairs(frame, predicate, pairs)


def _fits(frame: Frame, predicate: str, subject: Mention, thing: Mention) -> bool:
    state = frame.state
    if subject.id == thing.id:
        return False
    kinds = state.kind(subject), state.kind(thing)
    match predicate:
        case "uses" | "based_in" | "customer_of" if state.is_surely_person(thing):
            return bool(state.links(predicate, object=thing))
        case "reports_to":
            body = kinds[0] in (EntityKind.TEAM, EntityKind.ORGANISATION, EntityKind.PROJECT)
            return not body and not state.links("part_of", subject=subject)
        case "works_at" | "member_of":
            hired_firm = frame.wording.inverse and kinds[0] != EntityKind.PERSON
            return not hired_firm and not state.is_home(subject)
        case "customer_of" if frame.words[-1] == "with" or (
            frame.subject and frame.subject.units[0].word == "we" and not frame.wording.inverse
        ):
            return state.is_home(thing)
        case "customer_of" if frame.wording.inverse:
            known = state.links("customer_of", subject=subject, object=thing)
            return bool(known) or (state.is_home(thing) and not state.is_person(subject))
        case "part_of":
            return EntityKind.PERSON not in kinds and not (
                frame.wording.inverse and kinds[0] == EntityKind.PRODUCT
            )
        case "leads" | "owns":
            return not state.is_surely_person(thing)
    return True


def assert_pairs(
    frame: Frame, predicate: str, pairs: list[tuple[Mention, Mention]], worded: Stance | None = None
) -> bool:
    state, clause = frame.state, frame.clause
    stance = frame_stance(frame, worded)
    if stance is None:
        clause.read = True
        return True
    steady = stance == Stance.HOLDS
    if (
        steady
        and predicate in _WHEREABOUTS
        and (is_fleeting(clause) or _is_away(frame, pairs[0][0]))
    ):
        clause.read = True
        return True
    event = (worded or frame.wording.stance) == Stance.CHANGES
    for subject, thing in pairs:
        if predicate == "uses":
            read_purpose(state, clause, thing, frame.rest[1:], stance, subject)
        new = link(state, clause, (subject, predicate, thing), stance, event=event)
        if stance not in OVER:
            _end_replaced(frame, new)
            _end_hosting(frame, new)
    return True


def _is_away(frame: Frame, subject: Mention) -> bool:
    """ "Ada is in York" does not move her there, if she is known to be based somewhere."""
    state = frame.state
    settled = state.is_person(subject) and bool(state.live("based_in", subject=subject))
    return settled and frame.words == ("be", "in") and not takes_effect(frame.clause)


def _end_replaced(frame: Frame, new: Candidate) -> None:
    """Ends what "from Elm", "instead of Bo" or ", not Bo" puts aside."""
    state, clause = frame.state, frame.clause
    assert new.object
    former = [p for p in frame.rest[1:] if p.prep in ("from", "instead of")] + phrases(
        clause.rejected
    )
    by_object = state.context.policy.cardinality(new.claim) == Cardinality.ONE_PER_OBJECT
    for phrase in former:
        for old in objects_of(state, phrase, new.predicate):
            holder = by_object and state.is_person(old)
            triple = (
                (old, new.predicate, new.object) if holder else (new.subject, new.predicate, old)
            )
            if (
                new.predicate == "member_of"
                and phrase.prep == "from"
                and not state.links("member_of", object=old)
                and not marked_kind(old.name)
            ):
                continue
            wrong = clause.stance == Stance.CORRECTS and not phrase.prep
            other = old.id not in (new.subject.id, new.object.id)
            rival = other and (holder or _is_like(state, old, new.object))
            if rival and (
                not wrong or state.links(new.predicate, subject=triple[0], object=triple[2])
            ):
                link(state, clause, triple, Stance.DENIES if wrong else Stance.ENDS, successor=new)


def _end_hosting(frame: Frame, new: Candidate) -> None:
    """Many things can be used at once, but a thing that "now runs on" Oak has left Elm."""
    state, clause = frame.state, frame.clause
    hosted = new.predicate == "uses" and not {"run", "hosted"}.isdisjoint(frame.words)
    if not hosted or not clause.says("now") or "addition" in clause.cues:
        return
    for fact in state.live("uses", subject=new.subject):
        if fact.claim != new.claim and _HOSTING.search(fact.wording):
            restate(state, clause, fact, Stance.ENDS, new)


def _is_like(state: ReadingState, one: Mention, other: Mention) -> bool:
    kinds = {state.kind(one), state.kind(other)}
    return (
        not kinds - {state.kind(other), EntityKind.THING}
        or kinds <= set(GROUPS)
        or one.id not in state.linker.known
    )


def holding_predicate(state: ReadingState, thing: Mention, leading: bool = False) -> str:
    """Whether being in charge of a thing is leading it or owning it."""
    known = [fact.predicate for fact in state.links("leads", "owns", object=thing)]
    wanted = "leads" if leading else "owns"
    if known:
        return wanted if wanted in known else known[0]
    kind = state.kind(thing)
    if kind == EntityKind.ORGANISATION and not state.is_home(thing):
        return "owns"
    return "leads" if kind == EntityKind.TEAM else wanted


def _charge(frame: Frame) -> bool:
    state, phrase = frame.state, frame.object
    assert phrase
    holders = [actor for actor in frame.actors if not state.is_home(actor)]
    if not holders or any(
        state.kind(h) not in (EntityKind.PERSON, EntityKind.THING, EntityKind.TEAM) for h in holders
    ):
        return False
    if frame.wording.stance == Stance.ENDS and frame.words[0] == "hand" and frame.after("to"):
        return False
    faint = " ".join(frame.words) in _FAINT
    sure = all(map(state.is_person, holders)) and not any(
        is_valued(f, holders[0]) for f in state.facts if not phrase.names
    )
    if (phrase.units[0].word in ("it", "that", "them") and not phrase.named) or phrase.units[
        0
    ].tag == "VBG":
        return False
    things = things_in(state, phrase, loosely=sure and not faint and not phrase.indefinite)
    account = any(noun.lemma == "account" for noun in phrase.nouns)
    leading = not _LEADING.isdisjoint(frame.words) and not account
    done = False
    for thing in things:
        held = state.links("leads", "owns", object=thing)
        if state.is_person(thing) and not held and not account:
            if frame.words[0] in ("manage", "oversee") or (
                "over" in frame.words and state.links("reports_to", subject=thing)
            ):
                done = assert_pairs(frame, "reports_to", [(thing, holder) for holder in holders])
        elif (
            held
            or account
            or (not faint and (sure or phrase.names or state.kind(thing) == EntityKind.TEAM))
        ):
            predicate = holding_predicate(state, thing, leading)
            member = state.live("member_of", subject=holders[0], object=thing)
            if (
                frame.wording.stance == Stance.ENDS
                and member
                and not state.live(predicate, subject=holders[0], object=thing)
            ):
                predicate = "member_of"
            done = assert_pairs(frame, predicate, [(holder, thing) for holder in holders])
            state.thing = thing
    return done
