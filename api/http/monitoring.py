"""Health probes, Prometheus metrics, and a log line for each request."""

import asyncio
import logging
import secrets
import time
from collections.abc import Iterable

import prometheus_client as prometheus
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.http.connections import first_segment
from memory.admin.status import Check, State, check_store

log = logging.getLogger(__name__)

READY_SECONDS = 5
_QUIET = ("healthz", "readyz", "metrics")
_METHODS = ("GET", "HEAD", "POST", "OPTIONS", "DELETE")

# Labels come from fixed sets: none is a workspace, a user or anything else that a caller wrote.
REQUESTS = prometheus.Counter("erstwhile_requests", "HTTP requests.", ["route", "status"])
SECONDS = prometheus.Histogram("erstwhile_request_seconds", "Time to answer.", ["route"])
IN_PROGRESS = prometheus.Gauge("erstwhile_requests_in_progress", "HTTP requests being answered.")
GRAPHQL_ERRORS = prometheus.Counter("erstwhile_graphql_errors", "GraphQL errors.", ["code"])
GRAPHQL_FIELDS = prometheus.Counter(
    "erstwhile_graphql_fields", "Root fields asked for, such as verify or ingest.", ["field"]
)
UP = prometheus.Gauge("erstwhile_up", "1 if the part answered during this scrape.", ["part"])


async def healthz(_: Request) -> Response:
    return JSONResponse({"status": "alive"})


async def readyz(request: Request) -> Response:
    """The service listens only once it has loaded and warmed up, so only Neo4j is in question."""
    checks = await _store_checks(request)
    ready = all(check.state == State.OK for check in checks)
    body = {
        "status": "ready" if ready else "not ready",
        "checks": {c.name: c.state for c in checks},
    }
    return JSONResponse(body, 200 if ready else 503)


async def metrics(request: Request) -> Response:
    for check in await _store_checks(request):
        UP.labels(check.name).set(check.state == State.OK)
    return Response(prometheus.generate_latest(), media_type=prometheus.CONTENT_TYPE_LATEST)


async def _store_checks(request: Request) -> list[Check]:
    asking = asyncio.to_thread(check_store, request.app.state.service.database)
    try:
        return await asyncio.wait_for(asking, READY_SECONDS)
    except TimeoutError:
        return [Check(name, State.FAILING, "No answer in time.") for name in ("neo4j", "indexes")]


ROUTES = [Route("/healthz", healthz), Route("/readyz", readyz), Route("/metrics", metrics)]


def note_fields(connection: HTTPConnection, names: list[str]) -> None:
    """The root fields of an operation, by their names in the schema and not their aliases."""
    connection.state.fields = sorted(set(names))
    for name in names:
        GRAPHQL_FIELDS.labels(name).inc()


def note_error(connection: HTTPConnection, code: str) -> None:
    connection.state.codes = sorted({code, *getattr(connection.state, "codes", ())})
    GRAPHQL_ERRORS.labels(code).inc()


class Monitor:
    def __init__(self, app: ASGIApp, paths: Iterable[str]) -> None:
        self._app, self._routes = app, set(map(first_segment, paths)) - {""}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        first = first_segment(scope["path"])
        route = first if first in self._routes else "other"
        request_id, status, started = secrets.token_hex(8), 500, time.perf_counter()

        async def noting(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                _add_headers(MutableHeaders(scope=message), request_id)
            await send(message)

        try:
            with IN_PROGRESS.track_inprogress():
                return await self._app(scope, receive, noting)
        finally:
            _record(scope, route, status, time.perf_counter() - started, request_id)


def _add_headers(headers: MutableHeaders, request_id: str) -> None:
    headers["X-Request-Id"] = request_id
    headers.setdefault("X-Content-Type-Options", "nosniff")
    # Without keys, another site could frame the dashboard and borrow a person's clicks.
    headers.setdefault("X-Frame-Options", "SAMEORIGIN")
    # A cache does not know that answers differ by X-Workspace, or that they get erased.
    headers.setdefault("Cache-Control", "no-store")


def _record(scope: Scope, route: str, status: int, seconds: float, request_id: str) -> None:
    REQUESTS.labels(route, status).inc()
    SECONDS.labels(route).observe(seconds)
    state = scope.get("state", {})
    fields = {
        "request": request_id,
        "method": scope["method"] if scope["method"] in _METHODS else "other",
        "route": route,
        "status": status,
        "ms": round(seconds * 1000, 1),
        **{name: state[name] for name in ("key_id", "fields", "codes") if state.get(name)},
    }
    quiet = route in (*_QUIET, "other") and status < 400
    log.log(logging.DEBUG if quiet else logging.INFO, "request", extra={"fields": fields})
