"""Looks once more at a statement that the guard passed or doubted, now that its value is known.

The judge knows better what a passage says than what it rules out. So the statement is verified
again with a later source's value put in: if that holds, the later source speaks of the same thing.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from extraction.calls.particulars import Particular
from graph.claims import Verdict
from graph.clocks import TICK
from memory.guard.calls.grounds import Ground
from memory.guard.calls.lines import Line, Lines, topics_of
from memory.guard.verdicts import Finding, Reader
from memory.guard.verifying import Verification

MOST_TRIED = 2
_REPLACED = "A later source gives another value in its place."
_MAY_BE_REPLACED = "A later source may give another value in its place."
_RIVALLED = "A later source names another for the same thing. Both may hold."


def rivalled(
    ground: Ground, finding: Finding, lines: Lines, verify: Callable[[str], Verification]
) -> Finding | None:
    line, value = ground.line, ground.value
    for later, rival in islice(_rivals(ground, lines), MOST_TRIED):
        other = verify(
            line.text[: value.span.start] + rival.text + line.text[value.span.end :]
        ).worst
        said = other.support.source.id if other.support else other.memory and other.memory.source_id
        if said != later.source.id:
            continue
        found = replace(finding, reader=Reader.JUDGE, opposition=other.support)
        if other.verdict == Verdict.UNSUPPORTED and not other.memory and value.figure:
            return replace(found, verdict=Verdict.UNSUPPORTED, reason=_MAY_BE_REPLACED)
        if other.verdict != Verdict.CURRENT or not other.memory:
            continue
        # A thing has one price or date, but may have two suppliers.
        doubted = finding.opposition and finding.opposition.source.id == later.source.id
        if not (value.figure or doubted or _calls_it_former(lines.of(later.source), value)):
            return replace(found, verdict=Verdict.UNSUPPORTED, reason=_RIVALLED)
        found = replace(found, chain=(other.memory,), replacement=other.memory)
        return replace(found, verdict=Verdict.STALE, reason=_REPLACED)
    return None


def _rivals(ground: Ground, lines: Lines) -> Iterator[tuple[Line, Particular]]:
    """From the later lines that share most with it. A name's rival comes with word of that name."""
    line, value = ground.line, ground.value
    topics = topics_of(line.whole) - topics_of(value.text)
    later = lines.near(line.text, since=line.source.stated_at + TICK)
    shared = {each: len(topics & topics_of(each.whole)) for each in later}
    for each in sorted(filter(shared.get, later), key=lambda each: -shared[each]):
        told = [p for other in lines.of(each.source) for p in other.particulars]
        fresh = [p for p in each.particulars if not p.former]
        fresh = [p for p in fresh if not any(map(p.is_same, line.particulars))]
        if value.figure:
            alike = (p for p in fresh if _ends_a_name(p, each) == _ends_a_name(value, line))
            yield from ((each, p) for p in alike if value.is_rival(p))
        elif any(map(value.is_same, told)) or shared[each] > 1:
            named = (p for p in fresh if not p.figure and not topics & topics_of(p.text))
            yield from ((each, p) for p in sorted(named, key=lambda p: not p.sure))


def _ends_a_name(figure: Particular, line: Line) -> bool:
    """As the 16 of "Postgres 16" does."""
    bare = figure.text.replace(".", "").isdigit()
    named = (p for p in line.particulars if p.sure and not p.figure)
    return bare and any(p.span.end + 1 == figure.span.start for p in named)


def _calls_it_former(lines: list[Line], value: Particular) -> bool:
    return any(p.former and value.is_same(p) for line in lines for p in line.particulars)
