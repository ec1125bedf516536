"""An error as an HTTP response, in the shape that the door's clients expect."""

from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse

from api.access.rate import RateLimited
from graph import errors

_STATUSES: dict[type[Exception], int] = {
    RateLimited: 429,
    errors.LimitExceeded: 413,
    errors.BadInput: 400,
    errors.Unauthenticated: 401,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.Conflict: 409,
    errors.Unavailable: 503,
}


def status_for(error: Exception) -> int:
    return next((code for kind, code in _STATUSES.items() if isinstance(error, kind)), 500)


def refusal(connection: HTTPConnection, error: Exception) -> JSONResponse:
    assert isinstance(error, errors.ErstwhileError)
    status, headers = status_for(error), {}
    if status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    if status in (429, 503):
        headers["Retry-After"] = str(getattr(error, "retry_after", 5))
    if connection.scope["path"].startswith("/v1/"):
        kind = "server_error" if status >= 500 else "invalid_request_error"
        details = {"type": kind, "param": error.argument, "code": error.code.lower()}
        return JSONResponse({"error": {"message": str(error), **details}}, status, headers)
    extensions = {"code": error.code} | ({"argument": error.argument} if error.argument else {})
    body = {"errors": [{"message": str(error), "extensions": extensions}]}
    return JSONResponse(body, status, headers)
