"""How a resolved assertion is filed: dormant if it is a repeat, flagged if it needs a look."""

from dataclasses import replace
from datetime import datetime

from graph.clocks import FOREVER
from graph.policy import STATEMENT
from graph.records import Evidence, Flag, FlagReason
from graph.rules.outcome import Resolution, Rule, Ruling

REPEATED = Ruling(Rule.REPEAT, "Its origin said again exactly what it last said of this claim.")
_REASONS = {Rule.HOLD: FlagReason.HELD, Rule.OVERRULE: FlagReason.OVERRULED}
_UNREVIEWED = "It rests only on untrusted sources."


def dormant(evidence: Evidence) -> Evidence:
    """Out of the way of every later write, unless one is stated before it."""
    until = evidence.stated_day_end or evidence.stated_at
    return replace(evidence, loaded_until=until, person=None, flag=None)


def awake(evidence: Evidence, flag: Flag | None) -> Evidence:
    reason = str(flag.reason) if flag else None
    as_it_is = not evidence.dormant and evidence.flag == reason
    return evidence if as_it_is else replace(evidence, loaded_until=FOREVER, flag=reason)


def flags(resolution: Resolution, scope: str, stamp: datetime) -> dict[str, Flag]:
    """By assertion id, the flags that a resolution calls for."""

    def flag(assertion: str, reason: FlagReason, why: str, against: str | None = None) -> Flag:
        return Flag(
            scope=scope,
            id=assertion,
            recorded_at=stamp,
            reason=reason,
            explanation=why,
            against=against,
        )

    unreviewed = {
        period.support[0]: flag(period.support[0], FlagReason.UNREVIEWED, _UNREVIEWED)
        for period in resolution.periods
        if not period.trusted
        and not period.revised
        # Or every sentence of every answer that an agent gives would wait for review.
        and not period.claim.subject.startswith(STATEMENT)
    }
    return unreviewed | {
        assertion: flag(assertion, _REASONS[ruling.rule], ruling.reason, ruling.against)
        for assertion, ruling in resolution.rulings.items()
        if ruling.rule in _REASONS
    }
