"""The timeline."""

from datetime import date, datetime

import strawberry

from api.graphql.context import Root
from api.graphql.entities import Entity
from api.graphql.fields import doc, field
from api.graphql.history.versions import as_recorded
from api.graphql.memories import Memory
from api.graphql.paging import PAGE, Connection, page
from api.graphql.sources import Source
from api.graphql.timed import Timed
from graph.clocks import known
from memory.history import timeline
from memory.history.accounts import Account, Standing
from memory.limits import check_page
from memory.view import View

strawberry.enum(
    Standing, description="ENDED: still believed, but over at validAt. REVISED: withdrawn."
)


@strawberry.type(description="Statements that replaced one another.")
class Chain(Timed):
    chain: strawberry.Private[timeline.Chain]
    id: strawberry.ID = doc("The id of its first entry, the same on every page.")
    size: int = doc("How many statements it has, in the window or not.")

    @field
    def starts_before_window(self) -> bool:
        """Whether any of it was recorded before the window."""
        return self.chain.starts_before

    @field
    def continues_after_window(self) -> bool:
        """Whether any of it was recorded, ended or revised after the window."""
        return self.chain.continues_after

    @field
    def entries(self, first: int = PAGE) -> list["TimelineEntry"]:
        """Its statements, in the window or not, each after those that it replaced."""
        return list(map(TimelineEntry.of, self.chain.entries(check_page(first))))


@strawberry.type(description="One statement, and what had become of it by the moment asked.")
class TimelineEntry(Timed):
    entry: strawberry.Private[timeline.Entry]
    id: strawberry.ID = doc("Of the statement. A memory that was updated by id has several.")
    at: datetime = doc("Its first event in the window, by which the entries are ordered.")
    in_window: bool = doc("False for a statement that is only reached along a chain.")
    content: str = doc("The claim as a sentence.")
    standing: Standing = doc("Whether it is believed, over or withdrawn.")
    recorded_at: datetime = doc("When it was first recorded.")
    valid_from: datetime | None = doc("When it began to hold. Null if unknown.")
    valid_to: datetime | None = doc("The first moment at which it no longer holds. Null if open.")
    ended_at: datetime | None = doc("When it was learned to have an end.")
    revised_at: datetime | None = doc("When it was withdrawn.")

    @staticmethod
    def of(entry: timeline.Entry) -> "TimelineEntry":
        account = entry.account
        return TimelineEntry(
            entry=entry,
            id=strawberry.ID(account.id),
            at=entry.at,
            in_window=entry.mark is not None,
            content=account.last.content,
            standing=account.standing,
            recorded_at=account.first.recorded_at,
            valid_from=known(account.last.valid_from),
            valid_to=known(account.last.valid_to),
            ended_at=account.ended_at,
            revised_at=account.last.revised_at,
        )

    def identity(self) -> str:
        return self.id

    def expect(self, view: View) -> None:
        self.entry.expect()

    def _beside(self, account: Account) -> "TimelineEntry":
        return TimelineEntry.of(timeline.Entry(self.entry.timeline, account))

    @field
    def memory(self) -> Memory:
        """Its memory, pinned to recordedAt."""
        return as_recorded(self.view, self.entry.account.first)

    @field
    def source(self) -> Source | None:
        """The source whose words it shows."""
        return Source.by_id(self.view, self.entry.account.last.source_id)

    @field
    def changed_by(self) -> Source | None:
        """The source that ended or revised it."""
        return Source.by_id(self.view, self.entry.account.changed_by)

    @field
    def replaced_at(self) -> datetime | None:
        """When it was replaced."""
        return self.entry.account.replaced_at

    @field
    def replaced_by(self) -> "TimelineEntry | None":
        """The statement that directly took its place."""
        following = self.entry.account.replaced_by
        return self._beside(following) if following else None

    @field
    def replaces(self) -> list["TimelineEntry"]:
        """The statements whose place it directly took."""
        return list(map(self._beside, self.entry.account.replaces))

    @field
    def chain(self) -> Chain:
        """The chain that it is part of. A statement that stands alone is a chain of one."""
        chain = self.entry.chain
        return Chain(chain=chain, id=strawberry.ID(chain.id), size=len(chain.family.members))


@strawberry.type(description="Counts of statements over a whole window. One can be in several.")
class TimelineCounts(Timed):
    recorded: int = doc("First recorded in the window.")
    withdrawn: int = doc("Revised in the window.")
    finished: int = doc("Given an end in the window, which had come by validAt.")


@strawberry.type(description="What was recorded, ended or revised in a window.")
class Timeline(Timed):
    found: strawberry.Private[timeline.Timeline]
    since: datetime | None = doc("The window's first moment. Null if it is open.")
    until: datetime = doc("The window's last moment.")

    @field
    def entity(self) -> Entity | None:
        """The entity that it is about. Null for all."""
        ids = self.found.selection.entities
        return Entity.by_id(self.view, ids[0]) if ids else None

    @field
    def counts(self) -> TimelineCounts:
        """How many statements were recorded, withdrawn and finished."""
        counts = self.found.counts()
        return TimelineCounts(
            recorded=counts.recorded, withdrawn=counts.withdrawn, finished=counts.finished
        )

    @field
    def entries(
        self, first: int | None = None, after: str | None = None
    ) -> Connection[TimelineEntry]:
        """Oldest first, each statement once."""
        return page(first, after, self.found.entries, lambda e: e.position, TimelineEntry.of)


@strawberry.type
class TimelineQuery(Root):
    @field
    def timeline(
        self, entity: str | None = None, since: date | None = None, until: date | None = None
    ) -> Timeline | None:
        """What was recorded or superseded in a window, for one entity or for all.

        `entity` is a name, alias, identifier or id. Null if it is unknown at that time.
        """
        found = timeline.timeline(self.view, entity, since, until)
        if not found:
            return None
        return Timeline(found=found, since=known(found.window.since), until=found.window.until)
