"""The last component: offers each asserted clause to the readers, the most specific first."""

from dataclasses import replace

from spacy.language import Language
from spacy.tokens import Doc

from extraction.candidates import Candidate, Mention, Reading, Value, ValueType
from extraction.changes.endings import read_farewell, read_last_day, welcome
from extraction.changes.events import follow_through, read_frame
from extraction.claims.amounts import read_amounts
from extraction.claims.answers import answered
from extraction.claims.frames import read_verbs
from extraction.claims.links import link, stance_of
from extraction.claims.purposes import read_named_value
from extraction.claims.relations import holding_predicate
from extraction.claims.roles import read_roles
from extraction.claims.verbs import read_other_verb
from extraction.clauses.headings import note_heading
from extraction.clauses.timing import word_before
from extraction.entities.reading_state import ReadingState
from extraction.entities.references import remember, resolve_pronouns, things_in
from extraction.statements.telling import tellings
from extraction.text.clauses import Clause, Form
from extraction.text.phrases import phrases
from extraction.text.units import Class, extent
from extraction.values.finder import text_key
from graph.claims import EntityKind, Stance, entity_id

_BUYING = frozenset({"buy", "source", "order", "get", "purchase"})
_SUPPLYING = frozenset({"supply", "provide", "deliver", "handle"})


@Language.component("claims")
def find_claims(doc: Doc) -> Doc:
    state = ReadingState.of(doc)
    for clause in state.clauses:
        resolve_pronouns(state, clause)
        note_heading(state, clause)
        if clause.asserted:
            _read(state, clause)
        remember(state, clause)
    welcome(state)
    _keep_nicknames(state)
    _drop_returns(state)
    _note_missed(state)
    _read_answer(state)
    follow_through(state)
    return doc


def _read_answer(state: ReadingState) -> None:
    """A mere yes changes what is known, but founds nothing: most questions are passing ones."""
    clauses = answered(state)
    state.clauses += clauses
    before = list(state.candidates)
    for clause in clauses:
        resolve_pronouns(state, clause)
        if not clause.tentative:
            _read(state, clause)
    slot = state.context.policy.slot
    known = {slot(fact.claim) for fact in state.context.facts}
    for claim in [c for c in state.candidates if clauses and c not in before]:
        placed = not claim.doubt and slot(claim.claim) in known
        if not placed and not (claim.object and claim.stance == Stance.CHANGES):
            state.withdraw(claim)


def _read(state: ReadingState, clause: Clause) -> None:
    if (
        read_last_day(state, clause)
        or read_farewell(state, clause)
        or _read_possession(state, clause)
    ):
        return
    read_roles(state, clause)
    read_verbs(state, clause, read_frame)
    read_amounts(state, clause)
    regraded = clause.says("upgraded", "downgraded") and clause.read
    if regraded or _names_beside_figure(clause):
        read_named_value(state, clause)
    if clause.read:
        return
    if not read_named_value(state, clause):
        read_other_verb(state, clause)


def _names_beside_figure(clause: Clause) -> bool:
    """ "We buy eggs from Elm at £2" and "Elm supplies them at £2" also say who the supplier is."""
    verbs = {act.verb.lemma for act in clause.acts}
    figures = [u for u in clause.body if u.value and u.used and not u.is_date]
    if verbs == {"be"} and any(u.lemma in ("plan", "tier") for u in clause.body):
        return any(word_before(clause, unit) == "with" for unit in figures)
    if verbs & _BUYING:
        return clause.says("from") and bool(figures)
    return bool(verbs & _SUPPLYING) and any(
        word_before(clause, u) in ("at", "for") for u in figures
    )


