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
        size = int(connection.headers.get("content-length", 0))
        if "transfer-encoding" in connection.headers:
            size, receive = await _read_ahead(receive, limit)
        if size <= limit:
            return await self._app(scope, receive, send)
        error = LimitExceeded(
            f"The request is over the request size limit of {limit // 10**6} MB. "
            "Send it in several parts."
        )
        return await refusal(connection, error)(scope, receive, send)


async def _read_ahead(receive: Receive, limit: int) -> tuple[int, Receive]:
    """Reads a body of unknown size up to the limit, and gives a way to read it again."""
    body = bytearray()
    while True:
        message = await receive()
        body += message.get("body", b"")
        if len(body) > limit or not message.get("more_body"):
            break
    waiting = [{**message, "body": bytes(body)}]

    async def again() -> Message:
        return waiting.pop() if waiting else await receive()

    return len(body), again
