"""Every door, as one ASGI application."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager

from anyio import to_thread
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.routing import BaseRoute, Route, WebSocketRoute

from api import chat
from api.access.gate import Gate
from api.access.keyring import Keyring, KeySource
from api.access.size import SizeLimit
from api.graphql.endpoint import Endpoint
from api.http import archives, dashboard, monitoring
from api.http.upload import import_route
from api.mcp.server import Server
from api.refusals import no_such_route, refusal
from api.settings import Settings
from extraction.files import MAX_UNPACKED_BYTES
from graph.errors import ErstwhileError
from memory.admin.keys import Keys
from memory.agents.upstream import Upstream
from memory.alerts.delivery import delivering
from memory.alerts.destinations import load_destinations
from memory.recall import uses
from memory.service import Service

# Each request takes a thread, and writers hold theirs while they wait for a workspace's lock.
# The driver's pool has 100 connections.
THREADS = 90


def create_app(
    service: Service, settings: Settings | None = None, keys: KeySource | None = None
) -> Starlette:
    settings = settings or Settings()
    keyring = Keyring(keys or Keys(service.database))
    destinations = load_destinations(settings.alerts_file)
    graphql = Endpoint(service)
    mcp = Server(writes=settings.mcp_writes)
    routes: list[BaseRoute] = [
        *dashboard.routes(),
        Route("/graphql", graphql),
        WebSocketRoute("/graphql", graphql),
        Route("/import", import_route, methods=["POST"]),
        mcp.route(),
        *chat.ROUTES,
        *archives.routes(service),
        *monitoring.ROUTES,
    ]

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        to_thread.current_default_thread_limiter().total_tokens = THREADS
        await keyring.required()
        async with aclosing(_upstream(settings)) as app.state.upstream, mcp.running():
            with delivering(service, destinations):
                yield
        # The last requests are answered, and the database is still open.
        await to_thread.run_sync(uses.flush)

    app = Starlette(
        routes=routes,
        middleware=_middleware(routes, settings, keyring),
        exception_handlers={ErstwhileError: refusal, 404: no_such_route, 405: no_such_route},
        lifespan=lifespan,
    )
    app.state.service, app.state.settings = service, settings
    app.state.destinations = destinations
    return app


def _upstream(settings: Settings) -> Upstream:
    key = settings.llm_key.get_secret_value() if settings.llm_key else None
    return Upstream(settings.llm_url, settings.llm_model, key, settings.llm_timeout)


def _middleware(routes: list[BaseRoute], settings: Settings, keyring: Keyring) -> list[Middleware]:
    """Outermost first. A listed origin can read its refusal, and no stranger's body is read."""
    origins = settings.cors_origins
    return [
        Middleware(monitoring.Monitor, [getattr(route, "path", "") for route in routes]),
        Middleware(
            CORSMiddleware,
            allow_origins=origins,
            allow_methods=["GET", "POST", "DELETE"],
            allow_headers=["*"],
            expose_headers=["Retry-After", "X-Request-Id", "Mcp-Session-Id"],
        ),
        Middleware(Gate, keyring, origins, settings.rate_limit),
        Middleware(SizeLimit, {"/import": MAX_UNPACKED_BYTES, "/restore": archives.LARGEST_EXPORT}),
    ]
