"""Corrects a stale statement without a model, by putting what holds in place of what held."""

import re
from datetime import date, timedelta

from extraction.candidates import Span, Value, ValueType
from extraction.checking.drafts import sentences_of
from extraction.values import agrees, comparable, find_values, literal
from graph.claims import EntityKind
from graph.clocks import day_of
from graph.policy import NOTE
from graph.records import Version
from memory.entities import lookup
from memory.guard.verifying import Checked, Verification
from memory.reading.context_lookup import value_of
from memory.view import View

Edit = tuple[int, int, str]
_WORDS = (ValueType.NAME, ValueType.PLACE, ValueType.TEXT)
_GREETED = re.compile(r"\b(?:hi|hello|hey|dear|thanks),? +$", re.IGNORECASE)


def reworded(view: View, verification: Verification) -> str:
    """Only the stretches that make a stale claim are touched. It may come back unchanged."""
    text, edits = verification.statement, list[Edit]()
    for checked in verification.claims:
        edits += _name_edits(view, checked, text) or _figure_edits(view, checked, text)
    pieces, done = [], 0
    for start, end, words in sorted(edits):
        if start >= done:
            pieces += [text[done:start], words]
            done = end
    return "".join(pieces) + text[done:]


def _name_edits(view: View, checked: Checked, text: str) -> list[Edit]:
    """None where putting one name for another would leave a wrong or a senseless sentence."""
    swaps, span = _swaps(view, checked), checked.candidate.span
    edits = _edits(text, span, swaps)
    sentence = next((s.span for s in sentences_of(text) if s.span.end >= span.end), span)
    words = sentence.of(text).casefold()
    addresses = " ".join(re.findall(r"[\w.+-]*@[\w.-]+", words))
    addressed = any(old.casefold() in re.split(r"[\W_]", addresses) for old in swaps)
    has_new = any(_edits(text, sentence, {new: ""}) for new in swaps.values())
    greeted = any(
        _GREETED.search(text[:start]) for start, _, _ in _edits(text, Span(0, len(text)), swaps)
    )
    return [] if addressed or has_new or greeted else edits


def _figure_edits(view: View, checked: Checked, text: str) -> list[Edit]:
    """The old figure however it is written, where just one new figure can be meant."""
    old, new, span = checked.finding.memory, checked.finding.replacement, checked.candidate.span
    if old is None or new is None:
        return []
    was, now = _figures(view, old), _figures(view, new)
    fresh = {v.key: v for v in now if not any(agrees(v, known) for known in was)}.values()
    edits = []
    for found in find_values(
        span.of(text), day_of(view.valid_at, view.zone), view.workspace.day_first
    ):
        stale = any(agrees(found.value, v) for v in was)
        rivals = [value for value in fresh if comparable(found.value, value)]
        if stale and len(rivals) == 1:
            edits.append(
                (
                    span.start + found.span.start,
                    span.start + found.span.end,
                    _written(view, rivals[0]),
                )
            )
    return edits


def _figures(view: View, memory: Version) -> list[Value]:
    if memory.predicate != NOTE:
        value = value_of(memory)
        return [value] if value and value.type not in _WORDS else []
    day = day_of(memory.stated_at, view.zone)
    return [found.value for found in find_values(memory.content, day, view.workspace.day_first)]


def _edits(text: str, span: Span, swaps: dict[str, str]) -> list[Edit]:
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
    if (
        old is None
        or new is None
        or old.claim == new.claim
        or NOTE in (old.predicate, new.predicate)
    ):
        return {}
    swaps: dict[str, str] = {}
    if view.terms.survivor(old.subject) != view.terms.survivor(new.subject):
        name = lookup.entity_name(view, new.subject)
        swaps |= dict.fromkeys(_names(view, old.subject), name)
    if (old.object, old.value) != (new.object, new.value) and not _figures(view, old):
        written = _names(view, old.object) if old.object else [old.value_text or ""]
        written += [said.value.text] if said.value else []
        target = lookup.entity_name(view, new.object) if new.object else new.value_text or ""
        swaps |= dict.fromkeys(written, target)
    return swaps


def _names(view: View, entity_id: str) -> list[str]:
    if not (entity := lookup.entity(view, entity_id)):
        return []
    words = entity.name.split() if entity.kind == EntityKind.PERSON else []
    return [entity.name, *entity.aliases, *words[:1], *words[-1:]]


def _written(view: View, value: Value) -> str:
    """As its source wrote it, unless that means another day now, as "next Friday" does."""
    text, key = value.text, value.key
    days = re.fullmatch(r"date:([\d-]{10})(?:\.\.([\d-]{10}))?", key)
    if value.type != ValueType.DATE or not days:
        return text
    if literal(text, day_of(view.valid_at, view.zone), view.workspace.day_first).key == key:
        return text
    first, last = date.fromisoformat(days[1]), date.fromisoformat(days[2] or days[1])
    if first == last:
        return f"{first.day} {first:%B %Y}"
    if first == last.replace(day=1) and (last + timedelta(days=1)).day == 1:
        return f"{first:%B %Y}"
    return f"{first} to {last}"
