"""The schema over HTTP and WebSockets."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.websockets import WebSocket
from strawberry.asgi import GraphQL

from api.connections import caller_of, workspace_of
from api.graphql.context import Context
from api.graphql.schema import schema
from memory.service import Service


class Endpoint(GraphQL[Context, None]):
    def __init__(self, service: Service) -> None:
        super().__init__(schema, graphql_ide=None)
        self._service = service

    async def get_context(
        self, request: Request | WebSocket, response: Response | WebSocket
    ) -> Context:
        return Context(self._service, caller_of(request), workspace_of(request))
