"""The confirm rule: one more source for a period, and perhaps new dates for it."""

from collections.abc import Iterable
from dataclasses import replace

from graph.clocks import BEGINNING, Interval
from graph.rules.authority import can_replace, can_undo
from graph.rules.ledger import Ledger, held
from graph.rules.meeting import Meeting, blocker
from graph.rules.outcome import Rule, Ruling
from graph.rules.statements import Statement
from graph.rules.tenure import Closure, Tenure
from graph.rules.undoing import follow

_CONFIRMED = Ruling(Rule.CONFIRM, "The claim was believed already, and has one more source.")
_REDATED = Ruling(Rule.CONFIRM, "The claim was believed already, and this source set its dates.")


def confirm(ledger: Ledger, tenure: Tenure, statement: Statement) -> Ruling:
    if tenure.is_safe_from(statement):
        if statement.span.end < tenure.end:
            return held(tenure.voice)
        tenure.support.append(statement)
        return _CONFIRMED
    if statement.dated or statement.corrects or tenure.rivals or statement.rank > tenure.rank:
        return move(ledger, tenure, _redated(ledger, tenure, statement), statement)
    if statement.assertion.alongside:
        return move(ledger, tenure, tenure, statement)
    tenure.hear(statement)
    return _CONFIRMED


def _redated(ledger: Ledger, tenure: Tenure, statement: Statement) -> Tenure:
    """A copy with the dates that the statement is entitled to give it."""
    said, draft = statement.assertion, draft_of(tenure, statement)
    entitled = can_replace(statement, tenure)
    if entitled and said.valid_from and not _spans_a_gap(ledger, tenure, statement):
        draft.start, draft.start_stated = said.valid_from, True
        draft.cuts = [
            cut
            for cut in draft.cuts
            if draft.start == tenure.start or (not cut.delays and cut.gap.start > draft.start)
        ]
        if draft.ending and draft.ending.at <= draft.start:
            draft.ending, draft.has_term = None, False
    if said.valid_to:
        _set_end(draft, statement, entitled)
    elif _calls_off_the_ending(draft, statement):
        draft.ending, draft.has_term = None, False
    return draft


def draft_of(tenure: Tenure, statement: Statement) -> Tenure:
    """A copy to try dates on. The first trusted source does not vouch for an untrusted one's."""
    draft = replace(tenure)
    if tenure.trusted or not statement.trusted:
        return draft
    draft.first_stated = statement.assertion.stated_at
    draft.start_stated = draft.announced = False
    if any(cut.delays and not cut.winner.trusted for cut in draft.cuts):
        draft.start = draft.pieces[0].start
    draft.cuts = [cut for cut in draft.cuts if cut.winner.trusted]
    if draft.start > statement.when:
        draft.start = BEGINNING
    if draft.ending and not draft.ending.trusted:
        draft.ending, draft.has_term = None, False
    return draft


def _spans_a_gap(ledger: Ledger, tenure: Tenure, statement: Statement) -> bool:
    """Whether the start given belongs to an earlier period. Only a correction joins the two."""
    earlier = Interval(statement.span.start, tenure.start)
    return not statement.corrects and bool(ledger.histories[tenure.claim].timeline.last(earlier))


def _set_end(draft: Tenure, statement: Statement, entitled: bool) -> None:
    ending, stated = draft.ending, Closure.of(statement, statement.span.end, None)
    if ending and stated.at == ending.at:
        draft.ending = ending.backed_by(stated)
        return
    if ending and stated.at > ending.at:
        if ending.by.turn == statement.turn:
            # Two terms listed together from one start: the longer includes the shorter.
            entitled = ending.by.assertion.origin == statement.assertion.origin
        elif ending.rule is Rule.END or ending.at <= statement.when:
            entitled, stated = can_undo(statement, ending), replace(stated, rule=ending.rule)
    if entitled and stated.at > draft.start:
        draft.ending, draft.has_term = stated, True


def _calls_off_the_ending(draft: Tenure, statement: Statement) -> bool:
    """A bare correction does, unless it is there to settle a contest."""
    ending = draft.ending
    bare = not (statement.dated or draft.rivals or statement.assertion.alongside)
    announced = ending is not None and ending.rule is Rule.END and can_undo(statement, ending)
    return statement.corrects and bare and announced


def move(
    ledger: Ledger,
    tenure: Tenure,
    draft: Tenure,
    statement: Statement,
    disputing: Iterable[Tenure] = (),
) -> Ruling:
    """Add a source, take the dates of the draft, and meet whatever the tenure then overlaps."""
    old_start, redated = tenure.start, _dates(draft) != _dates(tenure)
    if redated:
        ledger.measure(draft)
        safe = (rival for rival in disputing if rival.is_safe_from(statement))
        if rival := next(safe, None) or blocker(ledger, draft, statement):
            return held(rival.voice)
    floating = draft.start == BEGINNING != old_start
    if statement.trusted and not tenure.trusted:
        _vouch_for_cuts(tenure, statement)
    tenure.take_dates(draft)
    tenure.hear(statement)
    if not (redated or tenure.rivals or tenure.companions):
        return _CONFIRMED
    ledger.lift(tenure)
    ledger.measure(tenure)
    if redated:
        follow(ledger, tenure, old_start, statement.when)
    for rival in disputing:
        tenure.rivals[rival] = rival.rivals[tenure] = None
    insists = statement.corrects and (tenure.start == old_start or bool(disputing))
    ruling = Meeting(ledger, tenure, statement, floating=floating, insists=insists).run()
    return ruling or (_REDATED if redated and statement.dated else _CONFIRMED)


def _vouch_for_cuts(tenure: Tenure, statement: Statement) -> None:
    """What the tenure displaced is now displaced on a trusted source's word."""
    backing = Closure.of(statement, statement.when, None)
    for loser in tenure.displaced:
        loser.cuts = [
            replace(cut, closure=cut.closure.backed_by(backing)) if cut.winner is tenure else cut
            for cut in loser.cuts
        ]


def _dates(tenure: Tenure) -> tuple[object, ...]:
    return tenure.claimed, tenure.bounded, tenure.begun, len(tenure.cuts)
