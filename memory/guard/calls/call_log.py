"""Keeps what an agent was told of a call, in the same log as verdicts on statements."""

from extraction.candidates import Candidate, Mention, Span, Value
from graph.claims import Stance
from memory.guard.calls.checking import CheckedCall
from memory.guard.calls.resting import Reliance
from memory.guard.unstored import is_unstored
from memory.guard.verdict_log import log_verdict
from memory.guard.verdicts import Action
from memory.guard.verifying import STATEMENT, Checked, Verification
from memory.session import Session
from memory.view import View


def log_call(session: Session, view: View, call: CheckedCall, agent: str) -> None:
    """One row for each memory that the call rests on."""
    text, claims = "", {}
    for words, reliance in _worded(call):
        if reliance.finding.memory is None:
            continue
        span = Span(len(text), len(text := text + words))
        candidate = Candidate(
            subject=Mention(""),
            predicate=STATEMENT,
            value=Value(words, words),
            stance=Stance.ENDS if reliance.negated else Stance.HOLDS,
            span=span,
            content=words,
        )
        claims[reliance.finding.memory.id] = Checked(candidate, reliance.finding)
    # A call that was held back clears nobody, whatever its other arguments rest on.
    unread = () if call.action == Action.ALLOW else (Span(0, len(text)),)
    log_verdict(session, view, Verification(text, tuple(claims.values()), unread), agent)


def _worded(call: CheckedCall) -> list[tuple[str, Reliance]]:
    """In the agent's words, so that erasing a source leaves none of its own in another's row.

    A passage is followed by verifying the row's words again, so a bare value will not do for one.
    """
    found = [(reliance.statement, reliance) for reliance in call.claims]
    for checked in () if call.whole else call.arguments:
        argument = checked.argument
        for reliance in checked.reliances:
            memory = reliance.finding.memory
            if reliance.statement in argument.text:
                found.append((reliance.statement, reliance))
            elif memory and is_unstored(memory.id):
                found.append((memory.content, reliance))
            else:
                found.append((f"{call.tool}({argument.path}: {argument.value:.200})", reliance))
    return found
