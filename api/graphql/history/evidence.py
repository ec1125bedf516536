"""Why a memory is believed, what rests on a source, and which feeds are behind."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import TypeVar

import strawberry

from api.graphql.context import Root
from api.graphql.fields import doc, field
from api.graphql.memories import Memory
from api.graphql.paging import PAGE, Connection, page
from api.graphql.sources import Assertion
from api.graphql.timed import Timed
from graph import records
from graph.claims import SourceKind
from graph.records import Position
from graph.rules.outcome import Rule
from memory.history import evidence, stale_feeds
from memory.history.evidence import Bearing
from memory.limits import check_page
from memory.view import View

T = TypeVar("T")

strawberry.enum(Rule, description="The rule that decided what an assertion did to belief.")
strawberry.enum(
    Bearing,
    description=(
        "What an assertion does for a memory. CLOSES: it ended or revised it. OPPOSES: it "
        "contests it, or tried to change it and was held or overruled."
    ),
)


def _after(
    items: Sequence[T], place: Callable[[T], Position]
) -> Callable[[int, Position | None], list[T]]:
    return lambda limit, at: [item for item in items if at is None or place(item) > at][:limit]


@strawberry.type(description="One assertion, and the rule that accepted or overruled it.")
class Ruling(Timed):
    against_id: strawberry.Private[str | None]
    assertion: Assertion = doc("What was said, with its source's words.")
    rule: Rule | None = doc("Null if the assertion no longer counts.")
    reason: str = doc("The ruling in a sentence.")
    bearing: Bearing | None = doc("What it does for the memory asked about. Null under a source.")
    repeats: int = doc("How many more times its origin said exactly this. They are not listed.")
    last_stated_at: datetime = doc("When it was last said.")

    @staticmethod
    def of(ruled: evidence.Ruled, *, on_memory: bool = True) -> "Ruling":
        return Ruling(
            against_id=ruled.against,
            assertion=Assertion.of(ruled.evidence),
            rule=ruled.rule,
            reason=ruled.reason,
            bearing=ruled.bearing if on_memory else None,
            repeats=ruled.repeats,
            last_stated_at=ruled.last_stated_at,
        )

    @staticmethod
    def of_source(
        view: View, id_: str, first: int | None, after: str | None
    ) -> "Connection[Ruling]":
        def place(said: records.Evidence) -> Position:
            return said.stated_at, f"{said.span_start:09} {said.id}"

        def fetch(limit: int, at: Position | None) -> list[evidence.Ruled]:
            said = sorted(evidence.said_by(view, id_), key=place)
            return evidence.rulings_of(view, _after(said, place)(limit, at))

        return page(
            first,
            after,
            fetch,
            lambda r: place(r.evidence),
            lambda r: Ruling.of(r, on_memory=False),
        )

    def identity(self) -> str:
        return self.assertion.id

    def expect(self, view: View) -> None:
        self.assertion.expect(view)
        view.expect("Evidence", filter(None, [self.against_id]))

    @field
    def against(self) -> Assertion | None:
        """The assertion that it lost to, clashed with, displaced or repeated."""
        return Assertion.by_id(self.view, self.against_id)


@strawberry.type(description="An independent source: a kind and an author.")
class Origin(Timed):
    kind: SourceKind = doc("What kind of source it is.")
    author: str = doc("Who it is.")
    assertions: int = doc("How many of its assertions the memory rests on, repeats apart.")

    def identity(self) -> tuple[SourceKind, str]:
        return self.kind, self.author


@strawberry.type(description="All that bears on one memory or edge.")
class Evidence(Timed):
    memory: Memory = doc("The memory, with its wording, source and validity.")

    def find(self, view: View) -> "Evidence | None":
        memory = self.memory.find(view)
        return Evidence(memory=memory) if memory else None

    def expect(self, view: View) -> None:
        self.memory.expect(view)

    @field
    def origins(self) -> list[Origin]:
        """The independent sources that it rests on."""
        found = evidence.origins(self.view, self.memory.record)
        return [Origin(kind=o.kind, author=o.author, assertions=o.assertions) for o in found]

    @field
    def rulings(self, first: int | None = None, after: str | None = None) -> Connection[Ruling]:
        """Every assertion of its claim or against it, in the order they were stated."""
        ruled = evidence.rulings_on(self.view, self.memory.record)
        fetch = _after(ruled, lambda one: one.position)
        return page(first, after, fetch, lambda one: one.position, Ruling.of)


@strawberry.type(description="A memory that would not be as it is without a source.")
class Dependent(Timed):
    memory: Memory = doc("The memory.")
    bearing: Bearing = doc("SUPPORTS or CLOSES.")
    sole: bool = doc("Whether no other source supports it.")

    @staticmethod
    def of_source(
        view: View, id_: str, first: int | None, after: str | None
    ) -> "Connection[Dependent]":
        def place(one: evidence.Dependent) -> Position:
            return one.memory.created_at, one.memory.id

        def node(one: evidence.Dependent) -> Dependent:
            return Dependent(memory=Memory.of(one.memory), bearing=one.bearing, sole=one.sole)

        return page(first, after, _after(evidence.dependents(view, id_), place), place, node)

    def identity(self) -> str:
        return self.memory.id


@strawberry.type(description="An ended or revised claim that a feed still asserts.")
class StaleClaim(Timed):
    assertion: Assertion = doc("One of the times it said so.")
    memory: Memory = doc("The claim's memory, which tells what closed it.")
    times: int = doc("How often it has said so since.")
    last_stated_at: datetime = doc("When it last did.")

    def identity(self) -> str:
        return self.memory.id


@strawberry.type(description="A feed, document or agent that asserts what has been overruled.")
class StaleFeed(Timed):
    feed: strawberry.Private[stale_feeds.StaleFeed]
    kind: SourceKind = doc("What kind of source it is.")
    author: str = doc("Who it is.")
    system: str = doc("Where it speaks.")
    claim_count: int = doc("How many such claims it has.")
    times: int = doc("How often it has asserted them, in all.")
    last_stated_at: datetime = doc("When it last did.")

    @staticmethod
    def of(feed: stale_feeds.StaleFeed) -> "StaleFeed":
        said = feed.claims[0].evidence
        return StaleFeed(
            feed=feed,
            kind=said.kind,
            author=said.author,
            system=said.system,
            claim_count=len(feed.claims),
            times=feed.times,
            last_stated_at=feed.last_stated_at,
        )

    def identity(self) -> tuple[SourceKind, str]:
        return self.kind, self.author.casefold()

    @field
    def claims(self, first: int = PAGE) -> list[StaleClaim]:
        """The most repeated first."""
        return [
            StaleClaim(
                assertion=Assertion.of(claim.evidence),
                memory=Memory.of(claim.memory),
                times=claim.times,
                last_stated_at=claim.last_stated_at,
            )
            for claim in self.feed.claims[: check_page(first)]
        ]


@strawberry.type
class EvidenceQuery(Root):
    @field
    def evidence(self, id: strawberry.ID) -> Evidence | None:
        """The evidence for a memory or an edge, by id. Null before it was recorded."""
        memory = Memory.maybe(self.view.memory(id))
        return Evidence(memory=memory) if memory else None

    @field
    def stale_feeds(self) -> list[StaleFeed]:
        """Who keeps asserting what has been ended or revised, the most insistent first."""
        return list(map(StaleFeed.of, stale_feeds.stale_feeds(self.view)))
