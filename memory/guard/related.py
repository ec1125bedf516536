"""What to show beside a verdict. Likeness finds it, and decides nothing."""

from graph.claims import Verdict
from graph.records import Version
from graph.rules import judge
from memory.guard.shortlist import Shortlist
from memory.guard.verifying import Verification, holds
from memory.limits import check_page
from memory.recall import Block, Hit, recall
from memory.recall.block import block_of, relevant
from memory.view import View

SAFE_BUDGET = 400
LOOKED_AT = 20
MOST_JUDGED = 6


def related(view: View, verification: Verification, first: int) -> list[Hit]:
    """The other sides of a contradiction, then whatever else is like the statement."""
    check_page(first)
    matched = [c.finding.memory for c in verification.claims if c.finding.memory]
    rivals = [view.memory(id_) for memory in matched for id_ in memory.rivals]
    like = recall(view, verification.statement, max(first, LOOKED_AT))
    hits = _distinct([*(Hit.of(rival) for rival in rivals if rival), *relevant(like)])
    shown = {memory.id for memory in matched}
    return [hit for hit in hits if hit.sketch.id not in shown][:first]


def safe_context(view: View, verification: Verification, budget: int = SAFE_BUDGET) -> Block:
    """Only what would itself be CURRENT: replacements first, and no passage that was not judged."""
    findings = [checked.finding for checked in verification.claims]
    passed = (f.memory for f in findings if f.verdict == Verdict.CURRENT)
    named = [Hit.of(memory) for memory in (*(f.replacement for f in findings), *passed) if memory]
    matched = {f.memory.id for f in findings if f.memory}
    like = relevant(recall(view, verification.statement, LOOKED_AT, memories=True))
    others = [hit for hit in like if hit.sketch.id not in matched and _is_current(view, hit.memory)]
    shortlist = Shortlist(view)
    checked = (hit for hit in others[:MOST_JUDGED] if hit.memory and holds(shortlist, hit.memory))
    return block_of(
        view, _distinct([*(h for h in named if _is_current(view, h.memory)), *checked]), budget
    )


def _is_current(view: View, memory: Version | None) -> bool:
    return memory is not None and judge([memory], view.valid_at)[0] == Verdict.CURRENT


def _distinct(hits: list[Hit]) -> list[Hit]:
    first: dict[str, Hit] = {}
    for hit in hits:
        first.setdefault(hit.sketch.id, hit)
    return list(first.values())
