"""iCalendar: each event or to-do is a row, known by its UID in whichever file it comes."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Any

from extraction.documents import Entry
from extraction.files import html
from extraction.files.file import File, given_name_first, person, tidy, trim
from extraction.files.rows import LONGEST_FACT, Row, entries_of
from graph.claims import SourceKind, digest
from graph.clocks import Moment, start_of

_UNITS = {"HOURLY": "hour", "DAILY": "day", "WEEKLY": "week", "MONTHLY": "month", "YEARLY": "year"}
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_PLACES = {"1": "the first ", "2": "the second ", "3": "the third ", "4": "the fourth "}
_PLACES |= {"5": "the fifth ", "-1": "the last ", "-2": "the last but one ", "": ""}
_SPELLED = {"FREQ", "INTERVAL", "BYDAY", "UNTIL", "COUNT", "WKST"}


def read(file: File) -> Iterator[Entry]:
    from icalendar import Calendar

    if not re.search(r"(?im)^BEGIN:V(CALENDAR|EVENT)", file.text):
        raise file.unreadable("It is not iCalendar: no line is BEGIN:VCALENDAR.")
    # Bytes, since a line may be folded in the middle of a character.
    data = file.text.encode() if file.data[:2] in (b"\xff\xfe", b"\xfe\xff") else file.data
    events = [e for each in Calendar.from_ical(data, multiple=True) for e in _events(file, each)]
    titles = Counter(_text(event, "SUMMARY") for event in events)
    for event in events:
        try:
            yield from list(_entries(file, event, titles[_text(event, "SUMMARY")] > 1))
        except ValueError as error:
            broken = ", ".join(dict.fromkeys(str(name) for name, _ in event.errors))
            cause = f"its {broken} is not valid" if broken else error
            file.skip(file.unreadable(f"The event {_text(event, 'SUMMARY')!r:.60}: {cause}."))


def _events(file: File, calendar: Any) -> list[Any]:
    events = [*calendar.walk("VEVENT"), *calendar.walk("VTODO"), *calendar.walk("VJOURNAL")]
    if _text(calendar, "METHOD").upper() in ("REPLY", "COUNTER", "DECLINECOUNTER", "REFRESH"):
        file.notices.left_out("answers to invitations", count=len(events))
        return []
    if _text(calendar, "METHOD").upper() == "CANCEL":
        for event in events:
            event["STATUS"] = "CANCELLED"
    return events


def _entries(file: File, event: Any, has_namesakes: bool) -> Iterator[Entry]:
    options, title = file.options, " ".join(_text(event, "SUMMARY").split())[:LONGEST_FACT]
    start, occurrence = _moment(file, event, "DTSTART"), _moment(file, event, "RECURRENCE-ID")
    uid = _text(event, "UID") or f"event#{digest(title, start)}"
    private = _text(event, "CLASS").upper() not in ("", "PUBLIC")
    file.notices.personal("events marked as private", count=private)
    stamps = (_moment(file, event, name) for name in ("LAST-MODIFIED", "DTSTAMP", "CREATED"))
    source = Entry(
        text="",
        kind=options.kind or SourceKind.DOCUMENT,
        author=_people(event, "ORGANIZER") or options.author or file.path.name,
        system=options.system or "calendar",
        stated_at=next(filter(None, stamps), options.stated_at),
        external_id=uid,
        url=_text(event, "URL") or None,
        thread=f"{uid[:400]}/{occurrence}" if occurrence else uid[:400],
        personal=private,
    )
    day = occurrence or (start if has_namesakes or not title else None)
    subject = f"{title or 'Event'} ({_day(day)})" if day else title or "Event"
    cells = {name: text for name, text in _cells(file, event).items() if text}
    for entry in entries_of(source, Row(key=str(occurrence), subject=subject, cells=cells)):
        yield replace(entry, external_id=file.unique(entry.external_id or ""))


def _cells(file: File, event: Any) -> dict[str, str]:
    status = _text(event, "STATUS").lower().replace("-", " ")
    if status == "cancelled":
        return {"Status": status}
    start, due = _moment(file, event, "DTSTART"), _moment(file, event, "DUE")
    repeats = "; ".join(_repetition(rule) for rule in _all(event, "RRULE"))
    about = _text(event, "DESCRIPTION")
    marked_up = re.search(r"</(a|b|p|div|span|li)>|<br", about)
    return {
        "First date" if repeats else "Date": _day(start) if start else "",
        **_extent(start, _end(file, event, start)),
        "Repetition": repeats,
        "Skipped dates": _days(event, "EXDATE"),
        "Further dates": _days(event, "RDATE"),
        "Due date": _day(due) if due else "",
        "Status": "" if status == "confirmed" else status,
        "Location": _text(event, "LOCATION"),
        "Organiser": _people(event, "ORGANIZER"),
        "Invitees": _people(event, "ATTENDEE"),
        "Description": html.to_text(about, file.notices) if marked_up else about,
    }


def _end(file: File, event: Any, start: Moment | None) -> Moment | None:
    if start and "DURATION" in event and "DTEND" not in event:
        return start + timedelta(seconds=event["DURATION"].dt.total_seconds())
    return _moment(file, event, "DTEND")


def _extent(start: Moment | None, end: Moment | None) -> dict[str, str]:
    """The end of an event of whole days is the day after its last."""
    cells = {"Start time": f"{start:%H:%M}"} if isinstance(start, datetime) else {}
    if isinstance(end, datetime):
        cells["End time"] = f"{end:%H:%M}"
    elif end:
        end -= timedelta(days=1)
    return cells | ({"Last day": _day(end)} if start and end and _day(end) > _day(start) else {})


def _repetition(rule: Any) -> str:
    frequency, interval = rule.get("FREQ", [""])[0], rule.get("INTERVAL", [1])[0]
    days = [re.fullmatch(r"\+?(-?\d?)(\w\w)", str(day)) for day in rule.get("BYDAY", ())]
    if (
        frequency not in _UNITS
        or rule.keys() - _SPELLED
        or not all(d and d[1] in _PLACES for d in days)
    ):
        return str(rule.to_ical().decode())
    text = (
        f"every {interval} {_UNITS[frequency]}s" if interval > 1 else f"every {_UNITS[frequency]}"
    )
    names = {day[:2].upper(): day for day in _DAYS}
    if spelled := [_PLACES[day[1]] + names[day[2].upper()] for day in days if day]:
        text += f" on {', '.join(spelled)}"
    text += "".join(f" until {_day(until)}" for until in rule.get("UNTIL", ()))
    return text + "".join(f", {times} times" for times in rule.get("COUNT", ()))


def _moment(file: File, event: Any, name: str) -> Moment | None:
    """In the workspace's zone."""
    value = next((each.dt for each in _all(event, name)), None)
    if value is not None and not isinstance(value, date):
        raise ValueError(f"its {name} is not a date")
    zone = file.options.zone
    return start_of(value, zone).astimezone(zone) if isinstance(value, datetime) else value


def _day(moment: date) -> str:
    return moment.isoformat()[:10]


def _days(event: Any, name: str) -> str:
    moments = (each.dt for listed in _all(event, name) for each in listed.dts)
    return ", ".join(_day(each[0] if isinstance(each, tuple) else each) for each in moments)


def _all(event: Any, name: str) -> list[Any]:
    value = event.get(name, [])
    return value if isinstance(value, list) else [value]


def _text(event: Any, name: str) -> str:
    return trim(tidy("\n".join(map(str, _all(event, name)))))


def _people(event: Any, name: str) -> str:
    def named(address: Any) -> str:
        full_name = given_name_first(tidy(str(address.params.get("CN", ""))))
        return full_name or person(None, re.sub(r"(?i)^mailto:", "", str(address)))

    return ", ".join(map(named, _all(event, name)))
