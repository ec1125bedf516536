"""What passes between a client and the upstream."""

import threading

import httpx
import openai
import pytest
from starlette.responses import HTMLResponse, JSONResponse

from api.app import create_app
from api.settings import Settings
from memory.recall import uses
from tests.api.agents.doors import ATLAS, KEY, MODEL, chat, openai_for, user
from tests.api.agents.upstream import chunk, completion
from tests.harness import Space, everything_stored, serving

QUIET = {"learn": False}
QUESTION = "What is the tracking API latency?"
CALL = {"id": "c1", "type": "function", "function": {"name": "ship", "arguments": '{"to": 1}'}}
TOOLS = [{"type": "function", "function": {"name": "ship", "parameters": {"type": "object"}}}]


def words(stream):
    return "".join(part.choices[0].delta.content or "" for part in stream)


def stored(database, space):
    uses.flush()
    return everything_stored(database, space.name)


def test_tagged_memory_goes_in_and_the_rest_passes_through(story, model):
    model.say("It is 100 ms.")
    answer = chat(story, QUESTION, QUIET, temperature=0.2, seed=7)
    assert (answer.choices[0].message.content, answer.usage.total_tokens) == ("It is 100 ms.", 10)
    [request] = model.requests
    system, *rest = request.body.pop("messages")
    assert request.body == {"model": MODEL, "temperature": 0.2, "seed": 7}
    assert request.headers["authorization"] == f"Bearer {KEY}"
    assert (system["role"], rest) == ("system", [user(QUESTION)])
    first = answer.erstwhile["memories"][0]
    assert "100 ms" in first["text"] and "200 ms" not in system["content"]
    assert first["tag"] in system["content"] and first["text"] in system["content"]


@pytest.mark.parametrize("content", ["Be brief.", [{"type": "text", "text": "Be brief."}]])
def test_memory_joins_the_clients_own_system_message(story, model, content):
    model.say("Fine.")
    picture = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
    asked = user([{"type": "text", "text": QUESTION}, picture])
    chat(story, [{"role": "system", "content": content}, asked], QUIET)
    assert model.requests[0].body["messages"][1:] == [asked]
    assert 0 <= str(model.prompt).index("Be brief.") < str(model.prompt).index("100 ms")


def test_a_follow_up_and_a_long_paste_still_recall(story, model):
    model.say("Fine.", "Fine.")
    earlier = [user(QUESTION), {"role": "assistant", "content": "Hm."}]
    for messages in ([*earlier, user("And now?")], [user(f"{'x' * 90_000} {QUESTION}")]):
        assert "100 ms" in chat(story, messages, QUIET).erstwhile["memories"][0]["text"]


def test_tool_calls_and_their_results_pass_through(story, model):
    model.reply(JSONResponse(completion("tool_calls", tool_calls=[CALL])))
    called = chat(story, "Ship it.", QUIET | {"verify": True}, tools=TOOLS)
    assert [call.to_dict() for call in called.choices[0].message.tool_calls] == [CALL]
    assert model.requests[0].body["tools"] == TOOLS
    assert "verification" not in called.erstwhile

    model.stream(chunk(tool_calls=[{"index": 0, **CALL}]), chunk("tool_calls"), "[DONE]")
    history = [
        user("Ship it."),
        {"role": "assistant", "content": None, "tool_calls": [CALL]},
        {"role": "tool", "tool_call_id": "c1", "content": "Shipped."},
    ]
    first, *_ = chat(story, history, QUIET, tools=TOOLS, stream=True)
    assert first.choices[0].delta.tool_calls[0].function.arguments == '{"to": 1}'
    assert model.requests[1].body["messages"][1:] == history


def test_a_stream_is_passed_on_as_it_comes(space, model):
    go_on = threading.Event()
    model.stream(chunk(content="One "), go_on, chunk("stop", content="twö"), "[DONE]")
    stream = chat(space, "Count.", stream=True)
    assert next(stream).choices[0].delta.content == "One "
    go_on.set()
    assert [part.choices[0].delta.content for part in stream] == ["twö"]


def test_hanging_up_stops_the_upstream(story, model):
    model.stream(chunk(content="One"), threading.Event())
    with chat(story, "Count.", QUIET, stream=True) as stream:
        next(stream)
    assert model.hung_up.wait(20)


