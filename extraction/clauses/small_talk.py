"""Tells passing the time from stating something that a team would want kept."""

from extraction.candidates import ValueType
from extraction.entities.reading_state import ReadingState
from extraction.text.clauses import Clause
from extraction.text.units import Class, Unit
from extraction.vocabulary.lexicon import CUES, word_list
from graph.claims import SourceKind

_PERSONAL = word_list("personal")


def is_small_talk(state: ReadingState, clause: Clause) -> bool:
    """A person's sentence of feelings or of themselves, with no figure and no third party in it."""
    if state.message.kind != SourceKind.PERSON:
        return False
    sentence = clause.sentence
    if clause.says("must") or any(_is_definite(state, unit) for unit in sentence):
        return False
    felt = any(cue in ("opinion", "courtesy") for _, _, cue in CUES.within(clause.units))
    return felt or sentence[-1].text == "!" or any(u.word in _PERSONAL for u in clause.units)


def _is_definite(state: ReadingState, unit: Unit) -> bool:
    if unit.cls == Class.NAME:
        return any(thing.name not in state.speakers for thing in unit.things)
    return unit.value is not None and not unit.is_date


def is_chatty(state: ReadingState) -> bool:
    """Whether the message as a whole is small talk. Its vaguer clauses then found no attribute."""
    if state.chatty is None:
        idle = sum(is_small_talk(state, clause) for clause in state.clauses)
        state.chatty = idle >= 2 and 2 * idle >= len(state.clauses) and not _is_of_work(state)
    return state.chatty


def _is_of_work(state: ReadingState) -> bool:
    """Whether it has a sum of money, or names something that has a place in a relationship."""
    units = [unit for sentence in state.sentences for unit in sentence]
    named = {
        t.id for u in units if u.cls == Class.NAME and _is_definite(state, u) for t in u.things
    }
    related = (end for f in state.context.facts if f.object for end in (f.subject, f.object))
    money = any(unit.value and unit.value.type == ValueType.MONEY for unit in units)
    return money or (bool(named) and any(end.id in named for end in related))
