"""The Python client, pointed at the service that runs on this machine."""

import json
import os
from collections.abc import Iterator
from typing import Any, Literal

from erstwhile_client import Erstwhile, Unavailable
from erstwhile_client.errors import error_for
from erstwhile_client.protocol import DEFAULT_URL, Operation, json_of, stays_here, to_json

from api.cli import operations as ops
from api.cli.discovery import the_running_service


def service_url() -> str:
    if url := os.environ.get("ERSTWHILE_URL"):
        return url
    running = the_running_service("ERSTWHILE_URL")
    return running.url if running else DEFAULT_URL


class Client(Erstwhile):
    def __init__(self, workspace: str | None = None, *, timeout: float = 600) -> None:
        # Whoever typed a command would rather be told at once that the service is down.
        super().__init__(service_url(), workspace=workspace or "", timeout=timeout, retries=0)
        self.notices: list[str] = []

    def _noticed(self, notices: list[str]) -> None:
        self.notices = list(dict.fromkeys((*self.notices, *notices)))

    def lines(self, method: str, path: str, **options: Any) -> Iterator[bytes]:
        """A long answer, line by line as it comes."""
        with self.stream(method, path, **options) as response:
            if response.is_error:
                response.read()
                json_of(response)
            rest = b""
            for chunk in response.iter_bytes():
                *whole, rest = (rest + chunk).split(b"\n")
                yield from (line + b"\n" for line in whole)

    def subscribe(self, operation: Operation[Any]) -> Iterator[Any]:
        """Each event, until the service completes the subscription."""
        from websockets import ConnectionClosed, Subprotocol, WebSocketException
        from websockets.sync.client import connect

        self.run(ops.caller())  # a socket's refusals say less than those of a request
        address = str(self.http.build_request("GET", "/graphql").url).replace("http", "ws", 1)
        key = {"Authorization": self.http.headers.get("Authorization")}
        protocols = [Subprotocol("graphql-transport-ws")]
        proxy: Literal[True] | None = None if stays_here(self.url) else True
        try:
            with connect(address, subprotocols=protocols, max_size=None, proxy=proxy) as socket:
                socket.send(to_json({"type": "connection_init", "payload": key}))
                socket.recv()
                socket.send(to_json({"type": "subscribe", "id": "1", "payload": operation.body}))
                while (message := json.loads(socket.recv()))["type"] != "complete":
                    payload = message.get("payload") or {}
                    if errors := payload if message["type"] == "error" else payload.get("errors"):
                        raise error_for(errors[0])
                    if message["type"] == "next":
                        yield from payload["data"].values()
        except (WebSocketException, OSError) as error:
            cause = error if isinstance(error, ConnectionClosed) else type(error).__name__
            raise Unavailable(f"The WebSocket to {self.url} failed ({cause}).") from None
