"""Corrects a stale statement without a model, by putting what holds in place of what held."""

import re
from collections import defaultdict
from datetime import date, timedelta

from extraction.candidates import Span, ValueType
from extraction.values import literal
from graph.claims import EntityKind
from graph.clocks import day_of
from graph.records import Version
from memory.entities import lookup
from memory.guard.verifying import Checked, Verification
from memory.view import View


def reworded(view: View, verification: Verification) -> str:
    """Only the stretches that make a stale claim are touched. It may come back unchanged."""
    text, swaps = verification.statement, defaultdict[Span, dict[str, str]](dict)
    for checked in verification.claims:
        swaps[checked.candidate.span] = _swaps(view, checked) | swaps[checked.candidate.span]
    edits = sorted(edit for span, own in swaps.items() for edit in _edits(text, span, own))
    pieces, done = [], 0
    for start, end, words in edits:
        if start >= done:
            pieces += [text[done:start], words]
            done = end
    return "".join(pieces) + text[done:]


def _edits(text: str, span: Span, swaps: dict[str, str]) -> list[tuple[int, int, str]]:
    olds = sorted(filter(None, swaps), key=len, reverse=True)
    if not olds:
        return []
    either = "|".join(f"({re.escape(old)})" for old in olds)
    # Neither within a longer word or number, nor within an address.
    whole = re.compile(rf"(?<![\w@])(?<!\w[.,])(?:{either})(?![\w@]|[.,]\w)", re.IGNORECASE)
    found = whole.finditer(text, span.start, span.end)
    return [(m.start(), m.end(), swaps[olds[(m.lastindex or 1) - 1]]) for m in found]


def _swaps(view: View, checked: Checked) -> dict[str, str]:
    """From each way to write what changed, to what is written in its place."""
    said, old, new = checked.candidate, checked.finding.memory, checked.finding.replacement
    if old is None or new is None or old.claim == new.claim:
        return {}
    swaps: dict[str, str] = {}
    if view.terms.survivor(old.subject) != view.terms.survivor(new.subject):
        name = lookup.entity_name(view, new.subject)
        swaps |= dict.fromkeys(_names(view, old.subject), name)
    if (old.object, old.value) != (new.object, new.value):
        written = _names(view, old.object) if old.object else [old.value_text or ""]
        written += [said.value.text] if said.value else []
        target = lookup.entity_name(view, new.object) if new.object else _value(view, new)
        swaps |= dict.fromkeys(written, target)
    return swaps


def _names(view: View, entity_id: str) -> list[str]:
    if not (entity := lookup.entity(view, entity_id)):
        return []
    words = entity.name.split() if entity.kind == EntityKind.PERSON else []
    return [entity.name, *entity.aliases, *words[:1], *words[-1:]]


def _value(view: View, version: Version) -> str:
    """As its source wrote it, unless that means another day now, as "next Friday" does."""
    text, key = version.value_text or "", version.value or ""
    days = re.fullmatch(r"date:([\d-]{10})(?:\.\.([\d-]{10}))?", key)
    if version.value_type != ValueType.DATE or not days:
        return text
    if literal(text, day_of(view.valid_at, view.zone), view.workspace.day_first).key == key:
        return text
    first, last = date.fromisoformat(days[1]), date.fromisoformat(days[2] or days[1])
    if first == last:
        return f"{first.day} {first:%B %Y}"
    if first == last.replace(day=1) and (last + timedelta(days=1)).day == 1:
        return f"{first:%B %Y}"
    return f"{first} to {last}"
