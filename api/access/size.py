"""Refuses a request that is too large, before it is read if it says its size."""

from collections.abc import Mapping

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.refusals import refusal
from graph.errors import LimitExceeded

LARGEST_REQUEST = 32_000_000


class SizeLimit:
    """Starlette's own would do, but for its answer, which does not name the limit."""

    def __init__(self, app: ASGIApp, larger: Mapping[str, int]) -> None:
        self._app, self._larger = app, larger

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        connection = HTTPConnection(scope)
        limit = self._larger.get(scope["path"], LARGEST_REQUEST)
        error = LimitExceeded(
            f"The request is over the request size limit of {limit // 10**6:,} MB. "
            "Send it in several parts."
        )
        if int(connection.headers.get("content-length", 0)) > limit:
            return await refusal(connection, error)(scope, receive, send)
        size = 0

        async def counting() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > limit:
                raise error
            return message

        async def unless_over(message: Message) -> None:
            # Whatever a door makes of the interrupted body, the caller is told the limit.
            if size <= limit:
                await send(message)
            elif message["type"] == "http.response.start":
                await refusal(connection, error)(scope, receive, send)

        return await self._app(scope, counting, unless_over)
