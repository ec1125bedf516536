"""Contradictions, and settling them."""

from datetime import date, datetime

import strawberry

from api.graphql.context import Root
from api.graphql.fields import doc, field
from api.graphql.inputs import ClaimInput
from api.graphql.memories import Memory
from api.graphql.paging import Connection, page
from api.graphql.sources import Source
from api.graphql.timed import Timed
from api.graphql.writes import Receipt
from graph.records import Position
from memory.history import contradictions, settling
from memory.history.contradictions import ContradictionOutcome, ContradictionStatus
from memory.view import View

strawberry.enum(ContradictionStatus, description="Whether its sides are still in dispute.")
strawberry.enum(ContradictionOutcome, description="What was believed once it was settled.")


@strawberry.type(description="Claims that cannot all hold, of which none could replace the others.")
class Contradiction(Timed):
    found: strawberry.Private[contradictions.Contradiction]
    id: strawberry.ID = doc("The same while it is open and after it is settled.")
    status: ContradictionStatus = doc("As it stood at the moment asked.")
    opened_at: datetime = doc("When the clash was recorded.")
    settled_at: datetime | None = doc("When it was settled, by a reviewer or by later evidence.")

    @staticmethod
    def of(found: contradictions.Contradiction) -> "Contradiction":
        return Contradiction(
            found=found,
            id=strawberry.ID(found.id),
            status=found.status,
            opened_at=found.opened_at,
            settled_at=found.settled_at,
        )

    @staticmethod
    def by_id(view: View, id_: str) -> "Contradiction | None":
        found = contradictions.contradiction(view, id_)
        return Contradiction.of(found) if found else None

    def find(self, view: View) -> "Contradiction | None":
        return Contradiction.by_id(view, self.id)

    def expect(self, view: View) -> None:
        view.expect("Version", self.found.side_ids)

    @field
    def sides(self) -> list[Memory]:
        """In the order they were stated. If it is settled, pinned to just before that."""
        return [Memory.of(side).pinned(self.found.in_dispute) for side in self.found.sides]

    @field
    def outcome(self) -> ContradictionOutcome | None:
        """Null while it is open."""
        return self.found.outcome

    @field
    def upheld(self) -> list[Memory]:
        """What was believed once it was settled, pinned to then."""
        return [Memory.of(memory).pinned(self.found.on_settling) for memory in self.found.upheld]

    @field
    def settled_by(self) -> Source | None:
        """The source that settled it. Null if it is open, or a change of policy did."""
        return Source.by_id(self.view, self.found.settled_by)


@strawberry.type
class ContradictionQuery(Root):
    @field
    def contradictions(
        self,
        status: ContradictionStatus | None = None,
        entity: str | None = None,
        first: int | None = None,
        after: str | None = None,
    ) -> Connection[Contradiction]:
        """Open and settled ones, unless a status is given. The last to open first."""

        def fetch(limit: int, before: Position | None) -> list[contradictions.Contradiction]:
            view = self.view
            found = contradictions.contradictions(view, limit, before, status=status, entity=entity)
            view.expect("Version", (id_ for one in found for id_ in one.side_ids))
            view.expect_memories(side for one in found for side in one.sides)
            return found

        return page(first, after, fetch, lambda found: found.position, Contradiction.of)

    @field
    def contradiction(self, id: strawberry.ID) -> Contradiction | None:
        """A contradiction by id. Null before it opened."""
        return Contradiction.by_id(self.view, id)


@strawberry.type(description="What settling a contradiction did.")
class Settlement(Timed):
    always_exists = True
    contradiction: Contradiction | None = doc("The contradiction as it now is.")
    receipt: Receipt = doc("All that followed from it.")


@strawberry.type
class ContradictionMutation(Root):
    @field
    def settle(
        self,
        id: strawberry.ID,
        winner: strawberry.ID | None = None,
        value: str | None = None,
        claim: ClaimInput | None = None,
        both_hold: bool = False,
        reason: str | None = None,
        author: str | None = None,
        recorded_at: date | None = None,
    ) -> Settlement:
        """For one side (a memory's id), a new value or object, a whole new claim, or all sides.

        It needs the review role, and is stored as a person's word: the author's, by default the
        calling user's. An earlier date still shows the conflict.
        """
        receipt = settling.settle(
            self.session,
            id,
            winner=winner,
            value=value,
            claim=claim.stated() if claim else None,
            both_hold=both_hold,
            reason=reason,
            author=author,
            recorded_at=recorded_at,
        )
        settled = Contradiction.by_id(self.view, id)
        return Settlement(contradiction=settled, receipt=Receipt.of(receipt))
