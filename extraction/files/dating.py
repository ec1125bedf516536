"""Finds a document's date where people write it: in a field, the title or the file's name."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date

from extraction.dates.named import MONTH_NAME
from extraction.files.file import File
from extraction.files.moments import NUMERIC_DATE, Calendar, day_first_in
from extraction.files.notices import Code
from graph.clocks import Moment, day_of, start_of

_YEAR, _DAY = r"(?:19|20)\d\d", r"\d\d?(?:st|nd|rd|th)?"
_WHOLE_DATE = re.compile(
    rf"(?<![\d.])(?:{_YEAR}([-/. ])\d\d?\1\d\d?|{_YEAR}(?:0[1-9]|1[0-2])[0-3]\d"
    rf"|\d\d?([-/.])\d\d?\2(?:{_YEAR}|\d\d)|{_DAY}[-. ]*(?:of )?{MONTH_NAME}[-., ]*{_YEAR}"
    rf"|(?<![a-z]){MONTH_NAME}[-. ]*{_DAY}[-, ]+{_YEAR})(?!\d|\.\d)",
    re.IGNORECASE,
)
_MONTH = re.compile(rf"{MONTH_NAME}\.?,? {_YEAR}", re.IGNORECASE)
# What a date is for, when it is not the day of writing.
_OTHER_USE = re.compile(
    r"\b(until|till|to|through|by|due|before|expir\w+|deadline|ends?|version|v)\W*$", re.IGNORECASE
)
_REVISED = (
    r"(?:date )?(?:last[ _-]?)?(?:updated?|revised|modified|edited|reviewed)(?: time| on| at)?"
)
_WRITTEN = (
    r"(?:(?:meeting|decision|issue|publication|report) )?date(?:d| (?:and|&) time|/time)?"
    r"|date of (?:meeting|issue|decision)|(?:published|created|issued|exported)(?: time| on)?|as of"
)
_FRONT_DATES = (r"(last[_-]?)?(updated?|modified|mod)([_-](at|on))?", "date")
_HEAD_LINES = 20
_COPY_NUMBER = re.compile(r" ?\(\d{1,3}\)$")


def date_in(file: File, text: str) -> date | None:
    """Tells where it was found. A day still to come is not when the text was written."""
    calendar = Calendar(file.options.zone, _order_in(text, file.options.day_first))
    for place, candidates in _places(file, text):
        days = [day for written in candidates if (day := _day(file, calendar, written))]
        if days:
            file.notices.guessed(f"written on the date in its {place}", max(days).isoformat())
            return max(days)
    return None


def date_of_fields(file: File, fields: Mapping[str, str]) -> Moment | None:
    """Of front matter. A template's "TBD" is no reason to lose the document."""
    calendar = Calendar(file.options.zone, file.options.day_first)
    names = (name for kind in _FRONT_DATES for name in fields if re.fullmatch(kind, name))
    return next(filter(None, (_moment(file, calendar, fields[name]) for name in names)), None)


def dated(file: File, title: str = "") -> File:
    """For a recording or a chat, whose own times count from a day that it does not give."""
    stated_at = file.options.stated_at or date_in(file, title)
    return replace(file, options=replace(file.options, stated_at=stated_at))


def undated_name(file: File) -> str:
    """What "Tracker 2026-03-02.csv" and "Tracker (1).csv" share with next week's copy."""
    stem = _COPY_NUMBER.sub("", file.path.stem)
    if match := _WHOLE_DATE.search(stem.replace("_", " ")):
        stem = stem[: match.start()].rstrip(" _-") + stem[match.end() :]
    return (stem.strip(" _-") or file.path.parent.name or "table") + file.path.suffix


def _places(file: File, text: str) -> Iterator[tuple[str, list[str]]]:
    """The most telling first. Running minutes have a Date line for each meeting."""
    head = [line for line in text.split("\n", 200)[:200] if line.strip()][:_HEAD_LINES]
    yield "Updated line", _fields(_REVISED, text)
    if _fields(_WRITTEN, "\n".join(head)):
        yield "Date line", _fields(_WRITTEN, text)
    titles = [line for line in head if re.match(r"# |title: ", line)][:1]
    titles += [line for line in head[:3] if _is_caption(line)]
    yield "title", [written for title in titles for written in _dates(title)][:1]
    yield "file name", _dates(file.path.stem.replace("_", " "))[:1]


def _is_caption(line: str) -> bool:
    """A title or a date line with no mark, as opposed to a sentence, a field or a row."""
    return len(line.split()) <= 12 and not re.search(r"[.!?]$|: |^[-|>*] |\b(is|was|are)\b", line)


def _fields(names: str, text: str) -> list[str]:
    """As `Date: ...`, in a list or a table of two columns, or as a heading over the date."""
    marks = r"[*_ ]*"
    pattern = (
        rf"^(?:[-*|] *)?{marks}(?:{names}){marks}"
        rf"(?::{marks}\|?|\||=| (?=\w+ ?\d|\d))([^|\n]*)\|? *$"
        rf"|^#+ (?:{names}):?\n+(.*)"
    )
    values = (one or other for one, other in re.findall(pattern, text, re.I | re.M))
    found = (_dates(value) or _MONTH.findall(value) for value in values)
    return [written[0] for written in found if written]


def _dates(text: str) -> list[str]:
    matches = _WHOLE_DATE.finditer(text)
    return [
        m[0] for m in matches if not _OTHER_USE.search(text[: m.start()]) and not _is_version(m)
    ]


def _is_version(match: re.Match[str]) -> bool:
    return match[2] == "." and len(match[0]) < len("dd.mm.yy")


def _order_in(text: str, otherwise: bool | None) -> bool | None:
    with suppress(ValueError):
        return day_first_in((match[0] for match in NUMERIC_DATE.finditer(text)), otherwise)
    return otherwise


def _day(file: File, calendar: Calendar, written: str) -> date | None:
    moment = _moment(file, calendar, written)
    return moment and day_of(start_of(moment, calendar.zone), calendar.zone)


def _moment(file: File, calendar: Calendar, written: str) -> Moment | None:
    try:
        moment = calendar.read(written)
    except ValueError as error:
        file.notices.add(Code.UNDATED, "Not taken as its date.", [str(error)])
        return None
    today = file.options.today
    if today and day_of(start_of(moment, calendar.zone), calendar.zone) > today:
        file.notices.add(Code.UNDATED, "Not taken as its date.", [f"{written} is still to come"])
        return None
    return moment
