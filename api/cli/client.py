"""Finds the running service and calls it."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

import httpx

from api.cli.discovery import the_running_service
from graph.errors import ErstwhileError, Unavailable
from graph.network import client_for, stays_here

DEFAULT_URL = "http://127.0.0.1:8765"


def service_url() -> str:
    if url := os.environ.get("ERSTWHILE_URL"):
        return url.rstrip("/")
    running = the_running_service("ERSTWHILE_URL")
    return running.url if running else DEFAULT_URL


class Refused(ErstwhileError):
    """The service answered with an error."""

    def __init__(self, message: str, code: str) -> None:
        super().__init__(message)
        self.code = code


class Client:
    def __init__(self, workspace: str | None = None) -> None:
        self.url = service_url()
        key = os.environ.get("ERSTWHILE_KEY")
        self.http = client_for(
            self.url,
            base_url=self.url,
            params={"workspace": workspace} if workspace else {},
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=httpx.Timeout(600, connect=5),
        )
        self.notices: list[str] = []

    def request(self, method: str, path: str, **options: Any) -> httpx.Response:
        with self._reaching():
            return self.http.request(method, path, **options)

    def lines(self, method: str, path: str, **options: Any) -> Iterator[bytes]:
        """A long answer, line by line as it comes."""
        with self._reaching(), self.http.stream(method, path, **options) as response:
            if response.is_error:
                response.read()
                json_of(response)
            rest = b""
            for chunk in response.iter_bytes():
                *whole, rest = (rest + chunk).split(b"\n")
                yield from (line + b"\n" for line in whole)

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except httpx.TransportError as error:
            raise Unavailable(
                f"Erstwhile does not answer at {self.url} ({type(error).__name__}). Start it with "
                "`erstwhile serve`, or set ERSTWHILE_URL."
            ) from None

    def graphql(self, query: str, /, **variables: Any) -> dict[str, Any]:
        response = self.request("POST", "/graphql", json={"query": query, "variables": variables})
        body = json_of(response)
        self.notices += body.get("extensions", {}).get("notices", [])
        data: dict[str, Any] = body["data"]
        return data

    def subscribe(self, query: str, /, **variables: Any) -> Iterator[dict[str, Any]]:
        """The data of each event, until the service completes the subscription."""
        from websockets import ConnectionClosed, Subprotocol, WebSocketException
        from websockets.sync.client import connect

        self.graphql("{ __typename }")  # a socket's refusals say less than those of a request
        address = str(self.http.build_request("GET", "/graphql").url).replace("http", "ws", 1)
        key = {"Authorization": self.http.headers.get("Authorization")}
        protocols = [Subprotocol("graphql-transport-ws")]
        operation = {"query": query, "variables": variables}
        proxy: Literal[True] | None = None if stays_here(self.url) else True
        try:
            with connect(address, subprotocols=protocols, max_size=None, proxy=proxy) as socket:
                socket.send(json.dumps({"type": "connection_init", "payload": key}))
                socket.recv()
                socket.send(json.dumps({"type": "subscribe", "id": "1", "payload": operation}))
                while (message := json.loads(socket.recv()))["type"] != "complete":
                    payload = message.get("payload")
                    if message["type"] == "error":
                        _raise_errors({"errors": payload})
                    elif message["type"] == "next":
                        _raise_errors(payload)
                        yield payload["data"]
        except (WebSocketException, OSError) as error:
            cause = error if isinstance(error, ConnectionClosed) else type(error).__name__
            raise Unavailable(f"The WebSocket to {self.url} failed ({cause}).") from None


def json_of(response: httpx.Response) -> Any:
    """The body of a good answer. Errors come in GraphQL's shape from every route."""
    is_json = response.headers.get("content-type", "").startswith("application/json")
    body = response.json() if is_json else {}
    _raise_errors(body)
    if response.is_error or not is_json:
        raise Refused(f"HTTP {response.status_code}: {response.text[:300]}", "ERROR")
    return body


def _raise_errors(body: dict[str, Any]) -> None:
    if errors := body.get("errors"):
        raise Refused(errors[0]["message"], errors[0].get("extensions", {}).get("code", "ERROR"))
