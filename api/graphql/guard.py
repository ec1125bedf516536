"""Verdicts, with their proof."""

import strawberry

from api.graphql.claims import Claim, Span
from api.graphql.context import Root
from api.graphql.fields import doc, field
from api.graphql.inputs import ClaimInput
from api.graphql.memories import Memory
from api.graphql.recall import ContextBlock, Hit
from api.graphql.reviews import Overrule, Review
from api.graphql.sources import Source
from api.graphql.timed import Timed
from extraction.models.judge.pairs import Label
from graph.claims import Stance, Verdict
from graph.errors import BadInput
from memory.guard import hearing, related, verdict_log, verifying
from memory.guard.related import SAFE_BUDGET
from memory.guard.verdicts import Action, Finding, Reader, action_for
from memory.view import View

strawberry.enum(Action, description="What an agent should do about a verdict.")
strawberry.enum(Reader, description="RULES matched a stored claim. JUDGE read a source's passage.")


@strawberry.type(description="What the judge made of one passage of a source.")
class Judgement(Timed):
    source_id: strawberry.Private[str]
    label: Label = doc("Its likeliest reading.")
    score: float = doc("From 0 to 1: how surely the passage says the claim, or goes against it.")
    model: str = doc("The judge's name, which changes with its weights.")
    span: Span = doc("The passage, in the source's own words.")
    statement: str = doc("The words that the passage was read against.")
    overrule: Review | None = doc("The review that gave label and score, if the judge did not.")

    @staticmethod
    def maybe(judged: hearing.Judgement | None) -> "Judgement | None":
        if judged is None or judged.model is None:
            return None
        excerpt = judged.excerpt
        return Judgement(
            source_id=judged.source.id,
            label=judged.label,
            score=judged.score,
            model=judged.model,
            span=Span(start=excerpt.span.start, end=excerpt.span.end, text=excerpt.wording),
            statement=judged.claim,
            overrule=Review.of(judged.overrule) if judged.overrule else None,
        )

    @field
    def source(self) -> Source | None:
        """The source that has the passage."""
        return Source.by_id(self.view, self.source_id)


@strawberry.type
class Judged(Timed):
    finding: strawberry.Private[Finding]

    @field
    def verdict(self) -> Verdict:
        """Whether it may be acted on."""
        return self.finding.verdict

    @field
    def action(self) -> Action:
        """Allow, block, or ask for review."""
        return action_for(self.finding.verdict)

    @field
    def reason(self) -> str:
        """Why, in one line."""
        return self.finding.reason

    @field
    def reader(self) -> Reader:
        """Which reader gave the verdict."""
        return self.finding.reader

    @field
    def support(self) -> Judgement | None:
        """The passage that says it. Null if none does, or if it was given field by field."""
        return Judgement.maybe(self.finding.support)

    @field
    def opposition(self) -> Judgement | None:
        """The passage that replaced, ended, disputes or casts doubt on it, if there is one."""
        return Judgement.maybe(self.finding.opposition)

    @field
    def memory(self) -> Memory | None:
        """The memory that the statement matched, with the source's words and validity."""
        return Memory.maybe(self.finding.memory)

    @field
    def replacement(self) -> Memory | None:
        """For STALE: what holds in its place, at the end of the chain."""
        return Memory.maybe(self.finding.replacement)

    @field
    def chain(self) -> list[Memory]:
        """For STALE: each replacement in turn."""
        return list(map(Memory.of, self.finding.chain))


@strawberry.type(description="The verdict on one claim of a statement.")
class ClaimVerdict(Judged):
    claim: Claim = doc("The claim, as it was read.")
    stance: Stance = doc("HOLDS, or ENDS or DENIES where the statement says it is not so.")
    span: Span = doc("The part of the statement that makes it.")

    @staticmethod
    def of(checked: verifying.Checked, statement: str) -> "ClaimVerdict":
        return ClaimVerdict(
            finding=checked.finding,
            claim=Claim.of_candidate(checked.candidate),
            stance=checked.candidate.stance,
            span=Span.of(checked.candidate.span, statement),
        )


@strawberry.type(description="The verdict on a statement: the worst of those on its claims.")
class Verification(Judged):
    always_exists = True
    result: strawberry.Private[verifying.Verification]
    statement: str = doc("What was checked.")
    claims: list[ClaimVerdict] = doc("A verdict for each claim that was read.")
    unread: list[Span] = doc("The parts that could not be read. With any, it does not pass.")
    claimless: list[Span] = doc("The parts that claim nothing, such as a greeting.")
    overrules: list[Overrule] = doc("Where a reviewer's reading was used, and not the judge's.")

    @staticmethod
    def of(result: verifying.Verification) -> "Verification":
        return Verification(
            result=result,
            finding=result.worst,
            statement=result.statement,
            claims=[ClaimVerdict.of(checked, result.statement) for checked in result.claims],
            unread=[Span.of(span, result.statement) for span in result.unread],
            claimless=[Span.of(span, result.statement) for span in result.claimless],
            overrules=[Overrule.of(*each) for each in result.overrules],
        )

    @field
    def related(self, first: int = 5) -> list[Hit]:
        """Evidence near the statement: the other sides of a contradiction, then what is like it."""
        return list(map(Hit.of, related.related(self.view, self.result, first)))

    @field
    def safe_context(self, budget: int = SAFE_BUDGET) -> ContextBlock:
        """What to use in its place: only memories that are CURRENT, replacements first."""
        return ContextBlock.of(related.safe_context(self.view, self.result, budget))


def _verified(
    view: View, statement: str | None, claim: ClaimInput | None
) -> verifying.Verification:
    if statement is not None and claim is None:
        return verifying.verify_statement(view, statement)
    if claim is not None and statement is None:
        return verifying.verify_claim(view, claim.stated())
    raise BadInput("Give exactly one of statement and claim.", argument="statement")


@strawberry.type
class GuardQuery(Root):
    @field
    def verify(self, statement: str | None = None, claim: ClaimInput | None = None) -> Verification:
        """Checks what an agent is about to say or do. Give exactly one of statement and claim."""
        return Verification.of(_verified(self.view, statement, claim))


@strawberry.type
class GuardMutation(Root):
    @field
    def verify_and_log(
        self, agent: str, statement: str | None = None, claim: ClaimInput | None = None
    ) -> Verification:
        """As verify, for the present, and keeps what the agent was told. See Query.clearances."""
        view = self.view
        result = _verified(view, statement, claim)
        # A field below may ask for another moment, which runs this again and must log nothing.
        if view is view.present.view:
            verdict_log.log_verdict(self.session, view, result, agent)
        return Verification.of(result)
