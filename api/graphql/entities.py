"""Entities, and the relationships between them."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Optional

import strawberry

from api.graphql.context import Root
from api.graphql.fields import doc, field
from api.graphql.memories import Memory
from api.graphql.paging import Connection, page
from api.graphql.timed import Timed
from graph import records
from graph.claims import EntityKind, Visibility
from graph.clocks import known
from graph.errors import BadInput
from graph.records import Position, Version, position
from memory.entities import identities, lookup
from memory.entities.lookup import KnownEntity
from memory.limits import LONGEST_NAME, check_page, check_text
from memory.reading.stated_claims import predicate_name
from memory.view import View


@strawberry.type(description="A claim between two entities: the edge of a memory.")
class Relationship(Timed):
    record: strawberry.Private[Version]
    id: strawberry.ID = doc("The id of its memory.")
    predicate: str = doc("The relationship, such as works_at.")
    valid_from: datetime | None = doc("When it began to hold. Null if unknown.")
    valid_to: datetime | None = doc("The first moment at which it no longer holds. Null if open.")
    recorded_at: datetime = doc("When this version came to be believed.")
    trusted: bool = doc("Whether a trusted source supports it.")
    disputed: bool = doc("Whether it is a side of an open contradiction.")

    @staticmethod
    def of(version: Version) -> "Relationship":
        return Relationship(
            record=version,
            id=strawberry.ID(version.id),
            predicate=version.predicate,
            valid_from=known(version.valid_from),
            valid_to=known(version.valid_to),
            recorded_at=version.recorded_at,
            trusted=version.trusted,
            disputed=bool(version.rivals),
        )

    def find(self, view: View) -> "Relationship | None":
        version = view.memory(self.id)
        return Relationship.of(version) if version and not version.revised else None

    def expect(self, view: View) -> None:
        view.expect_memories([self.record])

    @field
    def subject(self) -> Optional["Entity"]:
        """The entity that it starts from."""
        return Entity.by_id(self.view, self.record.subject)

    @field
    def object(self) -> Optional["Entity"]:
        """The entity that it points to."""
        return Entity.by_id(self.view, self.record.object or "")

    @field
    def ended(self) -> bool:
        """Whether it is over at `validAt`."""
        return self.view.ended(self.record)

    @field
    def superseded_at(self) -> datetime | None:
        """When it was revised. This is the one later fact that an as-of read shows."""
        return self.view.revised_at(self.record)

    @field
    def memory(self) -> Memory:
        """Its memory, which holds the evidence."""
        return Memory.of(self.record)


@strawberry.type(description="An entity that is now part of another.")
class MergedEntity(Timed):
    id: strawberry.ID = doc("What unmergeEntity takes.")
    name: str = doc("The name that it had.")
    merged_at: datetime = doc("When it was merged.")
    merged_by: str = doc("Who merged it.")

    def identity(self) -> str:
        return self.id


@strawberry.type(
    description="A person, organisation or thing, as it was known at the moment asked."
)
class Entity(Timed):
    id: strawberry.ID = doc("Stable, whatever it is later called.")
    name: str = doc("Its fullest known name.")
    kind: EntityKind = doc("What sort of thing it is.")
    aliases: list[str] = doc("Its other names.")
    identifiers: list[str] = doc("Email addresses, domains and external ids.")
    visibility: Visibility = doc("PERSONAL if only the caller's own memories know of it.")
    created_at: datetime = doc("When it was first recorded.")
    changed_at: datetime = doc("When its name, kind, aliases or identifiers last changed.")

    @staticmethod
    def of(entity: KnownEntity) -> "Entity":
        return Entity(
            id=strawberry.ID(entity.id),
            name=entity.name,
            kind=entity.kind,
            aliases=list(entity.aliases),
            identifiers=list(entity.identifiers),
            visibility=Visibility.PERSONAL if entity.personal else Visibility.SHARED,
            created_at=entity.created_at,
            changed_at=entity.changed_at,
        )

    @staticmethod
    def by_id(view: View, id_: str) -> "Entity | None":
        entity = lookup.entity(view, id_)
        return Entity.of(entity) if entity else None

    def find(self, view: View) -> "Entity | None":
        return Entity.by_id(view, self.id)

    def expect(self, view: View) -> None:
        view.expect("Entity", [self.id])
        view.expect("Listed entity", [self.id])

    @field
    def relationships(
        self,
        predicate: str | None = None,
        include_ended: bool = False,
        first: int | None = None,
        after: str | None = None,
    ) -> Connection[Relationship]:
        """In both directions. Live ones only, unless includeEnded; never revised or unbegun."""
        fetch = self._about(predicate, include_ended, edges=True)
        return page(first, after, fetch, position, Relationship.of)

    @field
    def memories(
        self,
        predicate: str | None = None,
        include_ended: bool = False,
        first: int | None = None,
        after: str | None = None,
    ) -> Connection[Memory]:
        """All that holds about it, relationships and values alike, the last to change first."""
        fetch = self._about(predicate, include_ended, edges=False)
        return page(first, after, fetch, position, Memory.of)

    @field
    def merged_from(self) -> list[MergedEntity]:
        """The entities that were merged into this one."""
        return [
            MergedEntity(
                id=strawberry.ID(m.id), name=name, merged_at=m.recorded_at, merged_by=m.actor
            )
            for m, name in identities.merged_into(self.view, self.id)
        ]

    def _about(
        self, predicate: str | None, include_ended: bool, *, edges: bool
    ) -> Callable[[int, Position | None], list[Version]]:
        name = predicate and predicate_name(predicate)
        return partial(lookup.page_about, self.view, str(self.id), name, include_ended, edges)


@strawberry.type
class EntityQuery(Root):
    @field
    def entity(self, name: str | None = None, id: strawberry.ID | None = None) -> Entity | None:
        """By id, or by name, alias or identifier in any letter case. Null if unknown at that time.

        Of namesakes it gives the first; `entitiesLike` gives them all.
        """
        if (name is None) == (id is None):
            raise BadInput("Give exactly one of name and id.", argument="name")
        if id is not None:
            return Entity.by_id(self.view, id)
        check_text(name, "name", LONGEST_NAME, blank=True)
        found = lookup.entity_named(self.view, name or "")
        return Entity.of(found) if found else None

    @field
    def entities(self, first: int | None = None, after: str | None = None) -> Connection[Entity]:
        """Every entity, the newest first."""
        view = self.view

        def fetch(limit: int, before: Position | None) -> list[tuple[records.Entity, KnownEntity]]:
            return lookup.newest(view, limit, before)

        return page(
            first, after, fetch, lambda row: position(row[0]), lambda row: Entity.of(row[1])
        )

    @field
    def entities_like(self, text: str, first: int = 10) -> list[Entity]:
        """Entities with a name or alias whose words start with these, for a search box."""
        check_text(text, "text", LONGEST_NAME, blank=True)
        return list(map(Entity.of, lookup.entities_like(self.view, text, check_page(first))))
