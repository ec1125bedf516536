"""POST /v1/chat/completions."""

import asyncio
import json
from collections.abc import AsyncGenerator
from contextlib import aclosing

from anyio.to_thread import run_sync
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from api.chat.models import OWN_NAME
from api.chat.report import report
from api.chat.request import Extension, read_request
from api.http.connections import caller_of, workspace_of
from api.refusals import openai_error, respelt
from graph.errors import BadInput, ErstwhileError
from memory.agents.chat import Exchange
from memory.agents.upstream import Json, ModelFailed, Upstream, words_of
from memory.session import Session


async def completions(request: Request) -> Response:
    caller, upstream = caller_of(request), request.app.state.upstream
    asked, body = read_request(await request.body())
    ours = asked.erstwhile or Extension()
    session = request.app.state.service.session(caller, ours.workspace or workspace_of(request))
    exchange = await run_sync(_exchange, session, body["messages"], ours)
    model = upstream.named_model() if asked.model == OWN_NAME else asked.model
    body |= {"model": model, "messages": exchange.messages}
    if asked.stream:
        return await _streamed(upstream, body, exchange, reports=asked.erstwhile is not None)
    completion = await upstream.complete(body)
    await run_sync(exchange.accepted)
    await run_sync(exchange.answered, model, words_of(completion))
    completion["erstwhile"] = await run_sync(report, exchange)
    return Response(json.dumps(completion), media_type="application/json")


def _exchange(session: Session, messages: list[Json], ours: Extension) -> Exchange:
    try:
        return Exchange(session, messages, ours.options())
    except BadInput as error:
        if (option := respelt(error.argument or "")) not in Extension.model_fields:
            raise
        cause = respelt(str(error).partition(": ")[2])
        raise type(error)(cause, argument=f"erstwhile.{option}") from None


async def _streamed(
    upstream: Upstream, body: Json, exchange: Exchange, *, reports: bool
) -> StreamingResponse:
    chunks = upstream.stream(body)
    # Until the first chunk, a failure can still have its own status.
    if (first := await anext(chunks, None)) is None:
        raise ModelFailed("The language model's stream was empty.")
    # Beside the stream, so that it delays no word, and is done even if the client hangs up.
    accepted = asyncio.ensure_future(run_sync(exchange.accepted))

    async def events() -> AsyncGenerator[str, None]:
        words, last, held = [words_of(first)], first, False
        try:
            async with aclosing(chunks):
                yield _event(first)
                async for chunk in chunks:
                    if held:
                        yield _event(last)
                    words.append(words_of(chunk))
                    # Clients read the usage from the last chunk, and some add up all that have it.
                    last, held = chunk, reports and bool(chunk.get("usage")) and not words[-1]
                    if not held:
                        yield _event(chunk)
            await asyncio.shield(accepted)
            await run_sync(exchange.answered, body["model"], "".join(words))
            if reports:
                bearer = last if held else _wordless(first, last.get("usage"))
                yield _event(bearer | {"erstwhile": await run_sync(report, exchange)})
            yield "data: [DONE]\n\n"
        except ErstwhileError as error:
            if held:
                yield _event(last)
            yield _event(openai_error(error))

    unbuffered = {"X-Accel-Buffering": "no"}
    return StreamingResponse(events(), media_type="text/event-stream", headers=unbuffered)


def _wordless(like: Json, usage: Json | None) -> Json:
    """With one choice, since many clients read the first without looking."""
    head = {name: like.get(name) for name in ("id", "object", "created", "model")}
    head |= {"usage": usage} if usage else {}
    return head | {"choices": [{"index": 0, "delta": {}, "finish_reason": None}]}


def _event(data: Json) -> str:
    return f"data: {json.dumps(data)}\n\n"
