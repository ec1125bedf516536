"""What a message's title and headings say of the lines under them, and of who "we" are."""

from itertools import pairwise

from extraction.candidates import Mention
from extraction.entities.linking import core
from extraction.entities.reading_state import US, ReadingState
from extraction.text.clauses import Clause, Form
from extraction.text.phrases import Phrase, phrases
from extraction.text.units import Class, Unit
from graph.claims import EntityKind, SourceKind

_FIRMS = (EntityKind.ORGANISATION, EntityKind.THING)


def note_heading(state: ReadingState, clause: Clause) -> None:
    _note_home(state, clause)
    place = state.clauses.index(clause)
    if clause.section and clause.section is not state.clauses[place - 1].section:
        _enter_section(state, clause)
    if clause.sentence is state.clauses[0].sentence and state.message.kind == SourceKind.DOCUMENT:
        _note_title(state, clause)


def _named(state: ReadingState, units: list[Unit]) -> list[tuple[Phrase, Mention]]:
    named = [
        (p, t) for p in phrases(units) for u in p.names if u.cls == Class.NAME for t in u.things
    ]
    return [(phrase, thing) for phrase, thing in named if not state.is_surely_person(thing)]


def _note_home(state: ReadingState, clause: Clause) -> None:
    """ "We at Elm", "here at Elm"."""
    for before, phrase in pairwise(phrases(clause.lead + clause.units)):
        here = any(
            u.word == "here" and 0 < phrase.units[0].start - u.end < 9 for u in clause.sentence
        )
        if phrase.prep == "at" and phrase.named and (here or before.units[-1].word in ("we", "us")):
            state.named_home = phrase.named[0]
            state.linker.settle(state.named_home, EntityKind.ORGANISATION)
            for unit in (u for u in clause.units if u.word in ("we", "us", "our")):
                unit.things = (state.named_home,)


def _enter_section(state: ReadingState, clause: Clause) -> None:
    named = _named(state, clause.section)
    people = [t for u in clause.section for t in u.things if state.is_surely_person(t)]
    title = " ".join(unit.text for unit in clause.section if unit.cls != Class.FILLER)
    thing = named[-1][1] if named else next(iter(people or state.linker.named(title or "?")), None)
    titled = state.message.text.lstrip().startswith("# ") and clause.section[0].start < 5
    if not thing and title and titled and any(c.form == Form.PAIR for c in state.clauses):
        # The fields under a document's title are of whatever it names.
        thing = state.linker.add(title, EntityKind.THING)
    state.heading = state.focus = state.thing = thing or state.named_home
    state.person = people[0] if people else state.person


def _note_title(state: ReadingState, clause: Clause) -> None:
    """A document's title says whose it is: "Travel policy at Elm Ltd"."""
    units = clause.body if clause.form == Form.FRAGMENT else clause.lead
    named = _named(state, units or (clause.subject if clause.form == Form.PAIR else []))
    if not named or state.named_home:
        return
    if clause.form == Form.FRAGMENT and not any(u.value and not u.is_date for u in units):
        state.heading = state.focus = named[-1][1]
    for phrase, thing in named:
        open_question = state.is_home(thing) or state.home.id == US.id
        owner = phrase.prep == "at" or (bool(core(thing.name)[1:]) and not state.has_sections)
        if state.kind(thing) in _FIRMS and open_question and owner:
            state.named_home = thing
            return
