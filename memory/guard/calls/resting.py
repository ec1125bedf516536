"""The verdict on one value of a call: that on the statement which it rests on."""

from dataclasses import dataclass
from datetime import datetime
from functools import cache, partial

from extraction.calls.arguments import Argument, Call
from extraction.calls.particulars import Particular, displaced, names, tokens_of
from graph.claims import SourceKind, Verdict
from memory.guard.calls.grounds import Ground, Grounds
from memory.guard.shortlist import Shortlist
from memory.guard.verdicts import WORST_FIRST, Finding
from memory.guard.verifying import verify_statement
from memory.view import View

MOST_VERIFIED = 4
"""Of the statements that hold one value."""
ALIKE = 0.3
"""How like a statement a call must be, their shared value aside, to be about it."""
_UNVOUCHED = Finding(Verdict.UNSUPPORTED, "Only an agent has said so, and nobody has approved it.")


@dataclass(frozen=True, slots=True)
class Reliance:
    finding: Finding
    statement: str
    """What was verified."""
    negated: bool = False


class Resting:
    def __init__(self, view: View, call: Call) -> None:
        self._view, self._call, self._grounds = view, call, Grounds(Shortlist(view), call)
        self._verify = cache(partial(verify_statement, view))

    def on(self, argument: Argument, text: str) -> Reliance | None:
        """None if it rests on nothing in memory."""
        grounds = [g for g in self._grounds.of(argument, text) if _may_be_about(g)]
        found = [(g, r) for g in grounds[:MOST_VERIFIED] if (r := self._reliance(g))]
        standing = [r for ground, r in found if not _is_outdone(ground, r, found)]
        return min(standing, key=lambda r: WORST_FIRST.index(r.finding.verdict), default=None)

    def _reliance(self, ground: Ground) -> Reliance | None:
        line = ground.line
        checked = self._verify(line.text)
        finding = checked.worst
        if finding.verdict == Verdict.CURRENT:
            relied = Reliance(finding, line.text, checked.claims[0].negated)
            return relied if _is_about(ground, ground.carried[0]) else None
        if finding.memory is None:
            if line.source.kind != SourceKind.AGENT:
                return None
            finding = _UNVOUCHED
        return Reliance(finding, line.text) if self._carries_the_fault(ground, finding) else None

    def _carries_the_fault(self, ground: Ground, finding: Finding) -> bool:
        """Whether the argument is the part that is in doubt, and not just what that is about."""
        told = self._news(finding)
        news = [each for text, at in told for each in self._grounds.particulars(text, at)]
        own = dict.fromkeys((*ground.line.particulars, *ground.carried))
        memory = finding.memory
        said = tokens_of(f"{memory.content} {memory.wording}" if memory else ground.line.text)
        for lost in displaced([each for each in own if not each.former], news):
            # News of a change may itself be found stale, for the old value that it mentions.
            if lost not in ground.carried or set(lost.tokens).isdisjoint(said):
                continue
            topical = not lost.sure and any(names(text, lost) for text, _ in told)
            if not topical and (lost.figure or not self._call.undoes):
                gone = any(each.gone and each.is_same(lost) for each in news)
                if gone or _is_about(ground, lost):
                    return True
        return False

    def _news(self, finding: Finding) -> list[tuple[str, datetime]]:
        """What was said against it, and when."""
        view, memory = self._view, finding.memory
        if memory is None:
            return []
        closer = view.assertion(memory.closed_by) if memory.closed_by else None
        rivals = filter(None, map(view.memory, memory.rivals))
        said = [(v.wording, v.stated_at) for v in (closer, *finding.chain[:1], *rivals) if v]
        if against := finding.opposition:
            said.append((against.excerpt.text, against.source.stated_at))
        return list(dict.fromkeys(said))


def _may_be_about(ground: Ground) -> bool:
    """A name may be of something that is over altogether, whatever the call is about."""
    named = any(not particular.figure for particular in ground.carried)
    return named or _is_about(ground, ground.carried[0])


def _is_about(ground: Ground, value: Particular) -> bool:
    """A figure recurs by chance far more often than a name does."""
    signs = (ground.shared > 0, ground.likeness >= ALIKE)
    return not ground.of_another and (all(signs) if value.figure else any(signs))


def _is_outdone(ground: Ground, reliance: Reliance, found: list[tuple[Ground, Reliance]]) -> bool:
    """By a statement that holds, has the same value, and is more about what the call does."""
    return any(
        theirs.finding.verdict == Verdict.CURRENT
        and all(any(map(value.is_same, other.carried)) for value in ground.carried)
        and (
            reliance.finding is _UNVOUCHED
            or (other.shared > ground.shared and other.likeness > ground.likeness)
        )
        for other, theirs in found
    )
