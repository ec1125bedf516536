import json
import time

import pytest

from extraction.claims.assist import Assistant
from memory.service import Service
from memory.writing import retrying
from tests.harness import assert_clean, claim
from tests.memory.review.test_inbox import GLOBEX, approve, inbox, waiting
from tests.scripted_model import ScriptedModel

ODD = "Fee-wise, Atlas: think $48k, friends."
FEE = claim("Atlas", "price_tag", value="$48k")
SUGGESTED = json.dumps({"claims": [FEE | {"quote": ODD}]})


@pytest.fixture(autouse=True)
def belief_still_follows_from_the_evidence(space):
    yield
    assert_clean(space)


def broken(*_):
    raise RuntimeError("ZEBRA")


def pending_sources(space):
    query = "{ pendingSources { nodes { error source { text pending } } } }"
    return space.call(query)["pendingSources"]["nodes"]


@pytest.fixture(autouse=True)
def own_workspace_only(space, monkeypatch):
    """The database may be shared with other tests' pending sources."""
    every = retrying.scopes_with_pending
    monkeypatch.setattr(
        retrying, "scopes_with_pending", lambda run: [s for s in every(run) if s[0] == space.name]
    )


@pytest.fixture
def model(service, monkeypatch):
    with ScriptedModel() as upstream:
        monkeypatch.setattr(service, "assistant", Assistant(upstream.url, "tiny"))
        yield upstream
        service.assistant.close()


@pytest.mark.parametrize(
    ("target", "step"),
    [("extraction.reader.parse", "Extraction"), ("extraction.models.embedding.embed", "Embedding")],
)
def test_a_failure_keeps_the_source_and_a_retry_adds_it_once(space, cli, target, step):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(target, broken)
        assert len(space.say("Mara works at Globex.")["pending"]) == 1
        assert cli("inbox", "retry").exit_code == 1
    assert pending_sources(space) == [
        {
            "error": f"{step} failed with RuntimeError.",
            "source": {"text": "Mara works at Globex.", "pending": True},
        }
    ]
    assert step in cli("inbox", "pending").stdout
    assert space.verdict(GLOBEX) == "UNSUPPORTED"
    assert [cli("inbox", "retry").stdout[:7] for _ in range(2)] == ["Read 1;", "Read 0;"]
    assert space.verify(GLOBEX)["memory"]["independentSources"] == 1
    assert pending_sources(space) == []


def test_a_service_started_later_retries_by_itself(space, database):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("extraction.models.embedding.embed", broken)
        space.state(GLOBEX, "2025-01-01", validTo="2025-06-01")
        space.say("Jon leads Atlas.", "2025-02-01", visibility="PERSONAL")
    with retrying.retrying(Service(database), every=0.02):
        deadline = time.monotonic() + 60
        while pending_sources(space) and time.monotonic() < deadline:
            time.sleep(0.05)
    assert (space.verdict(GLOBEX), space.verdict(claim("Jon", "leads", "Atlas"))) == (
        "STALE",
        "CURRENT",
    )


def test_retrying_waits_while_history_is_being_written(space, service):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("extraction.models.embedding.embed", broken)
        space.state(GLOBEX, "2025-01-01")
    retrier = retrying.Retrier(service)
    for day in ("2025-02-01", "2025-03-01"):
        space.say(f"Hello on {day}.", day)
        retrier.sweep()
    assert len(pending_sources(space)) == 1
    retrier.sweep()
    assert pending_sources(space) == []


def test_a_models_candidate_is_reviewed_even_where_nothing_else_is(space, model):
    space.call("mutation { setPolicy(review: NOTHING) { recordedAt } }")
    model.say(SUGGESTED)
    space.say(ODD)
    assert space.verdict(FEE) == "UNSUPPORTED"
    approve(space, waiting(space))
    assert space.verdict(FEE) == "CURRENT"
    made = space.call("{ reviews { nodes { assertion { byModel } } } }")["reviews"]["nodes"]
    assert made == [{"assertion": {"byModel": True}}]


def test_a_workspace_can_trust_the_model(space, model):
    space.call("mutation { setPolicy(trustModel: true) { recordedAt } }")
    model.say(SUGGESTED)
    space.say(ODD)
    assert space.verdict(FEE) == "CURRENT"


def test_the_model_is_not_asked_about_what_was_understood(space, model):
    space.say("Mara works at Globex.")
    assert (model.requests, space.verdict(GLOBEX)) == ([], "CURRENT")


def test_a_model_that_is_down_holds_nothing_else_back(space, model, cli):
    text = f"Mara works at Globex. {ODD}"
    space.say(text)
    assert "status 503" in pending_sources(space)[0]["error"]
    assert space.verdict(GLOBEX) == "CURRENT"
    assert cli("inbox", "retry").exit_code == 1
    before = len(inbox(space))
    model.say(SUGGESTED)
    assert cli("inbox", "retry").exit_code == 0
    assert (len(inbox(space)), pending_sources(space)) == (before + 1, [])
    assert space.verify(GLOBEX)["memory"]["independentSources"] == 1
