"""The last component: offers each asserted clause to the readers, the most specific first."""

from dataclasses import replace

from spacy.language import Language
from spacy.tokens import Doc

from extraction.candidates import Candidate, Mention, Reading, Value, ValueType
from extraction.changes.endings import read_last_day, welcome
from extraction.changes.events import follow_through, read_frame
from extraction.claims.amounts import read_amounts
from extraction.claims.frames import read_verbs
from extraction.claims.purposes import read_named_value
from extraction.claims.roles import read_lists, read_roles
from extraction.claims.verbs import read_other_verb
from extraction.clauses.headings import note_heading
from extraction.entities.reading_state import ReadingState
from extraction.entities.references import remember, resolve_pronouns
from extraction.statements.telling import tellings
from extraction.text.clauses import Clause, Form
from extraction.text.units import Class, extent
from extraction.values.finder import text_key
from extraction.vocabulary.lexicon import word_list
from graph.claims import Stance, entity_id


@Language.component("claims")
def find_claims(doc: Doc) -> Doc:
    state = ReadingState.of(doc)
    for clause in state.clauses:
        resolve_pronouns(state, clause)
        note_heading(state, clause)
        if clause.asserted and _may_be_kept(state, clause):
            _read(state, clause)
        remember(state, clause)
    welcome(state)
    _keep_nicknames(state)
    _drop_returns(state)
    _note_missed(state)
    follow_through(state)
    return doc


def _read(state: ReadingState, clause: Clause) -> None:
    if read_last_day(state, clause):
        return
    read_lists(state, clause)
    if not clause.read:
        read_roles(state, clause)
        read_verbs(state, clause, read_frame)
        read_amounts(state, clause)
    if (not clause.read or _names_beside_figure(clause)) and not read_named_value(state, clause):
        read_other_verb(state, clause)


def _names_beside_figure(clause: Clause) -> bool:
    """ "Elm supplies them at £2" also names the supplier, and "is on Pro with 4 seats" the plan."""
    priced = any(unit.value and unit.used and not unit.is_date for unit in clause.body)
    lemmas = {unit.lemma for unit in clause.body}
    return bool(lemmas & {"upgrade", "downgrade"} or (priced and lemmas & word_list("sourcing")))


def _may_be_kept(state: ReadingState, clause: Clause) -> bool:
    """A long document keeps no claim from a sentence that names nobody, so none is looked for."""
    return not state.is_long_document or any(unit.cls == Class.NAME for unit in clause.sentence)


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
