"""The review inbox."""

from datetime import datetime

import strawberry

from api.graphql.claims import Claim, Span
from api.graphql.context import Root
from api.graphql.fields import doc, field
from api.graphql.paging import Connection, page
from api.graphql.sources import Assertion, Judged, Source
from api.graphql.timed import Timed
from graph.claims import Stance
from graph.records import position
from memory.review import inbox
from memory.view import View

strawberry.enum(
    inbox.InboxKind,
    description=(
        "DOUBTFUL: its reading is in doubt, or the workspace reviews everything. HELD: an "
        "untrusted source clashes with a better one. UNREVIEWED: only untrusted sources state it."
    ),
)


@strawberry.type(description="A claim that waits for a person. It supports no verdict meanwhile.")
class InboxItem(Timed):
    item: strawberry.Private[inbox.InboxItem]
    id: strawberry.ID = doc("The id to approve or reject it by.")
    kind: inbox.InboxKind = doc("What sort of decision it needs.")
    reason: str = doc("Why it waits.")
    claim: Claim = doc("What is claimed.")
    content: str = doc("The claim as a sentence, in the affirmative whatever the stance.")
    stance: Stance = doc("What the source says of the claim.")
    span: Span = doc("The source's own words.")
    valid_from: datetime | None = doc("The start that it states.")
    valid_to: datetime | None = doc("The end that it states.")
    recorded_at: datetime = doc("Since when it waits.")
    by_model: bool = doc("Whether a language model proposed it.")

    @staticmethod
    def of(item: inbox.InboxItem) -> "InboxItem":
        return InboxItem(
            item=item,
            id=strawberry.ID(item.said.id),
            kind=item.kind,
            reason=item.reason,
            claim=Claim.of_said(item.said),
            content=item.said.content,
            stance=item.said.stance,
            span=Span.of_said(item.said),
            valid_from=item.said.valid_from,
            valid_to=item.said.valid_to,
            recorded_at=item.record.recorded_at,
            by_model=item.said.by_model,
        )

    def identity(self) -> str:
        return self.id

    def expect(self, view: View) -> None:
        view.expect("Source", [self.item.said.source_id])
        view.expect("Evidence", filter(None, [self.item.against]))

    @field
    def against(self) -> Assertion | None:
        """For a held claim or a judge's doubt, the assertion that it clashes with."""
        return Assertion.by_id(self.view, self.item.against)

    @field
    def judged(self) -> Judged | None:
        """What the judge made of the passage, if it raised the doubt."""
        return Judged.of(self.item.said)

    @field
    def source(self) -> Source | None:
        """The source that states it."""
        return Source.by_id(self.view, self.item.said.source_id)


@strawberry.type
class InboxQuery(Root):
    @field
    def inbox(self, first: int | None = None, after: str | None = None) -> Connection[InboxItem]:
        """What is held for review, the newest first."""
        return page(
            first,
            after,
            lambda limit, before: inbox.waiting(self.view, limit, before),
            lambda item: position(item.record),
            InboxItem.of,
        )

    @field
    def inbox_count(self) -> int:
        """How many items wait for review, counting no further than 10,000."""
        return inbox.count(self.view)
