"""A model endpoint that follows a script, streams, and can fail in each way that real ones do."""

import asyncio
import json
import re
import threading
from types import SimpleNamespace

from starlette.applications import Starlette
from starlette.responses import JSONResponse, StreamingResponse
from starlette.routing import Route

HEAD = {"id": "chatcmpl-1", "created": 1, "model": "scripted"}


def chunk(finish_reason=None, **delta):
    choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
    return {**HEAD, "object": "chat.completion.chunk", "choices": [choice]}


def completion(finish_reason="stop", **message):
    message = {"role": "assistant", "content": None, **message}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    usage = {"prompt_tokens": 7, "completion_tokens": 3, "total_tokens": 10}
    return {**HEAD, "object": "chat.completion", "choices": [choice], "usage": usage}


async def _until(event):
    while not event.is_set():
        await asyncio.sleep(0.01)


class ScriptedUpstream:
    """Answers 503 once its script has run out."""

    def __init__(self):
        routes = [
            Route("/v1/chat/completions", self._complete, methods=["POST"]),
            Route("/v1/models", self._models),
        ]
        self.app = Starlette(routes=routes)
        self.reset()

    def reset(self):
        self._script, self.requests, self.hung_up = [], [], threading.Event()

    @property
    def prompt(self):
        """The system message of the last request."""
        return self.requests[-1].body["messages"][0]["content"]

    def say(self, *answers):
        """Each whole or word by word, as the request asks."""
        self._script += answers

    def reply(self, response):
        self._script.append(response)

    def reply_after(self, event, body):
        async def late(scope, receive, send):
            await _until(event)
            await JSONResponse(body)(scope, receive, send)

        self.reply(late)

    def fail(self, status, message="No.", headers=None, **details):
        self.reply(JSONResponse({"error": {"message": message, **details}}, status, headers))

    def stream(self, *parts):
        """Chunks, "[DONE]", and events that it waits for before it goes on."""
        self.reply(self._streamed(parts))

    def _streamed(self, parts):
        hung_up = self.hung_up

        async def events():
            try:
                for part in parts:
                    if isinstance(part, threading.Event):
                        await _until(part)
                    else:
                        data = part if part == "[DONE]" else json.dumps(part, ensure_ascii=False)
                        yield f"data: {data}\n\n"
            except asyncio.CancelledError:
                hung_up.set()
                raise

        return StreamingResponse(events(), media_type="text/event-stream")

    async def _complete(self, request):
        body = await request.json()
        self.requests.append(SimpleNamespace(headers=request.headers, body=body))
        answer = self._script.pop(0) if self._script else JSONResponse({}, 503)
        if not isinstance(answer, str):
            return answer
        if not body.get("stream"):
            return JSONResponse(completion(content=answer))
        words = [chunk(content=word) for word in re.findall(r"[^ ]+ *", answer)]
        return self._streamed([chunk(role="assistant"), *words, chunk("stop"), "[DONE]"])

    async def _models(self, _):
        listed = [{"id": name, "object": "model"} for name in ("scripted", "larger")]
        return JSONResponse({"object": "list", "data": listed})
