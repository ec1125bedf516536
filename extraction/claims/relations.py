"""Relationships that a verb states: "works at", "looks after", "has joined", "went with"."""

from dataclasses import replace

from extraction.candidates import Candidate, Mention
from extraction.claims.frames import Frame
from extraction.claims.links import OVER, link, stance_of
from extraction.claims.purposes import read_purpose
from extraction.claims.slots import is_valued
from extraction.clauses.timing import is_fleeting, period, takes_effect
from extraction.entities.linking import core
from extraction.entities.reading_state import ReadingState
from extraction.entities.references import things_in
from extraction.text.clauses import Form
from extraction.text.phrases import Phrase, phrases
from extraction.vocabulary.lexicon import KIND_WORDS, event_words, word_list
from graph.claims import EntityKind, Stance
from graph.policy import Cardinality

_LEADING, _FAINT = event_words("leading"), event_words("faint")
_CHARGES = event_words("charges")
GROUPS = (EntityKind.TEAM, EntityKind.PROJECT)
_WHEREABOUTS = ("works_at", "based_in")
_PERSONAL = ("works_at", "reports_to", "member_of")


def read_relation(frame: Frame) -> bool:
    meaning, head = frame.wording.meaning, frame.object and frame.object.head
    if not frame.object:
        return False
    of = frame.rest[1:] and frame.rest[1].prep in ("of", "for", "on", "at")
    if meaning in ("charge", "owns", "leads") and head and head.lemma in _CHARGES and of:
        # "Took over ownership of Atlas".
        verb = "own" if head.lemma in ("ownership", "responsibility") else "run"
        rest = [replace(frame.rest[1], preps=()), *frame.rest[2:]]
        frame = replace(frame, words=(*frame.words, verb), rest=rest)
    return _charge(frame) if meaning == "charge" else _stated(frame, meaning)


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
    if not subject and predicate == "uses":
        ordered = frame.clause.form == Form.COMMAND and frame.clause.stance == Stance.HOLDS
        return () if ordered else (state.home,)
    if not subject or subject.named:
        return frame.actors
    if predicate == "based_in" and subject.head and subject.head.lemma in ("headquarters", "hq"):
        owners = subject.names or ([subject.possessor] if subject.possessor else [])
        return owners[0].things if owners else (state.home,)
    return things_in(state, subject) if predicate not in _PERSONAL or frame.wording.inverse else ()


def objects_of(state: ReadingState, phrase: Phrase, predicate: str) -> tuple[Mention, ...]:
    kind = {"based_in": "PLACE", "uses": "PRODUCT", "works_at": "ORGANISATION"}.get(predicate)
    if kind and phrase.names:
        words = KIND_WORDS[kind] | word_list("beside_a_name")
        if all(noun.lemma in words for noun in phrase.nouns):
            name = phrase.names[0]
            return _places(state, name.text, name.things) if kind == "PLACE" else name.things
    if kind or predicate in ("reports_to", "customer_of"):
        return phrase.named
    return things_in(state, phrase, loosely=predicate in ("owns", "leads", "member_of"))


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
    we = frame.subject and frame.subject.units[0].word == "we"
    if predicate == "customer_of" and frame.words[-1] == "from" and we:
        predicate = "uses"
    elif predicate == "uses" and any(state.is_home(thing) for _, thing in pairs):
        predicate = "customer_of"
    elif predicate == "uses" and frame.words[0] in ("choose", "select", "pick", "go", "bring"):
        pairs = [(state.home, thing) for _, thing in pairs if not state.is_person(thing)]
    elif predicate == "works_at" and inverse:
        pairs = [(who, state.home if state.is_person(firm) else firm) for who, firm in pairs]
    pairs = [pair for pair in pairs if _fits(frame, predicate, *pair)]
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
    former = [p for p in frame.rest[1:] if p.prep in ("from", "instead of")]
    by_object = state.context.policy.cardinality(new.claim) == Cardinality.ONE_PER_OBJECT
    for phrase in former + phrases(clause.rejected):
        wrong = clause.stance == Stance.CORRECTS and not phrase.prep
        for old in objects_of(state, phrase, new.predicate):
            holder = by_object and state.is_person(old)
            subject, thing = (old, new.object) if holder else (new.subject, old)
            known = state.links(new.predicate, subject=subject, object=thing)
            alike = not wrong and (holder or state.kind(old) == state.kind(new.object))
            if old.id not in (new.subject.id, new.object.id) and (known or alike):
                stance = Stance.DENIES if wrong else Stance.ENDS
                link(state, clause, (subject, new.predicate, thing), stance, successor=new)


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
    kinds = {state.kind(holder) for holder in holders}
    if not holders or kinds - {EntityKind.PERSON, EntityKind.THING, EntityKind.TEAM}:
        return False
    if (frame.words[0] == "hand" and frame.after("to")) or phrase.units[0].tag == "VBG":
        return False
    faint = " ".join(frame.words) in _FAINT
    valued = not phrase.names and any(is_valued(fact, holders[0]) for fact in state.facts)
    sure = kinds == {EntityKind.PERSON} and not valued
    account = any(noun.lemma == "account" for noun in phrase.nouns)
    done = False
    for thing in things_in(state, phrase, loosely=sure and not faint and not phrase.indefinite):
        held = account or state.links("leads", "owns", object=thing)
        if state.is_person(thing) and not held:
            if frame.words[0] in ("manage", "oversee"):
                done = assert_pairs(frame, "reports_to", [(thing, holder) for holder in holders])
        elif held or (not faint and (sure or phrase.names or state.kind(thing) in GROUPS)):
            leading = not _LEADING.isdisjoint(frame.words) and not account
            predicate = holding_predicate(state, thing, leading)
            own = {f.predicate for f in state.live(subject=holders[0], object=thing)}
            if frame.wording.stance == Stance.ENDS and own == {"member_of"}:
                predicate = "member_of"
            done = assert_pairs(frame, predicate, [(holder, thing) for holder in holders])
            state.thing = thing
    return done
