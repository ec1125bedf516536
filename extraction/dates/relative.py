"""Dates given by way of another: "yesterday", "next week", "end of Q2", "two days before 3 May"."""

import re
from dataclasses import replace
from datetime import date

from extraction.dates.grammar import Forms, Page, Phrase, fixed
from extraction.dates.named import MONTH_NAME, WEEKDAY, weekday_of
from extraction.dates.periods import (
    ONE_DAY,
    Cycle,
    Period,
    Precision,
    add_working_days,
    around,
    length,
    third,
    weekday_in,
)
from extraction.numerals import ORDINAL_WORD, SMALL, position

forms = Forms()

_SHIFTS = {
    **dict.fromkeys(("this", "current"), 0),
    **dict.fromkeys(("next", "coming", "upcoming", "following"), 1),
    **dict.fromkeys(("last", "past", "previous"), -1),
}
_SHIFT = rf"(?:the |this )?(?P<shift>{'|'.join(_SHIFTS)})"
_UNIT = r"(?:calendar |work(?:ing)? ?)?(?P<unit>week|month|quarter|year)\b"
_COUNT = (
    rf"(?P<count>\d{{1,3}}|{SMALL}|an?|(?:a )?couple(?: of)?|(?:a )?few) "
    r"(?P<working>(?:business|working) )?(?P<unit>day|week|fortnight|month|quarter|year)s?\b"
)
_DAYS = {"today": 0, "tonight": 0, "this": 0, "yesterday": -1, "last": -1, "eod": 0, "cob": 0}
_THIRDS = {"early": 0, "earlier": 0, "mid": 1, "middle": 1, "late": 2, "later": 2}
_INITIALS = {"w": "week", "m": "month", "q": "quarter", "y": "year"}


def _unit(match: re.Match[str]) -> Precision:
    return Precision(_INITIALS.get(match["unit"], match["unit"]).upper())


def _moved(day: date, match: re.Match[str], sign: int) -> date:
    """A day, moved by a match of `_COUNT`."""
    written = match["count"]
    vague = {"couple": 2, "few": 3, "a": 1, "an": 1}
    count = next((n for word, n in vague.items() if word in written.split()), None)
    count = sign * (count or position(written))
    if match["unit"] == "fortnight":
        return day + length(Precision.WEEK, 2 * count)
    if match["working"] and match["unit"] == "day":
        return add_working_days(day, count)
    return day + length(_unit(match), count)


def _offset(day: date, match: re.Match[str], sign: int) -> Period:
    exact = match["unit"] == "day" and not re.search("couple|few", match["count"])
    precision = Precision.DAY if exact else Precision.ROUGH
    return replace(around(_moved(day, match, sign)), precision=precision)


def _inner(page: Page, match: re.Match[str]) -> Phrase | None:
    """The date after a match, where "the month" means this one."""
    current = page.after(match.end(), r"(?:the +)?(?P<unit>day|week|month|quarter|year)\b(?! +\d)")
    phrase = page.read(match.end())
    if current and not phrase:
        return fixed(current.end(), around(page.day, _unit(current)))
    return phrase


def _longer_than_a_day(page: Page, phrase: Phrase) -> bool:
    period = phrase.near(page.day)[0]
    return period.start < period.last


@forms.of(
    r"(?P<word>today|tonight|yesterday|tomorrow|tmrw?|tomoz)\b",
    r"(?P<word>this) (?:morning|afternoon|evening)\b",
    r"(?P<word>last) night\b",
    r"(?P<word>eod|cob)\b(?! (?:on )?(?:\d|to|mon|tue|wed|thu|fri))",
)
def named_day(page: Page, match: re.Match[str]) -> Phrase | None:
    return fixed(match.end(), around(page.day, shift=_DAYS.get(match["word"], 1)))


@forms.of(r"now\b")
def now(page: Page, match: re.Match[str]) -> Phrase | None:
    return fixed(match.end(), around(page.day), sure=False)


@forms.of(rf"{_SHIFT} {_UNIT}", rf"the {_UNIT} (?P<shift>after next|before last)\b")
def shifted_unit(page: Page, match: re.Match[str]) -> Phrase | None:
    shift = _SHIFTS.get(match["shift"], 2 if "next" in match["shift"] else -2)
    if page.before(match.start(), r"\b(?:his|her|their|my|our|your)"):
        return None  # "Her last week" is not last week.
    period = around(page.day, _unit(match), shift)
    day = page.after(match.end(), rf",? +(?:on +)?{WEEKDAY}")
    if day and period.precision is Precision.WEEK:
        return fixed(day.end(), weekday_in(period.start, weekday_of(day)))
    return fixed(match.end(), period)


