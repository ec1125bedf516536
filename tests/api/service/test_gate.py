"""Hosts, origins, keys and the rate limit, over real HTTP and WebSockets."""

import json

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from api.access import keyring
from api.app import create_app
from api.settings import Settings
from tests.harness import Refused, Space, claim, serving, source

WHO = {"query": "{ system { caller { user role } } }"}
LISTED = "https://app.example"
http = httpx.Client()


def bearer(secret):
    return {"Authorization": f"Bearer {secret}"}


def code(response):
    return response.status_code, response.json()["errors"][0]["extensions"]["code"]


def socket(url, **options):
    address = f"{url.replace('http', 'ws')}/graphql"
    return connect(address, subprotocols=["graphql-transport-ws"], **options)


def greet(connection, **payload):
    connection.send(json.dumps({"type": "connection_init", "payload": payload}))
    return json.loads(connection.recv(10))["type"]


def ask(connection, id_="1"):
    connection.send(json.dumps({"type": "subscribe", "id": id_, "payload": WHO}))
    answer, _complete = json.loads(connection.recv(10)), connection.recv(10)
    return answer["payload"]["data"]["system"]["caller"]["user"]


@pytest.fixture(scope="module")
def strict_url(service, keys):
    settings = Settings(cors_origins=[LISTED], rate_limit=3)
    with serving(create_app(service, settings, keys)) as address:
        yield address


def test_without_keys_the_caller_is_the_local_admin(url):
    # Clients of the chat endpoint send a key whether or not one is needed.
    answer = http.post(f"{url}/graphql", json=WHO, headers=bearer("unused")).json()
    assert answer["data"]["system"]["caller"] == {"user": "local", "role": "ADMIN"}
    with socket(url) as connection:
        assert (greet(connection), ask(connection)) == ("connection_ack", "local")


@pytest.mark.parametrize("path", ["/", "/graphql", "/mcp", "/healthz", "/metrics"])
def test_without_keys_a_foreign_host_is_refused(url, path):
    assert code(http.get(url + path, headers={"Host": "other.example"})) == (403, "FORBIDDEN")


@pytest.mark.parametrize("path", ["/graphql", "/import", "/mcp"])
def test_a_form_on_another_site_is_refused(url, path):
    response = http.post(url + path, files={"file": b"x"}, headers={"Origin": LISTED})
    assert code(response) == (403, "FORBIDDEN")
    assert "access-control-allow-origin" not in response.headers


def test_a_link_on_another_site_runs_no_query(url):
    headers = {"Sec-Fetch-Site": "cross-site", "Accept": "text/html"}
    assert code(http.get(f"{url}/graphql", params=WHO, headers=headers)) == (403, "FORBIDDEN")


def test_a_socket_from_another_site_is_refused(url):
    with pytest.raises(InvalidStatus, match="403"):
        socket(url, origin="https://other.example")


def test_a_socket_to_a_foreign_host_is_refused(url):
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    upgrade |= {"Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==", "Host": "other.example"}
    assert http.get(f"{url}/graphql", headers=upgrade).status_code == 403


@pytest.mark.parametrize("headers", [{}, bearer("erst_unknown"), {"Authorization": "Basic eA=="}])
@pytest.mark.parametrize("path", ["/graphql", "/import", "/mcp", "/metrics"])
def test_with_keys_every_door_needs_one(keyed_url, path, headers):
    response = http.post(keyed_url + path, json=WHO, headers=headers)
    assert code(response) == (401, "UNAUTHENTICATED")
    assert response.headers["www-authenticate"] == "Bearer"


def test_asking_for_a_page_does_not_get_a_query_past_the_gate(keyed_url):
    response = http.get(f"{keyed_url}/graphql", params=WHO, headers={"Accept": "text/html"})
    assert code(response) == (401, "UNAUTHENTICATED")


def test_chat_is_refused_in_its_own_shape(keyed_url):
    assert http.get(f"{keyed_url}/v1/models").json()["error"]["code"] == "unauthenticated"


