"""What a denied or moved claim had displaced runs on."""

from dataclasses import replace
from datetime import datetime

from graph.clocks import FOREVER, Interval
from graph.rules.ledger import Ledger
from graph.rules.lineup import GiveWay, end_at_start, line_up, same_claim, shadow
from graph.rules.outcome import Rule
from graph.rules.sweep import overlaps
from graph.rules.tenure import Cut, Tenure


def release(ledger: Ledger, tenure: Tenure, now: datetime) -> None:
    """Give back all that a tenure took."""
    displaced, tenure.displaced = tenure.displaced, {}
    for loser in displaced:
        loser.cuts = [cut for cut in loser.cuts if cut.winner is not tenure]
        run_on(ledger, loser, now)


def follow(ledger: Ledger, tenure: Tenure, old_start: datetime, now: datetime) -> None:
    """Fit what a lifted tenure took to its new dates."""
    for loser in list(tenure.displaced):
        cuts = [
            _moved(cut, loser, old_start) if cut.winner is tenure else cut for cut in loser.cuts
        ]
        if cuts != loser.cuts:
            loser.cuts = [cut for cut in cuts if cut]
            run_on(ledger, loser, now)


def _moved(cut: Cut, loser: Tenure, old_start: datetime) -> Cut | None:
    """None where the two must meet afresh, because their order may have changed."""
    winner = cut.winner
    moved = winner.start != old_start
    if cut.delays or (moved and winner.start <= loser.start):
        return None
    start = winner.start if moved else cut.gap.start
    end = winner.claimed.end if cut.gap.end < FOREVER else shadow(winner, loser).end
    gap = Interval(start, end)
    if gap.empty:
        return None
    rule = Rule.COVER if end < FOREVER else cut.closure.rule
    return replace(cut, gap=gap, closure=replace(cut.closure, at=start, rule=rule))


def run_on(ledger: Ledger, tenure: Tenure, now: datetime) -> None:
    """Measure a tenure again. Nobody has spoken for the time it regains, so it replaces nothing."""
    if tenure.withdrawal:
        return
    ledger.lift(tenure)
    ledger.measure(tenure)
    for other, moment in overlaps(ledger.timeline, tenure, tenure.start):
        if other in tenure.rivals or other in tenure.companions:
            continue
        if way := _way(tenure, other, moment, now):
            way = spare_the_trusted(way)
            ledger.cut(way.loser, way.cut(way.winner.voice))
        else:
            tenure.rivals[other] = other.rivals[tenure] = None
    ledger.place(tenure)


def _way(tenure: Tenure, other: Tenure, moment: datetime, now: datetime) -> GiveWay | None:
    if other.claim == tenure.claim:
        return same_claim(tenure, other, moment)
    if way := line_up(tenure, other, now):
        return way
    early, late = sorted((tenure, other), key=lambda each: (each.start, each.rank))
    if early.start < late.start or late.is_safe_from(early.voice):
        return end_at_start(early, late)
    return None


def spare_the_trusted(way: GiveWay) -> GiveWay:
    """An untrusted tenure never takes time from a higher rank: it gives way itself."""
    loser, winner = way.loser, way.winner
    if not loser.is_safe_from(winner.voice):
        return way
    return GiveWay(winner, loser, Interval(loser.pieces[0].start, loser.end))
