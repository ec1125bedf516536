"""Diffs, the feed, and the subscription to it."""

import asyncio
from collections.abc import AsyncGenerator, Hashable
from datetime import date, datetime

import strawberry

from api.graphql.context import Root
from api.graphql.fields import doc, field
from api.graphql.memories import Memory
from api.graphql.paging import Connection, Edge, cursor_for, page, position_of
from api.graphql.sources import Source
from api.graphql.timed import Timed
from graph.records import Position, Step
from memory.history import chains, changes
from memory.history.changes import Clock
from memory.view import View

POLL_SECONDS = 0.25
AT_ONCE = 200

strawberry.enum(
    Clock,
    description=(
        "BELIEF: what was believed on each date. WORLD: what held on each, by all that is "
        "believed at asOf."
    ),
)


@strawberry.type(description="One change to one memory.")
class Change(Timed):
    change: strawberry.Private[changes.Change]
    step: Step = doc("What happened.")
    at: datetime = doc("When it was recorded or, if only time passed, when the date came.")

    @staticmethod
    def of(change: changes.Change) -> "Change":
        return Change(change=change, step=change.step, at=change.at)

    def identity(self) -> Hashable:
        return self.change.after.identity

    def expect(self, view: View) -> None:
        view.expect_memories(filter(None, [self.change.before, self.change.after]))
        view.expect("Source", filter(None, [self.change.source_id]))

    @field
    def memory(self) -> Memory:
        """The memory, pinned to just after the change; in a diff, to the window's end."""
        return Memory.of(self.change.after).pinned(self.change.after_view)

    @field
    def before(self) -> Memory | None:
        """The memory, pinned to just before the change or the window. Null if it is new."""
        old = self.change.before
        return Memory.of(old).pinned(self.change.before_view) if old else None

    @field
    def replaced_by(self) -> Memory | None:
        """What had taken its place by then."""
        view, after = self.change.after_view, self.change.after
        if after.replaced_by:
            following = view.record(type(after), after.replaced_by, past=True)
        else:
            following = chains.replaced_by(view, after)
        return Memory.of(following).pinned(view) if following else None

    @field
    def source(self) -> Source | None:
        """The source that brought it about. Null if time, a merge or a change of policy did."""
        return Source.by_id(self.view, self.change.source_id)


@strawberry.type(description="How belief at the end of a window differs from that before it.")
class Diff(Timed):
    found: strawberry.Private[changes.Diff]
    since: datetime = doc("The window's first moment.")
    until: datetime = doc("The window's last moment.")

    @field
    def changes(self, first: int | None = None, after: str | None = None) -> Connection[Change]:
        """One for each memory that differs. What came and went in between is left out."""
        return page(first, after, self.found.changes, lambda change: change.position, Change.of)


@strawberry.type
class ChangeQuery(Root):
    @field
    def diff(
        self,
        since: date,
        until: date | None = None,
        entity: str | None = None,
        topic: str | None = None,
        clock: Clock = Clock.BELIEF,
    ) -> Diff | None:
        """What changed between two dates, with the starts and ends that came meanwhile.

        `topic` keeps the memories that have all its words. Null if the entity is unknown.
        """
        found = changes.diff(self.view, since, until, entity=entity, topic=topic, clock=clock)
        if not found:
            return None
        return Diff(found=found, since=found.window.since, until=found.window.until)

    @field
    def changes(
        self,
        after: str | None = None,
        since: date | None = None,
        entity: str | None = None,
        topic: str | None = None,
        first: int | None = None,
    ) -> Connection[Change]:
        """Every change, oldest first. Keep endCursor, and give it as `after` when you next look."""

        def fetch(limit: int, at: Position | None) -> list[changes.Change]:
            return changes.feed(self.view, limit, at, since=since, entity=entity, topic=topic)

        return page(first, after, fetch, lambda change: change.position, Change.of)

    @field
    def change_cursor(self) -> str:
        """The cursor for `changes` that comes after everything recorded so far."""
        return cursor_for(changes.cursor(self.view))


@strawberry.type
class ChangeSubscription(Root):
    @strawberry.subscription(  # type: ignore[untyped-decorator]
        description=(
            "The feed of changes as they are committed, from now or from a cursor. To miss "
            "nothing across a reconnection, give the last cursor received as `after`."
        )
    )
    async def changes(
        self, after: str | None = None, entity: str | None = None, topic: str | None = None
    ) -> AsyncGenerator[Edge[Change], None]:
        place = position_of(after) if after else None

        # Only the database knows of another process's writes, so it is asked.
        def look() -> tuple[View, list[changes.Change], Position]:
            self.session.refresh()
            view = self.session.view()
            end = changes.cursor(view)
            if place == end:
                return view, [], end
            found = changes.feed(view, AT_ONCE, place or end, entity=entity, topic=topic)
            return view, found, found[-1].position if len(found) == AT_ONCE else end

        while True:
            view, found, place = await asyncio.to_thread(look)
            edges = [Edge(cursor=cursor_for(c.position), node=Change.of(c)) for c in found]
            for edge in edges:
                edge.expect(view)
            for edge in edges:
                yield edge.pinned(view)
            if len(found) < AT_ONCE:
                await asyncio.sleep(POLL_SECONDS)
