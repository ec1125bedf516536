"""Which sentences assert or prescribe something, of what type each is, and whom it names."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from extraction.candidates import Mention, Telling
from extraction.claims.links import memory_type
from extraction.clauses.small_talk import is_chatty, is_small_talk
from extraction.entities.reading_state import ReadingState
from extraction.text.clauses import Clause, Form
from extraction.text.units import Class, extent
from extraction.vocabulary.lexicon import listed
from graph.claims import MemoryType, SourceKind

_RULING = listed("statements", "ruling")
_DOCUMENT = SourceKind.DOCUMENT
_UNMEANT = frozenset({"hedge", "disclaimer"})


def tellings(state: ReadingState) -> Iterator[Telling]:
    for _, group in groupby(state.clauses, lambda clause: id(clause.sentence)):
        clauses = list(group)
        if meant := [clause for clause in clauses if _tells(state, clause)]:
            whole = any(clause.form != Form.FRAGMENT for clause in meant)
            span, named = extent(clauses[0].sentence), _named(state, clauses[0])
            yield Telling(span, _type(meant), named, whole or state.message.kind != _DOCUMENT)


def _tells(state: ReadingState, clause: Clause) -> bool:
    if clause.form == Form.APPOSITION or clause.sentence[-1].text == "?":
        return False
    if state.message.kind == _DOCUMENT:
        # "If you are ill, tell your lead" gives no claim, and is a rule all the same.
        return clause.asserted or not (clause.shelved or clause.cues & _UNMEANT)
    if not clause.asserted or "courtesy" in clause.cues:
        return False
    if clause.form == Form.COMMAND:
        return clause.says(*_RULING)
    if clause.form == Form.FRAGMENT:
        return any(unit.value for unit in clause.units)
    idle = is_small_talk(state, clause) and memory_type(clause) == MemoryType.FACT
    return not idle and not is_chatty(state)


def _type(clauses: list[Clause]) -> MemoryType:
    # "Select a client" and "if you would like to" tell of no decision and no preference.
    told = [c for c in clauses if c.asserted and c.form != Form.COMMAND and not c.says("you")]
    marked = [type_ for type_ in map(memory_type, told) if type_ != MemoryType.FACT]
    past = all(clause.acts and clause.body[0].tag == "VBD" for clause in clauses)
    return marked[0] if marked else MemoryType.EVENT if past else MemoryType.FACT


def _named(state: ReadingState, clause: Clause) -> tuple[Mention, ...]:
    things = (t for unit in clause.sentence if unit.cls == Class.NAME for t in unit.things[:1])
    named = {thing.id: state.linker.current(thing) for thing in things}
    known = state.linker.known
    return tuple(replace(m, known_id=m.id if m.id in known else None) for m in named.values())
