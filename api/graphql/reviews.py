"""Approving, editing and rejecting what waits in the inbox, and the record of who did."""

from datetime import date, datetime
from functools import partial

import strawberry

from api.graphql.claims import Span
from api.graphql.context import Root
from api.graphql.fields import doc, field
from api.graphql.paging import Connection, page
from api.graphql.sources import Assertion, Source
from api.graphql.timed import Timed
from api.graphql.writes import Receipt
from extraction import candidates
from extraction.models.judge.pairs import Label
from graph import records
from graph.claims import Stance
from graph.records import position
from memory import listing
from memory.guard import overrules
from memory.review import reopening, reviews
from memory.view import View

strawberry.enum(
    records.ReviewOutcome,
    description=(
        "EDITED: changed, and approved as changed. OVERRULED: a passage was read otherwise than "
        "the judge did. UNDONE: sent back to the inbox, or left to the judge again."
    ),
)


@strawberry.input(description="Changes to a claim before it is approved. What is left out stays.")
class InboxEditInput:
    subject: str | None = doc("An entity's name, alias or identifier.", default=None)
    predicate: str | None = doc("A relationship or attribute.", default=None)
    object: str | None = doc("An entity, in place of the object or the value.", default=None)
    value: str | None = doc("A literal, in place of the object or the value.", default=None)
    stance: Stance | None = doc("What the source says of the claim.", default=None)
    valid_from: date | None = doc("When it began. Null removes it.", default=strawberry.UNSET)
    valid_to: date | None = doc(
        "The first moment at which it no longer holds. Null removes it.", default=strawberry.UNSET
    )

    def edit(self) -> reviews.Edit:
        dates = {"valid_from": self.valid_from, "valid_to": self.valid_to}
        return reviews.Edit(
            subject=self.subject,
            predicate=self.predicate,
            object=self.object,
            value=self.value,
            stance=self.stance,
            dates={name: at for name, at in dates.items() if at is not strawberry.UNSET},
        )


@strawberry.type(description="A person's decision about an item of the inbox, or about a passage.")
class Review(Timed):
    record: strawberry.Private[records.Review]
    id: strawberry.ID = doc("The item's id.")
    outcome: records.ReviewOutcome = doc("What was decided.")
    reviewer: str = doc("The user who decided.")
    recorded_at: datetime = doc("When.")
    label: Label | None = doc("For an overrule: what the reviewer read the passage to do.")

    @staticmethod
    def of(review: records.Review) -> "Review":
        return Review(
            record=review,
            id=strawberry.ID(review.id),
            outcome=review.outcome,
            reviewer=review.reviewer,
            recorded_at=review.recorded_at,
            label=Label(review.label) if review.label else None,
        )

    def identity(self) -> tuple[str, datetime]:
        return self.id, self.recorded_at

    def expect(self, view: View) -> None:
        view.expect("Source", [self.record.source_id])
        view.expect("Proposal", [self.id])
        view.expect("Evidence", filter(None, [self.id, self.record.assertion_id]))

    @field
    def content(self) -> str | None:
        """The claim as it stood in the inbox, in the affirmative whatever the stance.

        For an overrule, the passage.
        """
        if passage := self._passage():
            return passage.text
        said = reviews.reviewed(self.view, self.record)
        return said.content if said else None

    @field
    def span(self) -> Span | None:
        """For an overrule: the passage, in the source's own words."""
        return self._passage()

    def _passage(self) -> Span | None:
        source = self.view.source(self.record.source_id) if self.label else None
        return Span.of(overrules.span_of(self.record), source.text) if source else None

    @field
    def source(self) -> Source | None:
        """The source that stated it."""
        return Source.by_id(self.view, self.record.source_id)

    @field
    def assertion(self) -> Assertion | None:
        """The assertion that an approval made."""
        return Assertion.by_id(self.view, self.record.assertion_id)


@strawberry.type(description="A reviewer's reading that took the place of the judge's.")
class Overrule(Timed):
    statement: str = doc("The words that the passage was read against.")
    review: Review = doc("The passage, the label and the reviewer. reopen takes its id.")

    @staticmethod
    def of(review: records.Review, statement: str) -> "Overrule":
        return Overrule(statement=statement, review=Review.of(review))


@strawberry.type
class ReviewQuery(Root):
    @field
    def reviews(self, first: int | None = None, after: str | None = None) -> Connection[Review]:
        """What was decided in the inbox, and where the judge was overruled. The latest first."""
        return page(
            first, after, partial(listing.latest, self.view, records.Review), position, Review.of
        )


@strawberry.type
class ReviewMutation(Root):
    @field
    def approve(self, ids: list[strawberry.ID], edit: InboxEditInput | None = None) -> Receipt:
        """Lets items of the inbox count, after the edit if one is given. Needs the review role."""
        return Receipt.of(reviews.approve(self.session, ids, edit.edit() if edit else None))

    @field
    def reject(self, ids: list[strawberry.ID]) -> Receipt:
        """Drops items from the inbox. Their sources stay. Needs the review role."""
        return Receipt.of(reviews.reject(self.session, ids))

    @field
    def overrule(
        self, source: strawberry.ID, start: int, end: int, statement: str, label: Label
    ) -> Review:
        """Says what a passage does to one statement, in the judge's place. Needs the review role.

        Give a judgement's source, span and statement.
        """
        span = candidates.Span(start, end)
        return Review.of(overrules.overrule(self.session, source, span, statement, label))

    @field
    def reopen(self, ids: list[strawberry.ID]) -> Receipt:
        """Undoes these decisions or overrules. Items wait again, perhaps under new ids."""
        return Receipt.of(reopening.reopen(self.session, ids))
