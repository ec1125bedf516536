"""Erasure, its preview and its receipts."""

from datetime import datetime
from functools import partial

import strawberry

from api.graphql.context import Root
from api.graphql.fields import doc, field
from api.graphql.memories import Memory
from api.graphql.paging import Connection, page
from api.graphql.sources import Source
from api.graphql.timed import Timed
from graph.claims import Verdict
from graph.errors import BadInput
from graph.records import Erasure, position
from memory import erasure, listing
from memory.committing.differences import differences
from memory.erasure import Target
from memory.view import View

strawberry.enum(Target, name="ErasureTarget", description="What an erasure was asked to remove.")


@strawberry.type(description="That something was erased. It holds nothing of the content.")
class ErasureReceipt(Timed):
    id: strawberry.ID = doc("The receipt's own id.")
    target: Target = doc("What kind of thing was erased.")
    erased_at: datetime = doc("When.")
    erased_by: str = doc("The user who erased it.")
    sources: int = doc("How many sources were removed whole.")
    redacted_sources: int = doc("How many sources had words blacked out.")
    assertions: int = doc("How many assertions and candidates were removed.")
    memories: int = doc("How many memories are gone from every date.")
    entities: int = doc("How many entities are gone from every date.")

    @staticmethod
    def of(receipt: Erasure) -> "ErasureReceipt":
        return ErasureReceipt(
            id=strawberry.ID(receipt.id),
            target=Target(receipt.target),
            erased_at=receipt.recorded_at,
            erased_by=receipt.actor,
            sources=receipt.sources,
            redacted_sources=receipt.redacted,
            assertions=receipt.assertions,
            memories=receipt.memories,
            entities=receipt.entities,
        )

    def find(self, view: View) -> "ErasureReceipt | None":
        return ErasureReceipt.of(found) if (found := view.record(Erasure, self.id)) else None


@strawberry.type(description="What an erasure would do if it were run now.")
class ErasurePreview(Timed):
    always_exists = True
    sources: list[Source] = doc("The sources that would be removed whole.")
    redacted_sources: list[Source] = doc("The sources that would have words blacked out.")
    assertions: int = doc("How many assertions and candidates would be removed.")
    entities: int = doc("How many entities would be removed.")
    memories: list[Memory] = doc("The memories that would be gone from every date.")
    current_again: list[Memory] = doc("The memories that are not CURRENT, and would become so.")
    changed: list[Memory] = doc("Other memories whose verdict or dates would change.")

    @staticmethod
    def of(plan: erasure.Plan, view: View) -> "ErasurePreview":
        scopes = view.snapshot.scopes
        gone = plan.vanishing(*scopes)
        again: list[Memory] = []
        changed: list[Memory] = []
        for found in differences(plan.before(*scopes), plan.after(*scopes), view.present.now):
            memory = found.after if found.before in gone else found.before or found.after
            revived = found.verdict_after == Verdict.CURRENT != found.verdict_before
            if memory:
                (again if revived else changed).append(Memory.of(memory))
        return ErasurePreview(
            sources=list(map(Source.of, plan.sources)),
            redacted_sources=list(map(Source.of, plan.redacted)),
            assertions=plan.assertions,
            entities=plan.entities,
            memories=list(map(Memory.of, gone)),
            current_again=again,
            changed=changed,
        )


@strawberry.type
class ErasureQuery(Root):
    @field
    def erasure_preview(
        self,
        source: strawberry.ID | None = None,
        memory: strawberry.ID | None = None,
        entity: strawberry.ID | None = None,
    ) -> ErasurePreview:
        """Give exactly one id. An erasure spans every date, so asOf changes nothing here."""
        given = [(t, id_) for t, id_ in zip(Target, (source, memory, entity), strict=True) if id_]
        if len(given) != 1:
            raise BadInput("Give exactly one of source, memory and entity.", argument="source")
        now = self.view.present.view
        return ErasurePreview.of(erasure.preview(now, *given[0]), now).pinned(now)

    @field
    def erasures(
        self, first: int | None = None, after: str | None = None
    ) -> Connection[ErasureReceipt]:
        """The receipts of erasures, the newest first."""
        return page(
            first, after, partial(listing.latest, self.view, Erasure), position, ErasureReceipt.of
        )


@strawberry.type
class ErasureMutation(Root):
    @field
    def erase_source(self, id: strawberry.ID) -> ErasureReceipt:
        """Removes a source from every date. Facts that other sources support survive on them."""
        return ErasureReceipt.of(erasure.erase(self.session, Target.SOURCE, id))

    @field
    def erase_memory(self, id: strawberry.ID) -> ErasureReceipt:
        """Removes every assertion of a memory's claim, and blacks out the words that state it."""
        return ErasureReceipt.of(erasure.erase(self.session, Target.MEMORY, id))

    @field
    def erase_entity(self, id: strawberry.ID) -> ErasureReceipt:
        """Removes an entity and all said of it, and blacks out the sentences that name it."""
        return ErasureReceipt.of(erasure.erase(self.session, Target.ENTITY, id))