def _read_possession(state: ReadingState, clause: Clause) -> bool:
    """ "The Elm account is mine", and "Ops team: Ada, Bo"."""
    if (
        not clause.subjects
        or not clause.acts
        or clause.acts[-1].verb.lemma not in ("be", "become", "stay", "remain")
    ):
        return False
    rest = [phrase for phrase in phrases(clause.acts[-1].rest) if not phrase.is_date]
    stance = stance_of(state, clause)
    if not rest or rest[0].preps or not stance:
        return False
    last = rest[0].units[-1]
    owner = rest[0].possessor if last.cls == Class.GENITIVE else last
    if last.cls == Class.GENITIVE or last.word in ("mine", "yours", "his", "hers"):
        things = (
            things_in(state, clause.subjects[0], loosely=True) if owner and owner.things else ()
        )
        for thing in things:
            assert owner
            link(state, clause, (owner.things[0], holding_predicate(state, thing), thing), stance)
        return bool(things)
    listed = clause.form == Form.PAIR and all(p.named and not p.preps for p in rest)
    people = tuple(t for phrase in (rest if listed else rest[:1]) for t in phrase.named)
    if (
        people
        and all(state.kind(p) in (EntityKind.PERSON, EntityKind.THING) for p in people)
        and (people[1:] or clause.form == Form.PAIR)
    ):
        if not any(map(state.is_person, people)) or clause.subjects[0].possessor:
            return False
        teams = [
            t for t in things_in(state, clause.subjects[0]) if state.kind(t) == EntityKind.TEAM
        ]
        for person in people if teams else ():
            link(state, clause, (person, "member_of", teams[0]), stance)
        return bool(teams)
    return False


def _note_missed(state: ReadingState) -> None:
    """A claim must not pass for the whole of a sentence that says more."""
    claiming = {id(clause.sentence) for clause in state.clauses if clause.read}
    for clause in state.clauses:
        missed = clause.asserted and not clause.read and clause.form == Form.FULL and clause.subject
        telling = any(unit.cls in (Class.NAME, Class.VALUE) for unit in clause.body)
        if missed and (telling or id(clause.sentence) in claiming):
            state.unread.append(extent(clause.units))


def _drop_returns(state: ReadingState) -> None:
    """ "Then it goes back to Ada" is what the rules do after a cover. Stated, it would undo it."""
    slot = state.context.policy.slot
    for cover in [c for c in state.candidates if c.valid_from and c.valid_to]:
        if cover in state.candidates and " back " in cover.span.of(state.message.text):
            rivals = (c for c in state.candidates if c.span == cover.span and c is not cover)
            for rival in [c for c in rivals if slot(c.claim) == slot(cover.claim)]:
                if rival.stance == Stance.CHANGES:
                    state.candidates.remove(rival)


def _keep_nicknames(state: ReadingState) -> None:
    """A name is stored with a claim, so one that no other claim carries is a claim itself."""
    carried = {m.id for c in state.candidates for m in (c.subject, c.object, *c.about) if m}
    for person, nickname, span in state.nicknames:
        if person.id not in carried:
            value = Value(nickname, text_key(nickname), ValueType.NAME)
            content = f"{person.name} is known as {nickname}."
            state.add(
                Candidate(
                    subject=person, predicate="nickname", value=value, span=span, content=content
                )
            )


def reading_of(doc: Doc) -> Reading:
    state = ReadingState.of(doc)
    return Reading(
        tuple(_final(state, candidate) for candidate in state.candidates),
        tuple(state.unread),
        tuple(extent(units) for units in doc.user_data["sentences"]),
        tuple(tellings(state)),
    )


def _final(state: ReadingState, candidate: Candidate) -> Candidate:
    """With all that the whole message has shown of each entity's name and kind."""

    def settled(mention: Mention) -> Mention:
        now = state.linker.current(mention)
        new = now.id not in state.linker.known and now.id == entity_id(now.name)
        return replace(now, known_id=None) if new else now

    return replace(
        candidate,
        subject=settled(candidate.subject),
        object=candidate.object and settled(candidate.object),
        about=tuple(map(settled, candidate.about)),
        successor=candidate.successor and _final(state, candidate.successor),
    )
