"""Recall, and the block of it that goes into a prompt."""

from datetime import date
from enum import StrEnum

import strawberry

from api.graphql.context import Root
from api.graphql.fields import doc, field
from api.graphql.memories import Memory
from api.graphql.sources import Source
from api.graphql.timed import Timed
from graph.claims import MemoryType
from memory import recall
from memory.recall import BUDGET
from memory.view import View

strawberry.enum(recall.Order, name="RecallOrder", description="What hits are sorted by.")
strawberry.enum(recall.Signal, description="One reason for a hit's rank.")


@strawberry.enum(description="Which way a list is sorted.")
class Direction(StrEnum):
    DESCENDING = "DESCENDING"
    ASCENDING = "ASCENDING"


@strawberry.input(description="A stretch of time. Both ends are included, and either may be open.")
class Window:
    start: date | None = doc("Its first moment.", name="from", default=None)
    end: date | None = doc(
        "Its last moment. A date means all of that day.", name="to", default=None
    )


@strawberry.input(description="Narrows recall before the cut. A hit must meet every condition.")
class RecallFilter:
    created: Window | None = doc("When it was first recorded.", default=None)
    changed: Window | None = doc("When it last changed.", default=None)
    types: list[MemoryType] | None = doc("Memories of these types, and no passages.", default=None)
    entity: str | None = doc("What concerns this entity, by name, alias or id.", default=None)
    systems: list[str] | None = doc("What came from one of these systems.", default=None)

    def only(self) -> recall.Only:
        created, changed = self.created or Window(), self.changed or Window()
        return recall.Only(
            created_from=created.start,
            created_to=created.end,
            changed_from=changed.start,
            changed_to=changed.end,
            types=tuple(self.types or ()),
            entity=self.entity,
            systems=tuple(self.systems or ()),
        )


@strawberry.type(description="What one signal added to a hit's score, or took from it.")
class ScorePart(Timed):
    signal: recall.Signal = doc("The signal.")
    score: float = doc("Its share. The shares of a hit add up to its score.")

    def identity(self) -> recall.Signal:
        return self.signal


@strawberry.type(description="A memory, or a passage of a source.")
class Hit(Timed):
    hit: strawberry.Private[recall.Hit]
    text: str = doc("The memory as a sentence, or the whole passage.")
    score: float = doc("Higher is better. It compares the hits of one answer, and nothing else.")
    weak: bool = doc("Whether nothing matched the question, and this is only among the nearest.")

    @staticmethod
    def of(hit: recall.Hit) -> "Hit":
        return Hit(hit=hit, text=hit.text, score=hit.score, weak=hit.weak)

    def identity(self) -> tuple[str, str]:
        return self.hit.sketch.scope, self.hit.sketch.id

    def expect(self, view: View) -> None:
        view.expect("Source", [self.hit.sketch.source_id])

    @field
    def tag(self) -> str:
        """Day recorded, scope, system, independent sources, and whether it is ended or in doubt."""
        return self.hit.tag(self.view)

    @field
    def outdated(self) -> list[str]:
        """The words of a passage that no longer hold."""
        return list(self.hit.outdated)

    @field
    def memory(self) -> Memory | None:
        """Null for a passage."""
        return Memory.maybe(self.hit.memory)

    @field
    def source(self) -> Source | None:
        """Where it was said. For a memory, the source whose words it shows."""
        return Source.unread(self.view, self.hit.sketch.source_id)

    @field
    def explanation(self) -> list[ScorePart]:
        """What its score is made of, the largest part first."""
        parts = sorted(self.hit.parts.items(), key=lambda part: -abs(part[1]))
        return [ScorePart(signal=signal, score=score) for signal, score in parts]


@strawberry.type(description="What is known about a question, ready for a prompt.")
class ContextBlock(Timed):
    always_exists = True
    text: str = doc("Markdown: tagged memories and live relationships, under a heading.")
    tokens: int = doc("A cautious estimate of its length, never over the budget.")
    truncated: bool = doc("Whether the budget left something out.")
    hits: list[Hit] = doc("What it holds, in order, without the added relationships.")

    @staticmethod
    def of(block: recall.Block) -> "ContextBlock":
        hits = list(map(Hit.of, block.hits))
        return ContextBlock(
            text=block.text, tokens=block.tokens, truncated=block.truncated, hits=hits
        )


@strawberry.type
class RecallQuery(Root):
    @field
    def recall(
        self,
        query: str,
        first: int = 10,
        filter: RecallFilter | None = None,
        order_by: recall.Order = recall.Order.RELEVANCE,
        direction: Direction = Direction.DESCENDING,
    ) -> list[Hit]:
        """What bears on a question. With a blank one, whatever the filter allows, newest first."""
        hits = recall.recall(
            self.view,
            query,
            first,
            only=filter.only() if filter else None,
            order=order_by,
            ascending=direction == Direction.ASCENDING,
            weak=True,
            careful=True,
        )
        recall.count_use(self.session, self.view, hits)
        return list(map(Hit.of, hits))

    @field
    def context(
        self, query: str, budget: int = BUDGET, filter: RecallFilter | None = None
    ) -> ContextBlock:
        """Recall as one block of text, within a budget of tokens."""
        block = recall.context(self.view, query, budget, only=filter.only() if filter else None)
        recall.count_use(self.session, self.view, block.hits)
        return ContextBlock.of(block)
