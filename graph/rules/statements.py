"""Assertions with their ranks, in the order in which the rules hear them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from graph.claims import Assertion, Claim, SourceKind, Stance
from graph.clocks import BEGINNING, FOREVER, TICK, Interval
from graph.policy import LOWEST_TRUSTED_RANK, Policy

Origin = tuple[SourceKind, str]

_STANCE_ORDER = {stance: position for position, stance in enumerate(Stance)}


@dataclass(frozen=True, slots=True)
class Statement:
    assertion: Assertion
    rank: int

    @property
    def id(self) -> str:
        return self.assertion.id

    @property
    def claim(self) -> Claim:
        return self.assertion.claim

    @property
    def when(self) -> datetime:
        """Where it sorts. News dated only by its day follows whatever else that day brought."""
        said = self.assertion
        return (
            said.stated_at if said.stance is Stance.HOLDS else said.stated_day_end or said.stated_at
        )

    @property
    def turn(self) -> tuple[datetime, int, int]:
        """Statements with the same turn differ in nothing that could put one first."""
        return self.when, self.rank, _STANCE_ORDER[self.assertion.stance]

    @property
    def order(self) -> tuple[datetime, int, int, str]:
        return *self.turn, self.id

    @property
    def trusted(self) -> bool:
        return self.rank >= LOWEST_TRUSTED_RANK

    @property
    def affirms(self) -> bool:
        return self.assertion.stance not in (Stance.ENDS, Stance.DENIES)

    @property
    def corrects(self) -> bool:
        return self.assertion.stance is Stance.CORRECTS

    @property
    def dated(self) -> bool:
        return bool(self.assertion.valid_from or self.assertion.valid_to)

    @property
    def span(self) -> Interval:
        """The time that it speaks of. Never empty: dates that meet mean one instant."""
        start = self.assertion.valid_from or BEGINNING
        return Interval(start, max(self.assertion.valid_to or FOREVER, start + TICK))


def by_slot(assertions: Iterable[Assertion], policy: Policy) -> list[list[Statement]]:
    """Each slot's statements in order. Nothing in the result depends on the order given."""
    by_claim: dict[Claim, dict[str, Statement]] = defaultdict(dict)
    for assertion in assertions:
        by_claim[assertion.claim][assertion.id] = Statement(assertion, policy.rank(assertion))
    slots: dict[str, list[Statement]] = defaultdict(list)
    for claim, statements in by_claim.items():
        slots[policy.slot(claim)] += statements.values()
    return [sorted(slots[key], key=lambda statement: statement.order) for key in sorted(slots)]