def test_probes_need_no_key_and_metrics_do(keyed_url, keys):
    named = {"Host": "memory.example"}
    assert http.get(f"{keyed_url}/healthz", headers=named).status_code == 200
    assert http.get(f"{keyed_url}/readyz", headers=named).status_code in (200, 503)
    assert http.get(f"{keyed_url}/metrics").status_code == 401
    text = http.get(f"{keyed_url}/metrics", headers=bearer(keys.add("ops", "READ"))).text
    assert 'erstwhile_requests_total{route="metrics",status="401"}' in text
    assert 'erstwhile_up{part="neo4j"} 1.0' in text


def test_a_socket_takes_its_key_from_a_header_or_its_first_message(keyed_url, keys):
    with socket(keyed_url, additional_headers=bearer(keys.add("ann"))) as connection:
        assert (greet(connection), ask(connection)) == ("connection_ack", "ann")
    with socket(keyed_url) as connection:
        greet(connection, **bearer(keys.add("bo")))
        assert ask(connection) == "bo"
    with socket(keyed_url) as connection, pytest.raises(ConnectionClosed, match="4401"):
        greet(connection)


def test_revoking_a_key_ends_its_socket(keyed_url, keys, monkeypatch):
    monkeypatch.setattr(keyring, "FRESH_SECONDS", 0)
    secret = keys.add("ann")
    with socket(keyed_url) as connection:
        greet(connection, **bearer(secret))
        assert ask(connection) == "ann"
        keys.revoke(secret)
        with pytest.raises(ConnectionClosed, match=r"4401.*revoked"):
            ask(connection, "2")


def test_a_listed_origin_may_call_and_can_read_a_refusal(strict_url, keys):
    asking = {"Access-Control-Request-Method": "POST"}
    asking |= {"Access-Control-Request-Headers": "authorization, x-workspace"}
    url, origin = f"{strict_url}/graphql", {"Origin": LISTED}
    responses = [
        http.options(url, headers=origin | asking),
        http.post(url, json=WHO, headers=origin | bearer(keys.add("ann"))),
        http.post(url, json=WHO, headers=origin),
    ]
    assert [response.status_code for response in responses] == [200, 200, 401]
    assert {response.headers["access-control-allow-origin"] for response in responses} == {LISTED}
    assert http.options(url, headers={"Origin": "https://other.example"} | asking).is_error


def test_the_rate_limit_is_for_each_key_and_counts_socket_messages(strict_url, keys):
    url, busy = f"{strict_url}/graphql", bearer(keys.add("ann"))
    responses = [http.post(url, json=WHO, headers=busy) for _ in range(4)]
    assert [response.status_code for response in responses] == [200, 200, 200, 429]
    assert code(responses[-1]) == (429, "RATE_LIMITED")
    assert 0 < int(responses[-1].headers["retry-after"]) <= 20
    assert http.post(url, json=WHO, headers=bearer(keys.add("ann"))).status_code == 200
    with socket(strict_url) as connection, pytest.raises(ConnectionClosed, match="4429"):
        greet(connection, **busy)


def test_roles_and_kinds(keyed_url, keys, space):
    def holder(role, kind="PERSON"):
        return Space(keyed_url, space.name, keys.add("ann", role, [space.name], kind))

    job = claim("Mara", "works_at", "Acme")
    with pytest.raises(Refused, match="needs the write role"):
        holder("READ").state(job)
    with pytest.raises(Refused, match="may speak as SYNC at most"):
        holder("WRITE", "SYNC").state(job)
    with pytest.raises(Refused, match="recordedAt needs the admin role"):
        holder("REVIEW").state(job, at="2026-01-01")
    with pytest.raises(Refused, match="all workspaces"):
        holder("ADMIN").call("{ system { keys { id } } }")
    assert holder("READ").verdict(job) == "UNSUPPORTED"
    holder("WRITE", "SYNC").state(job, by=source("SYNC"))
    assert holder("READ").verdict(job) == "CURRENT"


def test_an_agents_key_cannot_overwrite_a_persons_record(keyed_url, keys, space):
    job = claim("Mara", "works_at", "Acme")
    space.state(job, by=source(externalId="note-1"))
    agent = Space(keyed_url, space.name, keys.add("bot", "WRITE", [space.name], "AGENT"))
    agent.state(claim("Jon", "uses", "Atlas"), by=source("AGENT", externalId="note-1"))
    assert space.verdict(job) == "CURRENT"
