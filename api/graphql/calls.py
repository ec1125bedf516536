"""Verdicts on tool calls."""

import strawberry

from api.graphql.context import Root
from api.graphql.fields import doc, field
from api.graphql.guard import Judged
from memory.guard.calls.call_log import log_call
from memory.guard.calls.checking import CheckedArgument, CheckedCall, verify_call
from memory.guard.verdicts import Action


@strawberry.type(description="The verdict on one argument: that on the statement it rests on.")
class ArgumentVerdict(Judged):
    checked: strawberry.Private[CheckedArgument]
    path: str = doc("Where it is in the arguments, such as lines[0].price.")
    value: str = doc("As it was given.")
    statement: str | None = doc("What was verified for it. Null if it rests on nothing in memory.")

    @staticmethod
    def of(checked: CheckedArgument) -> "ArgumentVerdict":
        return ArgumentVerdict(
            checked=checked,
            finding=checked.finding,
            path=checked.argument.path,
            value=checked.argument.value,
            statement=checked.statement,
        )

    @field
    def action(self) -> Action:
        """ALLOW too where memory has nothing on it, unless the check is strict."""
        return self.checked.action


@strawberry.type(description="The verdict on a tool call: the worst of those that count.")
class CallVerification(Judged):
    always_exists = True
    checked: strawberry.Private[CheckedCall]
    tool: str = doc("The tool's name.")
    advice: str = doc("For the agent to read: what is wrong, and what holds instead.")
    arguments: list[ArgumentVerdict] = doc("Each text and number; with a template, those in it.")

    @staticmethod
    def of(checked: CheckedCall) -> "CallVerification":
        return CallVerification(
            checked=checked,
            finding=checked.worst,
            tool=checked.tool,
            advice=checked.advice,
            arguments=list(map(ArgumentVerdict.of, checked.arguments)),
        )

    @field
    def action(self) -> Action:
        """Go by this: a call that rests on nothing in memory is UNSUPPORTED, and yet allowed."""
        return self.checked.action


@strawberry.type
class CallQuery(Root):
    @field
    def verify_call(
        self,
        tool: str,
        arguments: str,
        description: str | None = None,
        template: str | None = None,
        strict: bool = False,
    ) -> CallVerification:
        """Checks a tool call before it is made. `arguments` is a JSON object, as text.

        With `strict`, an argument that memory does not establish needs review. A `template`, such
        as "Use {system} for warehouse operations.", is filled in and verified in their place.
        """
        checked = verify_call(self.view, tool, arguments, description, template, strict=strict)
        return CallVerification.of(checked)


@strawberry.type
class CallMutation(Root):
    @field
    def verify_call_and_log(
        self,
        agent: str,
        tool: str,
        arguments: str,
        description: str | None = None,
        template: str | None = None,
        strict: bool = False,
    ) -> CallVerification:
        """As verifyCall, for the present, and keeps what the agent was told. See clearances."""
        view = self.view
        checked = verify_call(view, tool, arguments, description, template, strict=strict)
        # A field below may ask for another moment, which runs this again and must log nothing.
        if view is view.present.view:
            log_call(self.session, view, checked, agent)
        return CallVerification.of(checked)
