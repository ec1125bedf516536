"""Moments and half-open intervals. Nothing here reads a clock."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from graph.errors import BadMoment

# The vector index cannot filter on "null or later", so open ends are stored as these.
BEGINNING = datetime(1, 1, 1, tzinfo=UTC)
FOREVER = datetime(9999, 12, 31, tzinfo=UTC)
TICK = timedelta(microseconds=1)

Moment = date | datetime
"""What a caller gives: a whole day, or an instant with an offset."""

_DAY = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)
_INSTANT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)", re.ASCII)
_FORMS = "Use YYYY-MM-DD, or RFC 3339 with an offset, such as 2026-07-31T09:00:00Z."


def parse_moment(text: object, argument: str | None = None) -> Moment:
    moment: Moment
    try:
        if isinstance(text, str) and _DAY.fullmatch(text):
            moment = date.fromisoformat(text)
        elif isinstance(text, str) and _INSTANT.fullmatch(text.upper()):
            moment = datetime.fromisoformat(text.upper())
        else:
            raise BadMoment(f"{text!r:.60} is not a moment. {_FORMS}", argument=argument)
    except ValueError as error:
        raise BadMoment(
            f"{text!r} is not a moment ({error}). {_FORMS}", argument=argument
        ) from None
    if not BEGINNING.year < moment.year < FOREVER.year:
        raise BadMoment(
            f"{text!r} is outside the years 2 to 9998. Leave an unknown or open end out.",
            argument=argument,
        )
    return moment


def start_of(moment: Moment, zone: tzinfo) -> datetime:
    """The instant itself, or the first instant of the day."""
    if isinstance(moment, datetime):
        return moment.astimezone(UTC)
    return datetime.combine(moment, time.min, zone).astimezone(UTC)


def end_of(moment: Moment, zone: tzinfo) -> datetime:
    """The instant itself, or the last instant of the day."""
    if isinstance(moment, datetime):
        return moment.astimezone(UTC)
    return start_of(moment + timedelta(days=1), zone) - TICK


def day_of(instant: datetime, zone: tzinfo) -> date:
    return instant.astimezone(zone).date()


def last_day_held(end: datetime, zone: tzinfo) -> date:
    return day_of(end - TICK, zone)


def known(instant: datetime | None) -> datetime | None:
    """None in place of a sentinel."""
    return None if instant in (BEGINNING, FOREVER) else instant


@dataclass(frozen=True, slots=True, order=True)
class Interval:
    """From `start`, up to but not including `end`."""

    start: datetime = BEGINNING
    end: datetime = FOREVER

    def __contains__(self, instant: datetime) -> bool:
        return self.start <= instant < self.end

    @property
    def empty(self) -> bool:
        return self.end <= self.start

    def overlaps(self, other: "Interval") -> bool:
        return max(self.start, other.start) < min(self.end, other.end)
