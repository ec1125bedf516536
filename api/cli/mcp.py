"""`erstwhile mcp`.

It passes messages to the service's /mcp and back, and knows nothing of the tools. So it offers
exactly what the service does, and starts without the seconds that the SDK takes to import.
"""

import base64
import json
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import click
from erstwhile_client import ErstwhileError, Unavailable
from erstwhile_client.protocol import json_of

from api.cli.client import Client
from api.cli.options import say, workspace_option
from graph.errors import Conflict

AT_ONCE = 8
_PARSE_ERROR, _INVALID_REQUEST, _SERVICE_ERROR = -32700, -32600, -32000
_VERSION_KEY = "io.modelcontextprotocol/protocolVersion"


@click.command()
@workspace_option
@click.option("--agent", metavar="NAME", help="The author of what this client writes.")
def mcp(workspace: str | None, agent: str | None) -> None:
    """Offer the running service's MCP tools over standard input and output."""
    relay = Relay(workspace, agent)
    try:
        relay.client.request("GET", "/healthz", timeout=5)
    except Unavailable as error:
        if sys.stdin.isatty():
            raise
        # Not an exit: a client shows its user an error answer, but rarely what is printed here.
        relay.failed(error)
    with ThreadPoolExecutor(AT_ONCE) as pool:
        for line in filter(bytes.strip, sys.stdin.buffer):
            pool.submit(relay.answer, line)
    raise SystemExit(2 if relay.down else 0)


class Relay:
    def __init__(self, workspace: str | None, agent: str | None) -> None:
        self.client, self.down = Client(workspace), False
        self._workspace, self._agent = workspace, agent
        self._version: str | None = None
        self._writing = threading.Lock()

    def answer(self, line: bytes) -> None:
        try:
            message = json.loads(line)
        except (ValueError, RecursionError):
            return self._write(_error(None, _PARSE_ERROR, "The line is not JSON."))
        if not isinstance(message, dict):
            return self._write(_error(None, _INVALID_REQUEST, "Send one message on each line."))
        if "id" not in message or "method" not in message:
            return None  # the service keeps no session, so it has no use for a notification
        try:
            self._write(self._forward(message, line) | {"id": message["id"]})
        except (ErstwhileError, Conflict) as error:
            self.failed(error)
            self._write(_error(message["id"], _SERVICE_ERROR, str(error)))

    def failed(self, error: Exception) -> None:
        self.down = isinstance(error, Unavailable)
        say(str(error), err=True)

    def _forward(self, message: dict[str, Any], line: bytes) -> dict[str, Any]:
        if self.down:  # it may have come back on another port
            self.client = Client(self._workspace)
        response = self.client.request(
            "POST",
            "/mcp",
            content=line,
            headers=self._headers(message),
            params={"agent": self._agent} if self._agent else None,
        )
        self.down = False
        with suppress(ValueError):
            if isinstance(answer := response.json(), dict) and "jsonrpc" in answer:
                if message["method"] == "initialize":
                    self._version = _within(answer, "result", "protocolVersion")
                return answer
        json_of(response)
        raise Unavailable(f"{self.client.url}/mcp does not answer as Erstwhile does.")

    def _headers(self, message: dict[str, Any]) -> dict[str, str]:
        """Over HTTP, the protocol repeats these parts of a message as headers."""
        repeated = {
            "MCP-Protocol-Version": _within(message, "params", "_meta", _VERSION_KEY)
            or self._version,
            "Mcp-Method": _within(message, "method"),
            "Mcp-Name": _within(message, "params", "name") or _within(message, "params", "uri"),
        }
        return {
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
            **{name: _header_value(value) for name, value in repeated.items() if value},
        }

    def _write(self, message: dict[str, Any]) -> None:
        with self._writing:
            sys.stdout.buffer.write(json.dumps(message).encode() + b"\n")
            sys.stdout.buffer.flush()


def _within(data: Any, *path: str) -> str | None:
    for name in path:
        data = data.get(name) if isinstance(data, dict) else None
    return data if isinstance(data, str) else None


def _header_value(text: str) -> str:
    if text.isascii() and text.isprintable() and text == text.strip():
        return text
    return f"=?base64?{base64.b64encode(text.encode(errors='replace')).decode()}?="


def _error(id_: object, code: int, message: str) -> dict[str, Any]:
    return {"jsonrpc": "2.0", "id": id_, "error": {"code": code, "message": message}}
