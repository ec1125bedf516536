"""Keeps out other machines while there are no keys, and other sites' pages always.

A browser lends its place on loopback to any page that it shows, so being local is not enough.
"""

from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection

from graph.errors import Forbidden
from graph.network import is_loopback


def require_local(request: HTTPConnection) -> None:
    # A foreign Host on loopback is a page whose name was pointed here, or a proxy.
    host = _hostname(request.headers.get("host", ""))
    proxied = "forwarded" in request.headers or "x-forwarded-for" in request.headers
    if (
        proxied
        or not is_loopback(host)
        or not (request.client and is_loopback(request.client.host))
    ):
        raise Forbidden(
            "This service has no keys, so it answers only its own machine, directly and as "
            "localhost or 127.0.0.1. To serve others, run `erstwhile keys create`."
        )


def require_own_site(request: HTTPConnection, allowed_origins: Collection[str]) -> None:
    headers = request.headers
    # Images and links carry no Origin, nor do the forms of some old browsers.
    origin = headers.get("origin") or _origin_of(headers.get("referer", ""))
    site = headers.get("sec-fetch-site")
    if origin and origin.lower() in allowed_origins:
        return
    foreign = origin and origin.partition("://")[2].lower() != headers.get("host", "").lower()
    if foreign or site in ("cross-site", "same-site"):
        raise Forbidden(
            "Pages of other sites may not call this service. "
            "To allow one, add its origin to ERSTWHILE_CORS_ORIGINS."
        )


def _hostname(authority: str) -> str:
    try:
        parts = urlsplit(f"//{authority}")
    except ValueError:
        return ""
    return (parts.hostname or "") if parts.netloc == authority and "@" not in authority else ""


def _origin_of(url: str) -> str:
    return "/".join(url.split("/", 3)[:3])
