"""The guard as LangChain middleware. Its two methods also fit LangGraph's ToolNode."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from langchain.agents.middleware import AgentMiddleware
from langchain_core.messages import ToolMessage
from langgraph.prebuilt import ToolNode
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.types import Command

from erstwhile_client.guard import Blocked, Guard

Result = ToolMessage | Command[Any]


class GuardMiddleware(AgentMiddleware):
    """A blocked call is answered with the reason and the replacement, so the model can retry."""

    def __init__(self, guard: Guard) -> None:
        super().__init__()
        self._guard = guard

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Result]
    ) -> Result:
        try:
            self._guard.check(*_call_in(request))
        except Blocked as blocked:
            return _refusal(request, blocked)
        return handler(request)

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[Result]]
    ) -> Result:
        try:
            await self._guard.acheck(*_call_in(request))
        except Blocked as blocked:
            return _refusal(request, blocked)
        return await handler(request)


def guarded_tool_node(guard: Guard, tools: Sequence[Any], **options: Any) -> ToolNode:
    """For a graph of your own, in place of `ToolNode(tools)`."""
    own = GuardMiddleware(guard)
    return ToolNode(
        tools, wrap_tool_call=own.wrap_tool_call, awrap_tool_call=own.awrap_tool_call, **options
    )


def _call_in(request: ToolCallRequest) -> tuple[str, dict[str, Any], str | None]:
    call = request.tool_call
    return call["name"], call["args"], request.tool.description if request.tool else None


def _refusal(request: ToolCallRequest, blocked: Blocked) -> ToolMessage:
    call = request.tool_call
    return ToolMessage(
        str(blocked),
        tool_call_id=call["id"],
        name=call["name"],
        status="error",
        artifact=blocked.check,
    )