@forms.of(rf"(?:{_SHIFT}|the) weekend\b")
def weekend(page: Page, match: re.Match[str]) -> Phrase | None:
    def of_week(day: date, shift: int) -> Period:
        week = around(day, Precision.WEEK, shift)
        return Period(week.end - 2 * ONE_DAY, week.end, Precision.ROUGH)

    if match["shift"]:
        shift = 0 if "coming" in match["shift"] else _SHIFTS[match["shift"]]
        return fixed(match.end(), of_week(page.day, shift))
    sure = not page.after(match.end(), r" (?:shift|team|rate|rota|cover|crew|staff)")
    return Phrase(match.end(), lambda day: [of_week(day, -1), of_week(day, 0)], sure=sure)


@forms.of(rf"{_SHIFT} (?=\w)")
def shifted_name(page: Page, match: re.Match[str]) -> Phrase | None:
    inner = page.read(match.end())
    if not inner or not inner.cycle or inner.cycle is Cycle.MONTHLY:
        return None
    verb = page.written[match.end() : inner.end] in ("may", "march", "sat", "fall", "spring")
    if verb and match["shift"] != "next" and not page.after(inner.end, r" *(?:$|[.,;!?)])"):
        return None
    options, shift = inner.near(page.day), _SHIFTS[match["shift"]]
    weekly = inner.cycle is Cycle.WEEKLY
    if weekly and match["shift"] == "next":
        return fixed(inner.end, options[-1])
    if shift == 0:
        this_year = [p for p in options if p.start.year == page.day.year]
        # "This Friday" and "this January" may be just gone or still to come.
        return Phrase(inner.end, lambda _: options if weekly else this_year + options[2:])
    # Nobody calls yesterday "last Tuesday".
    latest = page.day - ONE_DAY if weekly and match["shift"] == "last" else page.day
    earlier = [p for p in options if p.end <= latest][-1:]
    later = [p for p in options if p.start > page.day][:1]
    return Phrase(inner.end, lambda _: later if shift > 0 else earlier)


@forms.of(rf"{_SHIFT} {_COUNT}(?! of\b)")
def run_of_units(page: Page, match: re.Match[str]) -> Phrase | None:
    shift = _SHIFTS[match["shift"]]
    if shift == 0:
        return None
    first = page.day + ONE_DAY if shift > 0 else page.day
    if match["unit"] == "quarter":
        first = around(page.day, Precision.QUARTER, max(shift, 0)).start
    start, end = sorted((first, _moved(first, match, shift)))
    if start == end:
        return None
    return replace(fixed(match.end(), Period(start, end, Precision.ROUGH)), ranged=True)


@forms.of(rf"{_COUNT} (?P<ago>ago)\b", rf"in {_COUNT}(?P<ago>)(?:'? time\b)?(?! (?:of|a|per)\b)")
def from_today(page: Page, match: re.Match[str]) -> Phrase | None:
    return fixed(match.end(), _offset(page.day, match, -1 if match["ago"] else 1))


@forms.of(
    rf"{_COUNT} (?P<way>after|from|before) ",
    r"(?:the )?(?P<count>)(?P<working>)(?P<unit>day) (?P<way>after|before) ",
)
def from_another(page: Page, match: re.Match[str]) -> Phrase | None:
    inner, sign = page.read(match.end()), -1 if match["way"] == "before" else 1
    if not inner or _longer_than_a_day(page, inner):
        return None
    if not match["count"]:
        return None if page.before(match.start(), r"\b(?:a|per)|/") else _step(inner, sign)
    # "Notice is 60 days from 1 May" gives a length and a start. "A week from Friday" is a date.
    if match["way"] == "from" and not page.after(match.end(), rf"now|to|tmr|{WEEKDAY}"):
        return None
    if page.before(match.start(), r"\b(?:for|days?|hours?|times)|\dk?"):
        return None
    if match["way"] == "from":
        coming = [period for period in inner.near(page.day) if period.start >= page.day][:1]
        inner = Phrase(inner.end, lambda _: coming)
    return replace(inner.each(lambda period: _offset(period.start, match, sign)), cycle=None)


def _step(phrase: Phrase, days: int) -> Phrase:
    return replace(phrase.each(lambda period: around(period.start, shift=days)), cycle=None)


@forms.of(rf"for {_COUNT},? (?:from|starting|beginning)(?: on| from)? ")
def lasting(page: Page, match: re.Match[str]) -> Phrase | None:
    def stretch(period: Period) -> Period:
        return replace(period, end=max(_moved(period.start, match, 1), period.start + ONE_DAY))

    inner = page.read(match.end())
    return inner and replace(inner.each(stretch), ranged=True)


