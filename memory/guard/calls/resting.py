"""The verdict on one value of a call: that on the statement which it rests on."""

from dataclasses import dataclass
from datetime import datetime
from functools import cache, partial

from extraction.calls.arguments import Argument, Call
from extraction.calls.particulars import Particular, displaced, names, tokens_of
from graph.claims import SourceKind, Verdict
from memory.guard.calls.grounds import Ground, Grounds
from memory.guard.calls.lines import Lines, topics_of
from memory.guard.calls.rivals import rivalled
from memory.guard.verdicts import WORST_FIRST, Finding
from memory.guard.verifying import verify_statement
from memory.view import View

MOST_VERIFIED = 4
"""Of the statements that hold one value."""
_UNVOUCHED = Finding(Verdict.UNSUPPORTED, "Only an agent has said so, and nobody has approved it.")


@dataclass(frozen=True, slots=True)
class Reliance:
    finding: Finding
    statement: str
    """What was verified."""
    negated: bool = False


class Resting:
    def __init__(self, view: View, call: Call) -> None:
        self._view, self._call, self._lines = view, call, Lines(view)
        self._grounds = Grounds(view, self._lines, call)
        self._verify = cache(partial(verify_statement, view))

    def on(self, argument: Argument, text: str) -> Reliance | None:
        """None if it rests on nothing in memory."""
        # A name may be of something that is over altogether, whatever the call is about.
        grounds = [g for g in self._grounds.of(argument, text) if g.is_about or not g.value.figure]
        lines = list(dict.fromkeys(ground.line for ground in grounds))[:MOST_VERIFIED]
        found = [(g, r) for g in grounds if g.line in lines and (r := self._reliance(argument, g))]
        standing = [r for ground, r in found if not _is_outdone(ground, r, found)]
        return min(standing, key=lambda r: WORST_FIRST.index(r.finding.verdict), default=None)

    def _reliance(self, argument: Argument, ground: Ground) -> Reliance | None:
        line, value = ground.line, ground.value
        checked = self._verify(line.text)
        finding = checked.worst
        if finding.memory is None and line.source.kind == SourceKind.AGENT:
            finding = _UNVOUCHED
        elif finding.memory is None:
            return None
        doubted = finding.verdict == Verdict.UNSUPPORTED and finding.opposition
        if (finding.verdict == Verdict.CURRENT or doubted) and ground.is_about and value.sure:
            finding = rivalled(ground, finding, self._lines, self._verify) or finding
        if finding.verdict == Verdict.CURRENT:
            relied = Reliance(finding, line.text, checked.claims[0].negated)
            return relied if ground.is_about else None
        at_fault = self._is_at_fault(argument, ground, finding)
        return Reliance(finding, line.text) if at_fault else None

    def _is_at_fault(self, argument: Argument, ground: Ground, finding: Finding) -> bool:
        """Whether the value is the part that is in doubt, and not just what that is about."""
        line, value, memory, told = ground.line, ground.value, finding.memory, self._news(finding)
        news = [each for text, at in told for each in self._lines.particulars(text, at)]
        own = [each for each in dict.fromkeys((*line.particulars, value)) if not each.former]
        # News of a change may itself be found stale, for the old value that it mentions.
        said = tokens_of(f"{memory.content} {memory.wording}" if memory else line.text)
        if value not in displaced(own, news) or set(value.tokens).isdisjoint(said):
            return False
        if value.figure:
            return ground.is_about and not self._is_chance(argument, ground, news)
        if self._call.undoes or (not value.sure and any(names(text, value) for text, _ in told)):
            return False
        return ground.is_about or any(each.gone and each.is_same(value) for each in news)

    def _is_chance(self, argument: Argument, ground: Ground, news: list[Particular]) -> bool:
        """Whether another argument has the new figure, and this one is named for something else."""
        if argument.is_prose or topics_of(" ".join(argument.label)) & topics_of(ground.line.whole):
            return False
        fresh = [each for each in news if not each.former and ground.value.is_rival(each)]
        fresh = [each for each in fresh if not any(map(each.is_same, ground.line.particulars))]
        return any(other.has(each) for other in self._grounds.beside(argument) for each in fresh)

    def _news(self, finding: Finding) -> list[tuple[str, datetime]]:
        """What was said against it, and when."""
        view, memory = self._view, finding.memory
        if memory is None:
            return []
        closer = view.assertion(memory.closed_by) if memory.closed_by else None
        rivals = filter(None, map(view.memory, memory.rivals))
        said = [(v.wording, v.stated_at) for v in (closer, *finding.chain[:1], *rivals) if v]
        said += [(heir.content, heir.stated_at) for heir in finding.chain[:1]]
        if against := finding.opposition:
            said.append((against.excerpt.text, against.source.stated_at))
        return list(dict.fromkeys(said))


def _is_outdone(ground: Ground, reliance: Reliance, found: list[tuple[Ground, Reliance]]) -> bool:
    """By a statement that holds, has the same value, and is more about what the call does."""
    return any(
        theirs.finding.verdict == Verdict.CURRENT
        and ground.value.is_same(other.value)
        and (
            reliance.finding is _UNVOUCHED
            or (other.shared > ground.shared and other.likeness > ground.likeness)
        )
        for other, theirs in found
    )
