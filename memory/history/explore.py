"""The graph around an entity, as it was shaped at a moment."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from graph.errors import BadInput
from graph.records import Version
from graph.store.filters import Filter
from memory.entities import lookup
from memory.entities.lookup import KnownEntity, entity_called
from memory.limits import check_batch, check_page
from memory.reading.stated_claims import predicate_name
from memory.view import View

MOST_HOPS = 3
EDGES = 200
EDGES_PER_ENTITY = 50
_AT_ONCE = 25


@dataclass
class Neighbourhood:
    centre: KnownEntity
    hops: dict[str, int]
    """By entity id, the nearest first: how far it is from the centre."""
    edges: list[Version] = field(default_factory=list)
    cut: set[str] = field(default_factory=set)
    """Ids of the entities that have more edges within reach than are given."""

    @property
    def notice(self) -> str | None:
        if not self.cut:
            return None
        who = "1 entity has" if len(self.cut) == 1 else f"{len(self.cut)} entities have"
        return (
            f"Cut at {len(self.edges)} relationships: {who} more than are shown, and the newest "
            "were kept. Name predicates, raise the limits, or page through an entity's "
            "relationships."
        )


def explore(
    view: View,
    entity: str,
    hops: int = 1,
    *,
    include_ended: bool = False,
    predicates: Sequence[str] | None = None,
    limit: int = EDGES,
    per_entity: int = EDGES_PER_ENTITY,
) -> Neighbourhood | None:
    """None if the entity is not known at the view's moment."""
    if not 1 <= hops <= MOST_HOPS:
        raise BadInput(f"{hops} is out of range. Give 1 to {MOST_HOPS}.", argument="hops")
    check_page(limit, "limit")
    check_page(per_entity, "perEntity")
    check_batch(len(predicates or ()), "predicates")
    if not (centre := entity_called(view, entity)):
        return None
    only = lookup.holding(view, include_ended=include_ended).having("object")
    only = only.where("predicate", "IN", tuple(map(predicate_name, predicates or ())) or None)
    walk = _Walk(view, Neighbourhood(centre, {centre.id: 0}), only, limit, per_entity)
    for hop in range(hops):
        ring = [id_ for id_, distance in walk.found.hops.items() if distance == hop]
        for start in range(0, len(ring), _AT_ONCE):
            walk.expand(ring[start : start + _AT_ONCE], hop + 1)
    return walk.found


@dataclass
class _Walk:
    view: View
    found: Neighbourhood
    only: Filter
    limit: int
    per_entity: int
    _taken: set[str] = field(default_factory=set)
    _degrees: Counter[str] = field(default_factory=Counter)

    @property
    def _room(self) -> int:
        return min(self.per_entity, self.limit - len(self.found.edges))

    def expand(self, ids: list[str], hop: int) -> None:
        # One more than can be taken or is known already tells whether there is a cut.
        wanted = self._room + max(self._degrees[id_] for id_ in ids) + 1
        for id_, edges in lookup.memories_about(self.view, ids, wanted, self.only).items():
            new, room = [edge for edge in edges if edge.id not in self._taken], self._room
            if len(new) > room:
                self.found.cut.add(id_)
            for edge in new[:room]:
                self._take(edge, hop)

    def _take(self, edge: Version, hop: int) -> None:
        self._taken.add(edge.id)
        self.found.edges.append(edge)
        for end in map(self.view.terms.survivor, edge.parties):
            self.found.hops.setdefault(end, hop)
            self._degrees[end] += 1
