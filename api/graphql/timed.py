"""Objects that know the moment they were read at, and can find themselves at another."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

from memory.view import View


@dataclass
class Origin:
    """The field that produced some objects, so that it can be asked again at another moment."""

    parent: "Timed"
    resolve: Callable[["Timed"], Any]
    _answers: dict[View, Any] = field(default_factory=dict)

    def answer(self, view: View) -> Any:
        if view not in self._answers:
            parent = self.parent.seen_in(view)
            self._answers[view] = parent and adopt(
                self.resolve(parent), Origin(parent, self.resolve)
            )
        return self._answers[view]


class Timed:
    """The base of every object type. An object inherits its view from the field that gave it."""

    always_exists: ClassVar[bool] = False
    """If not, every field is nullable, since the object may not exist at the moment asked."""
    _view: View | None = None
    _origin: Origin | None = None
    _place: int = 0

    @property
    def view(self) -> View:
        if self._view is None:
            assert self._origin, "only an object that a field has returned has a view"
            self._view = self._origin.parent.view
        return self._view

    @property
    def known_view(self) -> View | None:
        """Its view, if that takes no query. Fields under `system` need no workspace."""
        return self._view or (self._origin.parent.known_view if self._origin else None)

    def pinned(self, view: View) -> Self:
        """Gives it a view of its own, in place of its parent's."""
        self._view = view
        return self

    def seen_in(self, view: View) -> Self | None:
        if view == self.view:
            return self
        found = self.find(view)
        return found.pinned(view) if found and found._view is None else found

    def find(self, view: View) -> Self | None:
        """Itself in another view. Without an id to go by, it asks its field again."""
        answer = self._origin.answer(view) if self._origin else None
        if isinstance(answer, list):
            return next((item for item in answer if item.identity() == self.identity()), None)
        return answer

    def identity(self) -> Hashable:
        """What tells it from the others in a list."""
        return self._place

    def expect(self, view: View) -> None:
        """Notes what its fields may load, so that one query serves it and its siblings."""
        for value in vars(self).values():
            for child in value if isinstance(value, list) else (value,):
                if isinstance(child, Timed):
                    child.expect(child._view or view)


def adopt(result: Any, origin: Origin) -> Any:
    for place, child in enumerate(result if isinstance(result, list) else (result,)):
        if isinstance(child, Timed):
            child._origin, child._place = origin, place
            if view := child.known_view:
                child.expect(view)
    return result
