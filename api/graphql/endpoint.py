"""The schema over HTTP and WebSockets."""

from typing import cast

from starlette.requests import Request
from starlette.responses import Response
from starlette.websockets import WebSocket
from strawberry.asgi import GraphQL
from strawberry.types.unset import UNSET, UnsetType

from api.connections import caller_of, workspace_of
from api.graphql.context import Context
from api.graphql.schema import schema
from memory.access import Caller, Role
from memory.service import Service

_NOBODY = Caller(user="", role=Role.READ, workspaces=frozenset())


class Endpoint(GraphQL[Context, None]):
    def __init__(self, service: Service) -> None:
        super().__init__(schema, graphql_ide=None)
        self._service = service

    async def get_context(
        self, request: Request | WebSocket, response: Response | WebSocket
    ) -> Context:
        # A socket's key may come with its first message.
        caller = _NOBODY if isinstance(request, WebSocket) else caller_of(request)
        return Context(self._service, caller, workspace_of(request), request)

    async def on_ws_connect(self, context: Context) -> UnsetType:
        context.caller = caller_of(context.connection)
        return cast(UnsetType, UNSET)
