"""Dates and times as files spell them. Prose is not read here."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, tzinfo

from graph.clocks import BEGINNING, FOREVER, Moment

NUMERIC_DATE = re.compile(r"(?<![\d:./-])(\d\d?)([./-])(\d\d?)\2(\d{4}|\d\d)(?!\d)")
_COMPACT = re.compile(r"(19|20)\d{6}")
_NUMBER = re.compile(r"\d+(\.\d+)?")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_HOURS = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_HOURS |= {"UTC": 0, "GMT": 0, "Z": 0, "BST": 1, "CET": 1, "CEST": 2}


def day_first_in(texts: Iterable[str], otherwise: bool | None) -> bool | None:
    """The order that a file's own dates show. Raises ValueError if they show both."""
    shown: dict[bool, str] = {}
    for text in texts:
        if match := NUMERIC_DATE.search(text):
            first, second = int(match[1]), int(match[3])
            if min(first, second) <= 12 < max(first, second) <= 31:
                shown.setdefault(first > 12, match[0])
    if len(shown) == 2:
        raise ValueError(
            f"Its dates are ambiguous: {shown[True]} has the day first and {shown[False]} the "
            "month. Write them as YYYY-MM-DD."
        )
    return next(iter(shown), otherwise)


@dataclass(frozen=True, slots=True)
class Calendar:
    zone: tzinfo
    day_first: bool | None

    def read(self, text: str, *, end: bool = False) -> Moment:
        """A month or a year gives its first day or, as an `end`, the first day after it.

        Raises ValueError with the cause.
        """
        try:
            moment = self._number(text) or self._iso(text) or self._spelled(text, end)
        except (OverflowError, OSError):
            raise ValueError(f"{text!r:.60} is not a date") from None
        if not BEGINNING.year < moment.year < FOREVER.year:
            raise ValueError(f"{text!r:.60} is outside the years 2 to 9998")
        if isinstance(moment, datetime):
            return moment.replace(tzinfo=moment.tzinfo or self.zone).astimezone(UTC)
        return moment

    def _number(self, text: str) -> Moment | None:
        if not _NUMBER.fullmatch(text) or len(text) == 4 or _COMPACT.fullmatch(text):
            return None
        number = float(text)
        if 10_000 <= number < 100_000:
            day = _SPREADSHEET_EPOCH + timedelta(days=int(number))
            if seconds := round(number % 1 * 86_400):
                return datetime.combine(day, datetime.min.time()) + timedelta(seconds=seconds)
            return day
        for per_second in (1, 1_000, 1_000_000):
            if 1e8 <= number / per_second < 1e10:
                return datetime.fromtimestamp(number / per_second, UTC)
        raise ValueError(f"{text!r:.60} is not a date")

    def _iso(self, text: str) -> Moment | None:
        try:
            return date.fromisoformat(text) if len(text) <= 10 else datetime.fromisoformat(text)
        except ValueError:
            return None

    def _spelled(self, text: str, end: bool) -> Moment:
        # What differs between two readings with different defaults was not in the text.
        one, other = (self._parse(text, default) for default in ("2000-01-01", "2004-03-03T03"))
        if one.year != other.year:
            raise ValueError(f"{text!r:.60} has no year")
        if one.day == other.day:
            return one if one.hour == other.hour else one.date()
        if not end:
            return one.date()
        months = one.month if one.month == other.month else 12
        return date(one.year + months // 12, months % 12 + 1, 1)

    def _parse(self, text: str, default: str) -> datetime:
        from dateutil import parser

        day_first = self._order(text)
        try:
            return parser.parse(
                # People mean UTC+2 as an offset; POSIX, and so the parser, as its opposite.
                re.sub(r"(?:UTC|GMT)(?=[+-]\d)", "", text[:100]),
                default=datetime.fromisoformat(default),
                dayfirst=day_first,
                tzinfos=_offset,
            )
        except ValueError:
            raise ValueError(f"{text!r:.60} is not a date") from None

    def _order(self, text: str) -> bool:
        match = NUMERIC_DATE.search(text)
        if not match:
            # The parser would quietly take 2026-13-01 for 13 January.
            if re.match(r"\d{4}[./-](1[3-9]|[2-9]\d)", text):
                raise ValueError(f"{text!r:.60} is not a date")
            return False
        first, second = int(match[1]), int(match[3])
        if max(first, second) > 31 or min(first, second) > 12:
            raise ValueError(f"{text!r:.60} is not a date")
        if self.day_first is not None:
            return self.day_first
        if match[2] != "." and first != second and max(first, second) <= 12:
            raise ValueError(
                f"{match[0]} is ambiguous. Say whether the day or the month comes first "
                "(dayFirst; --day-first or --month-first), or write YYYY-MM-DD"
            )
        return True


def _offset(name: str | None, seconds: int | None) -> int | None:
    if seconds is None and name and name not in _HOURS:
        raise ValueError(name)
    return _HOURS[name] * 3600 if seconds is None and name else seconds
