"""Makes one unit of each value in a sentence."""

import re
from dataclasses import replace
from datetime import date

from extraction.candidates import Span, Value, ValueType
from extraction.entities.reading_state import ReadingState
from extraction.text.units import OPEN, Class, Unit, joined
from extraction.values import Found
from extraction.values.finder import literal, text_key
from extraction.vocabulary.lexicon import listed, table

_WORDINGS = listed("grammar", "lists", "wordings")
_EVERY: dict[str, str] = table("grammar")["frequencies"]
_QUOTATION = re.compile(r'(?<!\w)"(\w[^"\n]{1,80}?)[.,]?"(?!\w)')


def with_values(
    state: ReadingState, text: str, units: list[Unit], values: list[Found]
) -> list[Unit]:
    for found in values:
        start, end = found.span.start, found.span.end
        if end <= units[0].start or start >= units[-1].end:
            continue
        inside = [i for i, unit in enumerate(units) if unit.start < end and unit.end > start]
        if (
            not inside
            or any(units[i].cls in (Class.NAME, Class.VALUE) for i in inside)
            or ("@" in found.value.text and all(units[i].cls == Class.FILLER for i in inside))
        ):
            continue
        if _is_namesake_of_month(state, units, inside):
            continue
        value = joined([units[i] for i in inside], text, Class.VALUE)
        if found.value.type == "NAME" and (known := state.linker.named(value.text)):
            # A code that a record has made the name of something.
            value.cls, value.things = Class.NAME, (known[0],)
            units[inside[0] : inside[-1] + 1] = [value]
            continue
        value.value = found.value
        if found.alternative and _is_a_length(units, inside[0]):
            value.value = found.alternative
        units[inside[0] : inside[-1] + 1] = [value]
    return units


def _is_a_length(units: list[Unit], i: int) -> bool:
    """ "Refunds are paid in 30 days" gives no date, but "she will leave in 30 days" does."""
    return not any(unit.word == "will" or unit.tag == "VBG" for unit in units[:i])


def _is_namesake_of_month(state: ReadingState, units: list[Unit], inside: list[int]) -> bool:
    i = inside[0]
    if inside[1:] or not units[i].text.istitle() or units[i].word.endswith("day"):
        return False
    if units[i].word not in ("april", "may", "june", "august", "jan"):
        return False
    surname = units[i + 1 : i + 2] and units[i + 1].text.istitle() and units[i + 1].cls in OPEN
    dated = i and units[i - 1].word in ("in", "from", "until", "since", "of", "by")
    known = any(map(state.is_person, state.linker.with_word(units[i].word)))
    return bool(surname or (known and not dated))


def quotations_in(text: str) -> list[Found]:
    """A slogan or a title in quotation marks is one value, whatever its words."""
    if '"' not in text or _WORDINGS.isdisjoint(re.findall("[a-z]+", text.lower())):
        return []
    found = [match for match in _QUOTATION.finditer(text) if " " in match[1]]
    return [Found(Span(*m.span(1)), Value(m[1], text_key(m[1]), ValueType.NAME)) for m in found]


def with_frequency(day: date, text: str, units: list[Unit]) -> list[Unit]:
    """ "Is billed monthly" gives a length of time, but "the monthly fee" does not."""
    if any(unit.value and not unit.is_date for unit in units):
        return units
    for i in reversed(range(1, len(units))):
        if i >= len(units) or units[i].value:
            continue
        each = units[i - 1].word in ("every", "each") and f"1 {units[i].word}" in _EVERY.values()
        length = f"1 {units[i].word}" if each else _EVERY.get(units[i].word)
        describes = units[i + 1 :] and units[i + 1].cls in (Class.NOUN, Class.ADJ, Class.NAME)
        if length and not describes and (each or units[i - 1].cls not in (Class.DET, Class.POSS)):
            unit = joined(units[i - each : i + 1], text, Class.VALUE)
            unit.value = replace(literal(length, day), text=unit.text)
            units[i - each : i + 1] = [unit]
    return units
