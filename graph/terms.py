"""The terms on which evidence is resolved: a policy, and which entities are one."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property

from pydantic import TypeAdapter

from graph.claims import Assertion, Claim
from graph.clocks import FOREVER
from graph.policy import JOB, LOWEST_TRUSTED_RANK, ROLES, Policy
from graph.records import Evidence, Merge, PolicyVersion

POLICY_JSON = TypeAdapter(Policy)
OTHER_EDGE = "RELATED_TO"
# The store's own relationship types, which no predicate may take.
STRUCTURAL_EDGES = ("ABOUT", "MENTIONS", "STATES", "SUPPORTS")


@dataclass(frozen=True)
class Terms:
    policy: Policy = field(default_factory=Policy)
    merged: dict[str, str] = field(default_factory=dict)
    """From an entity's id to that of the entity it was merged into."""

    def survivor(self, entity: str) -> str:
        while entity in self.merged:
            entity = self.merged[entity]
        return entity

    @cached_property
    def _groups(self) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for entity in self.merged:
            survivor = self.survivor(entity)
            groups.setdefault(survivor, [survivor]).append(entity)
        return groups

    def group(self, entity: str) -> list[str]:
        """Every id that this entity goes by, the survivor's first."""
        return self._groups.get(self.survivor(entity), [entity])

    def claim(self, claim: Claim) -> Claim:
        if not self.merged:
            return claim
        merged_object = claim.object and self.survivor(claim.object)
        return replace(claim, subject=self.survivor(claim.subject), object=merged_object)

    def spellings(self, claim: Claim) -> list[Claim]:
        """The claim under every id of its entities, as versions from before a merge have it."""
        objects = self.group(claim.object) if claim.object else [None]
        return [
            replace(claim, subject=s, object=o) for s in self.group(claim.subject) for o in objects
        ]

    def assertion(self, evidence: Evidence) -> Assertion:
        return Assertion(
            id=evidence.id,
            claim=self.claim(evidence.claim),
            stance=evidence.stance,
            kind=evidence.kind,
            author=evidence.author,
            system=evidence.system,
            stated_at=evidence.stated_at,
            stated_day_end=evidence.stated_day_end,
            valid_from=evidence.valid_from,
            valid_to=evidence.valid_to,
            successor=evidence.successor,
            alongside=evidence.alongside,
        )

    def trusts(self, evidence: Evidence) -> bool:
        return self.policy.rank(self.assertion(evidence)) >= LOWEST_TRUSTED_RANK

    def filed(self, evidence: Evidence) -> Evidence:
        claim = self.claim(evidence.claim)
        person = claim.subject if claim.predicate in (JOB, *ROLES) else None
        slot = self.policy.slot(claim)
        as_it_is = (evidence.slot, evidence.person) == (slot, person)
        return evidence if as_it_is else replace(evidence, slot=slot, person=person)

    def edge_type(self, claim: Claim) -> str | None:
        """Neo4j keeps a type's name for good, so none is ever taken from free text."""
        if claim.object is None:
            return None
        name = claim.predicate.upper()
        declared = claim.predicate in self.policy.vocabulary and name not in STRUCTURAL_EDGES
        return name if declared else OTHER_EDGE


@dataclass(frozen=True)
class TermsHistory:
    policies: tuple[PolicyVersion, ...] = ()
    merges: tuple[Merge, ...] = ()

    @cached_property
    def _parsed(self) -> list[tuple[PolicyVersion, Policy]]:
        return [(row, POLICY_JSON.validate_json(row.settings)) for row in self.policies]

    @cached_property
    def _default(self) -> Policy:
        return Policy()

    def policy_at(self, stamp: datetime) -> Policy:
        return next((p for row, p in self._parsed if row.believed_at(stamp)), self._default)

    def until(self, stamp: datetime) -> "TermsHistory":
        """As if the policy had not been changed since. Merges count on every date."""
        policies = (p for p in self.policies if p.recorded_at <= stamp)
        kept = (replace(p, superseded_at=FOREVER) if p.believed_at(stamp) else p for p in policies)
        return TermsHistory(tuple(kept), self.merges)

    @property
    def stamps(self) -> list[datetime]:
        """When the terms changed."""
        rows = (*self.policies, *self.merges)
        return sorted({s for row in rows for s in (row.recorded_at, row.superseded_at)} - {FOREVER})

    def at(self, stamp: datetime, merges_at: datetime | None = None) -> Terms:
        """A reading gives the present as `merges_at`: a merged entity is one on every date."""
        live: Iterable[Merge] = (m for m in self.merges if m.believed_at(merges_at or stamp))
        return Terms(self.policy_at(stamp), {merge.id: merge.into for merge in live})
