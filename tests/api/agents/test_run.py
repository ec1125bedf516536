import json
import threading

import pytest
from click.testing import CliRunner
from erstwhile_client import BadInput
from starlette.responses import JSONResponse

from api.app import create_app
from api.cli import main
from api.settings import Settings
from tests.api.agents.doors import ATLAS, MODEL, NOVA, environment, protected_run, run_events
from tests.api.agents.upstream import completion
from tests.harness import Space, claim, serving

CORRECTED = ["RECALL", "DRAFT", "VERIFY", "BLOCK", "REPLACE", "CORRECT", "VERIFY", "FINISH"]


def stages(steps):
    return [step["stage"] for step in steps]


def ending(steps):
    return steps[-1]["outcome"], steps[-1]["text"]


def command(space, *args):
    return CliRunner().invoke(main, ["run", *args], env=environment(space), catch_exceptions=False)


def test_with_no_model_the_stale_task_is_blocked_and_corrected(story, url):
    steps = protected_run(Space(url, story.name), ATLAS)
    assert stages(steps) == CORRECTED
    assert [step["number"] for step in steps] == list(range(1, 9))
    recalled, draft, verified, _, replaced, *_, finish = steps
    assert "Nova" in recalled["context"]["text"]
    assert draft["text"] == ATLAS and "ERSTWHILE_LLM_MODEL" in draft["summary"]
    assert verified["verification"]["verdict"] == "STALE"
    assert verified["verification"]["memory"]["source"]["author"] == "Operations handbook"
    swap = replaced["replacements"][0]
    assert "Atlas" in swap["stale"]["content"] and "Nova" in swap["current"]["content"]
    assert ending(steps) == ("CORRECTED", NOVA)
    assert "No model ran" in finish["summary"]
    assert not any(step["model"] for step in steps)


def test_a_model_that_is_down_is_done_without(story, service, no_model):
    with serving(create_app(service, Settings(llm_url=no_model, llm_model=MODEL))) as url:
        steps = protected_run(Space(url, story.name), ATLAS)
    assert ending(steps) == ("CORRECTED", NOVA)
    assert "No model ran" in steps[1]["summary"] and "did not answer" in steps[1]["summary"]


def test_a_model_that_refuses_fails_or_hangs_is_done_without(story, service, model):
    model.fail(400, "Too long.")
    model.reply(JSONResponse(completion(refusal="I cannot help with that.")))
    model.fail(500, "Out of memory.")
    model.reply_after(never := threading.Event(), completion(content=ATLAS))
    hasty = Settings(llm_url=model.url, llm_model=MODEL, llm_timeout=1)
    with serving(create_app(service, hasty)) as url:
        for cause in ("Too long.", "was empty", "Out of memory.", "ERSTWHILE_LLM_TIMEOUT"):
            steps = protected_run(Space(url, story.name), ATLAS)
            assert cause in steps[1]["summary"] and ending(steps) == ("CORRECTED", NOVA)
    never.set()


@pytest.mark.parametrize(
    ("task", "outcome", "text"),
    [
        (NOVA, "PASSED", NOVA),
        ("Give Tidewater Foods a 12% discount.", "REVIEW", None),
        ("Raise the Tidewater Foods credit limit to €50,000.", "REVIEW", None),
        ("Write a poem.", "REVIEW", None),
        ("The tracking API latency is 200 ms.", "CORRECTED", "The tracking API latency is 100 ms."),
        (
            "Joss Pemberton leads the Dispatch team.",
            "CORRECTED",
            "Wren Adeyemi leads the Dispatch team.",
        ),
        ("Joss Pemberton reports to Ines Calloway.", "BLOCKED", None),
    ],
)
def test_outcomes_without_a_model(story, model, task, outcome, text):
    assert ending(protected_run(story, task, useModel=False)) == (outcome, text)
    assert model.requests == []


def test_a_pinned_run_goes_by_what_was_believed_then(story):
    steps = protected_run(story, ATLAS, useModel=False, asOf="2026-03-01")
    assert ending(steps) == ("PASSED", ATLAS)
    assert "Nova" not in json.dumps(steps)


def test_a_relative_date_is_written_out(space):
    space.say("The Acme renewal is on 2 March 2026.", "2026-02-01T09:00:00Z")
    space.say("The Acme renewal has moved to tomorrow.", "2026-02-10T09:00:00Z")
    steps = protected_run(space, "The Acme renewal is on 2 March 2026.", useModel=False)
    assert ending(steps) == ("CORRECTED", "The Acme renewal is on 11 February 2026.")


