"""What-if: every reading, in a branch that is never written."""

from typing import TYPE_CHECKING, Annotated

import strawberry

from api.graphql.context import Root
from api.graphql.fields import doc, field
from api.graphql.inputs import AssertionInput, MessageInput
from api.graphql.memories import Memory
from api.graphql.timed import Timed
from graph.claims import Verdict
from memory.committing import differences
from memory.view import View
from memory.writing import whatif

if TYPE_CHECKING:
    from api.graphql.schema import Query


@strawberry.type(description="One memory as it is, and as it would be.")
class Difference(Timed):
    before: Memory | None = doc("The memory in reality. Null if there is none.")
    after: Memory | None = doc("The memory in the branch. Null if there would be none.")
    verdict_before: Verdict = doc("Its verdict in reality.")
    verdict_after: Verdict = doc("Its verdict in the branch.")

    @staticmethod
    def of(found: differences.Difference, real: View, branch: View) -> "Difference":
        return Difference(
            before=Memory.of(found.before).pinned(real) if found.before else None,
            after=Memory.of(found.after).pinned(branch) if found.after else None,
            verdict_before=found.verdict_before,
            verdict_after=found.verdict_after,
        )

    def identity(self) -> str | None:
        memory = self.before or self.after
        return memory.id if memory else None


@strawberry.type(description="The memory with some evidence added or withheld.")
class WhatIf(Timed):
    always_exists = True
    branch: Annotated["Query", strawberry.lazy("api.graphql.schema")] = doc(
        "Every query, answered in the branch: recall, verify, explore and the rest."
    )
    differences: list[Difference] = doc("The memories that would not be as they are.")


@strawberry.type
class WhatIfQuery(Root):
    @field
    def what_if(
        self,
        assertions: list[AssertionInput] | None = None,
        messages: list[MessageInput] | None = None,
        withhold: list[strawberry.ID] | None = None,
    ) -> WhatIf:
        """Supposes that these were said, and that the sources in `withhold` never were."""
        found = whatif.what_if(
            self.view,
            [assertion.entry() for assertion in assertions or ()],
            [message.entry() for message in messages or ()],
            withhold or (),
        )
        return WhatIf(
            branch=self.find(found.view).pinned(found.view),  # type: ignore[arg-type]
            differences=[Difference.of(d, self.view, found.view) for d in found.differences],
        )
