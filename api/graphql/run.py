"""The protected run, step by step."""

from collections.abc import AsyncGenerator
from datetime import date

import strawberry

from api.graphql.context import Root
from api.graphql.fields import doc
from api.graphql.guard import Verification
from api.graphql.memories import Memory
from api.graphql.recall import ContextBlock
from api.graphql.timed import Timed
from memory.agents import run
from memory.agents.run import CORRECTIONS

strawberry.enum(run.Stage, name="RunStage", description="What one step of a protected run does.")
strawberry.enum(
    run.Outcome,
    name="RunOutcome",
    description=(
        "PASSED and CORRECTED may be acted on. REVIEW needs a person. BLOCKED is stale, and no "
        "correction could be made."
    ),
)


@strawberry.type(description="A stale memory, and what holds in its place.")
class Replacement(Timed):
    stale: Memory = doc("What the draft relied on.")
    current: Memory = doc("What holds now, at the end of its chain.")


@strawberry.type(description="One step of a protected run.")
class RunStep(Timed):
    number: int = doc("From 1.")
    stage: run.Stage = doc("What it does. The last is always FINISH.")
    summary: str = doc("What happened, for people.")
    text: str | None = doc(
        "DRAFT and CORRECT: the new wording. FINISH: what may be acted on, if anything."
    )
    model: str | None = doc(
        "DRAFT and CORRECT: the model that wrote it. FINISH: the model, if one ran at all."
    )
    context: ContextBlock | None = doc("RECALL: what was recalled.")
    verification: Verification | None = doc("VERIFY, BLOCK and FINISH: the verdict and its proof.")
    replacements: list[Replacement] = doc("REPLACE: what holds in place of each stale memory.")
    outcome: run.Outcome | None = doc("FINISH: how the run ended.")

    @staticmethod
    def of(number: int, step: run.Step) -> "RunStep":
        return RunStep(
            number=number,
            stage=step.stage,
            summary=step.summary,
            text=step.text,
            model=step.model,
            context=ContextBlock.of(step.context) if step.context else None,
            verification=Verification.of(step.verification) if step.verification else None,
            replacements=[
                Replacement(stale=Memory.of(each.stale), current=Memory.of(each.current))
                for each in step.replacements
            ],
            outcome=step.outcome,
        ).pinned(step.view)


@strawberry.type
class RunSubscription(Root):
    @strawberry.subscription(  # type: ignore[untyped-decorator]
        description=(
            "Recalls, drafts and verifies a task, correcting what is stale, and reports each step. "
            "It carries nothing out and stores nothing. Without a language model that answers, the "
            "task itself is the draft."
        )
    )
    async def protected_run(
        self,
        task: str,
        use_model: bool = True,
        max_corrections: int = CORRECTIONS,
        as_of: date | None = None,
        valid_at: date | None = None,
    ) -> AsyncGenerator[RunStep, None]:
        upstream = self._context.connection.app.state.upstream if use_model else None
        number = 0
        running = run.Run(self.session, task, upstream, max_corrections, as_of, valid_at)
        async for step in running.steps():
            yield RunStep.of(number := number + 1, step)
