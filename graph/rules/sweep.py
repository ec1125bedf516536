"""Finding what a tenure overlaps, while each answer may shorten it or them."""

from collections.abc import Iterator
from datetime import datetime

from graph.clocks import TICK, Interval
from graph.rules.tenure import Tenure
from graph.rules.timeline import Timeline

Overlap = tuple[Tenure, datetime]


def overlaps(timeline: Timeline[Tenure], tenure: Tenure, pivot: datetime) -> Iterator[Overlap]:
    """Each placed tenure that overlaps this lifted one, with a moment at which it does.

    It goes forwards from the pivot, then backwards. The nearest neighbour on either side usually
    ends the search, which keeps a long history from costing its length at every step.
    """
    met: set[tuple[Tenure, Interval]] = set()

    def unmet(moment: datetime) -> Iterator[Overlap]:
        for other in timeline.at(moment)[1]:
            piece = other.piece_at(moment)
            if piece and tenure.piece_at(moment) and (other, piece) not in met:
                met.add((other, piece))
                yield other, moment

    cursor = pivot
    while piece := tenure.piece_from(cursor):
        cursor = max(cursor, piece.start)
        yield from unmet(cursor)
        if tenure.piece_at(cursor):
            cursor = timeline.at(cursor)[0].end
    cursor = pivot
    while piece := tenure.piece_before(cursor):
        moment = min(cursor, piece.end) - TICK
        yield from unmet(moment)
        if tenure.piece_at(moment):
            cursor = timeline.at(moment)[0].start
