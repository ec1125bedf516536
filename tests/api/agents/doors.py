"""Reaches the service as agents do."""

import json
import os
import sys
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from unittest.mock import patch

import httpx2
import mcp
import openai
from anyio.from_thread import start_blocking_portal
from erstwhile_client.protocol import Operation
from mcp.client.streamable_http import streamable_http_client

from api.cli.client import Client

ROOT = Path(__file__).parents[3]
MODEL, KEY = "scripted", "sk-upstream-secret"
ATLAS, NOVA = (f"Use {system} for warehouse operations." for system in ("Atlas", "Nova"))

_RUN = """subscription (
  $task: String!, $useModel: Boolean! = true, $maxCorrections: Int! = 2, $asOf: Moment
) {
  protectedRun(task: $task, useModel: $useModel, maxCorrections: $maxCorrections, asOf: $asOf) {
    number stage summary text model outcome context { text hits { tag } }
    verification { statement verdict memory { source { author } } }
    replacements { stale { content tag } current { content } }
  }
}"""


def key_of(space):
    return space.headers.get("Authorization", "").removeprefix("Bearer ")


def environment(space):
    return {
        "ERSTWHILE_URL": space.url,
        "ERSTWHILE_WORKSPACE": space.name,
        "ERSTWHILE_KEY": key_of(space),
    }


def run_events(space, task, **variables):
    with patch.dict(os.environ, environment(space)):
        client = Client(space.name)
    return client.subscribe(Operation(_RUN, {"task": task, **variables}, reads=True))


def protected_run(space, task, **variables):
    return list(run_events(space, task, **variables))


class ToolFailed(Exception):
    pass


class Tools:
    """The SDK's client, for tests that are not async."""

    def __init__(self, portal, client):
        self._portal, self.client = portal, client

    def listed(self):
        return {tool.name: tool for tool in self._portal.call(self.client.list_tools).tools}

    def __call__(self, name, **arguments):
        result = self._portal.call(self.client.call_tool, name, arguments)
        if result.is_error:
            raise ToolFailed(result.content[0].text)
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content


@asynccontextmanager
async def _over_http(space, mode):
    async with httpx2.AsyncClient(headers=space.headers, timeout=60) as http:
        transport = streamable_http_client(f"{space.url}/mcp", http_client=http)
        async with mcp.Client(transport, mode=mode) as client:
            yield client


def _over_stdio(space, mode, *flags):
    command = mcp.StdioServerParameters(
        command=sys.executable,
        args=["-m", "api.cli", "mcp", *flags],
        env=environment(space),
        cwd=ROOT,
    )
    return mcp.Client(command, mode=mode)


@contextmanager
def mcp_tools(space, transport="http", mode="auto", *flags):
    """`mode` is "legacy" for the handshake that clients used before 2026."""
    connect = {"http": _over_http, "stdio": _over_stdio}[transport]
    with start_blocking_portal() as portal:
        opened = portal.wrap_async_context_manager(connect(space, mode, *flags))
        client = opened.__enter__()
        try:
            yield Tools(portal, client)
        finally:
            opened.__exit__(None, None, None)  # a test's own failure is not the client's


_chat_http = openai.DefaultHttpxClient()


def openai_for(space):
    return openai.OpenAI(
        base_url=f"{space.url}/v1",
        api_key=key_of(space) or "unused",
        default_headers={"X-Workspace": space.name},
        max_retries=0,
        http_client=_chat_http,
    )


def user(text):
    return {"role": "user", "content": text}


def chat(space, messages, ours=None, **more):
    """`messages` may be the user's one text. `ours` is the request's `erstwhile` object."""
    return openai_for(space).chat.completions.create(
        **{"model": "erstwhile"} | more,
        messages=[user(messages)] if isinstance(messages, str) else messages,
        extra_body=None if ours is None else {"erstwhile": ours},
    )
