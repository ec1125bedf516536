"""Verdicts, with their proof."""

import strawberry

from api.graphql.claims import Claim, Span
from api.graphql.context import Root
from api.graphql.fields import doc, field
from api.graphql.inputs import ClaimInput
from api.graphql.memories import Memory
from api.graphql.timed import Timed
from graph.claims import Stance, Verdict
from graph.errors import BadInput
from memory import guard
from memory.verdicts import Action, Finding, action_for

strawberry.enum(Action, description="What an agent should do about a verdict.")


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
    def of(checked: guard.Checked, statement: str) -> "ClaimVerdict":
        return ClaimVerdict(
            finding=checked.finding,
            claim=Claim.of_candidate(checked.candidate),
            stance=checked.candidate.stance,
            span=Span.of(checked.candidate.span, statement),
        )


@strawberry.type(description="The verdict on a statement: the worst of those on its claims.")
class Verification(Judged):
    always_exists = True
    result: strawberry.Private[guard.Verification]
    statement: str = doc("What was checked.")
    claims: list[ClaimVerdict] = doc("A verdict for each claim that was read.")
    unread: list[Span] = doc("The parts that could not be read. With any, it does not pass.")

    @staticmethod
    def of(result: guard.Verification) -> "Verification":
        return Verification(
            result=result,
            finding=result.worst,
            statement=result.statement,
            claims=[ClaimVerdict.of(checked, result.statement) for checked in result.claims],
            unread=[Span.of(span, result.statement) for span in result.unread],
        )


@strawberry.type
class GuardQuery(Root):
    @field
    def verify(self, statement: str | None = None, claim: ClaimInput | None = None) -> Verification:
        """Checks what an agent is about to say or do. Give exactly one of statement and claim."""
        if statement is not None and claim is None:
            return Verification.of(guard.verify_statement(self.view, statement))
        if claim is not None and statement is None:
            return Verification.of(guard.verify_claim(self.view, claim.stated()))
        raise BadInput("Give exactly one of statement and claim.", argument="statement")
