"""Rows of a table and objects of a JSON file, as messages or claims."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import TypeVar

from extraction.documents import Entry, StatedClaim
from extraction.files.conversation import AGENTS
from extraction.files.fields import is_claim
from extraction.files.file import File, person
from extraction.files.moments import Calendar, day_first_in
from extraction.files.numbers import decimal_comma_in, plain_number
from graph.claims import Claim, SourceKind, Stance, Visibility, name_key
from graph.clocks import FOREVER, TICK, Moment, start_of
from graph.policy import Policy

T = TypeVar("T")
Choice = TypeVar("Choice", bound=StrEnum)

_MOMENTS = ("stated_at", "time", "valid_from", "valid_to")
_NOTHING = {"", "-", "–", "—", "n/a", "na", "nan", "null", "none", "unknown"}
_OPEN = {"present", "current", "now", "ongoing", "open", str(FOREVER.date())}
_FAILED_FORMULA = re.compile(r"#(N/A|[A-Z/0]+[!?])|#{3,}|-?inf(inity)?|nan|n/a|null", re.I)
_WHOLE_DATE = re.compile(r"\d\d?([./-])\d\d?\1\d{4}")
_CHAT_ROLES = ("user", "human", "system", "tool")
_ERRORS_SHOWN = 5
_BUILT_IN = Policy()


@dataclass(frozen=True, slots=True)
class Record:
    place: str
    """Such as "Row 7, column": what a field's name is put after in an error."""
    cells: dict[str, str]
    names: dict[str, str]
    """What the file calls each field."""

    def get(self, field: str) -> str:
        return self.cells.get(field, "")

    def read(self, field: str, reader: Callable[[str], T]) -> T:
        try:
            return reader(self.get(field))
        except ValueError as error:
            raise self.bad(field, str(error)) from None

    def bad(self, field: str, cause: str) -> ValueError:
        return ValueError(f"{self.place} {self.names.get(field, field)!r}: {cause}.")


def read(file: File, records: list[Record], *, decimal_comma: bool | None = False) -> list[Entry]:
    """All the records or, if any is bad, none: half a table would pass for the whole."""
    values = [record.get("value") or record.get("object") for record in records]
    dates = [record.get(field) for record in records for field in _MOMENTS]
    try:
        day_first = day_first_in(
            [*dates, *filter(_WHOLE_DATE.fullmatch, values)], file.options.day_first
        )
    except ValueError as error:
        raise file.unreadable(str(error)) from None
    calendar = Calendar(file.options.zone, day_first)
    reader = _Reader(file, calendar, decimal_comma_in(values, decimal_comma))
    entries, errors = [], []
    for record in records:
        try:
            entries.append(reader.entry(record))
        except ValueError as error:
            errors.append(str(error))
    if errors:
        more = len(errors) - _ERRORS_SHOWN
        raise file.unreadable(" ".join(errors[:_ERRORS_SHOWN] + [f"And {more} more."] * (more > 0)))
    said = [entry for entry in entries if entry.text or entry.claim]
    file.notices.left_out("messages with no text", count=len(entries) - len(said))
    file.notices.personal("records marked as personal", count=sum(e.personal for e in said))
    return list(_in_order(iter(said)))


def _in_order(entries: Iterator[Entry]) -> Iterator[Entry]:
    """Belief follows the order of statements, so messages of one minute must not tie."""
    last, repeats = None, 0
    for entry in entries:
        repeats = repeats + 1 if entry.stated_at == last else 0
        last = entry.stated_at
        tied = repeats and isinstance(last, datetime) and not entry.claim
        yield replace(entry, stated_at=last + repeats * TICK) if tied and last else entry


