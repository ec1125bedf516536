"""The tool that checks a call of another tool. Its docstring is what the model is told."""

import json
from typing import Annotated, Any

from pydantic import Field

from api.mcp.arguments import AsOf, Call, ValidAt, Workspace, session_of, view_of
from api.results import Memory, Result
from graph.claims import Verdict
from memory.guard.calls import checking
from memory.guard.calls.call_log import log_call
from memory.guard.verdicts import Action


class ArgumentVerdict(Result):
    path: str
    verdict: Verdict
    action: Action
    reason: str
    memory: Memory | None = Field(None, description="What it rests on.")
    replacement: Memory | None = Field(None, description="For STALE: what holds instead.")


class CallVerification(Result):
    action: Action
    advice: str
    arguments: list[ArgumentVerdict] = Field(description="Those that rest on memory or are held.")


def verify_call(
    call: Call,
    tool: Annotated[str, Field(description="The name of the tool that you are about to call.")],
    arguments: dict[str, Any],
    description: Annotated[str | None, Field(description="What that tool does.")] = None,
    template: Annotated[
        str | None, Field(description="A sentence with {argument} slots, to verify instead.")
    ] = None,
    strict: Annotated[bool, Field(description="Hold what memory has nothing on, too.")] = False,
    agent: Annotated[str | None, Field(description="Log the verdict under this name.")] = None,
    as_of: AsOf = None,
    valid_at: ValidAt = None,
    workspace: Workspace = None,
) -> CallVerification:
    """Checks the arguments of another tool's call against the memory, before you make it.

    ALLOW: make the call. BLOCK: do not; put in what `advice` says holds now, and check again.
    REVIEW: stop and ask a person.
    """
    session = session_of(call, workspace)
    view = view_of(session, as_of, valid_at)
    given = json.dumps(arguments, ensure_ascii=False)
    checked = checking.verify_call(view, tool, given, description, template or None, strict=strict)
    if agent:
        log_call(session, view, checked, agent)
    verdicts = [
        ArgumentVerdict(
            path=each.argument.path,
            verdict=each.finding.verdict,
            action=each.action,
            reason=each.finding.reason,
            memory=Memory.maybe(view, each.finding.memory),
            replacement=Memory.maybe(view, each.finding.replacement),
        )
        for each in checked.arguments
        if each.reliances or each.action != Action.ALLOW
    ]
    return CallVerification(action=checked.action, advice=checked.advice, arguments=verdicts)
