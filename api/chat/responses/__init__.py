"""POST /v1/responses. It is put to the model as a chat completion, which every endpoint takes."""

import json
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from typing import TypeVar

from starlette.requests import Request
from starlette.responses import Response

from api.chat.exchanging import Turn, event_stream
from api.chat.request import read_request
from api.chat.responses.answer import Answer
from api.chat.responses.asking import ResponsesRequest, as_chat
from api.http.connections import caller_of
from api.refusals import openai_error
from graph.errors import ErstwhileError
from memory.agents.upstream import Json, ModelRefused

T = TypeVar("T")


async def responses(request: Request) -> Response:
    caller_of(request)
    asked, body = read_request(ResponsesRequest, await request.body())
    turn = await Turn.recalled(request, as_chat(asked, body), asked.erstwhile)
    answer = Answer(body, turn.body["model"])
    if asked.stream:
        return event_stream(_events(turn, answer, await _with_either_limit(turn, turn.begun)))
    answer.take(await _with_either_limit(turn, turn.whole))
    whole = answer.finish(await turn.report())[-1]["response"]
    return Response(json.dumps(whole), media_type="application/json")


async def _with_either_limit(turn: Turn, ask: Callable[[], Awaitable[T]]) -> T:
    """Some servers know only max_tokens, and some models refuse it."""
    try:
        return await ask()
    except ModelRefused as refusal:
        if "max_completion_tokens" not in str(refusal) or "max_tokens" not in turn.body:
            raise
    turn.body["max_completion_tokens"] = turn.body.pop("max_tokens")
    return await ask()


async def _events(
    turn: Turn, answer: Answer, chunks: AsyncGenerator[Json, None]
) -> AsyncGenerator[str, None]:
    try:
        async with aclosing(chunks):
            async for chunk in chunks:
                yield _written(answer.take(chunk))
        yield _written(answer.finish(await turn.report()))
    except ErstwhileError as error:
        yield _written(answer.fail(openai_error(error)["error"]))


def _written(events: list[Json]) -> str:
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
