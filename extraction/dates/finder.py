"""Finds the dates in a text, joins them into ranges, and settles which day each one means."""

import datetime as dt
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum

from extraction.candidates import Span
from extraction.dates import named, relative
from extraction.dates.grammar import Page, Phrase
from extraction.dates.periods import Cycle, Period, Precision
from extraction.dates.times import Clock, read_time
from extraction.numerals import plain


class Tense(StrEnum):
    PAST = "PAST"
    FUTURE = "FUTURE"


class Cue(StrEnum):
    """What the words before a date make of it."""

    FROM = "FROM"
    AFTER = "AFTER"
    UNTIL = "UNTIL"
    THROUGH = "THROUGH"
    BY = "BY"
    BEFORE = "BEFORE"
    ON = "ON"


@dataclass(frozen=True, slots=True)
class When:
    span: Span
    """The date alone, without its cue. A range includes its "from" or "between"."""
    start: date
    end: date
    """The day after the last."""
    precision: Precision
    cue: Cue | None = None
    ranged: bool = False
    """Whether it is a stated stretch of time, not a date that is only known roughly."""
    clock: Clock | None = None
    cycle: Cycle | None = None
    """Set when the words leave open which week, month or year is meant."""
    parts: "tuple[When, ...]" = ()
    """The two ends of a range, for a reader that takes them for an old date and a new one."""

    @property
    def time(self) -> dt.time | None:
        return self.clock.time if self.clock else None


_FORMS = (*named.forms, *relative.forms)
_ANY_DATE = re.compile(
    rf"\d|\b(?:{named.MONTH_NAME}|{named.WEEKDAY_NAME}|to(?:day|night|mo)|tmr|yesterday|eo[dwmqy]\b"
    r"|cob\b|day|week|fortnight|month|quarter|year|morning|afternoon|evening|night|spring|summer"
    r"|autumn|fall|winter|christmas|xmas|easter|halloween|thanksgiving"
    r"|the (?:first|second|third|[a-z-]+th|twenty|thirty)\b)"
)
_WORD_START = re.compile(r"(?<![\w$£€¥#@/.+'])(?<!\w-)(?<!\d[,:])\w")
_CUES = {
    Cue.THROUGH: r"through(?: to)?|thru|(?:to|until) and including",
    Cue.FROM: r"from|since|as (?:of|at)|w\.?e\.?f\.?"
    r"|(?:effective|starting|beginning|commencing)(?: on| in| at)?",
    Cue.AFTER: "after",
    Cue.UNTIL: r"untill?|till?|up to",
    Cue.BY: r"by|no later than|on or before",
    Cue.BEFORE: r"before|prior to|ahead of",
    Cue.ON: r"on|in|during|at",
}
_CUE = r"\b(?:" + "|".join(f"(?P<{cue}>{words})" for cue, words in _CUES.items()) + ")(?: the)?"
MOVED_FROM = (
    r"\b(?:mov|push|slip|chang|shift|postpon|delay|resched|brought|bring|pull|bump|switch|extend"
    r"|defer|updat|correct|revis|went|gone|slid|put back)\w*\b[^.;\n]*\bfrom"
)
_JOIN = r" *[-~] *| +(?:to|until|till?|through(?: to)?|thru) +"
_BARE_DAY = r"(\d\d?)(?![\w%/]|[.,:]\d)"
_YEAR_AFTER = r",? +(?:of +|in +)?(?:(this|next|last) year\b|((?:19|20)\d\d)\b(?![.,]\d))"
_REPEATED = r"\b(?:every|each)(?: other)?"
_ANCHORING = [Cycle.WEEKLY, Cycle.MONTHLY, Cycle.YEARLY, None]


def find_dates(
    text: str, day: date, day_first: bool = True, tense: Tense | None = None
) -> list[When]:
    """Every date in a text written on `day`, in order.

    `tense` settles only what the words leave open, such as which Friday. It never moves a span.
    """
    page = Page(text, plain(text), day, day_first, _FORMS)
    if not _ANY_DATE.search(page.text):
        return []
    found: list[When] = []
    for word in _WORD_START.finditer(page.text):
        taken = found[-1].span.end if found else 0
        if word.start() >= taken:
            with suppress(OverflowError):
                found += _dates_at(page, word.start(), taken, tense)
    return found


