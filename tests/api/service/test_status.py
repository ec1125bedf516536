from datetime import timedelta

import pytest
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from api import warming
from graph.store import database as store
from graph.store import health, migrations
from memory.access import Caller
from memory.admin import scratch, status
from memory.admin.status import State
from memory.recall import uses
from memory.session import Session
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


def test_warming_writes_judges_and_reads_and_leaves_no_trace(
    space, service, database, monkeypatch, caplog
):
    space.say("The Acme fee is $5k.")
    space.say("The Acme fee is now $6k.")
    latest = [service.session(Caller(), space.name).workspace]
    monkeypatch.setattr(service, "workspaces", lambda _: latest)
    before, asked, current = everything_stored(database, space.name), [], store._current
    monkeypatch.setattr(store, "_current", lambda query: asked.append(query) or current(query))
    names = []
    monkeypatch.setattr(warming, "Session", lambda *a: names.append(a[2]) or Session(*a))
    warming.warm(service)
    uses.flush()
    for part in ("VECTOR INDEX", "CREATE (n:Version:Memory", "CREATE (n:Version:Withdrawal"):
        assert any(part in query for query in asked)
    assert "failed" not in caplog.text
    assert everything_stored(database, space.name) == before
    assert everything_stored(database, names[0]) == []


def test_a_scratch_workspace_is_not_listed_and_one_left_by_a_kill_goes_later(
    service, database, monkeypatch
):
    killed = scratch.scratch_workspace(database)
    name = killed.__enter__()
    assert name not in [each.name for each in service.workspaces(Caller())]
    with scratch.scratch_workspace(database):
        pass
    assert everything_stored(database, name)
    monkeypatch.setattr(scratch, "SILENCE", timedelta(0))
    with scratch.scratch_workspace(database):
        pass
    assert everything_stored(database, name) == []
