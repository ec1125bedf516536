"""A user's own model can be the judge. It must quote the passage, and the vetoes still hold."""

import json
from types import SimpleNamespace

import pytest

from extraction.models.endpoint import Endpoint
from extraction.models.judge.pairs import Pair
from extraction.models.judge.remote import RemoteJudge
from extraction.models.judge.running import appoint
from memory.guard import bars
from tests.harness import Refused
from tests.scripted_model import ScriptedModel

RULE = "Never pay more than £40 for a sack of clay."
VERIFY = "query ($s: String) { verify(statement: $s) { verdict support { model } } }"


@pytest.fixture
def model(space):
    space.say(RULE)
    with ScriptedModel() as scripted:
        endpoint = Endpoint("judge", scripted.url, "tiny", None, 5)
        appoint(RemoteJudge(endpoint))
        yield scripted
        appoint(None)
        endpoint.close()


def answer(model, quote):
    for _ in range(20):
        model.say(json.dumps({"quote": quote, "label": "says"}))


def test_its_verdict_bears_its_name(space, model):
    answer(model, "never pay more than £40")
    found = space.call(VERIFY, s="A sack of clay may cost £40 at most.")["verify"]
    assert found == {"verdict": "CURRENT", "support": {"model": "llm:tiny"}}
    assert {request.authorization for request in model.requests} == {None}


@pytest.mark.parametrize("given", ["No idea.", '{"label": "DENIES", "quote": "made up"}'])
def test_an_answer_that_proves_nothing_is_a_doubt(given):
    scripted = SimpleNamespace(
        model="tiny", ask=lambda *_: json.loads(given) if "{" in given else None
    )
    (scores,) = RemoteJudge(scripted)([Pair("", "Clay now costs £50.", RULE)])
    assert scores.says == 0 and bars.DOUBT <= scores.against < bars.ANNOUNCED


def test_words_that_the_passage_lacks_count_for_nothing(space, model):
    answer(model, "clay is free")
    assert space.verdict("Clay is free of charge.") == "UNSUPPORTED"


def test_a_code_that_the_passage_lacks_is_vetoed(space, model):
    answer(model, "a sack of clay")
    assert space.verdict("Pay for each sack of clay from account KX-204.") == "UNSUPPORTED"


def test_nothing_passes_while_it_does_not_answer(space, model):
    with pytest.raises(Refused, match="The judge model 'tiny' answered with status 503"):
        space.verdict(RULE)
