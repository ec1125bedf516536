"""Where calls go: to a mirror if one is set, and never to a proxy if they are for this machine.

A proxy cannot reach this machine's loopback, and would be handed the key.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import IPv6Address, ip_address
from typing import Any
from urllib.parse import urlsplit

import httpx

from graph.errors import BadInput

# As the target of a connection, "any address" is this machine.
_ANY_ADDRESS = ("0.0.0.0", "::")


def conda_channel() -> str:
    return os.environ.get("ERSTWHILE_CONDA_MIRROR") or "conda-forge"


def is_loopback(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host.lower() == "localhost"
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        return address.ipv4_mapped.is_loopback
    return address.is_loopback


def stays_here(url: str) -> bool:
    try:
        host = (urlsplit(url).hostname or "").removesuffix(".")
    except ValueError:
        return False
    return is_loopback(host) or host.endswith(".localhost") or host in _ANY_ADDRESS


def client_for(url: str, **options: Any) -> httpx.Client:
    """For calls to that host alone. Given a transport, httpx reads no proxy setting."""
    transport = httpx.HTTPTransport() if stays_here(url) else None
    with _naming_a_bad_proxy():
        return httpx.Client(transport=transport, **options)


def async_client_for(url: str, limits: httpx.Limits, **options: Any) -> httpx.AsyncClient:
    transport = httpx.AsyncHTTPTransport(limits=limits) if stays_here(url) else None
    with _naming_a_bad_proxy():
        return httpx.AsyncClient(transport=transport, limits=limits, **options)


@contextmanager
def _naming_a_bad_proxy() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        if "proxy" not in str(error):
            raise
        # Not httpx's words, which repeat the address.
        raise BadInput(
            "HTTP_PROXY, HTTPS_PROXY and ALL_PROXY must begin with http://, https://, socks5:// "
            "or socks5h://."
        ) from None
