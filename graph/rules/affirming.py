"""HOLDS, CHANGES and CORRECTS meet their own claim: as new, as a confirmation, or as a revival."""

from datetime import datetime

from graph.claims import Stance
from graph.clocks import BEGINNING, TICK, Interval
from graph.rules.authority import can_revive, overruled
from graph.rules.confirming import confirm, draft_of, move
from graph.rules.ledger import History, Ledger, held
from graph.rules.meeting import Meeting, blocker
from graph.rules.outcome import Rule, Ruling
from graph.rules.statements import Statement
from graph.rules.tenure import Closure, Tenure


def affirm(ledger: Ledger, statement: Statement) -> Ruling:
    history = ledger.histories[statement.claim]
    term = _listed_with(history, statement)
    if term and term.start != statement.span.start:
        return found(ledger, Tenure.founded_by(statement))
    if tenure := term or _confirmed(history, statement):
        return confirm(ledger, tenure, statement)
    closed = _last_closed(history, statement)
    if not closed:
        return found(ledger, Tenure.founded_by(statement))
    tenure, closure = closed
    if not can_revive(statement, tenure, closure):
        return overruled(closure)
    if _only_moves(tenure, statement):
        return confirm(ledger, tenure, statement)
    ruling = _revive(ledger, tenure, closure, statement)
    if ruling.rule in (Rule.HOLD, Rule.CONTEST):
        return ruling
    return Ruling(
        Rule.REVIVE, "The claim had been ended or revised, and it returns.", closure.by.id
    )


def found(ledger: Ledger, tenure: Tenure) -> Ruling:
    statement = tenure.founder
    if statement.corrects and not tenure.start_stated:
        tenure.corrected_at = statement.when
    ledger.measure(tenure)
    if rival := blocker(ledger, tenure, statement):
        return held(rival.voice)
    if ruling := Meeting(ledger, tenure, statement, floating=tenure.start == BEGINNING).run():
        return ruling
    if tenure.departure and tenure.departure.at == tenure.end:
        reason = "The role ends with the job that its holder leaves."
        return Ruling(Rule.LEAVE, reason, tenure.departure.by.id)
    return Ruling(Rule.NEW, "Nothing was believed that it confirms or clashes with.")


def _listed_with(history: History, statement: Statement) -> Tenure | None:
    """An overlapping term that the same source gave in the same breath. Both are meant to hold."""
    said = statement.assertion
    first = history.timeline.first(statement.span)
    if not (first and first.start_stated and said.valid_from and said.stance is Stance.HOLDS):
        return None
    founder = first.founder
    same_breath = founder.turn == statement.turn and founder.assertion.origin == said.origin
    return first if same_breath else None


def _moment(statement: Statement) -> datetime:
    """When the statement needs the claim to hold: now, unless its dates rule that out."""
    span = statement.span
    return span.start if span.end <= statement.when else max(span.start, statement.when)


def _confirmed(history: History, statement: Statement) -> Tenure | None:
    timeline, span, moment = history.timeline, statement.span, _moment(statement)
    if span.end <= statement.when and (past := timeline.last(span)):
        return past
    if holder := timeline.first(Interval(moment, moment + TICK)):
        return holder
    # A correction of the dates can name ones that miss the old ones altogether.
    redates = statement.corrects and statement.assertion.valid_from
    coming = timeline.first(Interval(moment) if redates else Interval(moment, span.end))
    before = timeline.last(Interval(end=moment))
    if not before:
        return coming
    return coming if before.end <= span.start else None


def _last_closed(history: History, statement: Statement) -> tuple[Tenure, Closure] | None:
    """The ended or revised tenure that the statement would bring back."""
    moment = _moment(statement)
    tenures = [history.timeline.last(Interval(end=moment))]
    if fallen := history.fallen:
        by = fallen.closure_at(moment).by
        if fallen.claimed.overlaps(statement.span) or not (by.affirms or by.dated):
            tenures.append(fallen)
    closed = [(tenure, tenure.closure_at(moment)) for tenure in tenures if tenure]
    return max(closed, key=lambda pair: pair[1].by.order, default=None)


def _only_moves(old: Tenure, statement: Statement) -> bool:
    """Whether it corrects the start of an ended period, or puts the period at another time."""
    said = statement.assertion
    if not (statement.corrects and said.valid_from and old.pieces) or old.is_safe_from(statement):
        return False
    return said.valid_to is None or said.valid_from >= old.end


def _revive(ledger: Ledger, old: Tenure, closure: Closure, statement: Statement) -> Ruling:
    said, span = statement.assertion, statement.span
    reopens = statement.corrects and old.pieces and not old.is_safe_from(statement)
    if reopens and not _others_came_between(ledger, closure, statement):
        return _reopen(ledger, old, statement)
    tenure = Tenure.founded_by(statement)
    overlaps_the_old = bool(old.pieces) and span.start < closure.at
    if span.end > statement.when and (overlaps_the_old or not said.valid_from):
        tenure.start_stated = False
        if not statement.corrects:
            ended = closure.at if closure.at <= statement.when else BEGINNING
            tenure.start = max(said.stated_at, ended)
        elif not old.pieces and old.start <= statement.when:
            tenure.start = old.start
        else:
            tenure.start = BEGINNING
    return found(ledger, tenure)


def _others_came_between(ledger: Ledger, closure: Closure, statement: Statement) -> bool:
    """Whether a finished rival lies in the gap. A correction of the present leaves it be."""
    gap = ledger.timeline.during(Interval(closure.at, statement.when))
    return any(tenure.end <= statement.when and tenure.start >= closure.at for tenure in gap)


def _reopen(ledger: Ledger, tenure: Tenure, statement: Statement) -> Ruling:
    """The claim never stopped: its ending goes, and whoever holds in its place is in dispute."""
    now, said = statement.when, statement.assertion
    draft = draft_of(tenure, statement)
    draft.corrected_at = now
    draft.cuts = [cut for cut in draft.cuts if now not in cut.gap]
    if said.valid_from:
        draft.start, draft.start_stated = said.valid_from, True
    if said.valid_to:
        draft.ending, draft.has_term = Closure.of(statement, statement.span.end, None), True
    elif draft.ending and draft.ending.at <= now:
        draft.ending, draft.has_term = None, False
    return move(ledger, tenure, draft, statement, disputing=ledger.timeline.at(now)[1])
