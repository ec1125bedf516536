import threading

import pytest
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from api.warming import warm
from graph.store import health, migrations
from memory.access import Caller
from memory.admin import status
from memory.admin.status import State
from memory.recall import uses
from tests.harness import everything_stored, serving


@pytest.fixture(scope="module")
def llm_url():
    def models(request):
        known = request.headers.get("authorization") == "Bearer right"
        return JSONResponse({"data": [{"id": "small:latest"}]}, 200 if known else 401)

    with serving(Starlette(routes=[Route("/v1/models", models)])) as address:
        yield f"{address}/v1"


def test_every_part_answers(space):
    found = space.call("{ system { status { ok checks { name state } } } }")["system"]["status"]
    states = {check["name"]: check["state"] for check in found["checks"]}
    assert found["ok"]
    assert states.items() >= dict.fromkeys(("neo4j", "indexes", "language"), "OK").items()


@pytest.mark.parametrize(
    ("model", "key", "state", "words"),
    [
        ("small", "right", State.OK, "offers"),
        ("large", "right", State.FAILING, "does not list"),
        ("small", "wrong", State.FAILING, "401"),
        (None, None, State.OFF, "Optional"),
    ],
)
def test_the_language_model_is_really_asked(llm_url, model, key, state, words):
    check = status.check_llm(llm_url, model, key)
    assert check.state == state
    assert words in check.detail


def test_a_missing_index_is_named(service, monkeypatch):
    monkeypatch.setitem(migrations.MIGRATIONS, 999, ["CREATE INDEX never_made IF NOT EXISTS"])
    _, indexes = status.check_store(service.database)
    assert indexes.state == State.FAILING
    assert "never_made is missing" in indexes.detail


def test_an_old_server_is_refused_by_its_version(database, monkeypatch):
    monkeypatch.setattr(health, "OLDEST_RELEASE", (2999, 1))
    with pytest.raises(status.Unavailable, match=r"This Neo4j is 20\d\d.* needs 2999.01"):
        health.require_recent_server(database)


def test_warming_reads_and_leaves_no_trace(space, service, database, monkeypatch, caplog):
    space.say("The Acme fee is $5k.")
    space.say("The Acme fee is now $6k.")
    latest = [service.session(Caller(), space.name).workspace]
    monkeypatch.setattr(service, "workspaces", lambda _: latest)
    before, asked, read = everything_stored(database, space.name), [], database.read
    monkeypatch.setattr(database, "read", lambda q, **given: asked.append(q) or read(q, **given))
    warm(service, threading.Event())
    uses.flush()
    assert any("VECTOR INDEX" in query for query in asked)
    assert "failed" not in caplog.text
    assert everything_stored(database, space.name) == before
