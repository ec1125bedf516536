import pytest
from starlette.requests import HTTPConnection

from api.access.sites import require_local, require_own_site
from graph.errors import Forbidden


def request(peer="127.0.0.1", host="localhost:8765", **headers):
    pairs = [
        (k.replace("_", "-").encode(), v.encode()) for k, v in {"host": host, **headers}.items()
    ]
    return HTTPConnection({"type": "http", "client": (peer, 50000), "headers": pairs})


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:8765", "127.0.0.1:8765", "[::1]:8765"])
@pytest.mark.parametrize("peer", ["127.0.0.1", "::1", "::ffff:127.0.0.1"])
def test_this_machine_is_local(host, peer):
    assert require_local(request(peer, host)) is None


@pytest.mark.parametrize(
    "foreign",
    [
        {"host": "other.example"},
        {"host": "localhost.other.example:8765"},
        {"host": "127.0.0.1.other.example"},
        {"host": "other.example@localhost"},
        {"host": "localhost/other.example"},
        {"host": "[::1"},
        {"host": ""},
        {"peer": "192.0.2.7"},
        {"x_forwarded_for": "127.0.0.1"},
        {"forwarded": "for=192.0.2.7"},
    ],
    ids=str,
)
def test_anything_else_is_not(foreign):
    with pytest.raises(Forbidden, match="keys create"):
        require_local(request(**foreign))


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"origin": "http://localhost:8765", "sec_fetch_site": "same-origin"},
        {"referer": "http://localhost:8765/timeline?x=1"},
        {"sec_fetch_site": "none"},
        {"host": "memory.example", "origin": "https://memory.example"},
        {"origin": "https://app.example", "sec_fetch_site": "cross-site"},
    ],
    ids=str,
)
def test_programs_own_pages_and_listed_origins_pass(headers):
    assert require_own_site(request(**headers), ["https://app.example"]) is None


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "https://other.example"},
        {"origin": "http://app.example"},
        {"origin": "http://localhost:3000"},
        {"origin": "null"},
        {"referer": "https://other.example/form"},
        {"sec_fetch_site": "cross-site"},
        {"sec_fetch_site": "same-site"},
    ],
    ids=str,
)
def test_other_sites_are_refused(headers):
    with pytest.raises(Forbidden, match="ERSTWHILE_CORS_ORIGINS"):
        require_own_site(request(**headers), ["https://app.example"])
