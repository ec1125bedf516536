"""POST /v1/chat/completions."""

import json
from collections.abc import AsyncGenerator
from contextlib import aclosing

from starlette.requests import Request
from starlette.responses import Response

from api.chat.exchanging import Turn, event_stream
from api.chat.request import ChatRequest, read_request
from api.http.connections import caller_of
from api.refusals import openai_error
from graph.errors import ErstwhileError
from memory.agents.upstream import Json, words_of


async def completions(request: Request) -> Response:
    caller_of(request)
    asked, body = read_request(ChatRequest, await request.body())
    turn = await Turn.recalled(request, body, asked.erstwhile)
    if asked.stream:
        return event_stream(_events(turn, await turn.begun(), reports=asked.erstwhile is not None))
    completion = await turn.whole() | await turn.report()
    return Response(json.dumps(completion), media_type="application/json")


async def _events(
    turn: Turn, chunks: AsyncGenerator[Json, None], *, reports: bool
) -> AsyncGenerator[str, None]:
    first: Json = {}
    last, held = first, False
    try:
        async with aclosing(chunks):
            async for chunk in chunks:
                if held:
                    yield _event(last)
                # Clients read the usage from the last chunk, and some add up all that have it.
                held = reports and bool(first and chunk.get("usage")) and not words_of(chunk)
                first, last = first or chunk, chunk
                if not held:
                    yield _event(chunk)
        if reports:
            bearer = last if held else _wordless(first, last.get("usage"))
            yield _event(bearer | await turn.report())
        yield "data: [DONE]\n\n"
    except ErstwhileError as error:
        if held:
            yield _event(last)
        yield _event(openai_error(error))


def _wordless(like: Json, usage: Json | None) -> Json:
    """With one choice, since many clients read the first without looking."""
    head = {name: like.get(name) for name in ("id", "object", "created", "model")}
    head |= {"usage": usage} if usage else {}
    return head | {"choices": [{"index": 0, "delta": {}, "finish_reason": None}]}


def _event(data: Json) -> str:
    return f"data: {json.dumps(data)}\n\n"
