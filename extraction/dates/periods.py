"""Stretches of the calendar, and those that come round again."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum

from dateutil.relativedelta import relativedelta

ONE_DAY = timedelta(days=1)


class Precision(StrEnum):
    DAY = "DAY"
    WEEK = "WEEK"
    MONTH = "MONTH"
    QUARTER = "QUARTER"
    HALF = "HALF"
    YEAR = "YEAR"
    ROUGH = "ROUGH"
    """Its edges are a guess: "early June", "next spring", "two months ago"."""


class Cycle(StrEnum):
    """How often a date comes round, when it does not say which one is meant."""

    WEEKLY = "WEEKLY"
    MONTHLY = "MONTHLY"
    YEARLY = "YEARLY"


_MONTHS = {Precision.MONTH: 1, Precision.QUARTER: 3, Precision.HALF: 6, Precision.YEAR: 12}


@dataclass(frozen=True, slots=True)
class Period:
    """From `start`, up to but not including `end`."""

    start: date
    end: date
    precision: Precision

    @property
    def last(self) -> date:
        return self.end - ONE_DAY


def length(unit: Precision, count: int = 1) -> relativedelta:
    if unit in _MONTHS:
        return relativedelta(months=_MONTHS[unit] * count)
    return relativedelta(days=count * (7 if unit is Precision.WEEK else 1))


def around(day: date, unit: Precision = Precision.DAY, shift: int = 0) -> Period:
    """The calendar unit that holds a day, or one `shift` units on. Weeks begin on Monday."""
    if unit is Precision.WEEK:
        day -= timedelta(days=day.weekday())
    elif unit in _MONTHS:
        day = date(day.year, day.month - (day.month - 1) % _MONTHS[unit], 1)
    start = day + length(unit, shift)
    return Period(start, start + length(unit), unit)


def weekday_in(week: date, weekday: int) -> Period:
    return around(week + timedelta(days=weekday - week.weekday()))


def third(period: Period, index: int) -> Period:
    """The early, middle or late part."""
    days = (period.end - period.start).days
    start, end = (period.start + timedelta(days=round(days * n / 3)) for n in (index, index + 1))
    if days > 80:
        start, end = (around(edge + 5 * ONE_DAY, Precision.MONTH).start for edge in (start, end))
    return Period(start, end, Precision.ROUGH) if start < end else period


def add_working_days(day: date, count: int) -> date:
    for _ in range(abs(count)):
        day += ONE_DAY if count > 0 else -ONE_DAY
        while day.weekday() > 4:
            day += ONE_DAY if count > 0 else -ONE_DAY
    return day


def existing(make: Callable[[int], Period], numbers: Iterable[int]) -> list[Period]:
    """Leaves out what the calendar does not have, such as 29 February in most years."""
    periods = []
    for number in numbers:
        with suppress(ValueError, OverflowError):
            periods.append(make(number))
    return periods
