"""The end and deny rules."""

from dataclasses import replace
from datetime import datetime

from graph.clocks import BEGINNING, TICK, Interval
from graph.rules.affirming import found
from graph.rules.authority import can_undo, overruled
from graph.rules.ledger import History, Ledger, held
from graph.rules.lineup import GiveWay
from graph.rules.outcome import Rule, Ruling
from graph.rules.statements import Statement
from graph.rules.tenure import Closure, Tenure
from graph.rules.undoing import follow, release, run_on


def deny(ledger: Ledger, statement: Statement) -> Ruling:
    history, said = ledger.histories[statement.claim], statement.assertion
    known = dict.fromkeys([*history.standing, *filter(None, [history.fallen])])
    tenures = [tenure for tenure in known if tenure.claimed.overlaps(statement.span)]
    # An earlier term that a rival cut short still claims these dates, but is not the one meant.
    if meant := [t for t in tenures if any(map(statement.span.overlaps, t.pieces))]:
        tenures = [tenure for tenure in tenures if tenure in meant or not tenure.pieces]
    for tenure in tenures:
        if tenure.is_safe_from(statement):
            return _already_closed(tenure) if tenures == [history.fallen] else held(tenure.voice)
    reason = "It withdrew the claim, which is now taken never to have held."
    against = tenures[0].voice.id if tenures else None
    if not tenures:
        tenures = [Tenure.founded_by(statement)]
        reason = "It denies a claim that was not on record, and the denial is kept."
    for tenure in tenures:
        tenure.successor = said.successor or tenure.successor
        ledger.withdraw(tenure, Closure.of(statement, said.stated_at, Rule.DENY))
    for tenure in tenures:
        release(ledger, tenure, statement.when)
    return Ruling(Rule.DENY, reason, against)


def _already_closed(tenure: Tenure, rule: Rule = Rule.DENY) -> Ruling:
    return Ruling(rule, "The claim had been ended or revised already.", tenure.voice.id)


def end(ledger: Ledger, statement: Statement) -> Ruling:
    history = ledger.histories[statement.claim]
    tenures = _ended_by(history, statement)
    for tenure in tenures:
        if tenure.is_safe_from(statement):
            over = all(each.end <= _end_of(each, statement) for each in tenures)
            return _already_closed(tenure, Rule.END) if over else held(tenure.voice)
    fallen = history.fallen
    if fallen and not any(tenure.end > _end_of(tenure, statement) for tenure in tenures):
        closure = fallen.closure_at(statement.when)
        if closure.trusted or not statement.trusted:
            if not fallen.is_safe_from(statement):
                fallen.successor = statement.assertion.successor or fallen.successor
                ledger.withdraw(fallen, closure.backed_by(Closure.of(statement, closure.at, None)))
            if not tenures:
                return _already_closed(fallen, Rule.END)
    if not tenures:
        return _end_unknown(ledger, statement)
    rulings = [_end(ledger, tenure, statement) for tenure in tenures]
    return rulings[-1]


def _end_of(tenure: Tenure, statement: Statement) -> datetime:
    said = statement.assertion
    # An ending dated only by its day follows a start in the course of that day.
    begun = tenure.piece_before(statement.when + TICK)
    return said.valid_to or max(said.stated_at, begun.start + TICK if begun else BEGINNING)


def _ended_by(history: History, statement: Statement) -> list[Tenure]:
    """The last period to begin before the ending, and any later one that it rules out."""
    at = statement.assertion.valid_to or statement.when + TICK
    last = history.timeline.last(Interval(end=at))
    # A stated start after the ending is another period, unless it is still only a plan.
    later = dict.fromkeys(history.timeline.during(Interval(at)))
    if not last:
        planned = at > statement.when
        return [t for t in later if planned or not t.start_stated]
    undated = [t for t in later if t is not last and (t.start < at or not t.start_stated)]
    if at <= last.end:
        return [last, *(t for t in undated if t.start <= last.end)]
    return undated or [last]


def _end(ledger: Ledger, tenure: Tenure, statement: Statement) -> Ruling:
    said, old = statement.assertion, tenure.ending
    ending = Closure.of(statement, _end_of(tenure, statement), Rule.END)
    if ending.at <= tenure.start:
        tenure.successor = said.successor
        ledger.withdraw(tenure, replace(ending, at=said.stated_at))
        if tenure.start_stated:
            release(ledger, tenure, statement.when)
        return Ruling(Rule.END, "It ended the claim before it had begun.", tenure.voice.id)
    if old and ending.at > old.at and said.valid_to:
        still_a_term = old.rule is None and old.at > statement.when
        if not (still_a_term or can_undo(statement, old)):
            return overruled(old)
    elif old and ending.at >= old.at:
        ending = (old if old.rule else replace(ending, at=old.at)).backed_by(old).backed_by(ending)
    elif old and old.rule:
        ending = ending.backed_by(old)
    tenure.ending, tenure.successor = ending, said.successor or tenure.successor
    if old and old.at == ending.at:
        return _already_closed(tenure, Rule.END)
    ledger.lift(tenure)
    ledger.measure(tenure)
    follow(ledger, tenure, tenure.start, statement.when)
    run_on(ledger, tenure, statement.when)
    return Ruling(Rule.END, "It ended the claim, which stays believed until then.", tenure.voice.id)


def _end_unknown(ledger: Ledger, statement: Statement) -> Ruling:
    said = statement.assertion
    tenure = Tenure.founded_by(statement)
    at = said.valid_to or said.stated_at
    if tenure.start >= at:
        # A start that is not before the ending cannot be the start of what ended.
        tenure.start, tenure.start_stated = BEGINNING, False
    tenure.ending, tenure.successor = Closure.of(statement, at, Rule.END), said.successor
    first = ledger.timeline.first(Interval(end=at))
    if first and not statement.dated and first.founder.affirms and first.trusted:
        # It was over at some unknown time, so it takes nothing from what is on record.
        start = first.first_stated if first.start == BEGINNING else first.start
        ledger.measure(tenure)
        ledger.cut(tenure, GiveWay(tenure, first, Interval(start)).cut(first.voice))
    ruling = found(ledger, tenure)
    if ruling.rule is Rule.HOLD:
        if first:
            first.displaced.pop(tenure, None)
        return ruling
    return Ruling(Rule.END, "It ends a claim that was not on record, and the ending is kept.")
