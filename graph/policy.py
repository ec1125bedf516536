"""What a workspace can decide: which claims compete, and whose word counts for more."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from graph.claims import Assertion, Claim, SourceKind, digest

DEFAULT_RANKS = {
    SourceKind.PERSON: 4,
    SourceKind.DOCUMENT: 3,
    SourceKind.SYNC: 2,
    SourceKind.AGENT: 1,
}
LOWEST_TRUSTED_RANK = 2

JOB = "works_at"
ROLES = ("reports_to", "member_of", "leads", "owns")
"""What a person gives up on leaving their job."""
NOTE = "note"
"""The predicate of a free-text memory. Its subject is the note itself, not an entity."""
STATEMENT = "statement:"
"""Starts the subject of a free-text memory that is one sentence of a longer source."""


class Cardinality(StrEnum):
    ONE_PER_SUBJECT = "ONE_PER_SUBJECT"
    ONE_PER_OBJECT = "ONE_PER_OBJECT"
    MANY = "MANY"


class ReviewMode(StrEnum):
    EVERYTHING = "EVERYTHING"
    DOUBTFUL = "DOUBTFUL"
    NOTHING = "NOTHING"


@dataclass(frozen=True, slots=True)
class Predicate:
    name: str
    cardinality: Cardinality
    phrases: tuple[str, ...] = ()
    """The workspace's own wordings for it: verbs ("looks after") and nouns ("account manager")."""
    literal: bool = False
    """Whether it takes a value, not an entity."""


BUILT_IN = (
    Predicate("works_at", Cardinality.ONE_PER_SUBJECT),
    Predicate("reports_to", Cardinality.ONE_PER_SUBJECT),
    Predicate("based_in", Cardinality.ONE_PER_SUBJECT),
    Predicate("part_of", Cardinality.ONE_PER_SUBJECT),
    Predicate("owns", Cardinality.ONE_PER_OBJECT),
    Predicate("leads", Cardinality.ONE_PER_OBJECT),
    Predicate("member_of", Cardinality.MANY),
    Predicate("customer_of", Cardinality.MANY),
    Predicate("uses", Cardinality.MANY),
)


@dataclass(frozen=True, slots=True, kw_only=True)
class RankRule:
    """A rank for the assertions that match every field given."""

    rank: int
    kind: SourceKind | None = None
    system: str | None = None
    author: str | None = None
    predicate: str | None = None

    def fit(self, assertion: Assertion) -> int | None:
        """How many fields it matches on, or None if one differs."""
        pairs = [
            (self.kind, assertion.kind),
            (self.system, assertion.system),
            (self.author, assertion.author),
            (self.predicate, assertion.claim.predicate),
        ]
        matches = [want.casefold() == got.casefold() for want, got in pairs if want is not None]
        return len(matches) if all(matches) else None


@dataclass(frozen=True, kw_only=True)
class Policy:
    predicates: tuple[Predicate, ...] = ()
    """Added to the built-in ones, or in place of one with the same name."""
    ranks: tuple[RankRule, ...] = ()
    review: ReviewMode = ReviewMode.DOUBTFUL
    trust_model: bool = False
    """Whether a language model's candidates are taken without review."""

    @cached_property
    def vocabulary(self) -> dict[str, Predicate]:
        return {predicate.name: predicate for predicate in BUILT_IN + self.predicates}

    def cardinality(self, claim: Claim) -> Cardinality:
        literal = claim.object is None
        declared = self.vocabulary.get(claim.predicate)
        if declared and declared.literal == literal:
            return declared.cardinality
        return Cardinality.ONE_PER_SUBJECT if literal else Cardinality.MANY

    def slot(self, claim: Claim) -> str:
        """The key that competing claims share."""
        match self.cardinality(claim):
            case Cardinality.ONE_PER_SUBJECT:
                return digest("subject", claim.subject, claim.predicate, claim.object is None)
            case Cardinality.ONE_PER_OBJECT:
                return digest("object", claim.object or claim.value, claim.predicate)
            case Cardinality.MANY:
                return claim.key

    def rank(self, assertion: Assertion) -> int:
        """By the rule that matches on most fields; among equals, the last one."""
        best, rank = 0, DEFAULT_RANKS[assertion.kind]
        for rule in self.ranks:
            fit = rule.fit(assertion)
            if fit is not None and fit >= best:
                best, rank = fit, rule.rank
        return rank
