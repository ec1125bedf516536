"""The graph around an entity."""

import strawberry

from api.graphql.context import Root
from api.graphql.entities import Entity, Relationship
from api.graphql.fields import doc, field
from api.graphql.timed import Timed
from memory.entities import lookup
from memory.history import explore


@strawberry.type(description="An entity within reach.")
class Neighbour(Timed):
    entity: Entity = doc("The entity.")
    hops: int = doc("How far it is from the centre, which is at 0.")
    cut: bool = doc("Whether it has more relationships within reach than are given.")

    def identity(self) -> str:
        return self.entity.id


@strawberry.type(description="The graph around an entity, as it was shaped at the moment asked.")
class Neighbourhood(Timed):
    centre: Entity = doc("The entity that was asked for.")
    entities: list[Neighbour] = doc("The centre and all that it reaches, the nearest first.")
    relationships: list[Relationship] = doc("The edges that were followed, in either direction.")
    truncated: bool = doc("Whether a limit left any out.")
    notice: str | None = doc("The cut in words, if there is one.")


@strawberry.type
class ExploreQuery(Root):
    @field
    def explore(
        self,
        entity: str,
        hops: int = 1,
        include_ended: bool = False,
        predicates: list[str] | None = None,
        limit: int = explore.EDGES,
        per_entity: int = explore.EDGES_PER_ENTITY,
    ) -> Neighbourhood | None:
        """Up to three hops from an entity, given by name, alias, identifier or id.

        Live edges only, unless includeEnded. At most `limit` edges in all, and perEntity from any
        one entity, the newest first. Null if the entity is unknown at that time.
        """
        found = explore.explore(
            self.view,
            entity,
            hops,
            include_ended=include_ended,
            predicates=predicates,
            limit=limit,
            per_entity=per_entity,
        )
        if not found:
            return None
        return Neighbourhood(
            centre=Entity.of(found.centre),
            entities=[
                Neighbour(entity=Entity.of(known), hops=found.hops[id_], cut=id_ in found.cut)
                for id_, known in lookup.entities(self.view, found.hops).items()
            ],
            relationships=list(map(Relationship.of, found.edges)),
            truncated=bool(found.cut),
            notice=found.notice,
        )
