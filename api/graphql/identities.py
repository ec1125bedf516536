"""Changing who is who."""

import strawberry

from api.graphql.context import Root
from api.graphql.entities import Entity
from api.graphql.fields import doc, field
from api.graphql.timed import Timed
from api.graphql.writes import Receipt
from graph.claims import EntityKind
from memory.entities import duplicates, identities
from memory.limits import check_page


@strawberry.type(description="Two shared entities that may be one.")
class LikelyDuplicate(Timed):
    entity: Entity = doc("The one to merge.")
    into: Entity = doc("The one to keep: it has the fuller name, or was known first.")
    reason: str = doc("What they have in common.")

    def identity(self) -> tuple[str, str]:
        return self.entity.id, self.into.id


@strawberry.type
class IdentityQuery(Root):
    @field
    def likely_duplicates(self, first: int = 20) -> list[LikelyDuplicate]:
        """Suggestions for mergeEntities among the newest 2,000 entities, the surest first."""
        return [
            LikelyDuplicate(entity=Entity.of(d.entity), into=Entity.of(d.into), reason=d.reason)
            for d in duplicates.likely_duplicates(self.view, check_page(first))
        ]


@strawberry.type
class IdentityMutation(Root):
    @field
    def update_entity(
        self,
        id: strawberry.ID,
        name: str | None = None,
        kind: EntityKind | None = None,
        add_aliases: list[str] | None = None,
        add_identifiers: list[str] | None = None,
        remove: list[str] | None = None,
    ) -> Entity | None:
        """Renames an entity, or adds and removes aliases and identifiers. Needs the review role.

        The old name stays as an alias, and earlier dates still show it as the name.
        """
        identities.describe(
            self.session,
            id,
            name=name,
            kind=kind,
            aliases=add_aliases or (),
            identifiers=add_identifiers or (),
            remove=remove or (),
        )
        return Entity.by_id(self.view, id)

    @field
    def merge_entities(
        self, id: strawberry.ID, into: strawberry.ID, approve: bool = False
    ) -> Receipt:
        """Makes two shared entities one, on every date and under either name.

        They must share an identifier, unless someone with the review role approves.
        """
        return Receipt.of(identities.merge(self.session, id, into, approved=approve))

    @field
    def unmerge_entity(self, id: strawberry.ID) -> Receipt:
        """Undoes the merge of this entity into another. Needs the review role."""
        return Receipt.of(identities.unmerge(self.session, id))
