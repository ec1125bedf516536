"""What to show beside a verdict. Likeness finds it, and decides nothing."""

from graph.claims import Verdict
from graph.records import Version
from graph.rules import judge
from memory.guard.verifying import Verification
from memory.limits import check_page
from memory.recall import Block, Hit, recall
from memory.recall.block import block_of, relevant
from memory.view import View

SAFE_BUDGET = 400
LOOKED_AT = 20


def related(view: View, verification: Verification, first: int) -> list[Hit]:
    """The other sides of a contradiction, then whatever else is like the statement."""
    check_page(first)
    matched = [c.finding.memory for c in verification.claims if c.finding.memory]
    rivals = [view.memory(id_) for memory in matched for id_ in memory.rivals]
    like = recall(view, verification.statement, max(first, LOOKED_AT))
    hits = _distinct([*(Hit(rival) for rival in rivals if rival), *relevant(like)])
    shown = {memory.id for memory in matched}
    return [hit for hit in hits if hit.record.id not in shown][:first]


def safe_context(view: View, verification: Verification, budget: int = SAFE_BUDGET) -> Block:
    """Only what would itself be CURRENT: replacements first, and never a raw passage."""
    findings = [checked.finding for checked in verification.claims]
    named = [*(f.replacement for f in findings), *(f.memory for f in findings)]
    like = relevant(recall(view, verification.statement, LOOKED_AT))
    hits = _distinct([*(Hit(memory) for memory in named if memory), *like])
    return block_of(view, [hit for hit in hits if _is_current(view, hit.memory)], budget)


def _is_current(view: View, memory: Version | None) -> bool:
    return memory is not None and judge([memory], view.valid_at)[0] == Verdict.CURRENT


def _distinct(hits: list[Hit]) -> list[Hit]:
    first: dict[str, Hit] = {}
    for hit in hits:
        first.setdefault(hit.record.id, hit)
    return list(first.values())
