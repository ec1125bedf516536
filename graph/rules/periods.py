"""From a finished ledger to periods, with their contests and replacements."""

from dataclasses import replace
from datetime import datetime

from graph.clocks import FOREVER, Interval
from graph.rules.ledger import Ledger
from graph.rules.outcome import Period
from graph.rules.tenure import Closure, Tenure

Keys = dict[Tenure, dict[Interval, str]]


def periods_of(ledger: Ledger) -> list[Period]:
    keys = {tenure: _keys(tenure) for tenure in ledger.tenures}
    periods = []
    for tenure in ledger.tenures:
        periods += _believed(ledger, tenure, keys) or [_revised(ledger, tenure, keys)]
    return _without_loops(periods)


def _keys(tenure: Tenure) -> dict[Interval, str]:
    """A resumption is named after its interruption, so it keeps its key when others are added."""
    first, *resumed = tenure.pieces or [tenure.claimed]
    interruptions = {cut.gap.end: cut.closure.by.id for cut in tenure.cuts}
    keys, taken = {first: tenure.founder.id}, set()
    for piece in resumed:
        key = f"{tenure.founder.id}.{interruptions[piece.start]}"
        while key in taken:
            key += "+"
        keys[piece] = key
        taken.add(key)
    return keys


def _period(tenure: Tenure, key: str, valid: Interval, closure: Closure | None) -> Period:
    rule = closure.rule if closure else None
    return Period(
        key=key,
        claim=tenure.claim,
        valid=valid,
        support=tuple(statement.id for statement in tenure.support),
        trusted=tenure.trusted,
        closed_by=closure.by.id if closure and rule else None,
        closing_rule=rule,
    )


def _believed(ledger: Ledger, tenure: Tenure, keys: Keys) -> list[Period]:
    cuts = {cut.gap.start: cut for cut in reversed(tenure.cuts) if cut.winner.claim != tenure.claim}
    closures = {at: cut.closure for at, cut in cuts.items()}
    closures |= {c.at: c for c in (tenure.departure, tenure.ending) if c}
    periods = []
    for piece in tenure.pieces:
        cut = cuts.get(piece.end)
        successor = tenure.successor if piece.end == tenure.end else None
        replacement = _key_from(cut.winner, piece.end, keys) if cut else None
        if not (replacement or successor):
            replacement = _next_holder(ledger, tenure, piece.end, keys)
        disputed = _disputed(tenure, piece, keys)
        period = _period(tenure, keys[tenure][piece], piece, closures.get(piece.end))
        periods.append(
            replace(
                period,
                replaced_by=replacement,
                successor=successor,
                rivals=tuple(sorted(disputed)),
                contested=_hull(list(disputed.values()), piece),
            )
        )
    return periods


def _revised(ledger: Ledger, tenure: Tenure, keys: Keys) -> Period:
    """A tenure that was withdrawn, or that rivals left no time."""
    closure = tenure.closure_at(tenure.start)
    winners = [cut.winner for cut in tenure.cuts if cut.closure.by is closure.by]
    winner = tenure.replaced_by or next(iter(winners), None)
    replacement = _key_from(winner, tenure.start, keys) if winner else None
    if not (replacement or tenure.successor):
        replacement = _next_holder(ledger, tenure, max(closure.at, tenure.start), keys)
    period = _period(tenure, tenure.founder.id, tenure.claimed, closure)
    return replace(period, revised=True, replaced_by=replacement, successor=tenure.successor)


def _key_from(tenure: Tenure, moment: datetime, keys: Keys) -> str | None:
    if tenure not in keys:
        return None
    piece = tenure.piece_from(moment)
    return keys[tenure][piece] if piece else tenure.founder.id


def _next_holder(ledger: Ledger, tenure: Tenure, moment: datetime, keys: Keys) -> str | None:
    """What took over from a claim that stopped of its own accord, unless it came back itself."""
    for other in ledger.timeline.during(Interval(moment, FOREVER)):
        if other.claim == tenure.claim or other in tenure.companions:
            return None
        if other.trusted or not tenure.trusted:
            return _key_from(other, moment, keys)
    return None


def _disputed(tenure: Tenure, piece: Interval, keys: Keys) -> dict[str, Interval]:
    return {
        keys[rival][theirs]: theirs
        for rival in tenure.rivals
        for theirs in rival.pieces
        if theirs.overlaps(piece)
    }


def _hull(intervals: list[Interval], within: Interval) -> Interval | None:
    if not intervals:
        return None
    start, end = min(each.start for each in intervals), max(each.end for each in intervals)
    return Interval(max(start, within.start), min(end, within.end))


def _without_loops(periods: list[Period]) -> list[Period]:
    """A link through a revised period can lead back in time. Drop any that closes a circle."""
    by_key = {period.key: period for period in periods}
    walk_of: dict[str, str] = {}
    for origin in by_key:
        key = origin
        while key not in walk_of:
            walk_of[key] = origin
            following = by_key[key].replaced_by
            if following is None:
                break
            if walk_of.get(following) == origin:
                by_key[key] = replace(by_key[key], replaced_by=None)
            key = following
    return list(by_key.values())
