"""A block of recalled text, ready for a prompt."""

from dataclasses import dataclass

from memory.recall.finding import recall
from memory.recall.hits import Hit, Only
from memory.view import View

BUDGET = 1_000


@dataclass(frozen=True, slots=True)
class Block:
    text: str
    tokens: int
    hits: tuple[Hit, ...]
    truncated: bool


def context(view: View, query: str, budget: int = BUDGET, *, only: Only | None = None) -> Block:
    hits, text, kept = recall(view, query, 20, only=only), "# Memory", []
    for hit in hits:
        line = f"\n- {hit.tag(view)} {' '.join(hit.text.split())}"
        if len(text + line) <= 3 * budget:
            text += line
            kept.append(hit)
    return Block(text, len(text) // 3, tuple(kept), len(kept) < len(hits))
