"""An error as an HTTP response, in the shape that the door's clients expect."""

import re
from http import HTTPStatus

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, PlainTextResponse, Response

from api.access.rate import RateLimited
from api.graphql.media import content_type
from api.http.connections import first_segment
from graph import errors
from memory.agents import upstream

_STATUSES: dict[type[Exception], int] = {
    RateLimited: 429,
    upstream.ModelBusy: 429,
    upstream.ModelSlow: 504,
    upstream.ModelFailed: 502,
    errors.LimitExceeded: 413,
    errors.BadInput: 400,
    errors.Unauthenticated: 401,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.Conflict: 409,
    errors.Unavailable: 503,
}
_CAMEL_CASE = re.compile(r"(?<![\w'])(as|valid|stated|expected)(Of|At|From|To|Version)\b")


def status_for(error: Exception) -> int:
    if isinstance(error, upstream.Passed) and error.status:
        return error.status
    return next((code for kind, code in _STATUSES.items() if isinstance(error, kind)), 500)


def respelt(text: str) -> str:
    """Errors name arguments as GraphQL spells them. This is how MCP and chat do."""
    return _CAMEL_CASE.sub(lambda found: f"{found[1]}_{found[2].lower()}", text).replace(
        "source.stated_at", "stated_at"
    )


def openai_error(error: errors.ErstwhileError) -> upstream.Json:
    kind = "server_error" if status_for(error) >= 500 else "invalid_request_error"
    details = {"type": kind, "param": error.argument, "code": error.code.lower()}
    theirs = error.details if isinstance(error, upstream.Passed) else {}
    return {"error": {"message": str(error), **details, **theirs}}


def no_such_route(connection: HTTPConnection, error: Exception) -> Response:
    """OpenAI's clients look for an error object, whatever the path."""
    assert isinstance(error, HTTPException)
    if not _is_openai(connection):
        return PlainTextResponse(error.detail, error.status_code, error.headers)
    unknown = errors.NotFound(
        f"{error.detail}. Erstwhile offers POST /v1/chat/completions, POST /v1/responses "
        "and GET /v1/models."
    )
    unknown.code = HTTPStatus(error.status_code).name
    return JSONResponse(openai_error(unknown), error.status_code, error.headers)


def _is_openai(connection: HTTPConnection) -> bool:
    return first_segment(connection.scope["path"]) == "v1"


def refusal(connection: HTTPConnection, error: Exception) -> JSONResponse:
    assert isinstance(error, errors.ErstwhileError)
    status, headers = status_for(error), {}
    if status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    if status in (429, 503) and (wait := getattr(error, "retry_after", 5)) is not None:
        headers["Retry-After"] = str(wait)
    if _is_openai(connection):
        return JSONResponse(openai_error(error), status, headers)
    extensions = {"code": error.code} | ({"argument": error.argument} if error.argument else {})
    body = {"errors": [{"message": str(error), "extensions": extensions}]}
    return JSONResponse(body, status, headers, content_type(connection))
