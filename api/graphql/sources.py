"""Sources, and the assertions taken from them."""

from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Annotated

import strawberry

from api.graphql.claims import Claim, Span
from api.graphql.context import Root
from api.graphql.fields import doc, field, visibility_of
from api.graphql.paging import Connection, page
from api.graphql.timed import Timed
from extraction.models.judge.pairs import Label
from graph import records
from graph.claims import SourceKind, Stance, Visibility
from graph.errors import NotFound
from graph.records import position
from memory import listing
from memory.history import chains, undoing
from memory.history.evidence import memory_of
from memory.limits import check_page
from memory.view import View

if TYPE_CHECKING:
    from api.graphql.history.evidence import Dependent, Ruling
    from api.graphql.memories import Memory

LazyDependent = Annotated["Dependent", strawberry.lazy("api.graphql.history.evidence")]
LazyMemory = Annotated["Memory", strawberry.lazy("api.graphql.memories")]
LazyRuling = Annotated["Ruling", strawberry.lazy("api.graphql.history.evidence")]


@strawberry.type(description="A text as it arrived. It never changes.")
class Source(Timed):
    record: strawberry.Private[records.Source]
    id: strawberry.ID = doc("Stable for good.")
    text: str = doc("The original text.")
    sha256: str = doc("The fingerprint of the text, as UTF-8.")
    kind: SourceKind = doc("What kind of source it is.")
    author: str = doc("Who said it.")
    system: str = doc("Where it was said.")
    external_id: str | None = doc("The record's id in its own system.")
    url: str | None = doc("A link to the original, as it was given.")
    thread: str | None = doc("The thread that it belongs to.")
    visibility: Visibility = doc("Who can see it.")
    stated_at: datetime = doc("When it was said.")
    recorded_at: datetime = doc("When it arrived here.")
    recorded_by: str = doc("The user who brought it.")

    @staticmethod
    def of(source: records.Source) -> "Source":
        return Source(
            record=source,
            id=strawberry.ID(source.id),
            text=source.text,
            sha256=source.sha256,
            kind=source.kind,
            author=source.author,
            system=source.system,
            external_id=source.external_id,
            url=source.url,
            thread=source.thread,
            visibility=visibility_of(source),
            stated_at=source.stated_at,
            recorded_at=source.recorded_at,
            recorded_by=source.actor,
        )

    @staticmethod
    def by_id(view: View, id_: str | None) -> "Source | None":
        source = view.source(id_) if id_ else None
        return Source.of(source) if source else None

    @staticmethod
    def unread(view: View, id_: str) -> "Source":
        """One that is known to be there. A citation needs only its id, and its text may be long."""
        source = Source.__new__(Source)
        source.id = strawberry.ID(id_)
        return source.pinned(view)

    def __getattr__(self, name: str) -> object:
        """Reads an unread one, when any other field is asked for."""
        if name not in Source.__annotations__:
            raise AttributeError(name)
        if not (whole := Source.by_id(self.view, self.id)):
            raise NotFound("This source has just been erased.")
        vars(self).update(vars(whole))
        return vars(self)[name]

    def expect(self, view: View) -> None:
        view.expect("Pending", [self.id])

    def find(self, view: View) -> "Source | None":
        return Source.by_id(view, self.id)

    @field
    def pending(self) -> bool:
        """Whether it is kept but has not been read in full yet. It is tried again."""
        return self.view.record(records.Pending, self.id) is not None

    @field
    def rulings(self, first: int | None = None, after: str | None = None) -> Connection[LazyRuling]:
        """Each assertion that was taken from it, with the rule that accepted or overruled it."""
        from api.graphql.history.evidence import Ruling

        return Ruling.of_source(self.view, self.id, first, after)

    @field
    def dependents(
        self, first: int | None = None, after: str | None = None
    ) -> Connection[LazyDependent]:
        """What rests on it: the memories that it supports, and those that it ended or revised."""
        from api.graphql.history.evidence import Dependent

        return Dependent.of_source(self.view, self.id, first, after)

    @field
    def editions(self, first: int = 20) -> list["Source"]:
        """The latest editions of its record, the last first. Empty if it has no externalId."""
        found = listing.editions(self.view, self.record)
        return list(map(Source.of, found[: check_page(first)]))

    @field
    def undoable(self) -> bool:
        """Whether it is a change to a memory that undoChange can take back."""
        return undoing.is_change(self.view, self.record)

    @field
    def superseded_at(self) -> datetime | None:
        """When a later edition of the same record took its place, or it was undone."""
        return None if self.record.believed_at(self.view.snapshot.at) else self.record.superseded_at


