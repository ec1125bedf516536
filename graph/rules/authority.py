"""Whose word can replace a claim, and whose can bring one back."""

from graph.claims import SourceKind, Stance
from graph.policy import DEFAULT_RANKS
from graph.rules.outcome import Rule, Ruling
from graph.rules.statements import Statement
from graph.rules.tenure import Closure, Tenure


def is_news(statement: Statement, rival: Tenure) -> bool:
    said = statement.assertion
    return said.stance is not Stance.HOLDS or statement.span.start > rival.first_stated


def can_replace(statement: Statement, rival: Tenure) -> bool:
    if statement.rank > rival.rank:
        return True
    # Only a fingerprint put one of these first, and a fingerprint must not pick a winner.
    if statement.turn == rival.latest.turn:
        return False
    equal = statement.rank == rival.rank
    if equal and rival.heard.get(statement.assertion.origin, statement.when) < statement.when:
        return True
    return is_news(statement, rival) and (statement.trusted or equal)


def can_undo(statement: Statement, closure: Closure) -> bool:
    return (
        statement.rank >= DEFAULT_RANKS[SourceKind.PERSON]
        or statement.rank > closure.rank
        or (statement.rank == closure.rank and statement.assertion.origin in closure.origins)
    )


def can_revive(statement: Statement, tenure: Tenure, closure: Closure) -> bool:
    """A source that gives the very start that was withdrawn has not caught up."""
    start = statement.span.start
    caught_up = start >= closure.at and not (tenure.start_stated and start == tenure.start)
    return can_undo(statement, closure) or (statement.trusted and caught_up)


def overruled(closure: Closure) -> Ruling:
    reason = "The claim was ended or revised, and this source cannot undo that."
    return Ruling(Rule.OVERRULE, reason, closure.by.id)
