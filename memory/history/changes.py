"""What changed: step by step for the feed, and net between two dates for a diff."""

from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

from graph.clocks import BEGINNING, FOREVER, TICK, Moment, end_of, start_of
from graph.records import Position, Step, Version
from graph.steps import step_between
from graph.store import history
from graph.store.history import Selection
from memory.history import chains
from memory.history.focus import Window, selection
from memory.view import View

_AT_ONCE = 200


class Clock(StrEnum):
    BELIEF = "BELIEF"
    WORLD = "WORLD"


@dataclass(frozen=True, slots=True)
class Change:
    step: Step
    at: datetime
    after: Version
    after_view: View
    before: Version | None
    before_view: View
    source_id: str | None

    @property
    def position(self) -> Position:
        return history.place(self.after)


def cursor(view: View) -> Position:
    """The place in the feed after everything that the view has seen."""
    return history.past(view.snapshot.at)


def feed(
    view: View,
    limit: int,
    after: Position | None = None,
    *,
    since: Moment | None = None,
    entity: str | None = None,
    topic: str | None = None,
) -> list[Change]:
    """Oldest first. Stamps are committed in order, so nothing ever lands behind a cursor."""
    if not (chosen := selection(view, entity, topic)):
        return []
    start = start_of(since, view.zone) if since else BEGINNING
    steps = history.feed(view.snapshot, chosen, start, limit, after)
    view.expect("Version", (version.id for version in steps))
    return [_step(view, version) for version in steps]


def _step(view: View, version: Version) -> Change:
    assert version.step
    stamp = version.recorded_at
    earlier = view.at_stamp(stamp - TICK)
    before = None if version.created_at == stamp else earlier.record(Version, version.id, past=True)
    return Change(
        version.step, stamp, version, view.at_stamp(stamp), before, earlier, version.cause
    )


@dataclass(frozen=True)
class Diff:
    """The record just before the window, against the record at its end."""

    window: Window
    selection: Selection
    early: View
    late: View
    clock: Clock

    def changes(self, limit: int, after: Position | None = None) -> list[Change]:
        found: list[Change] = []
        world, size = (self.early.valid_at, self.late.valid_at), max(limit, _AT_ONCE)
        news = self.window.since if self.clock == Clock.BELIEF else FOREVER
        while len(found) < limit:
            batch = history.stirred(self.late.snapshot, self.selection, news, world, size, after)
            self.early.expect("Version", (version.id for version in batch))
            found += filter(None, map(self._change, batch))
            if len(batch) < size:
                break
            after = history.place(batch[-1])
        chains.expect_links(self.late, (change.after for change in found[:limit]))
        return found[:limit]

    def _change(self, new: Version) -> Change | None:
        old = self.early.memory(new.id)
        if old is None and (new.revised or (new.former_of and new.closed_by)):
            return None
        if step := step_between(old, new, self.late.terms):
            told = self._first_told(new, step)
            return Change(step, told.recorded_at, new, self.late, old, self.early, told.cause)
        for step, moment in ((Step.ENDED, new.valid_to), (Step.BEGAN, new.valid_from)):
            if not new.revised and self.early.valid_at < moment <= self.late.valid_at:
                return Change(step, moment, new, self.late, old, self.early, None)
        return None

    def _first_told(self, new: Version, step: Step) -> Version:
        """A later version may have gained no more than a link to its replacement."""
        states = reversed(self.late.history(Version, new.id))
        return next((v for v in states if v.step == step and v.recorded_at in self.window), new)


def diff(
    view: View,
    since: Moment,
    until: Moment | None = None,
    *,
    entity: str | None = None,
    topic: str | None = None,
    clock: Clock = Clock.BELIEF,
) -> Diff | None:
    """None if the entity is not known at the view's moment."""
    window, chosen = Window.of(view, since, until), selection(view, entity, topic)
    if clock == Clock.WORLD:
        # What is expected to hold can be asked of days to come.
        window = replace(window, until=end_of(until, view.zone) if until else view.valid_at)
    before = min(window.since - TICK, window.until)
    if clock == Clock.WORLD:
        early, late = replace(view, true_on=before), replace(view, true_on=window.until)
    else:
        early, late = replace(view, as_of=before), window.at_end(view)
    return Diff(window, chosen, early, late, clock) if chosen else None
