"""The client that waits."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from typing import Any, Self, TypeVar, Unpack

import httpx

from erstwhile_client import face
from erstwhile_client import operations as ops
from erstwhile_client.errors import ErstwhileError
from erstwhile_client.protocol import Connection, Operation

T = TypeVar("T")


class Erstwhile(Connection):
    """Threads can share one."""

    def _open(self) -> None:
        self.http = self._http(httpx.Client, httpx.HTTPTransport)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.http.close()

    def remember(self, text: str, **options: Unpack[face.Remembering]) -> ops.Remembered:
        """Stores a text as one memory, with the facts that can be read from it."""
        return self.run(face.remember(text, options))

    def import_files(
        self, *files: face.File, **options: Unpack[face.Importing]
    ) -> face.ImportReport:
        """Imports files and archives. It takes as long as it needs, whatever `timeout` is."""

        def attempt() -> face.ImportReport:
            patient = httpx.Timeout(None, connect=self.http.timeout.connect)
            with face.upload(files, options) as body:
                return face.report_of(self.request("POST", "/import", timeout=patient, **body))

        return self._retrying(attempt, reads=False)

    def recall(self, query: str, **options: Unpack[face.Recalling]) -> list[ops.Hit]:
        """Finds what bears on a question. A hit may be over or in doubt: its tag tells."""
        return self.run(ops.recall(query=query, **options))

    def verify(self, statement: str, **options: Unpack[face.Verifying]) -> ops.Verification:
        """Checks what is about to be said or done."""
        return self.run(face.verify(statement, options))

    def verify_call(
        self, tool: str, arguments: Mapping[str, Any] | str, **options: Unpack[face.CallChecking]
    ) -> ops.CallVerification:
        """Checks a tool call. Go by the result's `action`."""
        return self.run(face.verify_call(tool, arguments, options))

    def timeline(
        self, entity: str | None = None, **options: Unpack[face.Window]
    ) -> ops.Timeline | None:
        """A page of what was recorded, ended or revised. None for an unknown entity."""
        return self.run(ops.timeline(entity=entity, **options))

    def changes(self, entity: str | None = None, **options: Unpack[face.Feed]) -> ops.Changes:
        """A page of changes. Give its `pageInfo.endCursor` as `after` next time."""
        return self.run(ops.changes(entity=entity, **options))

    def run(self, operation: Operation[T]) -> T:
        """The value of its root field. With several, they come by name."""

        def attempt() -> T:
            return self._result(operation, self.request("POST", "/graphql", **operation.request))

        return self._retrying(attempt, reads=operation.reads)

    def request(self, method: str, path: str, **options: Any) -> httpx.Response:
        """To any route, once."""
        with self._reaching():
            return self.http.request(method, path, **options)

    @contextmanager
    def stream(self, method: str, path: str, **options: Any) -> Iterator[httpx.Response]:
        with self._reaching(), self.http.stream(method, path, **options) as response:
            yield response

    def _retrying(self, attempt: Callable[[], T], *, reads: bool) -> T:
        failures = count()
        while True:
            try:
                return attempt()
            except ErstwhileError as error:
                time.sleep(self._wait_after(error, next(failures), reads=reads))
