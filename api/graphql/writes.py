"""Writing messages and claims, and the receipt for it."""

from datetime import date, datetime

import strawberry

from api.graphql.claims import Candidate, Span
from api.graphql.context import Root
from api.graphql.fields import doc, field
from api.graphql.inbox import InboxItem
from api.graphql.inputs import AssertionInput, MessageInput
from api.graphql.memories import Memory
from api.graphql.sources import Assertion, Source
from api.graphql.timed import Timed
from graph.errors import Unavailable
from memory.committing import receipts
from memory.committing.assertions import review_reason
from memory.reading.new_sources import Failure
from memory.review import inbox
from memory.writing import ingest


@strawberry.type(description="Words that seem to state something, but gave no claim.")
class Unread(Timed):
    source: Source = doc("The source that holds them. It is searchable all the same.")
    span: Span = doc("The words.")


@strawberry.type(description="What a write did.")
class Receipt(Timed):
    always_exists = True
    result: strawberry.Private[receipts.Receipt]
    recorded_at: datetime | None = doc("Its stamp; the workspace's last one if nothing was new.")
    duplicates: int = doc("How many items were there already, and added nothing.")

    @staticmethod
    def of(result: receipts.Receipt) -> "Receipt":
        return Receipt(result=result, recorded_at=result.recorded_at, duplicates=result.duplicates)

    @field
    def sources(self) -> list[Source]:
        """One for each item, in order. For a duplicate, the source that was there already."""
        return list(map(Source.of, self.result.sources))

    @field
    def added(self) -> list[Memory]:
        """New memories."""
        return list(map(Memory.of, self.result.added))

    @field
    def confirmed(self) -> list[Memory]:
        """Memories that gained a source."""
        self.view.expect("Version", self.result.confirmed)
        return [Memory.of(v) for v in map(self.view.memory, self.result.confirmed) if v]

    @field
    def ended(self) -> list[Memory]:
        """Memories that got an end. They are still believed."""
        return list(map(Memory.of, self.result.ended))

    @field
    def revised(self) -> list[Memory]:
        """Memories that were withdrawn."""
        return list(map(Memory.of, self.result.revised))

    @field
    def contested(self) -> list[Memory]:
        """Memories that became sides of a contradiction."""
        return list(map(Memory.of, self.result.contested))

    @field
    def overruled(self) -> list[Assertion]:
        """Assertions that were kept as evidence, but lost to a better source."""
        return list(map(Assertion.of, self.result.overruled))

    @field
    def repeated(self) -> list[Assertion]:
        """Assertions by which a feed, document or agent only said again what it last said."""
        return list(map(Assertion.of, self.result.repeated))

    @field
    def held(self) -> list[InboxItem]:
        """What waits in the inbox and has changed no belief."""
        return [InboxItem.of(item) for item in inbox.held_by(self.view, self.result)]

    @field
    def not_understood(self) -> list[Unread]:
        """Words that seem to state something, but gave no claim."""
        return [
            Unread(source=Source.of(source), span=Span.of(span, source.text))
            for source, span in self.result.not_understood
        ]

    @field
    def pending(self) -> list[Source]:
        """Sources that were kept but could not be read yet. They are tried again."""
        waiting = {pending.id for pending in self.result.pending}
        return [Source.of(source) for source in self.result.sources if source.id in waiting]


@strawberry.type
class WriteQuery(Root):
    @field
    def preview(self, message: MessageInput) -> list[Candidate]:
        """What ingest would assert or send to review. Writes nothing."""
        source, reading = ingest.preview(
            self.view, message.entry(), assistant=self.service.assistant
        )
        if isinstance(reading, Failure):
            raise Unavailable(reading.error)
        policy = self.view.terms.policy
        return [Candidate.of(c, source.text, review_reason(c, policy)) for c in reading.candidates]


@strawberry.type
class WriteMutation(Root):
    @field
    def ingest(self, messages: list[MessageInput], recorded_at: date | None = None) -> Receipt:
        """Returns once the messages are committed, extracted and searchable.

        A new text under a known kind, system and externalId is an edit, and supersedes the old.
        recordedAt imports history: it must be later than the workspace's last write.
        """
        entries = [message.entry() for message in messages]
        return Receipt.of(ingest.ingest(self.session, entries, recorded_at))

    @field
    def assert_claims(
        self, assertions: list[AssertionInput], recorded_at: date | None = None
    ) -> Receipt:
        """Stores claims given field by field, under the same rules. No text is read."""
        entries = [assertion.entry() for assertion in assertions]
        return Receipt.of(
            ingest.ingest(self.session, entries, recorded_at, argument="assertions", edits=False)
        )