def whole_date(text: str, day: date, day_first: bool = True) -> When | None:
    """The date that a whole field gives. Nothing else being there, "May" is the month."""
    lead = "on "
    found = find_dates(lead + text, day, day_first)
    if len(found) != 1 or found[0].span.end != len(lead + text):
        return None
    skipped = plain(lead + text)[len(lead) : found[0].span.start].split()
    if not set(skipped) <= {"on", "in", "at", "the"}:
        return None
    return replace(found[0], span=Span(0, len(text)), parts=())


def _dates_at(page: Page, at: int, taken: int, tense: Tense | None) -> list[When]:
    phrase = _read(page, at)
    if ends := _range(page, at, phrase, tense):
        opener = page.before(at, r"\b(?:from|between)")
        if not (page.before(at, MOVED_FROM) and not page.after(ends[0].span.end, " *-| unt| thr")):
            start = opener.start() if opener and opener.start() >= taken else at
            first, last = ends
            whole = Span(start, last.span.end)
            cycle = max(first.cycle, last.cycle, key=_ANCHORING.index)
            return [
                replace(last, span=whole, start=first.start, ranged=True, cycle=cycle, parts=ends)
            ]
        if not phrase or not phrase.sure:
            return list(ends)
    if not phrase or not phrase.sure or page.before(at, _REPEATED):
        return []
    cue = page.before(at, _CUE)
    period = _choose(phrase.near(page.day), page.day, tense, phrase.cycle, cue[0] if cue else "")
    when = replace(_when(at, phrase, period), cue=Cue(str(cue.lastgroup)) if cue else None)
    return [_with_time(page, when, taken) if period.start == period.last else when]


def _when(at: int, phrase: Phrase, period: Period) -> When:
    span = Span(at, phrase.end)
    return When(
        span, period.start, period.end, period.precision, ranged=phrase.ranged, cycle=phrase.cycle
    )


def _read(page: Page, at: int) -> Phrase | None:
    phrase = page.read(at)
    return phrase and _in_stated_year(page, phrase)


def _in_stated_year(page: Page, phrase: Phrase) -> Phrase:
    """Takes in the "next year" of "June next year"."""
    stated = page.after(phrase.end, _YEAR_AFTER) if phrase.cycle is Cycle.YEARLY else None
    if not stated:
        return phrase
    shift = {"last": -1, "next": 1}.get(stated[1], 0)
    year = int(stated[2] or page.day.year + shift)
    periods = [p for p in phrase.near(date(min(year, 9000), 6, 1)) if p.last.year == year][:1]
    return Phrase(stated.end(), lambda _: periods, ranged=phrase.ranged) if periods else phrase


def _bare_day(page: Page, at: int) -> Phrase | None:
    match = page.after(at, _BARE_DAY)
    return named.any_month(match.end(), int(match[1])) if match else None


def _range(
    page: Page, at: int, phrase: Phrase | None, tense: Tense | None
) -> tuple[When, When] | None:
    """The two ends of a range that begins here. The vaguer one is read from the other."""
    first = phrase or _bare_day(page, at)
    if not first or first.ranged:
        return None
    join = page.after(first.end, _JOIN)
    if not join and (join := page.after(first.end, " +and +")) and not page.before(at, "between"):
        return None
    last = join and (_read(page, join.end()) or _bare_last_day(page, first, join.end()))
    if not join or not last or last.ranged or not _plausible(page, at, first, last, not phrase):
        return None
    pairs = _pairs(page.day, first, last)
    if not pairs:
        return None
    wholes = [Period(start.start, end.end, end.precision) for start, end in pairs]
    start, end = pairs[wholes.index(_choose(wholes, page.day, tense, first.cycle))]
    return _when(at, first, start), _when(join.end(), last, end)


