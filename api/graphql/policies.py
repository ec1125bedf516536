"""A workspace's policy: its predicates, ranks and review mode."""

from datetime import date, datetime
from typing import Any

import strawberry

from api.graphql.context import Root
from api.graphql.fields import doc, field
from api.graphql.timed import Timed
from api.graphql.writes import Receipt
from graph import policy
from graph.claims import SourceKind
from graph.policy import Cardinality, ReviewMode
from memory.admin import policies
from memory.committing import receipts
from memory.session import Session

strawberry.enum(Cardinality, description="Which claims of a predicate compete at one time.")
strawberry.enum(ReviewMode, description="Which candidates wait in the inbox.")


@strawberry.type(description="A relationship or attribute that the workspace knows by name.")
class Predicate(Timed):
    name: str = doc("In snake case.")
    cardinality: Cardinality = doc("Which of its claims compete.")
    literal: bool = doc("Whether it takes a value, not an entity.")
    phrases: list[str] = doc("The workspace's own wordings for it.")
    own: bool = doc("Whether the workspace added or changed it.")

    def identity(self) -> str:
        return self.name


@strawberry.type(description="A rank for the assertions that match every field given.")
class Rank(Timed):
    rank: int = doc("Below 2 is untrusted.")
    kind: SourceKind | None = doc("The kind of source that it applies to.")
    system: str | None = doc("The system that it applies to.")
    author: str | None = doc("The author that it applies to.")
    predicate: str | None = doc("The predicate that it applies to.")

    def identity(self) -> tuple[object, ...]:
        return self.kind, self.system, self.author, self.predicate


@strawberry.type(description="Which claims compete, and whose word counts for more.")
class Policy(Timed):
    always_exists = True
    predicates: list[Predicate] = doc("The built-in ones and the workspace's own.")
    ranks: list[Rank] = doc("The rule that matches on most fields wins; among equals, the last.")
    review: ReviewMode = doc("Which candidates wait in the inbox.")
    trust_model: bool = doc("Whether a language model's candidates are taken without review.")
    changed_at: datetime | None = doc("When it was set. Null for the default policy.")
    changed_by: str | None = doc("Who set it.")


@strawberry.input(description="Adds a predicate, or changes a built-in one.")
class PredicateInput:
    name: str = doc("Such as supplier_of. In capitals it is the type of its edges.")
    cardinality: Cardinality = doc("Which of its claims compete.")
    literal: bool = doc("Whether it takes a value, not an entity.", default=False)
    phrases: list[str] | None = doc("Wordings that state it: verbs and role nouns.", default=None)


@strawberry.input(description="A rank for the assertions that match every field given.")
class RankInput:
    rank: int = doc("From 0 to 100. By default PERSON is 4, DOCUMENT 3, SYNC 2 and AGENT 1.")
    kind: SourceKind | None = doc("The kind of source that it applies to.", default=None)
    system: str | None = doc("The system that it applies to.", default=None)
    author: str | None = doc("The author that it applies to.", default=None)
    predicate: str | None = doc("The predicate that it applies to.", default=None)


@strawberry.type
class PolicyQuery(Root):
    @field
    def policy(self) -> Policy:
        """The workspace's policy."""
        current, version = self.view.terms.policy, policies.policy_version(self.view)
        return Policy(
            predicates=[
                Predicate(
                    name=p.name,
                    cardinality=p.cardinality,
                    literal=p.literal,
                    phrases=list(p.phrases),
                    own=p in current.predicates,
                )
                for p in current.vocabulary.values()
            ],
            ranks=[
                Rank(
                    rank=r.rank,
                    kind=r.kind,
                    system=r.system,
                    author=r.author,
                    predicate=r.predicate,
                )
                for r in current.ranks
            ],
            review=current.review,
            trust_model=current.trust_model,
            changed_at=version.recorded_at if version else None,
            changed_by=version.actor if version else None,
        )


@strawberry.type
class PolicyMutation(Root):
    @field
    def set_policy(
        self,
        predicates: list[PredicateInput] | None = None,
        ranks: list[RankInput] | None = None,
        review: ReviewMode | None = None,
        trust_model: bool | None = None,
        recorded_at: date | None = None,
    ) -> Receipt:
        """Each part given replaces the workspace's own; the others stay. Needs the admin role.

        What it affects is resolved again at a new stamp. No earlier answer changes.
        """
        more = {"review": review, "trust_model": trust_model, "recorded_at": recorded_at}
        return Receipt.of(change_policy(self.session, predicates, ranks, **more))


def change_policy(
    session: Session,
    predicates: list[PredicateInput] | None,
    ranks: list[RankInput] | None,
    **more: Any,
) -> receipts.Receipt:
    return policies.set_policy(
        session,
        predicates=None if predicates is None else list(map(_predicate, predicates)),
        ranks=None if ranks is None else [policy.RankRule(**vars(rank)) for rank in ranks],
        **more,
    )


def _predicate(given: PredicateInput) -> policy.Predicate:
    phrases = tuple(given.phrases or ())
    return policy.Predicate(given.name, given.cardinality, phrases, given.literal)
