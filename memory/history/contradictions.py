"""Contradictions, open and settled, as the contested versions tell them."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import cached_property

from graph.claims import digest
from graph.clocks import FOREVER, TICK, known
from graph.records import Position, Version
from graph.store import disputes
from graph.store.disputes import Contested
from memory.history import chains
from memory.history.focus import selection
from memory.view import View


class ContradictionStatus(StrEnum):
    OPEN = "OPEN"
    SETTLED = "SETTLED"


class ContradictionOutcome(StrEnum):
    ONE_SIDE = "ONE_SIDE"
    NEW_VALUE = "NEW_VALUE"
    BOTH_HOLD = "BOTH_HOLD"
    NONE_HOLDS = "NONE_HOLDS"


@dataclass(frozen=True)
class Contradiction:
    """An unbroken stretch of belief in which some memories contested one another."""

    view: View
    states: tuple[Contested, ...]
    """Oldest first."""

    @cached_property
    def id(self) -> str:
        return digest("contradiction", self.states[0].id, self.opened_at.isoformat())

    @property
    def opened_at(self) -> datetime:
        return self.states[0].recorded_at

    @cached_property
    def _until(self) -> datetime:
        return max(state.superseded_at for state in self.states)

    @property
    def settled_at(self) -> datetime | None:
        return known(self._until)

    @property
    def status(self) -> ContradictionStatus:
        return ContradictionStatus.SETTLED if self.settled_at else ContradictionStatus.OPEN

    @property
    def position(self) -> Position:
        return self.opened_at, self.id

    @property
    def side_ids(self) -> list[str]:
        return [state.id for state in self.states if state.superseded_at == self._until]

    @cached_property
    def in_dispute(self) -> View:
        """The last moment at which it was open."""
        return self.view.at_stamp(self.settled_at - TICK) if self.settled_at else self.view

    @cached_property
    def on_settling(self) -> View:
        return self.view.at_stamp(self.settled_at) if self.settled_at else self.view

    @cached_property
    def sides(self) -> list[Version]:
        """In the order they were stated."""
        return sorted(self._sides_in(self.in_dispute), key=lambda v: (v.stated_at, v.id))

    def _sides_in(self, view: View) -> list[Version]:
        view.expect("Version", self.side_ids)
        return [v for id_ in self.side_ids if (v := view.record(Version, id_, past=True))]

    @cached_property
    def upheld(self) -> list[Version]:
        """What was believed of the disputed time once it was settled."""
        if not self.settled_at:
            return []
        view, after = self.on_settling, self._sides_in(self.on_settling)
        disputed = [side.contested for side in self.sides if side.contested]
        standing = [v for v in after if not v.revised and any(map(v.valid.overlaps, disputed))]
        # Of sides that were lined up one after the other, the last is the one that holds on.
        standing = [v for v in standing if v.replaced_by not in self.side_ids]
        heirs = [
            view.record(Version, v.replaced_by, past=True)
            if v.replaced_by
            else chains.replaced_by(view, v)
            for v in after
        ]
        new = [heir for heir in heirs if heir and heir.created_at == self.settled_at]
        return list(dict.fromkeys(new or standing))

    @property
    def outcome(self) -> ContradictionOutcome | None:
        if not self.upheld:
            return ContradictionOutcome.NONE_HOLDS if self.settled_at else None
        claims = {self.view.terms.claim(side.claim) for side in self.sides}
        if self.view.terms.claim(self.upheld[0].claim) not in claims:
            return ContradictionOutcome.NEW_VALUE
        return ContradictionOutcome.BOTH_HOLD if self.upheld[1:] else ContradictionOutcome.ONE_SIDE

    @property
    def settled_by(self) -> str | None:
        """The id of the source whose arrival settled it."""
        causes = (version.cause for version in self._sides_in(self.on_settling))
        return next(filter(None, causes), None) if self.settled_at else None


def contradictions(
    view: View,
    limit: int,
    before: Position | None = None,
    *,
    status: ContradictionStatus | None = None,
    entity: str | None = None,
) -> list[Contradiction]:
    """The last to open first."""
    if not (chosen := selection(view, entity)):
        return []
    wanted = set(chosen.entities)
    found = [
        one
        for one in _every(view).values()
        if status in (None, one.status)
        and (before is None or one.position < before)
        and (not wanted or any(wanted.intersection(state.entities) for state in one.states))
    ]
    return sorted(found, key=lambda one: one.position, reverse=True)[:limit]


def contradiction(view: View, id_: str) -> Contradiction | None:
    return _every(view).get(id_)


def _every(view: View) -> dict[str, Contradiction]:
    def fetch(_: list[str]) -> dict[str, list[tuple[Contested, ...]]]:
        return {"": _episodes(disputes.contested(view.snapshot))}

    found = (Contradiction(view, states) for states in view.load("Contested", "", fetch) or ())
    return {one.id: one for one in found}


def _episodes(states: list[Contested]) -> list[tuple[Contested, ...]]:
    """Groups the states that were rivals at one time, or that carry a dispute on without a gap."""
    by_memory: dict[str, list[int]] = defaultdict(list)
    for place, state in enumerate(states):
        by_memory[state.id].append(place)

    def joined(one: Contested, other: Contested) -> bool:
        start = max(one.recorded_at, other.recorded_at)
        end = min(one.superseded_at, other.superseded_at)
        return start < end or (one.id == other.id and start == end != FOREVER)

    episodes, left = [], set(range(len(states)))
    for first in range(len(states)):
        group = [first] if first in left else []
        left.discard(first)
        for place in group:
            state = states[place]
            near = (other for id_ in (state.id, *state.rivals) for other in by_memory[id_])
            more = [other for other in near if other in left and joined(state, states[other])]
            left.difference_update(more)
            group += more
        if group:
            episodes.append(tuple(states[place] for place in sorted(group)))
    return episodes
