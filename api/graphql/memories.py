"""Memories: one period of one claim each."""

from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Annotated

import strawberry

from api.graphql.claims import Claim
from api.graphql.context import Root
from api.graphql.fields import doc, field, visibility_of
from api.graphql.paging import PAGE, Connection, page
from api.graphql.sources import Assertion, Source
from api.graphql.timed import Timed
from graph.claims import MemoryType, Visibility
from graph.clocks import known
from graph.records import Version, position
from memory import listing
from memory.entities import lookup
from memory.guard.overrules import overrules_on
from memory.guard.unstored import is_unstored
from memory.history import chains
from memory.history.versions import latest_version
from memory.limits import check_page
from memory.recall import Hit
from memory.view import View

if TYPE_CHECKING:
    from api.graphql.entities import Entity
    from api.graphql.history.evidence import Evidence
    from api.graphql.history.versions import MemoryVersion
    from api.graphql.reviews import Overrule

LazyOverrule = Annotated["Overrule", strawberry.lazy("api.graphql.reviews")]
LazyEntity = Annotated["Entity", strawberry.lazy("api.graphql.entities")]
LazyEvidence = Annotated["Evidence", strawberry.lazy("api.graphql.history.evidence")]
LazyVersion = Annotated["MemoryVersion", strawberry.lazy("api.graphql.history.versions")]


@strawberry.type(description="One period of one claim, as it was believed at the moment asked.")
class Memory(Timed):
    record: strawberry.Private[Version]
    id: strawberry.ID = doc("Survives an ending, a refinement and an update by id.")
    type: MemoryType = doc("What sort of thing it records.")
    content: str = doc("The claim as a sentence.")
    wording: str = doc("The source's own words.")
    visibility: Visibility = doc("Who can see it.")
    valid_from: datetime | None = doc("When it began to hold. Null if unknown.")
    valid_to: datetime | None = doc("The first moment at which it no longer holds. Null if open.")
    recorded_at: datetime = doc("When this version came to be believed.")
    created_at: datetime = doc("When the memory was first recorded.")
    changed_at: datetime = doc("When it last changed, in any way.")
    trusted: bool = doc("Whether a trusted source supports it.")
    revised: bool = doc("Whether it had been withdrawn by the moment asked.")
    disputed: bool = doc("Whether it is a side of an open contradiction.")
    stored: bool = doc(
        "False for a passage that the guard has just read. It cannot be changed by id."
    )

    @staticmethod
    def of(version: Version) -> "Memory":
        return Memory(
            record=version,
            id=strawberry.ID(version.id),
            type=version.type,
            content=version.content,
            wording=version.wording,
            visibility=visibility_of(version),
            valid_from=known(version.valid_from),
            valid_to=known(version.valid_to),
            recorded_at=version.created_at if version.revised else version.recorded_at,
            created_at=version.created_at,
            changed_at=version.recorded_at,
            trusted=version.trusted,
            revised=version.revised,
            disputed=bool(version.rivals),
            stored=not is_unstored(version.id),
        )

    @staticmethod
    def maybe(version: Version | None) -> "Memory | None":
        return Memory.of(version) if version else None

    def find(self, view: View) -> "Memory | None":
        return Memory.maybe(chains.along_chain(view, self.record))

    def expect(self, view: View) -> None:
        view.expect_memories([self.record])
        view.expect("Family", [self.record])
        view.expect("Hearing", [(self.record.scope, self.record.claim)])

    @field
    def claim(self) -> Claim:
        """What it claims, with entities under the names they had then."""
        return Claim.of_version(self.view, self.record)

    @field
    def tag(self) -> str:
        """Day recorded, scope, system, independent sources, and whether it is ended or in doubt."""
        return Hit.of(self.record).tag(self.view)

    @field
    def ended(self) -> bool:
        """Whether it is over at `validAt`. An ended memory is still believed."""
        return self.view.ended(self.record)

    @field
    def superseded_at(self) -> datetime | None:
        """When it was revised. This is the one later fact that an as-of read shows."""
        return self.view.revised_at(self.record)

    @field
    def source(self) -> Source | None:
        """The source whose words it shows."""
        return Source.by_id(self.view, self.record.source_id)

    @field
    def sources(self, first: int = PAGE) -> list[Source]:
        """The sources that it rests on, in the order they were stated."""
        ids = [link.source_id for link in self.view.supports(self.record)] or [
            self.record.source_id
        ]
        found = (Source.by_id(self.view, id_) for id_ in [*dict.fromkeys(ids)][: check_page(first)])
        return [source for source in found if source]

    @field
    def independent_sources(self) -> int:
        """How many distinct origins support it. An origin is a kind and an author."""
        return self.view.independent_sources(self.record)

    @field
    def assertion(self) -> Assertion | None:
        """The assertion whose words it shows."""
        return Assertion.by_id(self.view, self.record.assertion_id)

    @field
    def closed_by(self) -> Assertion | None:
        """The assertion that ended or revised it."""
        return Assertion.by_id(self.view, self.record.closed_by)

    @field
    def replaced_by(self) -> "Memory | None":
        """The memory that directly took its place."""
        return Memory.maybe(chains.replaced_by(self.view, self.record))

    @field
    def rivals(self) -> list["Memory"]:
        """The other sides of its open contradiction."""
        return [Memory.of(rival) for rival in map(self.view.memory, self.record.rivals) if rival]

    @field
    def evidence(self) -> LazyEvidence:
        """Its independent sources, and every assertion for or against it with its ruling."""
        from api.graphql.history.evidence import Evidence

        return Evidence(memory=Memory.of(self.record))

    @field
    def versions(self, every_state: bool = False) -> list[LazyVersion]:
        """Its numbered versions along its chain of replacements, as `Query.versions` gives them."""
        from api.graphql.history.versions import MemoryVersion

        return MemoryVersion.listed(self.view, self.id, every_state)

    @field
    def overrules(self) -> list[LazyOverrule]:
        """Where a reviewer has read a passage against its words otherwise than the judge did."""
        from api.graphql.reviews import Overrule

        return [Overrule.of(*each) for each in overrules_on(self.view, self.record).items()]

    @field
    def latest_version(self) -> int:
        """The number of the last of its `versions`. Give it as expectedVersion."""
        return latest_version(self.view, self.id)

    @field
    def entities(self) -> list[LazyEntity]:
        """The entities that it is about: subject, object, then any others."""
        from api.graphql.entities import Entity

        return list(map(Entity.of, lookup.entities(self.view, self.record.entities).values()))


@strawberry.type
class MemoryQuery(Root):
    @field
    def memory(self, id: strawberry.ID) -> Memory | None:
        """A memory by id. Null before it was recorded."""
        return Memory.maybe(self.view.memory(id))

    @field
    def memories(
        self, type: MemoryType | None = None, first: int | None = None, after: str | None = None
    ) -> Connection[Memory]:
        """Every believed memory, ended ones too, the last to change first."""
        fetch = partial(listing.memories, self.view, type)
        return page(first, after, fetch, position, Memory.of)
