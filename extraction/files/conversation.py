"""A copied chat: each message with its own author and time."""

import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta

from extraction.documents import Entry
from extraction.files.file import File, given_name_first, person
from extraction.files.moments import Calendar, day_first_in
from extraction.files.turns import TIME, Turn, find_turns
from graph.claims import SourceKind
from graph.clocks import TICK, Moment, day_of, start_of

AGENTS = frozenset(
    ["assistant", "ai", "agent", "bot", "model", "chatgpt", "claude.ai", "copilot", "gemini"]
)
_WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]


def read(file: File, text: str, least_turns: int = 2) -> list[Entry]:
    """Empty if the text is not a conversation."""
    turns = find_turns(text, least_turns)
    options = file.options
    try:
        times = list(_times(file, turns))
    except ValueError as error:
        raise file.unreadable(f"{str(error).rstrip('.')}.") from None
    return [
        Entry(
            text=turn.text,
            kind=_kind(turn.who, options.kind),
            author=_author(turn.who) if turn.who else options.author or file.path.name,
            system=options.system or "chat",
            stated_at=time,
            external_id=file.record_id(turn.who, turn.day, turn.stamp),
            thread=file.name,
        )
        for turn, time in zip(turns, times, strict=True)
        if turn.text
    ]


def _kind(who: str | None, given: SourceKind | None) -> SourceKind:
    if who and (who.lower() in AGENTS or who.endswith((" APP", " BOT", " Bot", " bot"))):
        return SourceKind.AGENT
    return given or (SourceKind.PERSON if who else SourceKind.DOCUMENT)


def _author(label: str) -> str:
    address = re.search(r"[<(]([^\s<>()]+@[^\s<>()]+)[>)]", label)
    name = re.sub(r" ?(<[^<>]*>|\([^()]*\)| APP)$", "", label).lstrip("@~ ")
    return person(given_name_first(name), address[1] if address else None) or label


def _times(file: File, turns: list[Turn]) -> Iterator[Moment | None]:
    options = file.options
    stamps = [text for turn in turns for text in (turn.stamp, turn.day)]
    calendar = Calendar(options.zone, day_first_in(stamps, options.day_first))
    given = start_of(options.stated_at, options.zone) if options.stated_at else None
    today = day_of(given, options.zone) if given else options.today
    day, divider = today if given else None, ""
    written: datetime | None = None
    repeats = 0
    for turn in turns:
        if turn.day != divider:
            divider, day = turn.day, _day(turn.day, calendar, today)
        clock = re.search(TIME, turn.stamp)
        if named := re.sub(rf"(,? at |T)?{TIME}", "", turn.stamp).strip(", "):
            day = _day(named, calendar, today)
        if day and clock:
            moment: Moment | None = calendar.read(f"{day} {clock[0]}")
        else:
            moment = day if named or divider else given
        instant = start_of(moment, options.zone) if moment else None
        # Belief follows the order of statements, so messages of one minute must not tie.
        repeats = repeats + 1 if instant == written else 0
        written = instant if turn.who or turn.text else None
        yield instant and instant + repeats * TICK


def _day(text: str, calendar: Calendar, today: date | None) -> date | None:
    if re.search(r"\d{4}|\d[./-]\d", text):
        return day_of(start_of(calendar.read(text), calendar.zone), calendar.zone)
    if today is None:
        return None
    if text in ("Today", "Yesterday"):
        return today - timedelta(days=text == "Yesterday")
    if not re.search(r"\d", text):
        return today - timedelta(days=(today.weekday() - _WEEKDAYS.index(text[:3].lower())) % 7)
    day = _day(f"{text} {today.year}", calendar, today)
    return day if day and day <= today else _day(f"{text} {today.year - 1}", calendar, today)
