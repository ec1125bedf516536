"""What is believed of one slot so far, and the few ways in which that can change."""

from bisect import bisect_right, insort
from collections import defaultdict
from dataclasses import dataclass, field

from graph.claims import Claim
from graph.clocks import Interval
from graph.rules.outcome import Rule, Ruling
from graph.rules.statements import Statement
from graph.rules.tenure import Closure, Cut, Tenure
from graph.rules.timeline import Timeline


@dataclass(slots=True)
class History:
    """The tenures of one claim."""

    timeline: Timeline[Tenure] = field(default_factory=Timeline)
    standing: dict[Tenure, None] = field(default_factory=dict)
    """Those not withdrawn."""
    last_fallen: Tenure | None = None

    @property
    def fallen(self) -> Tenure | None:
        """The last to be left with no time at all, unless it has got some back."""
        return self.last_fallen if self.last_fallen and not self.last_fallen.pieces else None


class Ledger:
    """A tenure is lifted off the timelines while its dates change, and placed once it fits."""

    def __init__(self) -> None:
        self.tenures: dict[Tenure, None] = {}
        self.timeline: Timeline[Tenure] = Timeline()
        self.histories: dict[Claim, History] = defaultdict(History)
        self.rulings: dict[str, Ruling] = {}
        self.top_rank = 0
        """The highest rank heard in the slot."""
        self._placed: set[Tenure] = set()
        self._departures: dict[str, list[Closure]] = defaultdict(list)

    def measure(self, tenure: Tenure) -> None:
        departures = self._departures.get(tenure.claim.subject, [])
        index = bisect_right(departures, tenure.begun, key=lambda departure: departure.at)
        tenure.departure = departures[index] if index < len(departures) else None
        tenure.measure()

    def place(self, tenure: Tenure) -> None:
        history = self.histories[tenure.claim]
        self.tenures[tenure] = None
        self._placed.add(tenure)
        if not tenure.withdrawal:
            history.standing[tenure] = None
        if not tenure.pieces:
            history.last_fallen = tenure
        for piece in tenure.pieces:
            self.timeline.add(piece, tenure)
            history.timeline.add(piece, tenure)

    def lift(self, tenure: Tenure) -> None:
        self._vacate(tenure, tenure.pieces)
        self._placed.discard(tenure)

    def cut(self, loser: Tenure, cut: Cut) -> None:
        loser.cuts.append(cut)
        cut.winner.displaced[loser] = None
        self._vacate(loser, loser.give_up(cut.gap))
        if not loser.pieces:
            self.histories[loser.claim].last_fallen = loser

    def withdraw(self, tenure: Tenure, closure: Closure) -> None:
        self.lift(tenure)
        tenure.withdrawal = tenure.withdrawal.backed_by(closure) if tenure.withdrawal else closure
        tenure.pieces = []
        for other in [*tenure.rivals, *tenure.companions]:
            other.rivals.pop(tenure, None)
            other.companions.pop(tenure, None)
        tenure.rivals, tenure.companions = {}, {}
        self.histories[tenure.claim].standing.pop(tenure, None)
        self.place(tenure)

    def suspend(self, tenure: Tenure, by: Statement) -> None:
        """Send an untrusted tenure to review, as if it had come after the higher rank."""
        history = self.histories[tenure.claim]
        fallen = history.last_fallen
        self.withdraw(tenure, Closure.of(by, by.when, Rule.HOLD))
        history.last_fallen = None if fallen is tenure else fallen
        del self.tenures[tenure]
        for statement in tenure.support:
            self.rulings[statement.id] = held(by)

    def depart(self, person: str, departure: Closure) -> None:
        insort(self._departures[person], departure, key=lambda closure: closure.at)
        for tenure in dict.fromkeys(self.timeline.during(Interval(departure.at))):
            if tenure.claim.subject == person:
                self.lift(tenure)
                self.measure(tenure)
                self.place(tenure)

    def _vacate(self, tenure: Tenure, pieces: list[Interval]) -> None:
        if tenure in self._placed:
            for piece in pieces:
                self.timeline.remove(piece, tenure)
                self.histories[tenure.claim].timeline.remove(piece, tenure)


def held(against: Statement) -> Ruling:
    reason = "An untrusted source cannot change what a higher rank said, so it waits for review."
    return Ruling(Rule.HOLD, reason, against.id)
