"""An index of who holds when, so that a claim meets only the rivals that it overlaps."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from datetime import datetime
from typing import Generic, TypeVar

from graph.clocks import BEGINNING, FOREVER, Interval

T = TypeVar("T")


class Timeline(Generic[T]):
    """All of time, split wherever the holders change."""

    def __init__(self) -> None:
        self._bounds = [BEGINNING, FOREVER]
        self._holders: list[tuple[T, ...]] = [(), ()]

    def add(self, interval: Interval, holder: T) -> None:
        for index in range(self._split(interval.start), self._split(interval.end)):
            self._holders[index] += (holder,)

    def remove(self, interval: Interval, holder: T) -> None:
        first, last = self._split(interval.start), self._split(interval.end)
        for index in range(first, last):
            self._holders[index] = tuple(h for h in self._holders[index] if h is not holder)
        for index in range(min(last, len(self._bounds) - 2), max(first, 1) - 1, -1):
            if self._holders[index] == self._holders[index - 1]:
                del self._bounds[index], self._holders[index]

    def at(self, moment: datetime) -> tuple[Interval, tuple[T, ...]]:
        """The holders at a moment, and the stretch over which they stay the same."""
        index = bisect_right(self._bounds, moment) - 1
        return Interval(*self._bounds[index : index + 2]), self._holders[index]

    def during(self, interval: Interval) -> Iterator[T]:
        """Holders in time order. One may come more than once."""
        for index in self._indexes(interval):
            yield from self._holders[index]

    def first(self, interval: Interval) -> T | None:
        return next(self.during(interval), None)

    def last(self, interval: Interval) -> T | None:
        backwards = (self._holders[index] for index in reversed(self._indexes(interval)))
        return next((holders[0] for holders in backwards if holders), None)

    def _indexes(self, interval: Interval) -> range:
        if interval.empty:
            return range(0)
        first = bisect_right(self._bounds, interval.start) - 1
        return range(first, bisect_left(self._bounds, interval.end))

    def _split(self, moment: datetime) -> int:
        index = bisect_left(self._bounds, moment)
        if self._bounds[index] != moment:
            self._bounds.insert(index, moment)
            self._holders.insert(index, self._holders[index - 1])
        return index