def _bare_last_day(page: Page, first: Phrase, at: int) -> Phrase | None:
    """The 12 of "May 3-12"."""
    after_day = page.before(first.end, rf"{named.MONTH_NAME}\.? \d\d?(?:st|nd|rd|th)?")
    last = _bare_day(page, at) if after_day else None
    if not last or named.counts_something(page, last.end) or read_time(page.text, at):
        return None
    year = page.after(last.end, r", ((?:19|20)\d\d)\b")
    if not year:
        return last
    days = [p for p in first.near(date(int(year[1]), 6, 1)) if p.start.year == int(year[1])]
    ends = [p for day in days for p in last.near(day.start) if p.start > day.start][:1]
    return Phrase(year.end(), lambda _: ends)


def _plausible(page: Page, at: int, first: Phrase, last: Phrase, bare: bool) -> bool:
    if bare:
        # "3 to 12 May", but not "phase 2 to 12 May".
        day_next = page.after(first.end, rf"\D+\d\d?(?:st|nd|rd|th)? (?:of )?{named.MONTH_NAME}")
        spaced = page.after(first.end, " ")
        opened = page.before(at, r"^|\b(?:from|between|on|is|are|for|off|out|away)|[:,(]")
        return bool(day_next and last.sure and (opened or not spaced))
    if page.after(at, r"now\b") and not page.before(at, r"\b(?:from|between)"):
        return False
    if first.cycle is last.cycle is Cycle.WEEKLY and not page.before(at, r"\b(?:from|between)"):
        return first.sure and last.sure
    if first.sure or last.sure:
        return True
    # Two doubtful words vouch for each other ("May-June", "2014-2018"), but two fractions do not.
    return bool(page.after(at, rf"{named.MONTH_NAME}|(?:19|20)\d\d *\D+(?:19|20)(?!00)\d\d\b"))


def _pairs(day: date, first: Phrase, last: Phrase) -> list[tuple[Period, Period]]:
    def follows(start: Period, end: Period) -> bool:
        return start.start <= end.start and start != end

    if _ANCHORING.index(first.cycle) >= _ANCHORING.index(last.cycle):
        return [
            (start, end)
            for start in first.near(day)
            for end in [p for p in last.near(start.start) if follows(start, p)][:1]
        ]
    return [
        (start, end)
        for end in last.near(day)
        for start in [p for p in first.near(end.start) if follows(p, end)][-1:]
    ]


def _choose(
    options: list[Period], day: date, tense: Tense | None, cycle: Cycle | None, cue: str = ""
) -> Period:
    if tense is None and cue.startswith("since"):
        tense = Tense.PAST
    if tense is not None:
        # Said on a Friday, "left on Friday" is not about today.
        today_counts = cycle is not Cycle.WEEKLY
        fits: dict[Tense, Callable[[Period], bool]] = {
            Tense.PAST: lambda p: p.start < day or (today_counts and p.start == day),
            Tense.FUTURE: lambda p: p.last > day or (today_counts and p.last == day),
        }
        options = list(filter(fits[tense], options)) or options
    weight = _past_weight(options, cue)
    return min(options, key=lambda p: max((p.start - day).days, (day - p.last).days * weight, 0))


def _past_weight(options: list[Period], cue: str) -> int:
    """How many days to come count as far as one gone by. People mostly write about plans."""
    weekly = len(options) > 1 and (options[1].start - options[0].start).days <= 7
    if weekly or cue.startswith(("unt", "til", "by", "thr")):
        return 10
    # A quarter is as often reported on as planned for.
    return 2 if options[0].precision in (Precision.QUARTER, Precision.HALF) else 6


def _with_time(page: Page, when: When, taken: int) -> When:
    gap = page.after(when.span.end, r"t(?=\d)|,? +(?:(?:at|by|@) *)?")
    if clock := gap and read_time(page.text, gap.end()):
        return replace(when, span=Span(when.span.start, clock.end), clock=clock)
    for word in _WORD_START.finditer(page.text, max(taken, when.span.start - 24), when.span.start):
        clock = read_time(page.text, word.start())
        if clock and re.fullmatch(r",? +(?:on +)?", page.text[clock.end : when.span.start]):
            cue = page.before(word.start(), _CUE)
            return replace(
                when,
                span=Span(word.start(), when.span.end),
                clock=clock,
                cue=Cue(str(cue.lastgroup)) if cue else when.cue,
            )
    return when
