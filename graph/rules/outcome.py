"""What the rules conclude from a set of assertions."""

from dataclasses import dataclass
from enum import StrEnum

from graph.claims import Claim
from graph.clocks import Interval


class Rule(StrEnum):
    NEW = "NEW"
    REPEAT = "REPEAT"
    CONFIRM = "CONFIRM"
    END = "END"
    DENY = "DENY"
    REVIVE = "REVIVE"
    OVERRULE = "OVERRULE"
    HOLD = "HOLD"
    LINE_UP = "LINE_UP"
    REPLACE = "REPLACE"
    CONTEST = "CONTEST"
    COVER = "COVER"
    LEAVE = "LEAVE"


@dataclass(frozen=True, slots=True)
class Ruling:
    """Why one assertion did or did not change belief."""

    rule: Rule
    reason: str
    """One plain sentence. It quotes no name or value, so it outlives an erasure."""
    against: str | None = None
    """The id of the assertion that it lost to, clashed with or displaced."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Period:
    """One stretch of world time over which one claim is, or was, believed."""

    key: str
    """Unique in a resolution: the id of the founding assertion, plus a suffix for a resumption."""
    claim: Claim
    valid: Interval
    support: tuple[str, ...]
    """Ids of the assertions that it rests on, the founder first. No repeats. Never empty."""
    trusted: bool
    revised: bool = False
    """Withdrawn at every world time. `valid` is then what had been claimed."""
    closed_by: str | None = None
    """The id of the assertion that ended or revised it, unless it only runs to its stated end."""
    closing_rule: Rule | None = None
    replaced_by: str | None = None
    """The key of the period that directly took its place."""
    successor: str | None = None
    """Failing that, the key of a claim that its ending named as taking its place."""
    rivals: tuple[str, ...] = ()
    """Keys of the periods with which it is in an open contest."""
    contested: Interval | None = None
    """The part of `valid` that they dispute, from the first disputed moment to the last."""


@dataclass(frozen=True, slots=True)
class Resolution:
    periods: tuple[Period, ...]
    rulings: dict[str, Ruling]
    """By assertion id, one for every assertion given."""
