"""The small words that turn a clause about one thing into a clause about its opposite.

"Orders over £50" and "orders under £50" share every word that a topic is made of, as do "Elm owes
us" and "we owe Elm". So a topic also notes which side it takes on each axis that its clause has.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import chain, pairwise

from extraction.entities.linking import core, gender_of
from extraction.entities.reading_state import ReadingState
from extraction.entities.topics import Sides
from extraction.text.clauses import Clause
from extraction.text.phrases import phrases
from extraction.text.units import Class, Unit
from extraction.values.amounts import Amount
from extraction.vocabulary.lexicon import (
    AUDIENCE,
    TITLES,
    Phrasebook,
    concept,
    entries,
    listed,
    table,
)
from graph.claims import EntityKind, Stance

_Side = tuple[str, str]


def _book(name: str) -> Phrasebook[list[str]]:
    lines = table("sides")[name].items()
    return Phrasebook((entry, side.split()) for side, text in lines for entry in entries(text))


_BEFORE, _AFTER, _CASES = map(_book, ("before", "after", "cases"))
_OPPOSITES, _PERIODS = map(_book, ("opposites", "periods"))
_PAYING, _CHARGING = listed("sides", "money", "paying"), listed("sides", "money", "charging")
_OPPOSITE = {"over": "under", "under": "over", "pays": "is paid", "is paid": "pays"}
_PASSED_OVER = (Class.DET, Class.POSS, Class.FILLER)
_OF_VALUE = "value"


def sides_of(state: ReadingState, clause: Clause, value: Collection[Unit]) -> Sides:
    taken: dict[str, set[str]] = defaultdict(set)
    units = [*clause.lead, *clause.units, *clause.condition]
    for axis, side in chain(
        _governed(state, clause, units, value),
        _cases(clause),
        ((axis, side) for _, _, (axis, side) in _OPPOSITES.within(units)),
        _doer(clause, value),
        _payers(state, clause),
        _titles(units, value),
        _periods(units, value),
    ):
        taken[axis].add(side)
    # "Staff and volunteers" takes no side.
    return tuple((axis, sides.pop()) for axis, sides in taken.items() if len(sides) == 1)


def are_opposed(said: Sides, known: Sides) -> bool:
    theirs = dict(known)
    counted = (pair for pair in said if not is_of_value(pair[0]))
    return any(theirs.get(axis, side) != side for axis, side in counted)


def is_of_value(axis: str) -> bool:
    """News may turn such an axis round, as the value changes."""
    return axis.startswith(_OF_VALUE)


def _governed(
    state: ReadingState, clause: Clause, units: list[Unit], value: Collection[Unit]
) -> Iterator[_Side]:
    """ "Over £50", "six or more", "before tax", "without breakfast", "to York"."""
    words = [unit for unit in units if unit.cls not in _PASSED_OVER or unit.word == "no"]
    marks = [(start, end, meaning) for start, end, meaning in _BEFORE.within(words)]
    marks += [(start, start - 1, meaning) for start, _, meaning in _AFTER.within(words)]
    for start, governed, (axis, side) in marks:
        unit = words[governed] if 0 <= governed < len(words) else None
        if unit is None or not _fits(state, clause, axis, unit):
            continue
        if axis == "size" and any(u.word in ("no", "not", "never") for u in words[:start]):
            side = _OPPOSITE[side]
        yield (f"{_OF_VALUE} {axis}" if unit in value else f"{axis} {_anchor(unit)}"), side


def _fits(state: ReadingState, clause: Clause, axis: str, unit: Unit) -> bool:
    if axis in ("size", "extent"):
        return unit.value is not None
    if axis == "way":
        # In news, "from" and "to" give the old and the new.
        place = unit.cls == Class.NAME and state.kind(unit.things[0]) == EntityKind.PLACE
        return place and clause.stance == Stance.HOLDS
    return unit.cls in (Class.NOUN, Class.ADJ, Class.NAME, Class.VALUE)


def _anchor(unit: Unit) -> str:
    if unit.things:
        return " ".join(core(unit.things[0].name))
    return unit.value.key if unit.value else concept(unit.lemma)


def _cases(clause: Clause) -> Iterator[_Side]:
    """Whom or which case it is about, as its subject, its verb or a "for" says."""
    meant = (p for p in phrases(clause.lead + clause.body) if p.prep == "for")
    units = [*clause.subject, *(u for p in meant for u in p.units), *(a.verb for a in clause.acts)]
    for _, end, (axis, side) in _CASES.within(units):
        # "The new fee" is news, but "new customers" are a case.
        if axis != "standing" or any(unit.lemma in AUDIENCE for unit in units[end : end + 1]):
            yield axis, side


def _doer(clause: Clause, value: Collection[Unit]) -> Iterator[_Side]:
    """Which of two names does it to the other."""
    act = clause.acts[-1] if clause.acts else None
    if not act or act.passive or act.verb.lemma in ("be", "have"):
        return
    first, second = (
        [_anchor(unit) for unit in units if unit.cls == Class.NAME and unit not in value]
        for units in (clause.subject, act.rest)
    )
    if len(first) == len(second) == 1:
        yield " ".join(["doer", concept(act.verb.lemma), *sorted(first + second)]), first[0]


def _payers(state: ReadingState, clause: Clause) -> Iterator[_Side]:
    """Which way money goes."""
    act = clause.acts[-1] if clause.acts else None
    if not act or act.verb.lemma not in _PAYING | _CHARGING:
        return
    doer = "pays" if act.verb.lemma in _PAYING else "is paid"
    other = _OPPOSITE[doer]
    rest = phrases(act.rest)
    parts = [(phrase, other if act.passive else doer) for phrase in clause.subjects[:1]]
    parts += [(phrase, other) for phrase in rest[:1] if not phrase.preps]
    parts += [(phrase, other) for phrase in rest if phrase.prep in ("to", "from")]
    parts += [(phrase, doer) for phrase in rest if phrase.prep == "by" and act.passive]
    for phrase, side in parts:
        for thing in () if phrase.nouns else phrase.named:
            yield f"money {'us' if state.is_home(thing) else ' '.join(core(thing.name))}", side
        if phrase.head and phrase.head.lemma in AUDIENCE | TITLES:
            yield f"money {concept(phrase.head.lemma)}", side


def _titles(units: list[Unit], value: Collection[Unit]) -> Iterator[_Side]:
    for unit in units:
        if unit.cls == Class.NAME and unit not in value and (gender := gender_of(unit.text)):
            yield f"title {_anchor(unit)}", gender


def _periods(units: list[Unit], value: Collection[Unit]) -> Iterator[_Side]:
    """How often, where that stands apart from the value: "5 ml of syrup every hour"."""
    axis = f"{_OF_VALUE} period"
    for unit, after in pairwise([*units, None]):
        amount = Amount.of(unit.value.key) if unit and unit.value else None
        if amount and amount.unit == "time" and unit not in value:
            yield from ((axis, per) for per in amount.per)
        elif unit and unit.word in ("every", "each") and after:
            yield from ((axis, side) for _, (side,) in _PERIODS.at([after], 0))
    apart = [unit for unit, after in pairwise([*units, None]) if unit and not _is_noun(after)]
    for start, _, (side,) in _PERIODS.within(apart):
        if apart[start].word.endswith("ly"):
            yield axis, side


def _is_noun(unit: Unit | None) -> bool:
    return unit is not None and unit.cls in (Class.NOUN, Class.ADJ, Class.NAME)
