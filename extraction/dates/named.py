"""Dates that name their place in the calendar: "3 May", "2026-05-03", "Q2", "the 3rd"."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date

from dateutil.easter import easter
from dateutil.relativedelta import TH, relativedelta

from extraction.dates.grammar import Forms, Page, Phrase, fixed, yearly
from extraction.dates.periods import Cycle, Period, Precision, around, existing, weekday_in
from extraction.numerals import ORDINAL_WORD, SMALL, position

forms = Forms()

MONTH_NAME = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
WEEKDAY_NAME = (
    r"(?:mon(?:day)?|tue(?:s(?:day)?)?|wed(?:s|nesday)?|thu(?:r(?:s(?:day)?)?)?|fri(?:day)?"
    r"|sat(?:urday)?|sun(?:day)?)\b"
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
_HOLIDAYS: dict[str, Callable[[int], date]] = {
    "christmas eve": lambda year: date(year, 12, 24),
    "christmas": lambda year: date(year, 12, 25),
    "xmas": lambda year: date(year, 12, 25),
    "boxing day": lambda year: date(year, 12, 26),
    "new year's eve": lambda year: date(year, 12, 31),
    "new year's day": lambda year: date(year, 1, 1),
    "new year": lambda year: date(year, 1, 1),
    "easter": easter,
    "halloween": lambda year: date(year, 10, 31),
    "thanksgiving": lambda year: date(year, 11, 1) + relativedelta(weekday=TH(4)),
}

_WHOLE = r"(?![\w%]|[.,:]\d| ?(?:[ap]\.?m\b|%|percent\b))"
"""The number ends here, and is no time or percentage."""
_MONTH = rf"(?P<month>{MONTH_NAME})"
_NTH = rf"(?:\d\d?(?:st|nd|rd|th)\b|{ORDINAL_WORD})"
_DAY = rf"(?P<day>{_NTH}|\d\d?)"
_FULL_YEAR = r"(?:1[5-9]|2[01])\d\d"
_YEAR = rf"(?P<year>{_FULL_YEAR}|'\d\d){_WHOLE}"
_AND_YEAR = rf"(?:(?:\.? *, *|\.? (?:of |in )?|[-/]){_YEAR})?"

WEEKDAY = rf"(?P<weekday>{WEEKDAY_NAME})"
_PREPOSITION = (
    r"\b(?:in|on|since|until|untill?|till?|during|through|thru|before|after|by|from|as (?:of|at)"
    r"|effective|starting|beginning|commencing|due|between|around|w\.?e\.?f\.?)"
)
_LEAD_IN = rf"{_PREPOSITION}|\b(?:to|for|of|is|was|be|now|not|it's|and|or|than|starts|ends)|[:=|]"
_CLAUSE_END = r" *(?:$|[^\w ']|'(?!\w))"
_NO_NOUN = (
    rf"{_CLAUSE_END}| +(?:and|or|but|so|to|at|in|on|for|with|as|is|was|will|not|now|then|instead"
    r"|because|when|if|until|till|through|after|onwards?|we|i|he|she|they|it|the|please)\b"
)
_TO_A_PERSON = (
    r"\b(?:(?:report|belong|assign|talk|speak|spoke|hand|sen[dt]|g[ai]ve|goes|thank|escalat)\w*"
    r"(?: \w+){0,2} to|(?:owned|led|run|managed|replaced|headed|approved|written) by"
    r"|(?:over|heard?|message|email|note) from|cover\w* for"
    r"|(?:owner|lead|manager|contact|name|boss) is(?: now)?)"
)


def weekday_of(match: re.Match[str]) -> int:
    return _WEEKDAYS.index(match["weekday"][:3])


def _month(match: re.Match[str]) -> int:
    written = match["month"]
    return int(written) if written.isdigit() else _MONTHS.index(written[:3]) + 1


def _year(page: Page, match: re.Match[str]) -> int | None:
    written = (match.groupdict().get("year") or "").lstrip("'")
    if len(written) != 2:
        return int(written) if written else None
    latest = page.day.year + 20
    return latest - (latest - int(written)) % 100


def counts_something(page: Page, end: int) -> bool:
    return not page.after(end, _NO_NOUN) and bool(page.after(end, r" (?:[a-z]+[^su\W]s|people)\b"))


@forms.of(
    rf"(?:the )?{_DAY}(?: day)?(?: of | |[-/]|\. ?)?{_MONTH}{_AND_YEAR}",
    rf"(?P<day>\d\d?)(?P<mark>[-/]?){_MONTH}(?P=mark)(?P<year>\d\d|{_FULL_YEAR}){_WHOLE}",
    rf"{_MONTH}(?:\.? (?:the )?|[-/.]){_DAY}(?:{_WHOLE}|(?=,{_FULL_YEAR})){_AND_YEAR}",
    rf"{_MONTH} (?P<day>{SMALL})(?={_CLAUSE_END}){_AND_YEAR}",
    rf"(?P<year>{_FULL_YEAR})[-/ ]{_MONTH}[-/ ]{_DAY}{_WHOLE}",
    rf"(?P<year>{_FULL_YEAR})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)(?!\d|\.\d)",
)
def day_and_month(page: Page, match: re.Match[str]) -> Phrase | None:
    month, day, year = _month(match), position(match["day"]), _year(page, match)
    sure = True
    if year is None and match.end() == match.end("day") and match["day"].isdigit():
        if counts_something(page, match.end()) and not page.before(match.start(), r"\bthe"):
            return None  # "In March 12 customers left."
    elif year is None and page.written[match.start("month") : match.end()] == "may":
        sure = bool(page.after(match.end(), _NO_NOUN)) and not page.after(match.end(), " not")
    return yearly(match.end(), lambda year: around(date(year, month, day)), year, sure)


@forms.of(
    rf"(?P<a>\d\d?)(?P<mark>[-/.])(?P<b>\d\d?)(?P=mark)(?P<year>{_FULL_YEAR}|\d\d){_WHOLE}(?!/\d)",
    rf"(?P<a>\d\d?)(?P<mark>/)(?P<b>\d\d?){_WHOLE}(?!/| of\b)(?:, (?P<year>{_FULL_YEAR})\b)?",
)
def numeric(page: Page, match: re.Match[str]) -> Phrase | None:
    day, month = int(match["a"]), int(match["b"])
    if not page.day_first:
        day, month = month, day
    if month > 12:
        day, month = month, day
    if match[0] == "24/7" or (match["mark"] == "." and _is_version(page, match)):
        return None
    sure = bool(match["year"]) or bool(
        page.before(match.start(), _LEAD_IN)
        and page.after(match.end(), _NO_NOUN)
        and not page.before(match.start(), r"\b(?:score|rating|ratio|split|vote)\b.*")
    )
    return yearly(match.end(), lambda y: around(date(y, month, day)), _year(page, match), sure)


def _is_version(page: Page, match: re.Match[str]) -> bool:
    """2.10.12 is one. 02.10.12 and 2.10.2012 are dates, unless they are called a version."""
    like_a_date = len(match["year"]) == 4 or len(match[0]) == len("dd.mm.yy")
    return not like_a_date or bool(page.before(match.start(), r"\b(?:version|release|v)"))


@forms.of(
    rf"{_MONTH}{_AND_YEAR}",
    rf"(?P<year>{_FULL_YEAR})[-/](?P<month>0\d|1[0-2]){_WHOLE}(?![-/]\d)",
    rf"(?P<month>\d\d?)/(?P<year>{_FULL_YEAR}){_WHOLE}",
)
def month(page: Page, match: re.Match[str]) -> Phrase | None:
    number, year = _month(match), _year(page, match)
    sure = year is not None or _means_the_month(page, match)
    return yearly(match.end(), lambda y: around(date(y, number, 1), Precision.MONTH), year, sure)


def _means_the_month(page: Page, match: re.Match[str]) -> bool:
    """Several months are also verbs or first names."""
    start, end = match.span()
    if len(match[0]) > 6 or match[0] in ("july", "feb", "sept", "sep", "oct", "nov", "dec"):
        return not page.after(end, r"\d|-\d")
    if page.before(start, _TO_A_PERSON) or page.after(end, r"'s|\d"):
        return False
    if page.before(start, r"\b(?:in|since|until|till?|during|through|as of)"):
        return True
    if page.before(start, r"\bthe") and match[0] != "may":
        return page.written[start].isupper() and not page.after(end, " (?:on|of|to)\\b")
    if not page.before(start, _LEAD_IN) or re.match(" [A-Z][a-z]", page.written[end : end + 3]):
        return False
    if page.before(start, r"\b(?:and|or)") and not page.before(start, rf"{MONTH_NAME},? \w+"):
        return False
    if page.written[start:end] in ("may", "march", "mar"):
        return bool(page.after(end, _NO_NOUN)) and not page.after(end, " (?:on|not|in|to the)\\b")
    return True


@forms.of(rf"(?:the )?(?P<day>{_NTH})(?P<this>(?: day)? of (?:the|this) month\b)?")
def day_of_month(page: Page, match: re.Match[str]) -> Phrase | None:
    phrase = any_month(match.end(), position(match["day"]))
    in_digits, article = match["day"][0].isdigit(), match[0].startswith("the")
    lead_in = _LEAD_IN if in_digits and article else r"\b(?:on|until|till|by|since)"
    supported = page.before(match.start(), lead_in) and page.after(match.end(), _NO_NOUN)
    sure = bool(match["this"] or supported) and not page.after(match.end(), r"-[a-z]")
    return replace(phrase, sure=sure and (in_digits or article))


def any_month(end: int, number: int) -> Phrase:
    def near(day: date) -> list[Period]:
        def make(shift: int) -> Period:
            return around(around(day, Precision.MONTH, shift).start.replace(day=number))

        return existing(make, range(-2, 3))

    return Phrase(end, near, Cycle.MONTHLY, sure=False)


@forms.of(WEEKDAY)
def weekday(page: Page, match: re.Match[str]) -> Phrase | None:
    number = weekday_of(match)
    if dated := _weekday_with_date(page, match):
        return dated
    sure = match[0] not in ("sat", "sun", "wed", "mon") or bool(
        page.before(match.start(), rf"{_PREPOSITION}|\b(?:to|is|for)")
        and page.after(match.end(), rf"{_NO_NOUN}| \d")
    )

    def near(day: date) -> list[Period]:
        return [weekday_in(day + relativedelta(weeks=shift), number) for shift in (-1, 0, 1)]

    return Phrase(match.end(), near, Cycle.WEEKLY, sure)


def _weekday_with_date(page: Page, match: re.Match[str]) -> Phrase | None:
    """In "Friday the 13th" the weekday helps to tell which 13th. If it fits none, the date wins."""
    gap = page.after(match.end(), r"\.?(?: *[,-] *| +)(?=\d|the |[a-z]{3,9}\.?[ -]\d)")
    inner = page.read(gap.end()) if gap else None
    if not inner and (bare := page.after(match.end(), r" (\d\d?)(?=$|[,;!?)]|\.(?!\d))")):
        inner = any_month(bare.end(), int(bare[1]))
    if not inner or {p.precision for p in inner.near(page.day)} != {Precision.DAY}:
        return None
    if inner.cycle is Cycle.WEEKLY or (match[0] == "sat" and not inner.sure):
        return None

    def near(day: date) -> list[Period]:
        options = inner.near(day)
        close = [p for p in options if abs((p.start - day).days) < 300]
        return [p for p in close if p.start.weekday() == weekday_of(match)] or options

    return replace(inner, near=near, sure=True)


@forms.of(
    rf"(?P<unit>[qh])(?P<n>[1-4])\b{_AND_YEAR}",
    rf"(?P<n>[1-4])(?P<unit>[qh])(?P<year>\d\d|{_FULL_YEAR})\b(?<!h[0-5][05])",
    rf"(?P<year>{_FULL_YEAR})[- ]?(?P<unit>[qh])(?P<n>[1-4])\b",
    rf"(?:the )?(?P<n>{_NTH})[ -](?P<unit>quarter\b|half(?= of (?:\d|\w+ year)))"
    rf"(?: of the year\b)?{_AND_YEAR}",
)
def quarter_or_half(page: Page, match: re.Match[str]) -> Phrase | None:
    if page.after(match.end(), r" (?:of )?(?:fy|fiscal)") or page.before(match.start(), r"fy ?\d+"):
        return None  # A financial year may begin in any month.
    unit, months = (Precision.QUARTER, 3) if match["unit"][0] == "q" else (Precision.HALF, 6)
    first = (position(match["n"]) - 1) * months + 1
    return yearly(match.end(), lambda year: around(date(year, first, 1), unit), _year(page, match))


@forms.of(
    rf"(?:week |wk ?|cw ?)(?P<n>\d\d?){_WHOLE}{_AND_YEAR}",
    rf"(?P<year>{_FULL_YEAR})-?w(?P<n>\d\d)\b",
)
def numbered_week(page: Page, match: re.Match[str]) -> Phrase | None:
    def make(year: int) -> Period:
        return around(date.fromisocalendar(year, int(match["n"]), 1), Precision.WEEK)

    if counts_something(page, match.end()):
        return None
    year = _year(page, match)
    return yearly(match.end(), make, year, bool(year or page.before(match.start(), _LEAD_IN)))


@forms.of(rf"(?P<named>(?:the )?(?:calendar )?year (?:of )?|cy ?)?(?P<year>{_FULL_YEAR}){_WHOLE}")
def year(page: Page, match: re.Match[str]) -> Phrase | None:
    number = int(match["year"])
    if number > page.day.year + 50 or counts_something(page, match.end()):
        return None
    if page.after(match.end(), r"[-/]\d\d?[-/]\d"):
        return None  # The start of a day that the calendar does not have.
    lead_in = _PREPOSITION if number % 100 else r"\b(?:in|since|until|during)"
    if abs(number - page.day.year) < 6:
        lead_in += r"|\b(?:for|to)"
    sure = bool(match["named"] or page.before(match.start(), lead_in))
    return fixed(match.end(), around(date(number, 1, 1), Precision.YEAR), sure)


@forms.of(r"(?:the )?(?P<year>(?:1[5-9]|20)\d0)'?s\b")
def decade(page: Page, match: re.Match[str]) -> Phrase | None:
    start = date(int(match["year"]), 1, 1)
    return fixed(match.end(), Period(start, start + relativedelta(years=10), Precision.ROUGH))


@forms.of(rf"(?:the )?(?P<season>{'|'.join(_SEASONS)})\b{_AND_YEAR}")
def season(page: Page, match: re.Match[str]) -> Phrase | None:
    def make(year: int) -> Period:
        start = date(year, _SEASONS[match["season"]], 1)
        return Period(start, start + relativedelta(months=3), Precision.ROUGH)

    year = _year(page, match)
    supported = page.before(match.start(), r"\b(?:in|until|till|since|by|during|over)")
    sure = bool(year or (supported and page.after(match.end(), _NO_NOUN)))
    return yearly(match.end(), make, year, sure)


@forms.of(rf"(?P<name>{'|'.join(_HOLIDAYS)})\b(?: day\b)?{_AND_YEAR}")
def holiday(page: Page, match: re.Match[str]) -> Phrase | None:
    falls_on, year = _HOLIDAYS[" ".join(match["name"].split())], _year(page, match)
    supported = page.before(match.start(), _LEAD_IN) and page.after(match.end(), _NO_NOUN)
    return yearly(match.end(), lambda year: around(falls_on(year)), year, bool(year or supported))
