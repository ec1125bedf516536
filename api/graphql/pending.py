"""Sources that are kept but have not been read in full."""

from datetime import datetime
from functools import partial

import strawberry

from api.graphql.context import Root
from api.graphql.fields import doc, field
from api.graphql.paging import Connection, page
from api.graphql.sources import Source
from api.graphql.timed import Timed
from api.graphql.writes import Receipt
from graph.records import Pending, position
from memory import listing
from memory.view import View
from memory.writing import retrying


@strawberry.type(description="A source on which extraction, embedding or the assist model failed.")
class PendingSource(Timed):
    source_id: strawberry.Private[str]
    error: str = doc("What failed.")
    recorded_at: datetime = doc("Since when it waits.")

    @staticmethod
    def of(record: Pending) -> "PendingSource":
        return PendingSource(
            source_id=record.id, error=record.error, recorded_at=record.recorded_at
        )

    def identity(self) -> str:
        return self.source_id

    def expect(self, view: View) -> None:
        view.expect("Source", [self.source_id])

    @field
    def source(self) -> Source | None:
        """The source, kept whole."""
        return Source.by_id(self.view, self.source_id)


@strawberry.type
class PendingQuery(Root):
    @field
    def pending_sources(
        self, first: int | None = None, after: str | None = None
    ) -> Connection[PendingSource]:
        """What waits to be read again, the newest first. The service retries by itself."""
        return page(
            first, after, partial(listing.latest, self.view, Pending), position, PendingSource.of
        )


@strawberry.type
class PendingMutation(Root):
    @field
    def retry_pending(self, ids: list[strawberry.ID] | None = None) -> Receipt:
        """Reads pending sources now: those with these ids, or else the newest 1,000.

        Those that fail again are in the receipt's `pending`.
        """
        return Receipt.of(retrying.retry(self.session, ids))
