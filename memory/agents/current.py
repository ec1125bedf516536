"""What holds at a moment, about an entity or a topic."""

from graph.errors import BadInput
from graph.records import Position, Version
from memory.entities import lookup
from memory.entities.lookup import entity_called
from memory.limits import MOST_IN_PAGE
from memory.recall import Only, recall
from memory.view import View


def current(
    view: View, entity: str | None, topic: str | None, limit: int, before: Position | None = None
) -> list[Version] | None:
    """Nothing ended, revised or yet to begin. None if the entity is not known at that moment."""
    if not (entity or topic):
        raise BadInput("Give an entity, a topic or both.", argument="entity")
    if topic and before:
        raise BadInput("A topic gives its best matches, on one page.", argument="after")
    if entity and not (known := entity_called(view, entity)):
        return None
    if not topic:
        assert known
        holding = lookup.holding(view)
        about = lookup.memories_about(
            view, [known.id], limit, holding, before=before, mentions=True
        )
        return about[known.id]
    # Passages take some of the candidates' places.
    wanted, only = min(3 * limit, MOST_IN_PAGE), Only(entity=entity or None)
    hits = recall(view.shift(valid_at=view.valid_at), topic, wanted, only=only, memories=True)
    found = (hit.memory for hit in hits)
    return [m for m in found if m and not m.revised and view.valid_at in m.valid][:limit]
