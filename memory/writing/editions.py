"""Sets the records of a file against their stored editions: what is new, and what would go."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from extraction.documents import Entry
from extraction.files.notices import Code, Notices
from extraction.files.parts import next_part
from extraction.files.rows import row_of
from graph.records import Source
from memory.view import View
from memory.writing import sources

_LOOKED_UP_AT_ONCE = 5_000
_STATEMENT_END = re.compile(r"(?<=[.!?])\s+|\n(?=\s*(?:[-*#|>\n]|\d+[.)] |[\w ]{1,30}: ))")
_KEEP_BOTH = " If the two files are unrelated, keep both (keepBoth=true; --keep-both)."

Key = tuple[str, str | None]


@dataclass(frozen=True, slots=True)
class Item:
    file: str
    entry: Entry
    source: Source
    """As it would be stored now."""
    redates: bool = False
    """Whether it replaces an edition that only seems later, having had no date of its own."""


class Status(StrEnum):
    NEW = "NEW"
    EDIT = "EDIT"
    DUPLICATE = "DUPLICATE"


def statuses(view: View, items: Sequence[Item]) -> list[Status]:
    editions = _editions(view, (item.source.record for item in items))
    dated = (i.source.id for i in items if i.source.id == i.source.fingerprint)
    known = {source.id for source in view.snapshot.find(Source, "id", dated, past=True)}
    return [
        Status.DUPLICATE if item.source.id in known else _status(item, editions[_key(item.source)])
        for item in items
    ]


def _status(item: Item, earlier: list[Source]) -> Status:
    new = item.source
    if any(old.fingerprint == new.fingerprint for old in earlier):
        return Status.DUPLICATE
    if item.entry.snapshot and earlier and earlier[-1].sha256 == new.sha256:
        return Status.DUPLICATE
    edits = item.redates or any(sources.is_edit(old, new) for old in earlier)
    return Status.EDIT if edits else Status.NEW


class Comparison:
    """One file's records beside what is stored, before any of them is written."""

    def __init__(self, view: View, items: Sequence[Item], *, date_given: bool) -> None:
        self._view = view
        self._editions = _editions(view, (item.source.record for item in items))
        self.items = [
            replace(item, redates=True) if not date_given and self._redated(item) else item
            for item in items
        ]
        self._changed = [
            (item, old)
            for item in self.items
            if _status(item, self._editions[_key(item.source)]) != Status.DUPLICATE
            for old in self._editions[_key(item.source)]
        ]

    @property
    def name_is_taken(self) -> bool:
        """Whether a record that is known by the file's name is stored with other words."""
        return any(_is_by_name(i) and old.text != i.source.text for i, old in self._changed)

    def settle(self, notices: Notices) -> list[Source]:
        """Tells what would go, and gives those sources that no edit supersedes by itself."""
        redated = [old for item in self.items if item.redates for old in self._redated(item)]
        outdated = [*redated, *_parts_cut_off(self._view, self.items), *self._cleared(notices)]
        edited = [old for item, old in self._changed if sources.is_edit(old, item.source)]
        going = self._statements_lost([*edited, *outdated])
        advice = _KEEP_BOTH if self.name_is_taken else ""
        notices.add(
            Code.WITHDRAWN,
            f"Withdrawn: statements that only the earlier edition makes.{advice}",
            going,
            len(going),
        )
        later = [
            old
            for item, old in self._changed
            if old.stated_at > item.source.stated_at and not item.redates
        ]
        message = "Still in force: stored editions that are dated later than these."
        notices.add(Code.KEPT, message, count=len(later))
        return outdated

    def _redated(self, item: Item) -> list[Source]:
        """The time of an import or a save does not show that a copy is newer than a dated one."""
        new = item.source
        if not item.entry.current or item.entry.snapshot or item.entry.claim:
            return []
        return [
            old
            for old in self._editions[_key(new)]
            if old.stated_at > new.stated_at and not old.stated_day_end
            if new.stated_day_end or old.text == new.text
        ]

    def _cleared(self, notices: Notices) -> list[Source]:
        """The stored cells that a row no longer has."""
        rows = {row: i.source for i in self.items if (row := row_of(i.source.external_id))}
        present = {_key(item.source) for item in self.items}
        tables = {(s.scope, s.kind, s.system, s.thread) for s in rows.values()}
        absent = [
            (row, old)
            for old in self._view.snapshot.find(Source, "thread", (t[-1] for t in tables if t[-1]))
            if (old.scope, old.kind, old.system, old.thread) in tables
            and (row := row_of(old.external_id))
            and _key(old) not in present
        ]
        missing = {row: old.text for row, old in absent if row not in rows}
        message = "Still in force: rows that the file no longer has."
        notices.add(Code.KEPT, message, missing.values(), len(missing))
        return [old for row, old in absent if row in rows and old.stated_at <= rows[row].stated_at]

    def _statements_lost(self, editions: Sequence[Source]) -> list[str]:
        if not editions:
            return []
        # A claim with new dates has the same words, but the earlier one goes all the same.
        kept = {s for i in self.items if not i.entry.claim for s in _statements(i.source.text)}
        earlier = (statement for old in editions for statement in _statements(old.text))
        return [statement for statement in dict.fromkeys(earlier) if statement not in kept]


def _is_by_name(item: Item) -> bool:
    return item.file in (item.source.external_id or "")


def _statements(text: str) -> list[str]:
    pieces = (" ".join(piece.split()) for piece in _STATEMENT_END.split(text))
    return [piece for piece in pieces if re.search(r"\w", piece)]


def _key(source: Source) -> Key:
    return source.scope, source.record


def _editions(view: View, records: Iterable[str | None]) -> dict[Key, list[Source]]:
    """The live editions of each record, the last stated last."""
    wanted = list(filter(None, records))
    found = [
        old
        for start in range(0, len(wanted), _LOOKED_UP_AT_ONCE)
        for old in view.snapshot.find(Source, "record", wanted[start : start + _LOOKED_UP_AT_ONCE])
    ]
    editions: dict[Key, list[Source]] = defaultdict(list)
    for old in sorted(found, key=lambda source: (source.stated_at, source.recorded_at)):
        editions[_key(old)].append(old)
    return editions


def _parts_cut_off(view: View, items: Sequence[Item]) -> list[Source]:
    """The last parts of long texts that have since been shortened."""
    texts = [item for item in items if not item.entry.claim and item.source.external_id]
    present = {_key(item.source) for item in texts}
    cut: list[Source] = []
    # Each further part is held to the time of the new text.
    ends = [(item.source, item) for item in texts]
    while ends:
        following = {
            (s.scope, sources.record_of(s.kind, s.system, next_part(s.external_id or ""))): item
            for s, item in ends
        }
        stored = _editions(view, (key[1] for key in following if key not in present))
        ends = [
            (old, item)
            for key, item in following.items()
            for old in stored[key]
            if item.redates or old.stated_at <= item.source.stated_at
        ]
        cut += [old for old, _ in ends]
    return cut
