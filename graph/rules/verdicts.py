"""From the periods of one claim to a verdict."""

from collections.abc import Sequence
from datetime import datetime
from typing import Protocol, TypeVar

from graph.claims import Verdict
from graph.clocks import Interval


class Judged(Protocol):
    """What a verdict needs of a period, fresh from the rules or read from the store."""

    @property
    def valid(self) -> Interval: ...
    @property
    def revised(self) -> bool: ...
    @property
    def trusted(self) -> bool: ...
    @property
    def contested(self) -> Interval | None: ...


P = TypeVar("P", bound=Judged)


def judge(periods: Sequence[P], at: datetime) -> tuple[Verdict, P | None]:
    """The verdict on one claim at world time `at`, and the period that decides it."""
    believed = [period for period in periods if not period.revised]
    for period in believed:
        if at in period.valid:
            if period.contested and at in period.contested:
                return Verdict.CONFLICTED, period
            return Verdict.CURRENT if period.trusted else Verdict.UNSUPPORTED, period

    revised = [period for period in periods if period.revised]
    begun = [period for period in periods if period.valid.start <= at]
    if begun:
        return Verdict.STALE, max(
            begun, key=lambda period: (period.valid.start, not period.revised)
        )
    if revised:
        return Verdict.STALE, min(revised, key=lambda period: period.valid)
    return Verdict.UNSUPPORTED, min(believed, key=lambda period: period.valid, default=None)
