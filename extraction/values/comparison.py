"""How two values bear on each other. Only their keys and texts are used, as those are stored."""

import re
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import pairwise

from extraction.candidates import Value
from extraction.dates import Cycle, whole_date
from extraction.dates.named import WEEKDAY_NAME
from extraction.numerals import plain
from extraction.values import units
from extraction.values.amounts import Amount

_YEAR = re.compile(r"(?:1[5-9]|2[01])\d\d")


def agrees(said: Value, known: Value) -> bool:
    """Whether what is said is the known value, or a less exact form of it."""
    if said.key == known.key:
        return True
    match _kind(said), _kind(known):
        case "amount", "amount":
            return _amount_agrees(said, known)
        case "date", "date":
            return _date_agrees(said, known)
        case "amount", "date":
            return _is_year(said) and all(str(d.year) == said.text.strip() for d in _days(known))
        case "date", "amount":
            year = known.text.strip()
            return said.key == f"date:{year}-01-01..{year}-12-31"
        case "date", "weekly":
            return _cycle(said) is Cycle.WEEKLY and _weekday(said) == _body(known)
        case "time", "time" | "date":
            return _less_exact(_body(said), _clock(known), " ")
        case "amount" | "version", "version":
            return _less_exact(_version(said), _body(known), ".")
        case "version", "amount":
            return _body(said) == _version(known)
    return False


def comparable(a: Value, b: Value) -> bool:
    """Whether they measure the same thing, and so could be rival values of one attribute."""
    first, second = _dimension(a), _dimension(b)
    if first == second:
        return True
    for bare, dimension in ((a, second), (b, first)):
        if _dimension(bare) == "amount:" and (
            dimension.startswith(("amount:", "version")) or (dimension == "date" and _is_year(bare))
        ):
            return True
    return {first, second} == {"date", "time"} and bool(_clock(a) and _clock(b))


def in_unit_of(said: Value, known: Value) -> Value:
    """What an amount means as a new value for a known one, whose unit or rate it leaves out.

    After "$900 a month", "make that 950" is $950 a month. Any other value is unchanged.
    """
    new, old = Amount.of(said.key), Amount.of(known.key)
    if not new or not old or new.unit not in ("", old.unit):
        return said
    if not new.unit:
        new = replace(new, unit=old.unit).times(_written_factor(known))
    new = replace(new, per=new.per or old.per)
    return Value(said.text, new.key, new.type)


def _kind(value: Value) -> str:
    return value.key.partition(":")[0]


def _body(value: Value) -> str:
    return value.key.partition(":")[2]


def _dimension(value: Value) -> str:
    if amount := Amount.of(value.key):
        return "amount:" + units.DIMENSIONS.get(amount.unit, amount.unit)
    return "date" if _kind(value) == "weekly" else _kind(value)


def _less_exact(said: str, known: str, separator: str) -> bool:
    return said == known or known.startswith(said + separator)


def _version(value: Value) -> str:
    """A number's key has lost the last digit of 3.10."""
    return _body(value) if _kind(value) == "version" else value.text.strip()


def _amount_agrees(said: Value, known: Value) -> bool:
    new, old = Amount.of(said.key), Amount.of(known.key)
    if not new or not old or not new.per <= old.per:
        return False
    if new.unit:
        return (new.sizes, new.unit) == (old.sizes, old.unit)
    return new.times(_written_factor(known)).sizes == old.sizes


def _written_factor(known: Value) -> Decimal:
    """How many stored units make the one it was written in: a bare 150 means 150 ms, not 150 s."""
    amount = Amount.of(known.key)
    words = re.findall(r"[^\W\d]+|%", plain(known.text))
    for spelling in (*map(" ".join, pairwise(words)), *words):
        unit, factor = units.UNITS.get("day" if spelling == "net" else spelling, ("", None))
        if factor and amount and unit == amount.unit:
            return factor
    return Decimal(1)


def _is_year(value: Value) -> bool:
    return bool(_YEAR.fullmatch(value.text.strip()))


def _days(value: Value) -> tuple[date, date]:
    """The first and the last."""
    days = _body(value).partition("T")[0].split("..")
    return date.fromisoformat(days[0]), date.fromisoformat(days[-1])


def _clock(value: Value) -> str:
    return _body(value) if _kind(value) == "time" else _body(value).partition("T")[2]


def _cycle(value: Value) -> Cycle | None:
    when = whole_date(value.text.strip().removesuffix("."), _days(value)[0])
    return when.cycle if when else None


def _weekday(value: Value) -> str | None:
    named = re.search(rf"\b{WEEKDAY_NAME}", plain(value.text))
    return named[0][:3] if named else None


def _date_agrees(said: Value, known: Value) -> bool:
    if _clock(said) and not _less_exact(_clock(said), _clock(known), " "):
        return False
    (first, last), (known_first, known_last) = _days(said), _days(known)
    when = whole_date(said.text.strip().removesuffix("."), first)
    if when and when.ranged:
        # A stay from 3 to 12 May is not a vaguer way to say 5 May.
        return when.cycle is Cycle.YEARLY and all(
            (a.month, a.day) == (b.month, b.day)
            for a, b in ((first, known_first), (last, known_last))
        )
    if first <= known_first and known_last <= last:
        return True
    cycle = when.cycle if when else None
    if cycle is Cycle.WEEKLY:
        return known_first == known_last and _weekday(said) == _weekday(known)
    if cycle is Cycle.MONTHLY:
        return first == last and known_first == known_last and first.day == known_first.day
    if cycle is Cycle.YEARLY and first == last:
        weekday_fits = not _weekday(said) or first.weekday() == known_first.weekday()
        same_day = (first.month, first.day) == (known_first.month, known_first.day)
        return weekday_fits and same_day and known_first == known_last
    if cycle is Cycle.YEARLY:
        again = whole_date(said.text.strip().removesuffix("."), known_first)
        return bool(again and again.start <= known_first and known_last < again.end)
    return False
