"""The body of an upload, put together on disk, since a replay sends all its files at once."""

import secrets
import weakref
from tempfile import TemporaryFile
from typing import Any

import httpx


class Form:
    def __init__(self) -> None:
        self.files = 0
        boundary = secrets.token_hex(16)
        self._headers = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
        self._end = f"--{boundary}--\r\n".encode()
        self._disk = TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._disk.close)

    @property
    def size(self) -> int:
        return self._disk.tell()

    def add(self, name: str, data: bytes) -> None:
        alone = httpx.Request("POST", "/", files={"file": (name, data)}, headers=self._headers)
        self._disk.write(alone.read().removesuffix(self._end))
        self.files += 1

    def finished(self) -> dict[str, Any]:
        """As options of a request. They last as long as the form."""
        self._disk.write(self._end)
        self._disk.seek(0)
        return {"content": self._disk, "headers": self._headers}
