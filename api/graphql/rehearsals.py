"""What a change to a memory or to the policy would do, without making it."""

from datetime import date

import strawberry

from api.graphql.context import Root
from api.graphql.fields import doc, field
from api.graphql.inputs import ClaimInput, SourceInput
from api.graphql.policies import PredicateInput, RankInput, change_policy
from api.graphql.timed import Timed
from api.graphql.whatif import Difference
from memory.history import writing
from memory.writing.rehearsal import Rehearsal


@strawberry.type(description="What a write would do if it were made now. asOf changes nothing.")
class WritePreview(Timed):
    always_exists = True
    applied: bool = doc("False if the rules would hold it for review or overrule it.")
    differences: list[Difference] = doc("The statements that would not be as they are.")

    @staticmethod
    def of(rehearsal: Rehearsal, applied: bool = True) -> "WritePreview":
        real, branch = rehearsal.view(), rehearsal.branch
        found = [Difference.of(one, real, branch) for one in rehearsal.differences]
        return WritePreview(applied=applied, differences=found).pinned(real)


@strawberry.type
class RehearsalQuery(Root):
    @field
    def update_preview(
        self,
        id: strawberry.ID,
        source: SourceInput,
        text: str | None = None,
        value: str | None = None,
        claim: ClaimInput | None = None,
        valid_from: date | None = None,
    ) -> WritePreview:
        """What updateMemory would do. Needs the role that it needs."""
        trial = Rehearsal(self.session)
        entry = source.entry(text or "", claim.stated() if claim else None)
        written = writing.update(trial, id, entry, value=value, valid_from=valid_from)
        return WritePreview.of(trial, written.applied)

    @field
    def end_preview(
        self, id: strawberry.ID, source: SourceInput, valid_to: date | None = None
    ) -> WritePreview:
        """What endMemory would do. Needs the role that it needs."""
        trial = Rehearsal(self.session)
        written = writing.end(trial, id, source.entry(""), valid_to=valid_to)
        return WritePreview.of(trial, written.applied)

    @field
    def retract_preview(self, id: strawberry.ID, source: SourceInput) -> WritePreview:
        """What retractMemory would do. Needs the role that it needs."""
        trial = Rehearsal(self.session)
        written = writing.retract(trial, id, source.entry(""))
        return WritePreview.of(trial, written.applied)

    @field
    def policy_preview(
        self, predicates: list[PredicateInput] | None = None, ranks: list[RankInput] | None = None
    ) -> WritePreview:
        """What setPolicy would do to the memories that the caller can see. Needs the admin role."""
        trial = Rehearsal(self.session)
        change_policy(trial, predicates, ranks)
        return WritePreview.of(trial)
