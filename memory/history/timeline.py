"""What was recorded, ended or revised in a window."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from graph.clocks import Moment
from graph.records import Position, Version
from graph.store import history
from graph.store.history import TIMELINE_STEPS, Selection
from graph.store.snapshot import Snapshot
from memory.history import chains
from memory.history.accounts import Account, accounts_holding, accounts_of
from memory.history.families import Family, family_of
from memory.history.focus import Window, selection
from memory.view import View

_AT_ONCE = 100


@dataclass(frozen=True, slots=True)
class Counts:
    recorded: int
    withdrawn: int
    finished: int


@dataclass(frozen=True)
class Chain:
    timeline: "Timeline"
    family: Family

    @cached_property
    def id(self) -> str:
        return accounts_of(self.timeline.view, self.family.members[:1])[0].id

    @cached_property
    def starts_before(self) -> bool:
        return any(m.created_at < self.timeline.window.since for m in self.family.members)

    @cached_property
    def continues_after(self) -> bool:
        until = self.timeline.window.until
        later = [member for member in self.family.members if member.recorded_at > until]
        return any(member.created_at > until for member in later) or any(
            state.recorded_at > until and state.step in TIMELINE_STEPS
            for account in accounts_of(self.timeline.view, later)
            for state in account.states
        )

    def entries(self, limit: int) -> list["Entry"]:
        accounts = accounts_of(self.timeline.view, self.family.members[:limit])
        return [Entry(self.timeline, account) for account in accounts]


@dataclass(frozen=True)
class Entry:
    timeline: "Timeline"
    account: Account

    @cached_property
    def mark(self) -> Version | None:
        """Its first event in the window. None for one that is only reached along a chain."""
        events = (state for state in self.account.states if state.step in TIMELINE_STEPS)
        return next((state for state in events if state.recorded_at in self.timeline.window), None)

    @property
    def at(self) -> datetime:
        return (self.mark or self.account.first).recorded_at

    @property
    def position(self) -> Position:
        return history.place(self.mark or self.account.first)

    @property
    def chain(self) -> Chain:
        return self.timeline.chain(family_of(self.timeline.view, self.account.last))

    def expect(self) -> None:
        """Notes what may be asked of it, so that one query serves a whole page."""
        view, first, last = self.timeline.view, self.account.first, self.account.last
        view.expect_memories([first, last])
        view.expect("Family", [last])
        view.expect("Evidence", filter(None, [last.closed_by]))
        view.expect("Source", filter(None, [last.cause]))
        chains.expect_links(view, [last])


class Timeline:
    """The window picks the entries. What became of each is told up to the view's moment."""

    def __init__(self, view: View, selection: Selection, window: Window) -> None:
        self.view, self.selection, self.window = view, selection, window
        self._chains: dict[str, Chain] = {}

    @property
    def _snapshot(self) -> Snapshot:
        return self.window.at_end(self.view).snapshot

    def counts(self) -> Counts:
        since, valid_at = self.window.since, self.view.valid_at
        return Counts(*history.counts(self._snapshot, self.selection, since, valid_at))

    def entries(self, limit: int, after: Position | None = None) -> list[Entry]:
        """Oldest first, each statement once."""
        found: list[Entry] = []
        while len(found) < limit:
            size = max(limit, _AT_ONCE)
            marks = history.marks(self._snapshot, self.selection, self.window.since, size, after)
            entries = (Entry(self, account) for account in accounts_holding(self.view, marks))
            found += [e for e, mark in zip(entries, marks, strict=True) if e.mark == mark]
            if len(marks) < size:
                break
            after = history.place(marks[-1])
        for entry in found[:limit]:
            entry.expect()
        return found[:limit]

    def chain(self, family: Family) -> Chain:
        return self._chains.setdefault(family.members[0].id, Chain(self, family))


def timeline(
    view: View, entity: str | None = None, since: Moment | None = None, until: Moment | None = None
) -> Timeline | None:
    """None if the entity is not known at the view's moment."""
    window, chosen = Window.of(view, since, until), selection(view, entity)
    return Timeline(view, chosen, window) if chosen else None