@strawberry.type(description="One claim by one source.")
class Assertion(Timed):
    record: strawberry.Private[records.Evidence]
    id: strawberry.ID = doc("Stable for good.")
    claim: Claim = doc("What is claimed.")
    content: str = doc("The claim as a sentence, in the affirmative whatever the stance.")
    stance: Stance = doc("What the source says of the claim.")
    span: Span = doc("The source's own words.")
    valid_from: datetime | None = doc("The start that it states.")
    valid_to: datetime | None = doc("The end that it states.")
    stated_at: datetime = doc("When it was said.")
    recorded_at: datetime = doc("When it began to count.")
    by_model: bool = doc("Whether a language model proposed it.")
    reviewer: str | None = doc("The user who approved it, if it came through the inbox.")

    @staticmethod
    def of(evidence: records.Evidence) -> "Assertion":
        return Assertion(
            record=evidence,
            id=strawberry.ID(evidence.id),
            claim=Claim.of_said(evidence),
            content=evidence.content,
            stance=evidence.stance,
            span=Span.of_said(evidence),
            valid_from=evidence.valid_from,
            valid_to=evidence.valid_to,
            stated_at=evidence.stated_at,
            recorded_at=evidence.recorded_at,
            by_model=evidence.by_model,
            reviewer=evidence.reviewer,
        )

    @staticmethod
    def by_id(view: View, id_: str | None) -> "Assertion | None":
        evidence = view.assertion(id_) if id_ else None
        return Assertion.of(evidence) if evidence else None

    def find(self, view: View) -> "Assertion | None":
        return Assertion.by_id(view, self.id)

    def expect(self, view: View) -> None:
        view.expect("Source", [self.record.source_id])
        chains.expect_by(view, "claim_key", [view.terms.claim(self.record.claim).key])

    @field
    def judged(self) -> "Judged | None":
        """Why it was taken to end the claim, if its source does not name that claim."""
        return Judged.of(self.record)

    @field
    def memory(self) -> LazyMemory | None:
        """What has become of its claim. Null if that was never believed."""
        from api.graphql.memories import Memory

        return Memory.maybe(memory_of(self.view, self.record))

    @field
    def source(self) -> Source | None:
        """The source that states it."""
        return Source.by_id(self.view, self.record.source_id)


strawberry.enum(Label, description="What a passage does to a claim.")


@strawberry.type(name="JudgedChange", description="What the judge made of a later passage.")
class Judged(Timed):
    against_id: strawberry.Private[str | None]
    label: Label = doc("What the passage does to the claim. SAYS if an edition only reworded it.")
    score: float | None = doc("From 0 to 1. Null where an edition dropped the sentence.")
    model: str = doc("The judge's name, which changes with its weights.")
    statement: str = doc("The words that the passage was read against, which overrule takes.")

    @staticmethod
    def of(said: records.Said) -> "Judged | None":
        if not said.judged_by:
            return None
        return Judged(
            against_id=said.judged_against,
            label=Label(said.judged_label or Label.ENDS),
            score=said.judged_score,
            model=said.judged_by,
            statement=said.content,
        )

    @field
    def against(self) -> Assertion | None:
        """The earlier assertion, with its own passage."""
        return Assertion.by_id(self.view, self.against_id)


@strawberry.type
class SourceQuery(Root):
    @field
    def source(self, id: strawberry.ID) -> Source | None:
        """A source by id. Null if it had not arrived at that time."""
        return Source.by_id(self.view, id)

    @field
    def sources(
        self, first: int | None = None, after: str | None = None, matching: str | None = None
    ) -> Connection[Source]:
        """Every source, the last to arrive first.

        `matching` keeps those with all its words in their text, author, system or externalId.
        """
        fetch = partial(listing.sources, self.view, matching)
        return page(first, after, fetch, position, Source.of)
