"""A memory's numbered versions."""

from collections.abc import Hashable
from datetime import datetime

import strawberry

from api.graphql.context import Root
from api.graphql.fields import doc, field
from api.graphql.memories import Memory
from api.graphql.sources import Source
from api.graphql.timed import Timed
from graph.clocks import known
from graph.records import Step, Version
from memory.history import versions
from memory.view import View


def as_recorded(view: View, version: Version) -> Memory:
    return Memory.of(version).pinned(view.at_stamp(version.recorded_at))


@strawberry.type(description="One version in a chain of replacements, on both clocks.")
class MemoryVersion(Timed):
    record: strawberry.Private[Version]
    number: int = doc("From 1, along the whole chain.")
    step: Step | None = doc("What made it. Null for a state in which only links changed.")
    content: str = doc("The claim as a sentence.")
    recorded_at: datetime = doc("When it came to be believed.")
    superseded_at: datetime | None = doc("When belief in it, with these dates, gave way.")
    valid_from: datetime | None = doc("When it began to hold. Null if unknown.")
    valid_to: datetime | None = doc("The first moment at which it no longer holds. Null if open.")
    revised: bool = doc("Whether this version is a withdrawal.")

    @staticmethod
    def listed(view: View, id_: str, every_state: bool) -> list["MemoryVersion"]:
        return [
            MemoryVersion(
                record=(version := numbered.version),
                number=numbered.number,
                step=version.step,
                content=version.content,
                recorded_at=version.recorded_at,
                superseded_at=numbered.superseded_at,
                valid_from=known(version.valid_from),
                valid_to=known(version.valid_to),
                revised=version.revised,
            )
            for numbered in versions.versions(view, id_, every_state=every_state)
        ]

    def identity(self) -> Hashable:
        return self.record.identity

    def expect(self, view: View) -> None:
        view.expect_memories([self.record])
        view.expect("Source", filter(None, [self.record.cause]))

    @field
    def memory(self) -> Memory:
        """The memory, pinned to this version's recordedAt."""
        return as_recorded(self.view, self.record)

    @field
    def changed_by(self) -> Source | None:
        """The source whose arrival made it. Null if a merge or a change of policy did."""
        return Source.by_id(self.view, self.record.cause)


@strawberry.type
class VersionQuery(Root):
    @field
    def versions(self, id: strawberry.ID, every_state: bool = False) -> list[MemoryVersion]:
        """The versions of a memory and of all that it replaced or was replaced by, oldest first.

        With everyState, also the stored states in between, such as the ending that a replacement
        gave a version. They share its number.
        """
        return MemoryVersion.listed(self.view, id, every_state)
