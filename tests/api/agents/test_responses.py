"""/v1/responses, through the official client, which also checks each shape."""

import asyncio
import threading

import openai
import pytest
from openai.types.responses import Response, ResponseStreamEvent
from pydantic import BaseModel, TypeAdapter
from starlette.responses import JSONResponse

from api.app import create_app
from api.settings import Settings
from tests.api.agents.doors import ATLAS, MODEL, openai_for, user
from tests.api.agents.upstream import chunk, completion
from tests.harness import Space, serving

QUESTION = "What is the tracking API latency?"
TOOL = {"type": "function", "name": "ship", "parameters": {"type": "object"}, "strict": False}
EVENT = TypeAdapter(ResponseStreamEvent)


def given(text=QUESTION, ours=None, **more):
    extra = {"erstwhile": {"learn": False} | (ours or {})}
    return {"model": "erstwhile", "input": text, "extra_body": extra, **more}


def respond(space, *args, **more):
    return openai_for(space).responses.create(**given(*args, **more))


def call(id_, arguments):
    return {"id": id_, "type": "function", "function": {"name": "ship", "arguments": arguments}}


def test_memory_goes_in_and_a_verdict_comes_out(story, model):
    model.say(ATLAS)
    told = [{"role": "developer", "content": "In English."}, user(QUESTION)]
    more = {"instructions": "Be brief.", "max_output_tokens": 50, "temperature": 0.2, "store": True}
    response = respond(story, told, {"verify": True}, **more)
    Response.model_validate(response.to_dict())
    assert (response.output_text, response.status) == (ATLAS, "completed")
    assert (response.usage.input_tokens, response.usage.output_tokens) == (7, 3)
    assert response.erstwhile["verification"]["verdict"] == "STALE"
    assert model.prompt.startswith("Be brief.\n\nIn English.") and "100 ms" in model.prompt
    [request] = model.requests
    assert request.body.pop("messages")[1:] == [user(QUESTION)]
    assert request.body == {"model": MODEL, "max_tokens": 50, "temperature": 0.2}


def test_it_learns_as_chat_does_unless_it_is_pinned(space, model):
    model.say("Noted.", "Noted.")
    job = "Noor Haddad works at Acme."
    respond(space, job, {"learn": True, "as_of": "2026-01-01"})
    assert space.verdict(job) == "UNSUPPORTED"
    *_, last = respond(space, job, {"learn": True}, stream=True)
    assert last.response.erstwhile["learned"]["added"] == [job] and space.verdict(job) == "CURRENT"


def test_the_sdk_assembles_a_stream_of_words_and_calls(story, model):
    model.stream(
        chunk(content="One "),
        go_on := threading.Event(),
        chunk(content="moment."),
        chunk(tool_calls=[{"index": 0, **call("c1", '{"to"')}]),
        chunk(tool_calls=[{"index": 0, "function": {"arguments": ": 1}"}}]),
        chunk("tool_calls", tool_calls=[{"index": 1, **call("c2", "{}")}]),
        chunk() | {"choices": [], "usage": completion()["usage"]},
        "[DONE]",
    )
    with openai_for(story).responses.stream(**given(tools=[TOOL])) as stream:
        for number, event in enumerate(stream):
            assert EVENT.validate_python(event.to_dict(warnings=False)).sequence_number == number
            if event.type == "response.output_text.delta":
                go_on.set()
        response = stream.get_final_response()
    assert (response.output_text, response.usage.total_tokens) == ("One moment.", 10)
    calls = [(item.call_id, item.arguments) for item in response.output[1:]]
    assert calls == [("c1", '{"to": 1}'), ("c2", "{}")]