def _last_day(period: Period) -> Period:
    """A week's work ends on Friday."""
    if period.precision is Precision.WEEK:
        return weekday_in(period.start, 4)
    rough = period.precision is Precision.ROUGH
    return replace(around(period.last), precision=Precision.ROUGH if rough else Precision.DAY)


@forms.of(r"(?:the )?(?P<edge>end|close|start|beginning)(?: of |-of-| (?=" + MONTH_NAME + "))")
def edge(page: Page, match: re.Match[str]) -> Phrase | None:
    inner = _inner(page, match)
    if inner and match["edge"] in ("end", "close"):
        return inner.each(_last_day)
    if not inner or "of" not in match[0]:
        return None
    return inner.each(lambda period: around(period.start))


@forms.of(r"eo(?P<unit>[wmqy])\b", r"(?P<unit>month|quarter|year)[ -]end\b")
def end_of_this(page: Page, match: re.Match[str]) -> Phrase | None:
    sure = bool(page.before(match.start(), r"\b(?:by|at|until|till|before|after|to|is|from|due)"))
    return fixed(match.end(), _last_day(around(page.day, _unit(match))), sure)


@forms.of(r"(?P<part>early|earlier|mid|late|later)(?: in | |-)", r"(?:the )?(?P<part>middle) of ")
def part(page: Page, match: re.Match[str]) -> Phrase | None:
    inner = _inner(page, match)
    if not inner or not _longer_than_a_day(page, inner):
        return None

    def cut(period: Period) -> Period:
        if match["part"] == "earlier" and period.start < page.day < period.end:
            return Period(period.start, page.day, Precision.ROUGH)
        if match["part"] == "later" and period.start <= page.day < period.last:
            return Period(page.day + ONE_DAY, period.end, Precision.ROUGH)
        return third(period, _THIRDS[match["part"]])

    return inner.each(cut)


@forms.of(r"(?:the )?(?:rest|remainder) of ")
def rest(page: Page, match: re.Match[str]) -> Phrase | None:
    inner = _inner(page, match)
    periods = [p for p in inner.near(page.day) if p.start <= page.day < p.end] if inner else []
    if not inner or not periods:
        return None
    return replace(fixed(inner.end, Period(page.day, periods[0].end, Precision.DAY)), ranged=True)


@forms.of(r"(?:w/c|w\.c\.|wc|w/b|w/e|(?:the )?week (?:of|commencing|beginning|starting|ending)) ")
def week_of(page: Page, match: re.Match[str]) -> Phrase | None:
    inner = page.read(match.end())
    if not inner or _longer_than_a_day(page, inner):
        return None
    return inner.each(lambda period: around(period.start, Precision.WEEK))


@forms.of(
    rf"(?:the )?(?P<n>\d\d?(?:st|nd|rd|th)|{ORDINAL_WORD}|last|final)"
    rf"(?: (?:(?P<unit>day|week|month|quarter|half)|{WEEKDAY}))? (?:of|in) "
)
def nth_of(page: Page, match: re.Match[str]) -> Phrase | None:
    """As in "the last Friday of May", "the first week of 2027", "the 15th of next month"."""
    inner = _inner(page, match)
    last = match["n"] in ("last", "final")
    if not inner or not _longer_than_a_day(page, inner):
        return None
    if not (match["unit"] or match["weekday"]) and (last or match[0].rstrip().endswith("in")):
        return None

    def pick(whole: Period) -> Period:
        shift = 0 if last else position(match["n"]) - 1
        if match["weekday"] or match["unit"] == "week":
            # A week belongs to the month that holds its Thursday.
            weekday = weekday_of(match) if match["weekday"] else 3
            week = whole.end - 7 * ONE_DAY if last else whole.start
            day = week + ((weekday - week.weekday()) % 7 + 7 * shift) * ONE_DAY
            found = around(day, Precision.DAY if match["weekday"] else Precision.WEEK)
        else:
            unit = _unit(match) if match["unit"] else Precision.DAY
            found = around(whole.last if last else whole.start, unit, shift)
        if found.start >= whole.end:
            raise ValueError("There are not that many.")
        return found

    if not (match["unit"] or match["weekday"]) and page.after(match.end(), "the month"):
        return None  # It may be next month's.
    return inner.each(pick)


@forms.of(rf"{WEEKDAY},? (?:of )?(?P<shift>this|next|last) week\b")
def weekday_of_week(page: Page, match: re.Match[str]) -> Phrase | None:
    week = around(page.day, Precision.WEEK, _SHIFTS[match["shift"]])
    return fixed(match.end(), weekday_in(week.start, weekday_of(match)))
