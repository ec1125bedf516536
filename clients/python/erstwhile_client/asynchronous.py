"""The client for asyncio and Trio."""

from collections.abc import Awaitable, Callable, Mapping
from itertools import count
from typing import Any, Self, TypeVar, Unpack

import anyio
import httpx

from erstwhile_client import face
from erstwhile_client import operations as ops
from erstwhile_client.errors import ErstwhileError
from erstwhile_client.protocol import Connection, Operation

T = TypeVar("T")


class AsyncErstwhile(Connection):
    """It belongs to the event loop that first uses it."""

    def _open(self) -> None:
        self.http = self._http(httpx.AsyncClient, httpx.AsyncHTTPTransport)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        await self.http.aclose()

    async def remember(self, text: str, **options: Unpack[face.Remembering]) -> ops.Remembered:
        """Stores a text as one memory, with the facts that can be read from it."""
        return await self.run(face.remember(text, options))

    async def import_files(
        self, *files: face.File, **options: Unpack[face.Importing]
    ) -> face.ImportReport:
        """Imports files and archives. It takes as long as it needs, whatever `timeout` is."""

        async def attempt() -> face.ImportReport:
            patient = httpx.Timeout(None, connect=self.http.timeout.connect)
            with face.upload(files, options) as body:
                return face.report_of(
                    await self.request("POST", "/import", timeout=patient, **body)
                )

        return await self._retrying(attempt, reads=False)

    async def recall(self, query: str, **options: Unpack[face.Recalling]) -> list[ops.Hit]:
        """Finds what bears on a question. A hit may be over or in doubt: its tag tells."""
        return await self.run(ops.recall(query=query, **options))

    async def verify(self, statement: str, **options: Unpack[face.Verifying]) -> ops.Verification:
        """Checks what is about to be said or done."""
        return await self.run(face.verify(statement, options))

    async def verify_call(
        self, tool: str, arguments: Mapping[str, Any] | str, **options: Unpack[face.CallChecking]
    ) -> ops.CallVerification:
        """Checks a tool call. Go by the result's `action`."""
        return await self.run(face.verify_call(tool, arguments, options))

    async def timeline(
        self, entity: str | None = None, **options: Unpack[face.Window]
    ) -> ops.Timeline | None:
        """A page of what was recorded, ended or revised. None for an unknown entity."""
        return await self.run(ops.timeline(entity=entity, **options))

    async def changes(self, entity: str | None = None, **options: Unpack[face.Feed]) -> ops.Changes:
        """A page of changes. Give its `pageInfo.endCursor` as `after` next time."""
        return await self.run(ops.changes(entity=entity, **options))

    async def run(self, operation: Operation[T]) -> T:
        """The value of its root field. With several, they come by name."""

        async def attempt() -> T:
            return self._result(
                operation, await self.request("POST", "/graphql", **operation.request)
            )

        return await self._retrying(attempt, reads=operation.reads)

    async def request(self, method: str, path: str, **options: Any) -> httpx.Response:
        """To any route, once."""
        with self._reaching():
            return await self.http.request(method, path, **options)

    async def _retrying(self, attempt: Callable[[], Awaitable[T]], *, reads: bool) -> T:
        failures = count()
        while True:
            try:
                return await attempt()
            except ErstwhileError as error:
                await anyio.sleep(self._wait_after(error, next(failures), reads=reads))
