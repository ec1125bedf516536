"""What callers write, and the entries that it becomes."""

from datetime import date

import strawberry

from api.graphql.fields import doc
from extraction.documents import Entry, StatedClaim
from graph.claims import SourceKind, Stance, Visibility


@strawberry.input(description="Who said something, where and when.")
class SourceInput:
    kind: SourceKind = doc("What kind of source it is, which gives its default rank.")
    author: str = doc("Who said it: a person, document, feed or agent, by name.")
    system: str = doc("Where it was said, such as slack or crm.")
    stated_at: date | None = doc("When it was said. Defaults to when it is recorded.", default=None)
    external_id: str | None = doc("The record's id in its own system.", default=None)
    url: str | None = doc("A link to the original.", default=None)
    thread: str | None = doc(
        "Messages of one thread are each other's context, in the order they were stated.",
        default=None,
    )
    visibility: Visibility = doc("PERSONAL: for the calling user alone.", default=Visibility.SHARED)

    def entry(self, text: str, claim: StatedClaim | None = None) -> Entry:
        return Entry(
            text=text,
            kind=self.kind,
            author=self.author,
            system=self.system,
            stated_at=self.stated_at,
            external_id=self.external_id,
            url=self.url,
            thread=self.thread,
            personal=self.visibility == Visibility.PERSONAL,
            claim=claim,
        )


@strawberry.input(description="A text to be read.")
class MessageInput:
    text: str = doc("As it was written.")
    source: SourceInput = doc("Where it came from.")

    def entry(self) -> Entry:
        return self.source.entry(self.text)


@strawberry.input(description="Exactly one of object (an entity's name) and value (a literal).")
class ClaimInput:
    subject: str = doc("An entity's name, alias or identifier.")
    predicate: str = doc("A relationship such as works_at, or an attribute such as price.")
    object: str | None = doc("An entity's name, alias or identifier.", default=None)
    value: str | None = doc("An amount, date or any other text.", default=None)

    def stated(
        self, stance: Stance = Stance.HOLDS, start: date | None = None, end: date | None = None
    ) -> StatedClaim:
        return StatedClaim(
            subject=self.subject,
            predicate=self.predicate,
            object=self.object,
            value=self.value,
            stance=stance,
            valid_from=start,
            valid_to=end,
        )


@strawberry.input(description="A claim given field by field, by one source.")
class AssertionInput:
    claim: ClaimInput = doc("What is claimed.")
    source: SourceInput = doc("Who claims it.")
    stance: Stance = doc("What the source says of the claim.", default=Stance.HOLDS)
    valid_from: date | None = doc("When it began to hold.", default=None)
    valid_to: date | None = doc("The first moment at which it no longer holds.", default=None)
    text: str | None = doc(
        "The source's wording. Defaults to the claim written as a sentence.", default=None
    )

    def entry(self) -> Entry:
        claim = self.claim.stated(self.stance, self.valid_from, self.valid_to)
        return self.source.entry(self.text or "", claim)