def test_the_sdk_assembles_a_stream_that_carries_a_verdict(story, model):
    model.say(ATLAS)
    ours = {"erstwhile": QUIET | {"verify": True}}
    completions = openai_for(story).chat.completions
    with completions.stream(model="erstwhile", messages=[user("How?")], extra_body=ours) as stream:
        chunks = [event.chunk for event in stream if event.type == "chunk"]
        [choice] = stream.get_final_completion().choices
    assert (choice.message.content, choice.finish_reason) == (ATLAS, "stop")
    assert chunks[-1].erstwhile["verification"]["verdict"] == "STALE"


def test_an_answer_too_long_to_check_does_not_pass(story, model):
    model.say("Larkspur Logistics is based in Rotterdam. " * 600)
    answer = chat(story, "Where?", QUIET | {"verify": True})
    assert answer.erstwhile["verification"]["action"] == "REVIEW"


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("clock", ["as_of", "valid_at"])
def test_a_pinned_chat_leaves_the_database_unchanged(story, model, database, clock, stream):
    before = stored(database, story)
    model.say("Mika Oyelaran works at Larkspur Logistics.")
    told = f"Noor Haddad works at Larkspur Logistics. {QUESTION}"
    answer = chat(story, told, {clock: "2026-03-01", "verify": True}, stream=stream)
    report = (list(answer)[-1] if stream else answer).erstwhile
    assert report[clock].startswith("2026-03-01T23:59:59")
    assert report["memories"] and "pinned" in report["learned"]["skipped"]
    assert "2026-03-01" in model.prompt
    assert stored(database, story) == before


@pytest.mark.parametrize(
    ("ours", "named"),
    [
        ({"as_of": "last July"}, "as_of"),
        ({"as_of": "2026-02-30"}, "as_of"),
        ({"as_of": ""}, "as_of"),
        ({"as_of": 20260731}, "as_of"),
        ({"as_of": "2999-01-01"}, "as_of"),
        ({"valid_at": "2026-07-31T09:00:00"}, "valid_at"),
        ({"asOf": "2026-07-31"}, "asOf"),
        ({"learn": "no"}, "learn"),
        ({"budget": -1}, "budget"),
    ],
)
def test_a_bad_option_is_a_400_before_any_upstream_call(story, model, ours, named):
    with pytest.raises(openai.BadRequestError) as refused:
        chat(story, QUESTION, ours, stream=True)
    assert refused.value.type == "invalid_request_error"
    assert refused.value.param == f"erstwhile.{named}"
    assert model.requests == []


@pytest.mark.parametrize(
    "body",
    [
        "{",
        "[]",
        '{"model": "erstwhile", "messages": []}',
        '{"model": "erstwhile", "messages": ["Hi"]}',
        '{"model": "erstwhile", "messages": [{"role": "user", "content": 7}]}',
        '{"model": "erstwhile", "messages": [{"role": "user"}], "as_of": "2026-07-31"}',
    ],
)
def test_a_malformed_request_is_a_400(story, model, body):
    headers = story.headers | {"Content-Type": "application/json"}
    response = httpx.post(f"{story.url}/v1/chat/completions", content=body, headers=headers)
    assert (response.status_code, model.requests) == (400, [])
    assert response.json()["error"]["message"]


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("theirs", "code", "status", "ours", "says"),
    [
        (429, None, 429, "model_rate_limited", "Not for"),
        (429, "insufficient_quota", 429, "insufficient_quota", "Not for"),
        (403, "RegionNotSupported", 403, "RegionNotSupported", "Not for"),
        (503, "overloaded", 503, "overloaded", "Not for"),
        (500, None, 500, "model_failed", "status 500: Not for"),
        (401, "invalid_api_key", 502, "model_failed", "ERSTWHILE_LLM_KEY"),
        (400, "context_length_exceeded", 400, "context_length_exceeded", "Not for"),
    ],
)
def test_an_upstream_error_is_told(space, model, stream, theirs, code, status, ours, says):
    model.fail(theirs, f"Not for {KEY}, sk-ups****cret.", {"Retry-After": "17"}, code=code)
    with pytest.raises(openai.APIStatusError, match=says) as failed:
        chat(space, "Noor Haddad works at Acme.", stream=stream)
    response = failed.value.response
    assert (response.status_code, failed.value.code) == (status, ours)
    assert response.headers.get("Retry-After") == ("17" if status in (429, 503) else None)
    assert "cret" not in response.text
    assert space.call("{ sources { nodes { id } } }")["sources"]["nodes"] == []


