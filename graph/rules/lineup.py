"""The line-up and cover rules: two overlapping tenures that follow each other without a clash."""

from dataclasses import dataclass
from datetime import datetime

from graph.clocks import BEGINNING, FOREVER, Interval
from graph.policy import JOB
from graph.rules.outcome import Rule
from graph.rules.statements import Statement
from graph.rules.tenure import Closure, Cut, Tenure


@dataclass(frozen=True, slots=True)
class GiveWay:
    loser: Tenure
    winner: Tenure
    gap: Interval
    delays: bool = False

    def cut(self, by: Statement, rule: Rule = Rule.LINE_UP) -> Cut:
        if self.gap.end < FOREVER and not self.delays:
            rule = Rule.COVER
        at = self.gap.end if self.delays else self.gap.start
        return Cut(self.gap, self.winner, Closure.of(by, at, rule), self.delays)


def shadow(winner: Tenure, loser: Tenure) -> Interval:
    """What the loser gives up: all time from the winner's start, or only the winner's term."""
    # Nobody is assumed to go back to an old employer.
    covers = winner.bounded and (winner.claim.predicate != JOB or winner.claim == loser.claim)
    return winner.claimed if covers else Interval(winner.start)


def end_at_start(loser: Tenure, winner: Tenure) -> GiveWay:
    return GiveWay(loser, winner, shadow(winner, loser))


def start_at_end(loser: Tenure, winner: Tenure) -> GiveWay:
    return GiveWay(loser, winner, Interval(BEGINNING, winner.end), delays=True)


def line_up(one: Tenure, other: Tenure, now: datetime) -> GiveWay | None:
    """Which gives way to which, or None if they clash."""
    early, late = sorted((one, other), key=lambda tenure: (tenure.start, tenure.end))
    if early.start == late.start:
        handover = not early.founder.affirms and early.first_stated == late.first_stated
        finishes_first = early.end < late.end and (early.end <= now or handover)
        return start_at_end(late, early) if finishes_first else None
    if min(early.end, late.end) > now and not _follows(late, early, now):
        return None
    if not early.start_stated and late.end <= now and late.end < early.end:
        # With no start of its own, a claim is known to hold only when it was said to.
        if late.start <= early.first_stated:
            return start_at_end(early, late)
        if late.end <= early.latest.when:
            return GiveWay(early, late, Interval(late.start, late.end))
    return end_at_start(early, late)


def _follows(late: Tenure, early: Tenure, now: datetime) -> bool:
    """Whether the later start takes over, when neither claim is finished."""
    if not late.start_stated:
        return False
    if late.start > early.first_stated:
        return True
    return early.start_stated and (late.start > now or late.announced or late.rank >= early.rank)


def same_claim(tenure: Tenure, other: Tenure, moment: datetime) -> GiveWay:
    """Two tenures of one claim that overlap at a moment share the time out."""
    if tenure.start_stated and other.start_stated and tenure.start != other.start:
        return end_at_start(*sorted((tenure, other), key=lambda each: each.start))
    piece = other.piece_at(moment)
    assert piece
    if piece.start <= tenure.start or piece.start <= tenure.first_stated >= piece.end:
        return GiveWay(tenure, other, Interval(BEGINNING, piece.end), delays=True)
    return GiveWay(tenure, other, piece if other.bounded else Interval(piece.start))
