"""Serves the dashboard and GraphiQL. These files hold no memory, so they need no key."""

from pathlib import Path

from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Match, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

BUNDLE = Path(__file__).parents[1] / "static"

_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
DASHBOARD_POLICY = (
    f"{_POLICY}; style-src 'self'; font-src 'self'; require-trusted-types-for 'script'"
)
# GraphiQL's dialogs write style elements, and its stylesheet embeds its fonts.
GRAPHIQL_POLICY = f"{_POLICY}; style-src 'self' 'unsafe-inline'; font-src 'self' data:"

# The files keep their names from release to release, so a browser must ask whether they changed.
_HEADERS = {
    "Cache-Control": "no-cache",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def routes(bundle: Path = BUNDLE) -> list[BaseRoute]:
    """These go before the API's own route for /graphql, which gets all but a browser's visit."""
    assets = _Assets(directory=bundle / "assets", check_dir=False)
    return [
        Route("/", lambda _: _page(bundle, "index.html", DASHBOARD_POLICY)),
        _Visit("/graphql", lambda _: _page(bundle, "graphiql.html", GRAPHIQL_POLICY)),
        Mount("/assets", assets, middleware=[Middleware(GZipMiddleware, compresslevel=5)]),
    ]


def is_visit(scope: Scope) -> bool:
    """Whether a person opened the address in a browser, as opposed to sending a query to it."""
    if scope["type"] != "http" or scope["method"] != "GET":
        return False
    request = Request(scope)
    return "text/html" in request.headers.get("accept", "") and "query" not in request.query_params


class _Visit(Route):
    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        return super().matches(scope) if is_visit(scope) else (Match.NONE, {})


class _Assets(StaticFiles):
    async def check_config(self) -> None:
        """Without a bundle every asset is simply not found."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_HEADERS)
        # Windows takes types from its registry, where .js is often text/plain.
        if path.endswith(".js"):
            response.headers["Content-Type"] = "text/javascript; charset=utf-8"
        return response


def _page(bundle: Path, name: str, policy: str) -> Response:
    headers = {**_HEADERS, "Content-Security-Policy": policy, "Vary": "Accept"}
    if (bundle / name).exists():
        return FileResponse(bundle / name, headers=headers)
    return PlainTextResponse(_why_missing(bundle), status_code=503, headers=headers)


def _why_missing(bundle: Path) -> str:
    failure = bundle / "failure.txt"
    cause = failure.read_text(encoding="utf-8") if failure.exists() else "It was never built."
    return (
        "The dashboard and GraphiQL are not in this installation of Erstwhile. The API, the "
        "command line and the MCP server work without them.\n\n"
        f"{cause.strip()}\n\n"
        "To build them, mend that and install again:\n"
        "  in a clone:  uv sync --reinstall-package erstwhile\n"
        "  as a tool:   uv tool install --reinstall --no-cache, with the address that you used\n"
    )
