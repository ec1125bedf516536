"""Who was cleared to act on what."""

from datetime import datetime

import strawberry

from api.graphql.context import Root
from api.graphql.fields import doc, field
from api.graphql.memories import Memory
from api.graphql.paging import Connection, page
from api.graphql.timed import Timed
from graph.records import position
from memory.guard import verdict_log

strawberry.enum(
    verdict_log.Fate,
    name="ClearanceOutcome",
    description="What became of a cleared claim. RESUMED: what was said to be over holds again.",
)


@strawberry.type(description="One claim of a statement that an agent was allowed to act on.")
class Clearance(Timed):
    record: strawberry.Private[verdict_log.Clearance]
    id: strawberry.ID = doc("Stable for good.")
    agent: str = doc("The agent, as the caller named it.")
    user: str = doc("The user whose key asked.")
    cleared_at: datetime = doc("When the verdict was given.")
    statement: str = doc("The agent's words for the claim.")
    outcome: verdict_log.Fate = doc("What has become of the claim since.")
    overtaken_at: datetime | None = doc("From when the guard would no longer have allowed it.")
    held_then: bool = doc("Whether, by what is believed now, it was true when it was cleared.")

    @staticmethod
    def of(clearance: verdict_log.Clearance) -> "Clearance":
        logged = clearance.logged
        return Clearance(
            record=clearance,
            id=strawberry.ID(logged.id),
            agent=logged.agent,
            user=logged.actor,
            cleared_at=logged.recorded_at,
            statement=logged.words,
            outcome=clearance.fate,
            overtaken_at=clearance.overtaken_at,
            held_then=clearance.held_then,
        )

    def identity(self) -> str:
        return self.id

    @field
    def memory(self) -> Memory:
        """The memory that it matched, as it was at that moment."""
        then = self.view.at_stamp(self.cleared_at)
        return Memory.of(self.record.cleared).pinned(then)

    @field
    def replacement(self) -> Memory | None:
        """What holds in its place."""
        return Memory.maybe(verdict_log.replacement_for(self.view, self.record))


@strawberry.type
class ClearanceQuery(Root):
    @field
    def clearances(
        self,
        memory: strawberry.ID | None = None,
        agent: str | None = None,
        overtaken: bool = True,
        first: int | None = None,
        after: str | None = None,
    ) -> Connection[Clearance]:
        """Which agents verifyAndLog cleared to act on a fact since ended or revised, newest first.

        With `overtaken: false`, those whose fact still stands are listed too.
        """
        return page(
            first,
            after,
            lambda limit, before: verdict_log.clearances(
                self.view, limit, before, memory=memory, agent=agent, overtaken=overtaken
            ),
            lambda clearance: position(clearance.logged),
            Clearance.of,
        )