def test_the_model_is_told_what_was_stale_and_corrects_it(story, model):
    model.say(ATLAS, f"<think>Atlas is gone.</think> {NOVA}")
    steps = protected_run(story, "Plan tonight's shift.")
    assert stages(steps) == CORRECTED
    assert ending(steps) == ("CORRECTED", NOVA)
    assert [step["model"] for step in steps if step["text"]] == [MODEL] * 3
    assert steps[0]["context"]["text"] in model.prompt
    assert "Nova" in model.requests[1].body["messages"][1]["content"]


def test_a_stale_task_is_blocked_even_if_the_draft_avoids_it(story, model):
    model.say(NOVA, NOVA)
    steps = protected_run(story, ATLAS)
    assert stages(steps) == CORRECTED
    assert steps[3]["verification"]["statement"] == ATLAS


@pytest.mark.parametrize("task", [ATLAS, NOVA, "Give Tidewater Foods a 12% discount."])
def test_a_true_draft_about_something_else_does_not_pass(story, model, task):
    model.say(*["Larkspur Logistics is based in Rotterdam."] * 2)
    assert ending(protected_run(story, task)) == ("REVIEW", None)


@pytest.mark.parametrize("most", [0, 1])
def test_corrections_are_bounded(story, model, most):
    model.say(*[ATLAS] * 9)
    steps = protected_run(story, ATLAS, maxCorrections=most)
    assert stages(steps).count("CORRECT") == most == len(model.requests) - 1
    assert ending(steps) == ("REVIEW", None)


@pytest.mark.parametrize(
    ("task", "draft"), [(ATLAS, f"Sure thing. {ATLAS}"), ("Plan tonight's shift.", ATLAS)]
)
def test_the_last_correction_is_made_for_a_model_that_takes_none(story, model, task, draft):
    model.say(*[draft] * 9)
    steps = protected_run(story, task)
    assert ending(steps) == ("CORRECTED", NOVA)
    own, made_for_it = (step for step in steps if step["stage"] == "CORRECT")
    assert (own["model"], made_for_it["model"], len(model.requests)) == (MODEL, None, 2)
    assert all("not the model's" in step["summary"] for step in (made_for_it, steps[-1]))


def test_a_model_that_fails_midway_is_not_credited_with_the_correction(story, model):
    model.say(ATLAS)
    model.fail(429)
    steps = protected_run(story, ATLAS)
    assert ending(steps) == ("CORRECTED", NOVA)
    assert steps[5]["model"] is None and "rate-limited" in steps[5]["summary"]


def test_steps_come_as_they_happen_and_see_what_changed_meanwhile(space, model):
    space.state(claim("Dana Whitlock", "works_at", "Acme"))
    go_on = threading.Event()
    model.reply_after(go_on, completion(content="Dana Whitlock works at Acme."))
    events = run_events(space, "Dana Whitlock works at Acme.")
    assert next(events)["stage"] == "RECALL"
    space.state(claim("Dana Whitlock", "works_at", "Acme"), stance="ENDS")
    go_on.set()
    assert ending(list(events)) == ("BLOCKED", None)


@pytest.mark.parametrize("given", [{"task": " "}, {"maxCorrections": 99}, {"asOf": "May"}])
def test_bad_input_is_named(story, model, given):
    with pytest.raises(BadInput, match=next(iter(given))):
        protected_run(story, **{"task": ATLAS} | given)
    assert model.requests == []


def test_the_command_prints_each_step(story):
    result = command(story, ATLAS, "--no-model")
    assert result.exit_code == 0
    assert [line.split()[0] for line in result.output.splitlines() if line[0] != " "] == CORRECTED
    assert result.output.endswith(f"> {NOVA}\n") and "No model ran" in result.output


@pytest.mark.parametrize(
    ("task", "code"),
    [
        ("Joss Pemberton reports to Ines Calloway.", 1),
        ("Give Tidewater Foods a 12% discount.", 3),
        ("Write a poem.", 4),
    ],
)
def test_the_command_exits_with_the_verdict(story, task, code):
    result = command(story, task, "--no-model", "--json")
    assert result.exit_code == code
    assert json.loads(result.output.splitlines()[-1])["text"] is None


def test_the_command_needs_a_key_for_the_workspace(story, keyed_agent_url, keys):
    def with_key(key):
        return command(Space(keyed_agent_url, story.name, key), NOVA, "--no-model")

    assert with_key(keys.add("ann", "READ", [story.name])).exit_code == 0
    stranger = with_key(keys.add("bob", "ADMIN", ["elsewhere"]))
    assert stranger.exit_code == 2 and "not for the workspace" in stranger.output
    assert with_key(None).exit_code == 2
