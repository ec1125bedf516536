"""How often memories are recalled."""

from collections.abc import Iterable

from memory.recall.hits import Hit
from memory.session import Session
from memory.view import View


def count_use(session: Session, view: View, hits: Iterable[Hit]) -> None:
    """Doors call this with what they hand out. Nothing is stored yet."""