def test_an_agent_of_the_agents_sdk_runs_its_tools_through_it(story, model):
    from agents import Agent, ModelSettings, OpenAIResponsesModel, RunConfig, Runner, function_tool

    @function_tool
    def ship(to: int) -> str:
        return f"Shipped to {to}."

    calls = [call("c1", '{"to": 1}'), call("c2", '{"to": 2}')]
    model.reply(JSONResponse(completion("tool_calls", tool_calls=calls)))
    model.say("Done.")
    client = openai.AsyncOpenAI(
        base_url=f"{story.url}/v1", api_key="-", default_headers=story.headers
    )
    quiet = ModelSettings(extra_body={"erstwhile": {"learn": False}})
    agent = Agent(
        "A", model=OpenAIResponsesModel("erstwhile", client), tools=[ship], model_settings=quiet
    )
    result = asyncio.run(Runner.run(agent, "Ship.", run_config=RunConfig(tracing_disabled=True)))
    assert result.final_output == "Done."
    assert model.requests[0].body["tools"][0]["function"]["name"] == "ship"
    assert model.requests[1].body["messages"][2:] == [
        {"role": "assistant", "content": None, "tool_calls": calls},
        *({"role": "tool", "tool_call_id": f"c{n}", "content": f"Shipped to {n}."} for n in (1, 2)),
    ]


def test_a_picture_and_a_schema_are_passed_on(story, model):
    class Latency(BaseModel):
        ms: int

    model.say('{"ms": 100}')
    picture = {"type": "input_image", "image_url": "data:image/png;base64,AAAA", "detail": "low"}
    asked = [user([{"type": "input_text", "text": QUESTION}, picture])]
    response = openai_for(story).responses.parse(**given(asked, text_format=Latency))
    assert response.output_parsed == Latency(ms=100)
    body = model.requests[0].body
    assert body["response_format"]["json_schema"]["schema"]["required"] == ["ms"]
    assert body["messages"][1]["content"][1]["image_url"]["url"] == picture["image_url"]


def test_a_refusal_and_a_cut_answer_are_told(story, model):
    model.reply(JSONResponse(completion(refusal="I will not.")))
    assert respond(story).output[0].content[0].refusal == "I will not."
    model.fail(400, "Use max_completion_tokens instead.", param="max_tokens")
    model.reply(JSONResponse(completion("length", content="It")))
    cut = respond(story, max_output_tokens=1)
    assert (cut.status, cut.incomplete_details.reason) == ("incomplete", "max_output_tokens")
    assert model.requests[-1].body["max_completion_tokens"] == 1


@pytest.mark.parametrize(
    ("more", "named"),
    [
        ({"previous_response_id": "resp_1"}, "previous_response_id"),
        ({"tools": [TOOL, {"type": "web_search"}]}, "tools[1]"),
        ({"text": []}, "input"),
        ({"text": [{"type": "item_reference", "id": "msg_1"}]}, "input[0]"),
        ({"text": [user("Hi"), {"type": "function_call_output"}]}, "input[1]"),
        ({"text": [user(7)]}, "input[0]"),
        ({"ours": {"as_of": "last July"}}, "erstwhile.as_of"),
    ],
)
def test_what_cannot_be_done_is_a_400_before_any_upstream_call(story, model, more, named):
    with pytest.raises(openai.BadRequestError) as refused:
        respond(story, **more)
    assert (refused.value.param, model.requests) == (named, [])


def test_a_model_that_refuses_fails_or_hangs(story, service, model):
    hasty = Settings(llm_url=model.url, llm_model=MODEL, llm_timeout=0.5)
    model.fail(429, "Out of credit.", code="insufficient_quota")
    with pytest.raises(openai.RateLimitError, match="Out of credit"):
        respond(story, stream=True)
    model.stream(chunk(content="It is"))
    seen = []
    with pytest.raises(openai.APIError, match="ended before"):
        seen.extend(respond(story, stream=True))
    assert seen[-1].type == "response.failed"
    with serving(create_app(service, hasty)) as url:
        model.stream(chunk(content="It is"), threading.Event())
        with pytest.raises(openai.APIError, match="ERSTWHILE_LLM_TIMEOUT"):
            list(respond(Space(url, story.name), stream=True))
