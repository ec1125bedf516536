"""The schema over HTTP and WebSockets."""

import json
from typing import Any, cast

from cross_web import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.websockets import WebSocket
from strawberry.asgi import GraphQL
from strawberry.types import ExecutionResult
from strawberry.types.unset import UNSET, UnsetType

from api.graphql.context import Context
from api.graphql.documents import BadQuery
from api.graphql.media import JSON, content_type, wants_graphql_response
from api.graphql.schema import schema
from api.http.connections import caller_of, workspace_of
from api.http.monitoring import note_error
from api.refusals import refusal
from memory.access import Caller, Role
from memory.service import Service

_FORM = (
    'POST {"query": "...", "variables": {...}} as application/json, with "operationName" if the '
    "query holds several operations."
)
_NOBODY = Caller(user="", role=Role.READ, workspaces=frozenset())


class Endpoint(GraphQL[Context, None]):
    def __init__(self, service: Service) -> None:
        super().__init__(schema, graphql_ide=None)
        self._service = service

    async def run(self, request: Any, *args: Any, **options: Any) -> Any:
        """Strawberry refuses a malformed request in plain text, which no GraphQL client reads."""
        try:
            response = await super().run(request, *args, **options)
        except HTTPException as error:
            return _malformed(request, error)
        if isinstance(response, Response) and response.media_type == JSON:
            response.headers["Content-Type"] = content_type(request)
            response.headers.add_vary_header("Accept")
        return response

    async def process_result(self, request: Request, result: ExecutionResult) -> Any:
        """Under the newer media type, an operation that never began has no `data`."""
        answer = await super().process_result(request, result)
        began = result.data is not None or any(error.path for error in result.errors or ())
        if not began and wants_graphql_response(request):
            answer.pop("data", None)
        return answer

    def create_response(self, response_data: Any, sub_response: Response) -> Response:
        response = super().create_response(response_data, sub_response)
        if "data" not in response_data:
            response.status_code = 400
        return response

    def should_render_graphql_ide(self, request: object) -> bool:
        """A browser's visit never comes here, so a GET with no query is told that it has none."""
        return False

    def parse_json(self, data: str | bytes) -> object:
        """The body, as bytes, or the variables in a query string."""
        try:
            decoded = json.loads(data)
        except (ValueError, RecursionError) as error:
            raise HTTPException(400, f"The request is not valid JSON: {error}") from None
        if isinstance(data, bytes) and not isinstance(decoded, dict):
            raise HTTPException(400, "The request's JSON is not one object")
        return decoded

    async def get_context(
        self, request: Request | WebSocket, response: Response | WebSocket
    ) -> Context:
        # A socket's key may come with its first message.
        caller = _NOBODY if isinstance(request, WebSocket) else caller_of(request)
        return Context(self._service, caller, workspace_of(request), request)

    async def on_ws_connect(self, context: Context) -> UnsetType:
        context.caller = caller_of(context.connection)
        return cast(UnsetType, UNSET)


def _malformed(request: Request, error: HTTPException) -> Response:
    note_error(request, BadQuery.code)
    cause = error.reason.encode(errors="replace").decode().rstrip(".")
    response = refusal(request, BadQuery(f"{cause}. {_FORM}"))
    response.status_code = error.status_code
    if request.method == "GET" and "not allowed when using GET" in cause:
        response.status_code, response.headers["Allow"] = 405, "POST"
    elif error.status_code == 405:
        response.headers["Allow"] = "GET, POST"
    return response
