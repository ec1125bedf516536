"""What the forms of a date are made of, and how the longest one at a place is read."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date

from extraction.dates.periods import Cycle, Period, existing

MAX_NESTING = 3
"""As in "the Friday of the last week of next month"."""

Options = Callable[[date], list[Period]]
"""The periods that could be meant, near a given day."""


@dataclass(frozen=True, slots=True)
class Phrase:
    end: int
    near: Options
    cycle: Cycle | None = None
    sure: bool = True
    """False for words that are often something else ("May", "the 3rd") and have no support."""
    ranged: bool = False

    def each(self, change: Callable[[Period], Period]) -> "Phrase":
        def near(day: date) -> list[Period]:
            periods = self.near(day)
            return existing(lambda index: change(periods[index]), range(len(periods)))

        return replace(self, near=near, sure=True)


@dataclass(frozen=True, slots=True)
class Page:
    """A text, and what its dates are read from."""

    written: str
    text: str
    """`written`, made plain."""
    day: date
    day_first: bool
    forms: "tuple[Form, ...]"
    depth: int = 0

    def read(self, at: int) -> Phrase | None:
        """The longest date that begins here."""
        best = None
        for form in self.forms if self.depth <= MAX_NESTING else ():
            if match := form.pattern.match(self.text, at):
                with suppress(ValueError, OverflowError):
                    phrase = form.build(replace(self, depth=self.depth + 1), match)
                    if phrase and (not best or phrase.end > best.end) and phrase.near(self.day):
                        best = phrase
        return best

    def before(self, at: int, pattern: str) -> re.Match[str] | None:
        """A match for the words that lead up to a place."""
        return re.compile(rf"(?:{pattern}) *\Z").search(self.text, max(0, at - 80), at)

    def after(self, at: int, pattern: str) -> re.Match[str] | None:
        return re.compile(pattern).match(self.text, at)


Build = Callable[[Page, re.Match[str]], Phrase | None]


@dataclass(frozen=True, slots=True)
class Form:
    pattern: re.Pattern[str]
    build: Build


class Forms(list[Form]):
    def of(self, *patterns: str) -> Callable[[Build], Build]:
        """Declares a function as the reader of some patterns. A space stands for any spaces."""

        def declare(build: Build) -> Build:
            for pattern in patterns:
                self.append(Form(re.compile(re.sub(r" (?![*?]|[^\[]*\])", " +", pattern)), build))
            return build

        return declare


def fixed(end: int, period: Period, sure: bool = True) -> Phrase:
    return Phrase(end, lambda _: [period], sure=sure)


def yearly(end: int, make: Callable[[int], Period], year: int | None, sure: bool = True) -> Phrase:
    """In the year given, or else in any."""
    if year is not None:
        return fixed(end, make(year), sure)

    def near(day: date) -> list[Period]:
        close = existing(make, range(day.year - 1, day.year + 2))
        return close if len(close) == 3 else existing(make, range(day.year - 4, day.year + 5))

    return Phrase(end, near, Cycle.YEARLY, sure)
