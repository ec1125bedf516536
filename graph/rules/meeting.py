"""A new, confirmed or revived claim meets its rivals: hold, line up, replace or contest."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import combinations

from graph.clocks import TICK, Interval
from graph.rules.authority import can_replace
from graph.rules.ledger import Ledger
from graph.rules.lineup import GiveWay, end_at_start, line_up, same_claim, start_at_end
from graph.rules.outcome import Rule, Ruling
from graph.rules.statements import Statement
from graph.rules.sweep import overlaps
from graph.rules.tenure import Closure, Tenure
from graph.rules.undoing import release, spare_the_trusted

# An assertion can do several things at once. Its ruling names the first of them in this order.
_REASONS = {
    Rule.CONTEST: "It clashes with a claim that it cannot replace, so both stand.",
    Rule.REPLACE: "It took the place of a rival claim.",
    Rule.COVER: "One claim interrupts the other for a stated term, and the other then resumes.",
    Rule.LINE_UP: "It follows or precedes a rival claim in time, so they do not clash.",
}


def blocker(ledger: Ledger, tenure: Tenure, statement: Statement) -> Tenure | None:
    """The higher-ranked rival, if any, that an untrusted tenure would end or clash with."""
    if statement.trusted or statement.rank >= ledger.top_rank:
        return None
    trial = replace(tenure, pieces=list(tenure.pieces))
    for rival, _ in overlaps(ledger.timeline, trial, _pivot(trial, statement)):
        if rival.claim != trial.claim and rival.is_safe_from(statement):
            way = line_up(trial, rival, statement.when)
            if not way or way.loser is rival:
                return rival
            trial.give_up(way.gap)
    return None


def _pivot(tenure: Tenure, statement: Statement) -> datetime:
    """The moment that the statement is chiefly about."""
    if tenure.start_stated:
        return tenure.start
    return max(tenure.start, min(statement.when, tenure.claimed.end - TICK))


@dataclass(slots=True)
class Meeting:
    """Settles a lifted tenure with all that it overlaps, and places it."""

    ledger: Ledger
    tenure: Tenure
    statement: Statement
    floating: bool = False
    """Whether the tenure has no start yet, and takes one from what it replaces."""
    insists: bool = False
    """Whether the statement corrects the rivals it has now, whatever their dates."""
    inherits_stated_start: bool = False
    outcomes: dict[Rule, str] = field(default_factory=dict)
    suspended: list[Tenure] = field(default_factory=list)
    companions: list[Tenure] = field(default_factory=list)

    def run(self) -> Ruling | None:
        ledger, tenure = self.ledger, self.tenure
        for rival, moment in overlaps(ledger.timeline, tenure, _pivot(tenure, self.statement)):
            self._meet(rival, moment)
        for one, other in combinations([tenure, *self.companions], 2):
            one.companions[other] = other.companions[one] = None
            _end_contest(one, other)
        tenure.start_stated |= self.inherits_stated_start
        ledger.place(tenure)
        for rival in self.suspended:
            release(ledger, rival, self.statement.when)
        rule = next((rule for rule in _REASONS if rule in self.outcomes), None)
        return Ruling(rule, _REASONS[rule], self.outcomes[rule]) if rule else None

    def _meet(self, rival: Tenure, moment: datetime) -> None:
        tenure, statement = self.tenure, self.statement
        if rival.claim == tenure.claim:
            share = spare_the_trusted(same_claim(tenure, rival, moment))
            self.ledger.cut(share.loser, share.cut(share.winner.voice))
        elif statement.trusted and rival.claim.key in statement.assertion.alongside:
            if rival not in self.companions:
                self.companions.append(rival)
        elif self._overrides(rival):
            self._settle(rival)
        elif rival in tenure.companions:
            return
        elif way := self._line_up(rival):
            self._give_way(way, rival)
        elif rival.is_safe_from(statement):
            self._give_way(end_at_start(rival, tenure), rival)
        elif self._can_replace(rival):
            self._replace(rival)
        else:
            tenure.rivals[rival] = rival.rivals[tenure] = None
            self.outcomes.setdefault(Rule.CONTEST, rival.voice.id)

    def _can_replace(self, rival: Tenure) -> bool:
        statement = self.statement
        if not statement.affirms:
            # An ending says nothing against a rival.
            return self.tenure.is_safe_from(rival.voice)
        return not rival.is_safe_from(statement) and can_replace(statement, rival)

    def _overrides(self, rival: Tenure) -> bool:
        tenure = self.tenure
        in_dispute = rival in tenure.rivals or rival in tenure.companions
        return self.insists and in_dispute and self._can_replace(rival)

    def _settle(self, rival: Tenure) -> None:
        tenure = self.tenure
        if tenure.end <= self.statement.when and tenure.end < rival.end:
            # The winner is over, and has no quarrel with what came after it.
            term = GiveWay(rival, tenure, Interval(tenure.start, tenure.end))
            way = term if rival.start < tenure.start else start_at_end(rival, tenure)
            self._give_way(way, rival)
        else:
            self._revise(rival)

    def _line_up(self, rival: Tenure) -> GiveWay | None:
        now = self.statement.when
        way = line_up(self.tenure, rival, now)
        outranked = way and way.winner is rival and self.tenure.is_safe_from(rival.voice)
        return None if outranked and rival.piece_at(now) else way

    def _give_way(self, way: GiveWay, rival: Tenure) -> None:
        tenure, statement = self.tenure, self.statement
        if way.winner is rival and tenure.is_safe_from(rival.voice):
            if way.delays and self.floating and way.gap.end <= statement.when:
                self._start_at(way.gap.end)
            else:
                self.ledger.suspend(rival, statement)
                self.suspended.append(rival)
            return
        way = spare_the_trusted(way)
        cut = way.cut(statement if way.winner is tenure else rival.voice)
        self.ledger.cut(way.loser, cut)
        _end_contest(tenure, rival)
        self.outcomes.setdefault(cut.closure.rule or Rule.LINE_UP, rival.voice.id)

    def _replace(self, rival: Tenure) -> None:
        tenure, statement = self.tenure, self.statement
        undated_value = tenure.claim.object is None and not tenure.start_stated
        # A rival that is only due to resume keeps its past.
        interrupted = rival.start < statement.when < rival.end and not rival.piece_at(
            statement.when
        )
        if rival in tenure.rivals or (statement.corrects and not interrupted):
            self._revise(rival)
        else:
            self._start_now(rival)
            if undated_value and not interrupted:
                self._revise(rival)
            else:
                self.ledger.cut(rival, end_at_start(rival, tenure).cut(statement, Rule.REPLACE))
                self.outcomes.setdefault(Rule.REPLACE, rival.voice.id)

    def _revise(self, rival: Tenure) -> None:
        tenure, statement = self.tenure, self.statement
        if statement.corrects:
            self._inherit(rival)
        self.outcomes.setdefault(Rule.REPLACE, rival.voice.id)
        rival.replaced_by = tenure
        self.ledger.withdraw(
            rival, Closure.of(statement, statement.assertion.stated_at, Rule.REPLACE)
        )

    def _inherit(self, rival: Tenure) -> None:
        """A correction takes over the old start, and with it whatever that start had ended."""
        tenure, start = self.tenure, rival.pieces[0].start
        if not tenure.start_stated and (self.floating or start < tenure.start):
            tenure.corrected_at = self.statement.when
            self._start_at(start)
            self.inherits_stated_start = rival.start_stated
        for loser in rival.displaced:
            if loser is not tenure:
                loser.cuts = [
                    replace(cut, winner=tenure) if cut.winner is rival else cut
                    for cut in loser.cuts
                ]
                tenure.displaced[loser] = None
        rival.displaced = {}

    def _start_now(self, rival: Tenure) -> None:
        stated, now = self.statement.assertion.stated_at, self.statement.when
        # News dated only by its day follows a rival that began in the course of that day.
        start = rival.start + TICK if stated < rival.start < now else stated
        if self.floating and start in self.tenure.claimed:
            self._start_at(start)

    def _start_at(self, start: datetime) -> None:
        self.tenure.start, self.floating = start, False
        self.ledger.measure(self.tenure)


def _end_contest(one: Tenure, other: Tenure) -> None:
    one.rivals.pop(other, None)
    other.rivals.pop(one, None)
