"""What a reading of history is about: an entity, a topic and a window."""

from dataclasses import dataclass, replace
from datetime import datetime

from graph.clocks import BEGINNING, Moment, end_of, start_of
from graph.errors import BadInput
from graph.store.history import Selection
from memory.entities.lookup import entity_called
from memory.limits import LONGEST_FIELD, check_text
from memory.view import View


def selection(view: View, entity: str | None, topic: str | None = None) -> Selection | None:
    """None if the entity is not known at the view's moment."""
    check_text(topic, "topic", LONGEST_FIELD)
    if entity is None:
        return Selection(topic=topic)
    found = entity_called(view, entity)
    return Selection(tuple(view.terms.group(found.id)), topic) if found else None


@dataclass(frozen=True, slots=True)
class Window:
    """A stretch of the belief clock, with both its ends."""

    since: datetime
    until: datetime

    @classmethod
    def of(cls, view: View, since: Moment | None, until: Moment | None) -> "Window":
        """It never reaches past the view's moment."""
        start = start_of(since, view.zone) if since else BEGINNING
        latest = view.as_of or view.present.now
        if until and end_of(until, view.zone) < start:
            raise BadInput("It is before since. Swap the two.", argument="until")
        return cls(start, min(end_of(until, view.zone), latest) if until else latest)

    def __contains__(self, stamp: datetime) -> bool:
        return self.since <= stamp <= self.until

    def at_end(self, view: View) -> View:
        return replace(view, as_of=self.until)
