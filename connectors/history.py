"""How far back to read a list that comes newest first."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Annotated

from pydantic import Field

from connectors.base import Item, Page
from connectors.visit import Visit
from connectors.web import Json
from graph.clocks import start_of

Since = Annotated[date | None, Field(description="Take nothing from before this day.")]

AT_LEAST = 500
OVERLAP = timedelta(days=2)
"""Chats tell of no edit or deletion, so each sync reads the latest messages again."""


@dataclass
class Stretch:
    """The latest part of a list, oldest first."""

    records: list[Json] = field(default_factory=list)
    after: datetime | None = None
    """It has all that is later than this. None if it is the whole list."""
    newest: datetime | None = None

    def page(self, collection: str, items: Sequence[Item]) -> Page:
        return Page(collection, items, complete=True, after=self.after)

    def cursor(self, name: str) -> dict[str, str]:
        return {name: self.newest.isoformat()} if self.newest else {}


def latest(
    visit: Visit,
    name: str,
    pages: Iterable[list[Json]],
    time_of: Callable[[Json], datetime],
    since: date | None = None,
    at_least: int | None = None,
) -> Stretch:
    """Reads back to well before the cursor `name`, or to the beginning in a thorough sync."""
    cursor = None if visit.thorough else visit.cursor(name)
    enough = datetime.fromisoformat(cursor) - OVERLAP if cursor else None
    start = start_of(since, visit.options.zone) if since else None
    found: list[Json] = []
    after = start
    for page in filter(None, pages):
        found += page
        oldest = min(map(time_of, page))
        if start and oldest < start:
            break
        if visit.glance or (enough and oldest < enough and len(found) >= (at_least or AT_LEAST)):
            after = oldest
            break
    wanted = sorted((each for each in found if not start or time_of(each) >= start), key=time_of)
    return Stretch(wanted, after, time_of(wanted[-1]) if wanted else None)
