"""The guard as a tool input guardrail of the OpenAI Agents SDK."""

import copy
from collections.abc import Sequence
from typing import Any

from agents import (
    FunctionTool,
    Tool,
    ToolGuardrailFunctionOutput,
    ToolInputGuardrail,
    ToolInputGuardrailData,
)

from erstwhile_client.guard import Blocked, Guard


def guardrail(guard: Guard, description: str | None = None) -> ToolInputGuardrail[Any]:
    """A blocked call is answered with the reason and the replacement, so the model can retry."""

    async def erstwhile(data: ToolInputGuardrailData) -> ToolGuardrailFunctionOutput:
        try:
            await guard.acheck(data.context.tool_name, data.context.tool_arguments, description)
        except Blocked as blocked:
            return ToolGuardrailFunctionOutput.reject_content(str(blocked), blocked.check)
        return ToolGuardrailFunctionOutput.allow()

    return ToolInputGuardrail(erstwhile)


def guarded_tools(guard: Guard, tools: Sequence[Tool]) -> list[Tool]:
    """Copies of the tools. The guard comes after any guardrails that they have."""
    guarded: list[Tool] = []
    for tool in tools:
        if not isinstance(tool, FunctionTool):
            raise TypeError(f"{type(tool).__name__} takes no guardrail. Add it beside these tools.")
        own = copy.copy(tool)
        earlier = tool.tool_input_guardrails or []
        own.tool_input_guardrails = [*earlier, guardrail(guard, tool.description)]
        guarded.append(own)
    return guarded
