"""Finds the typed values in a text, or types a whole field."""

import re
import unicodedata
from dataclasses import dataclass, replace
from datetime import date, time, timedelta

from extraction.candidates import Span, Value, ValueType
from extraction.dates import Tense, When, find_dates, whole_date
from extraction.dates.finder import MOVED_FROM
from extraction.dates.named import WEEKDAY_NAME
from extraction.dates.times import Clock, read_time
from extraction.numerals import plain
from extraction.values.amounts import read_amount

LONGEST_TYPED_FIELD = 200


@dataclass(frozen=True, slots=True)
class Found:
    span: Span
    value: Value
    alternative: Value | None = None
    """For a date such as "in 30 days", the length of time that may be meant instead."""


_START = re.compile(r"(?<![\w.'])(?<!\w-)(?<!\d[,:/])[\w$£€¥₹₩₦₪฿₫₴₱₺₽#+.(-]")
_ADDRESS = re.compile(
    r"https?://[^\s<>\"]*[^\s<>\".,;:!?)\]']|(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"
)
_VERSION = re.compile(
    r"(?:(?:v|version |ver\.? )(?P<named>\d+(?:\.\d+)*)|(?P<dotted>\d+(?:\.\d+){2,}))"
    r"(?P<suffix>\.x|-?(?:alpha|beta|rc)\.?\d*)?(?!\w|\.\d)"
)
_PHONE = re.compile(
    r"(?:\+\d{1,3}|0\d{2,4})(?:[ -]\d{2,8}){2,4}\b|(?:\d{3}-){1,2}\d{3}[1-9]\b"
    r"|\(\d{3}\) ?\d{3}-\d{4}\b"
)
_CODE = re.compile(r"#?[^\W_]+(?:(?:[-_/:]|\.(?=\d))[^\W_]+)*")
_HOURS_JOIN = re.compile(r" ?- ?| (?:to|until|till) ")
_OPENING_HOUR = re.compile(
    rf"(1[0-2]|[1-9])(?::([0-5]\d))?(?=(?:{_HOURS_JOIN.pattern})\d[\d:]{{0,4}} ?[ap]m\b)"
)
_WEEKLY = re.compile(
    rf"(?:every|each) (?P<one>{WEEKDAY_NAME})"
    r"|(?P<many>(?:mon|tues|wednes|thurs|fri|satur|sun)days)\b"
)


def find_values(
    text: str, day: date, day_first: bool = True, tense: Tense | None = None
) -> list[Found]:
    """Every amount, date, time, version and code in a text written on `day`, in order."""
    folded = plain(text)
    dates = {when.span.start: when for when in find_dates(text, day, day_first, tense)}
    found: list[Found] = []
    for start in sorted({match.start() for match in _START.finditer(folded)} | dates.keys()):
        if found and start < found[-1].span.end:
            continue
        other = _other(text, folded, start)
        when = dates.get(start)
        if when and (not other or other.span.end <= when.span.end):
            found.append(_dated(text, folded, when))
        elif other:
            found.append(other)
    return found


def literal(text: str, day: date, day_first: bool = True) -> Value:
    """A whole field as a value. What is no amount, date, time or version is text."""
    field = " ".join(unicodedata.normalize("NFKC", text).split())
    if len(field) <= LONGEST_TYPED_FIELD:
        for trimmed in dict.fromkeys((field, field.strip("\"'“”‘’ ").removesuffix("."))):
            if value := _whole(trimmed, day, day_first):
                return replace(value, text=text)
    return Value(text, text_key(field))


def text_key(text: str) -> str:
    """Punctuation inside is kept, because "A-" is not "A+"."""
    folded = " ".join(plain(unicodedata.normalize("NFKC", text).casefold()).split())
    return "text:" + (folded.strip("\"'“”‘ ").rstrip(".").removeprefix("the ") or folded)


def _whole(field: str, day: date, day_first: bool) -> Value | None:
    if plain(field) == "one":
        field = "1"
    dashed = re.sub(r"(?<=\d) to (?=\d)", "-", field)
    other = _other(dashed, plain(dashed), 0)
    value = other.value if other and other.span.end == len(dashed) else None
    # On its own, 2000 is a number and 1/2 could be anything.
    if value and re.fullmatch(r"\d+|\d/\d", field):
        return value
    when = whole_date(field, day, day_first)
    return _date_value(field, when) if when else value


def _date_value(text: str, when: When) -> Value:
    last = when.end - timedelta(days=1)
    key = f"date:{when.start}" if when.start == last else f"date:{when.start}..{last}"
    return Value(text, f"{key}T{when.clock.key}" if when.clock else key, ValueType.DATE)


def _dated(text: str, folded: str, when: When) -> Found:
    lasting = folded.startswith("in ", when.span.start)
    length = _other(text, folded, when.span.start + len("in ")) if lasting else None
    return Found(when.span, _date_value(when.span.of(text), when), length.value if length else None)


def _other(text: str, folded: str, at: int) -> Found | None:
    """The longest value other than a date that begins here. Of equals, the first listed."""
    readings: list[tuple[int, str, ValueType]] = []
    if address := _ADDRESS.match(folded, at):
        readings.append((address.end(), text_key(text[at : address.end()]), ValueType.NAME))
    if weekly := _WEEKLY.match(folded, at):
        weekday = (weekly["one"] or weekly["many"])[:3]
        readings.append((weekly.end(), f"weekly:{weekday}", ValueType.DATE))
    if hours := _hours(folded, at):
        key = "..".join(clock.key for clock in hours)
        readings.append((hours[-1].end, f"time:{key}", ValueType.TIME))
    if version := _VERSION.match(folded, at):
        key = (version["named"] or version["dotted"]) + (version["suffix"] or "")
        readings.append((version.end(), f"version:{key.removesuffix('.x')}", ValueType.NAME))
    if phone := _PHONE.match(folded, at):
        readings.append((phone.end(), text_key(re.sub("[ ()-]", "", phone[0])), ValueType.NAME))
    # Leading zeros belong to an identifier: 007 is not 7.
    if not re.compile(r"0\d").match(folded, at) and (read := read_amount(text, folded, at)):
        readings.append((read[1], read[0].key, read[0].type))
    code = _CODE.match(folded, at)
    if code and re.search(r"\d", code[0]) and not re.fullmatch(r"\d+(?:st|nd|rd|th)", code[0]):
        readings.append((code.end(), text_key(text[at : code.end()]), ValueType.NAME))
    if not readings:
        return None
    end, key, kind = max(readings, key=lambda reading: reading[0])
    return Found(Span(at, end), Value(text[at:end], key, kind))


def _hours(text: str, at: int) -> tuple[Clock, ...]:
    """A time of day, or the two ends of a stretch: "9am-5pm", "9 to 11am", "nine to five"."""
    if text.startswith("nine to five", at):
        end = at + len("nine to five")
        return Clock(end, time(9)), Clock(end, time(17))
    first, opening = read_time(text, at), _OPENING_HOUR.match(text, at)
    lead_end = opening.end() if opening else first.end if first else None
    join = _HOURS_JOIN.match(text, lead_end) if lead_end else None
    last = read_time(text, join.end()) if join else None
    if join and join[0] == " to " and re.search(rf"{MOVED_FROM} \Z", text[max(0, at - 80) : at]):
        last = None
    if opening and last:
        morning = time(int(opening[1]) % 12, int(opening[2] or 0))
        evening = morning.replace(hour=morning.hour + 12)
        first = Clock(opening.end(), evening if evening < last.time else morning)
    return tuple(filter(None, (first, last)))