@pytest.mark.parametrize("bearer", [chunk() | {"choices": []}, chunk("stop")])
def test_a_streams_usage_comes_once_and_last_beside_the_report(story, model, bearer):
    usage = completion()["usage"]
    model.stream(chunk(content="It is"), chunk(content=" so."), bearer | {"usage": usage}, "[DONE]")
    *parts, last = chat(story, QUESTION, QUIET, stream=True, stream_options={"include_usage": True})
    assert words(parts) == "It is so." and not any(part.usage for part in parts)
    assert last.usage.total_tokens == 10 and last.erstwhile["memories"]


def test_an_unknown_path_or_method_gets_an_openai_error(story):
    with pytest.raises(openai.NotFoundError, match="/v1/chat/completions") as missing:
        openai_for(story).embeddings.create(model="erstwhile", input="Hello")
    assert (missing.value.type, missing.value.code) == ("invalid_request_error", "not_found")
    wrong = httpx.get(f"{story.url}/v1/chat/completions")
    assert (wrong.status_code, wrong.json()["error"]["code"]) == (405, "method_not_allowed")


@pytest.mark.parametrize("stream", [False, True])
def test_a_page_is_not_taken_for_an_answer(story, model, stream):
    model.reply(HTMLResponse("<h1>Sign in</h1>"))
    with pytest.raises(openai.APIStatusError) as failed:
        chat(story, QUESTION, QUIET, stream=stream)
    assert failed.value.status_code == 502


@pytest.mark.parametrize(
    ("last", "says"), [([], "ended before"), ([{"error": {"message": "Overloaded"}}], "Overloaded")]
)
def test_a_stream_that_breaks_off_is_an_error(story, model, last, says):
    model.stream(chunk(content="It is"), *last)
    with pytest.raises(openai.APIError, match=says):
        words(chat(story, QUESTION, QUIET, stream=True))


def test_an_upstream_that_is_down_or_slow_is_told(story, service, model, no_model):
    model.reply_after(late := threading.Event(), completion(content="Late."))
    for upstream, status in ((no_model, 502), (model.url, 504)):
        settings = Settings(llm_url=upstream, llm_model=MODEL, llm_timeout=0.2)
        with serving(create_app(service, settings)) as url:
            with pytest.raises(openai.APIStatusError, match="ERSTWHILE_LLM_") as failed:
                chat(Space(url, story.name), QUESTION)
            assert failed.value.status_code == status
    late.set()


def test_nothing_meant_for_openai_goes_to_the_endpoint(story, service, model, monkeypatch):
    for name in ("API_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "meant-for-openai")
    model.say("Fine.")
    with serving(create_app(service, Settings(llm_url=model.url, llm_model=MODEL))) as url:
        chat(Space(url, story.name), QUESTION, QUIET)
    headers = model.requests[0].headers
    assert "authorization" not in headers and "meant-for-openai" not in str(headers)


def test_nothing_is_sent_until_the_operator_names_a_model(story, service, model):
    with serving(create_app(service, Settings(llm_url=model.url))) as url:
        unset = Space(url, story.name)
        assert [offered.id for offered in openai_for(unset).models.list()] == ["erstwhile"]
        for name in ("erstwhile", "larger"):
            with pytest.raises(openai.APIStatusError, match="Set ERSTWHILE_LLM_MODEL"):
                chat(unset, QUESTION, model=name)
    assert model.requests == []


def test_the_upstreams_other_models_can_be_named(story, model):
    models = openai_for(story).models
    assert [offered.id for offered in models.list()] == ["erstwhile", MODEL, "larger"]
    assert models.retrieve("erstwhile").id == "erstwhile"
    model.say("Fine.")
    chat(story, QUESTION, QUIET, model="larger")
    assert model.requests[0].body["model"] == "larger"


def test_a_key_opens_its_workspace_only_and_is_not_passed_on(story, model, keyed_agent_url, keys):
    def ask(key, ours=QUIET):
        return chat(Space(keyed_agent_url, story.name, key), QUESTION, ours)

    key = keys.add("ann", "READ", [story.name])
    with pytest.raises(openai.AuthenticationError):
        ask(None)
    with pytest.raises(openai.PermissionDeniedError):
        ask(key, {"workspace": "default"})
    assert model.requests == []
    model.say("Fine.")
    assert ask(key, None).erstwhile["learned"]["skipped"] == "This key may only read."
    assert key not in str(model.requests[0].headers)
