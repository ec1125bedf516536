"""Turns a caller's filters into conditions for the store."""

from datetime import datetime

from graph.clocks import FOREVER, Moment, end_of, start_of
from graph.errors import BadInput
from graph.store.filters import Filter
from graph.store.gathering import Bounds
from memory.entities.lookup import entity_called
from memory.limits import LONGEST_NAME, check_page, check_text
from memory.recall.hits import Only
from memory.view import View


def bounds_for(view: View, only: Only) -> Bounds | None:
    """None if nothing can meet them, because the entity is not known."""
    created = _window(view, only.created_from, only.created_to, "created")
    changed = _window(view, only.changed_from, only.changed_to, "changed")
    conditions = (
        Filter()
        .where("created_at", ">=", created[0])
        .where("created_at", "<=", created[1])
        .where("recorded_at", ">=", changed[0])
        .where("valid_from", "<=", view.true_on)
        .where("valid_to", ">", view.true_on)
        .where("type", "IN", sorted(map(str, set(only.types))) or None)
        .where("system", "IN", _spellings(only.systems) or None)
    )
    changed_by = min(changed[1] or FOREVER, view.snapshot.horizon)
    if only.entity is None:
        return Bounds(only=conditions, changed_by=changed_by)
    if not (entity := entity_called(view, only.entity)):
        return None
    return Bounds(
        only=conditions,
        changed_by=changed_by,
        entity_ids=tuple(view.terms.group(entity.id)),
        entity_names=(entity.name, *entity.aliases),
    )


def _window(
    view: View, start: Moment | None, end: Moment | None, name: str
) -> tuple[datetime | None, datetime | None]:
    first = start_of(start, view.zone) if start else None
    last = end_of(end, view.zone) if end else None
    if first and last and last < first:
        raise BadInput("It ends before it starts. Swap the two.", argument=f"filter.{name}")
    return first, last


def _spellings(systems: tuple[str, ...]) -> list[str]:
    """The index compares exactly, and a tag shows a system in lower case."""
    check_page(len(systems), "filter.systems")
    for system in systems:
        check_text(system, "filter.systems", LONGEST_NAME)
    return sorted({s for name in systems for s in (name, name.lower(), name.upper(), name.title())})
