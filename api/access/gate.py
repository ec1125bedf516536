"""Every request passes here, and leaves with a caller or a refusal."""

import json
from collections.abc import Collection

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.access.keyring import Keyring
from api.access.rate import RateLimit
from api.access.sites import require_local, require_own_site
from api.http.connections import first_segment
from api.refusals import refusal, status_for
from graph.errors import ErstwhileError, Unauthenticated
from memory.access import Caller
from memory.admin.keys import caller_for

PROBES = ("/healthz", "/readyz")
DOORS = ("graphql", "mcp", "v1", "metrics")
"""Any other GET may be for a page, which must load before it can ask for a key. If it turns
out to need a caller, `caller_of` raises the refusal then."""


class Gate:
    def __init__(
        self, app: ASGIApp, keyring: Keyring, origins: Collection[str], rate_limit: int
    ) -> None:
        self._app, self._keyring, self._origins = app, keyring, origins
        self._rate = RateLimit(rate_limit)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        connection = HTTPConnection(scope)
        connection.state.keyring = self._keyring
        try:
            await self._screen(connection)
        except ErstwhileError as error:
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close"})  # the handshake gets a 403
            return await refusal(connection, error)(scope, receive, send)
        if scope["type"] == "websocket":
            socket = GuardedSocket(self, connection, receive, send)
            receive, send = socket.receive, socket.send
        return await self._app(scope, receive, send)

    async def _screen(self, connection: HTTPConnection) -> None:
        scope = connection.scope
        probe = scope["path"] in PROBES
        if self._keyring.was_open if probe else not await self._keyring.required():
            require_local(connection)
        if probe:
            return
        try:
            require_own_site(connection, self._origins)
            if scope["type"] == "http":
                await self.admit(connection, bearer(connection.headers.get("authorization")))
        except ErstwhileError as error:
            door = first_segment(scope["path"]) in DOORS
            if scope.get("method") not in ("GET", "HEAD") or (door and not _wants_page(connection)):
                raise
            connection.state.refusal = error

    async def admit(
        self, connection: HTTPConnection, token: str | None, *, charge: bool = True
    ) -> None:
        if not await self._keyring.required():
            require_local(connection)
            connection.state.caller = Caller()
            return
        key = await self._keyring.key_for(token)
        connection.state.key_id = key.id
        if charge:
            self._rate.charge(key.id)
        connection.state.caller = caller_for(key)


class GuardedSocket:
    """Checks the key at every message in either direction, so that revoking it ends a socket.

    A browser cannot set headers on a WebSocket, so the key may come in the first message.
    """

    def __init__(self, gate: Gate, connection: HTTPConnection, receive: Receive, send: Send):
        self._gate, self._connection, self._receive, self._send = gate, connection, receive, send
        self._token = bearer(connection.headers.get("authorization"))
        self._first, self._closed = True, False

    async def receive(self) -> Message:
        message = await self._receive()
        if message["type"] != "websocket.receive":
            return message
        if self._first:
            self._first, self._token = False, self._token or _token_in(message)
        if await self._admitted(charge=True):
            return message
        return {"type": "websocket.disconnect", "code": 1008}

    async def send(self, message: Message) -> None:
        if message["type"] == "websocket.send":
            await self._admitted(charge=False)
        if not self._closed:
            await self._send(message)

    async def _admitted(self, *, charge: bool) -> bool:
        try:
            await self._gate.admit(self._connection, self._token, charge=charge)
        except ErstwhileError as error:
            if not self._closed:
                self._closed = True
                reason = str(error) if isinstance(error, Unauthenticated) else error.code
                close = {"code": 4000 + status_for(error), "reason": reason[:120]}
                await self._send({"type": "websocket.close", **close})
        return not self._closed


def _wants_page(connection: HTTPConnection) -> bool:
    """A browser that opens /graphql is given GraphiQL."""
    html = "text/html" in connection.headers.get("accept", "")
    return html and connection.scope["path"] == "/graphql"


def bearer(authorization: str | None) -> str | None:
    scheme, _, token = (authorization or "").strip().partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def _token_in(message: Message) -> str | None:
    try:
        payload = json.loads(message.get("text") or "")["payload"]
        return bearer({name.lower(): value for name, value in payload.items()}["authorization"])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