@dataclass(frozen=True)
class _Reader:
    file: File
    calendar: Calendar
    decimal_comma: bool | None

    def entry(self, record: Record) -> Entry:
        options = self.file.options
        claim = self._claim(record) if is_claim(record.cells) else None
        role = record.get("role")
        author = person(record.get("author"), record.get("email"))
        if author and role and role.lower() not in {*_CHAT_ROLES, *AGENTS}:
            self.file.notices.left_out("the roles of named authors", [role])
        stated_at = self._stated_at(record)
        system = record.get("system") or options.system
        thread = record.get("thread")
        return Entry(
            text=record.get("text"),
            kind=self._kind(record, spoken=bool(author or role) and not claim),
            author=author or self._unnamed(role),
            system=system or "file",
            stated_at=stated_at or options.stated_at,
            external_id=self._id(record, claim, system, (author or role, thread, stated_at)),
            url=record.get("url") or None,
            thread=self._thread(thread, system, claim),
            personal=_choice(record, "visibility", Visibility) == Visibility.PERSONAL,
            claim=claim,
        )

    def _unnamed(self, role: str) -> str:
        given = None if role.lower() in AGENTS else self.file.options.author
        return given or role or self.file.path.name

    def _kind(self, record: Record, *, spoken: bool) -> SourceKind:
        if stated := _choice(record, "kind", SourceKind):
            return stated
        role = record.get("role").lower()
        if role in ("system", "tool") or {role, record.get("author").lower()} & AGENTS:
            return SourceKind.AGENT
        return self.file.options.kind or (SourceKind.PERSON if spoken else SourceKind.DOCUMENT)

    def _thread(self, thread: str, system: str | None, claim: StatedClaim | None) -> str | None:
        if thread:
            return thread if system else f"{self.file.name}#{thread}"
        return None if claim else self.file.name

    def _id(
        self, record: Record, claim: StatedClaim | None, system: str | None, key: tuple[object, ...]
    ) -> str:
        own = record.get("external_id") or record.get("id")
        if own and claim and not record.get("external_id"):
            # One record of another system often gives several claims.
            own = f"{own}/{claim.predicate}"
        if system and record.get("external_id"):
            return self.file.unique(own)
        if own:
            # Any two files may number their rows from 1.
            return self.file.unique(f"{self.file.name}#{own}")
        if not claim:
            return self.file.record_id(*key)
        # A row that speaks of the same slot from the same date is the same row, edited.
        about = Claim(
            name_key(claim.subject), claim.predicate, claim.object and name_key(claim.object)
        )
        return self.file.record_id(*key, _BUILT_IN.slot(about), claim.valid_from, claim.stance)

    def _claim(self, record: Record) -> StatedClaim:
        for field in ("subject", "predicate"):
            if not record.get(field):
                raise record.bad(field, "it is empty")
        given = [field for field in ("object", "value") if record.get(field)]
        if len(given) != 1:
            field = "value" if "value" in record.cells else "object"
            raise record.bad(field, "give exactly one of an object (a name) and a value")
        for field in ("subject", *given):
            if _FAILED_FORMULA.fullmatch(record.get(field)) and record.get(field) != "Nan":
                raise record.bad(field, f"{record.get(field)!r} stands for a missing {field}")
        start, end = self._moment(record, "valid_from"), self._moment(record, "valid_to")
        zone = self.calendar.zone
        if start and end and start_of(end, zone) <= start_of(start, zone):
            raise record.bad("valid_to", f"the end, {end}, is not after the start, {start}")
        # A table with one column for both keeps amounts and dates under "object".
        literal = given == ["value"] or _is_literal(record.get("object"))
        return StatedClaim(
            subject=" ".join(record.get("subject").split()),
            predicate=_predicate(record.get("predicate")),
            object=None if literal else " ".join(record.get("object").split()),
            value=record.read(given[0], self._value) if literal else None,
            stance=_choice(record, "stance", Stance) or Stance.HOLDS,
            valid_from=start,
            valid_to=end,
        )

    def _value(self, text: str) -> str:
        """Spelled so that it means the same outside this file."""
        if _WHOLE_DATE.fullmatch(text):
            return self.calendar.read(text).isoformat()
        return plain_number(text, self.decimal_comma)

    def _stated_at(self, record: Record) -> Moment | None:
        day, time = record.get("stated_at"), record.get("time")
        if not day:
            return self._moment(record, "time")
        if time and ":" not in day:
            return record.read("stated_at", lambda _: self.calendar.read(f"{day} {time}"))
        return self._moment(record, "stated_at")

    def _moment(self, record: Record, field: str) -> Moment | None:
        end, text = field == "valid_to", record.get(field).lower()
        if text in _NOTHING or (end and text in _OPEN):
            return None
        return record.read(field, lambda text: self.calendar.read(text, end=end))


def _is_literal(text: str) -> bool:
    return bool(re.fullmatch(r"[-+]?[$€£¥]? ?\d[\d.,:/ -]*[%€]?|[$€£¥][\d.,]+ ?[kKmM]", text))


def _predicate(text: str) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    return "_".join(re.findall(r"[^\W_]+", words.lower())) or text


def _choice(record: Record, field: str, choices: type[Choice]) -> Choice | None:
    text = record.get(field)
    if text and text.upper() not in choices.__members__:
        raise record.bad(field, f"{text!r:.60} is not one of {', '.join(choices)}")
    return choices[text.upper()] if text else None
