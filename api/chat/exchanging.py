"""One exchange with the model, in the form of chat completions, whichever route asked for it."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterable
from contextlib import aclosing
from dataclasses import dataclass

from anyio.to_thread import run_sync
from starlette.requests import Request
from starlette.responses import StreamingResponse

from api.chat.models import OWN_NAME
from api.chat.report import report
from api.chat.request import Extension
from api.http.connections import caller_of, workspace_of
from api.refusals import respelt
from graph.errors import BadInput
from memory.agents.chat import Exchange
from memory.agents.upstream import Json, ModelFailed, Upstream, words_of
from memory.session import Session


@dataclass(frozen=True, slots=True)
class Turn:
    upstream: Upstream
    exchange: Exchange
    body: Json
    """For the model, with memory in it."""

    @staticmethod
    async def recalled(request: Request, body: Json, ours: Extension | None) -> "Turn":
        state, ours = request.app.state, ours or Extension()
        session = state.service.session(caller_of(request), ours.workspace or workspace_of(request))
        exchange = await run_sync(_exchange, session, body["messages"], ours)
        model = state.upstream.named_model() if body["model"] == OWN_NAME else body["model"]
        return Turn(
            state.upstream, exchange, body | {"model": model, "messages": exchange.messages}
        )

    async def whole(self) -> Json:
        completion = await self.upstream.complete(self.body)
        await run_sync(self.exchange.accepted)
        await run_sync(self.exchange.answered, self.body["model"], words_of(completion))
        return completion

    async def begun(self) -> AsyncGenerator[Json, None]:
        """Returns once the first chunk has come. Until then, a failure can have its own status."""
        chunks = self.upstream.stream(self.body)
        if (first := await anext(chunks, None)) is None:
            raise ModelFailed("The language model's stream was empty.")
        # Beside the stream, so that it delays no word, and is done even if the client hangs up.
        accepted = asyncio.ensure_future(run_sync(self.exchange.accepted))

        async def every() -> AsyncGenerator[Json, None]:
            words = [words_of(first)]
            async with aclosing(chunks):
                yield first
                async for chunk in chunks:
                    words.append(words_of(chunk))
                    yield chunk
            await asyncio.shield(accepted)
            await run_sync(self.exchange.answered, self.body["model"], "".join(words))

        return every()

    async def report(self) -> Json:
        return {"erstwhile": await run_sync(report, self.exchange)}


def _exchange(session: Session, messages: list[Json], ours: Extension) -> Exchange:
    try:
        return Exchange(session, messages, ours.options())
    except BadInput as error:
        if (option := respelt(error.argument or "")) not in Extension.model_fields:
            raise
        cause = respelt(str(error).partition(": ")[2])
        raise type(error)(cause, argument=f"erstwhile.{option}") from None


def event_stream(events: AsyncIterable[str]) -> StreamingResponse:
    unbuffered = {"X-Accel-Buffering": "no"}
    return StreamingResponse(events, media_type="text/event-stream", headers=unbuffered)
