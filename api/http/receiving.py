"""Takes the body of an upload onto disk as it comes."""

from dataclasses import dataclass
from functools import partial
from typing import IO

from anyio import to_thread
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header
from starlette.requests import ClientDisconnect, Request

from extraction.files.file import check_size
from graph.errors import BadInput, LimitExceeded
from memory.writing.uploads import PASTED, Upload

MOST_FILES = 100_000
_LONGEST_HEADER = 16_000


async def receive(request: Request, name: str | None, disk: IO[bytes]) -> list[Upload]:
    """The files of a form, or the whole body under `name`. They last as long as `disk`."""
    kind, options = parse_options_header(request.headers.get("content-type", ""))
    try:
        if kind == b"multipart/form-data":
            return await _receive_form(request, options.get(b"boundary"), disk)
        check_size(name or PASTED, int(request.headers.get("content-length", 0)))
        async for chunk in request.stream():
            await to_thread.run_sync(disk.write, chunk)
    except ClientDisconnect:
        raise BadInput("The upload was cut off.") from None
    return [Upload(name or None, partial(_load, disk, _Part(name or PASTED, 0, disk.tell())))]


@dataclass(slots=True)
class _Part:
    name: str
    start: int
    end: int


def _load(disk: IO[bytes], part: _Part) -> bytes:
    check_size(part.name, part.end - part.start)
    disk.seek(part.start)
    return disk.read(part.end - part.start)


async def _receive_form(request: Request, boundary: bytes | None, disk: IO[bytes]) -> list[Upload]:
    if not boundary:
        raise BadInput("The form cannot be read: its Content-Type names no boundary.")
    form = _Form(disk)
    try:
        parser = form.parser(boundary)
        async for chunk in request.stream():
            await to_thread.run_sync(parser.write, chunk)
    except FormParserError:
        raise BadInput("The form cannot be read: it is not valid multipart data.") from None
    if not form.parts:
        raise BadInput("The form holds no file.")
    if not form.ended:
        raise BadInput("The upload was cut off.")
    return [Upload(part.name, partial(_load, disk, part)) for part in form.parts]


class _Form:
    """All parts go into one file. Starlette's parser keeps each small one in memory."""

    def __init__(self, disk: IO[bytes]) -> None:
        self.parts: list[_Part] = []
        self.ended = False
        self._disk, self._header, self._disposition = disk, b"", b""

    def parser(self, boundary: bytes) -> MultipartParser:
        return MultipartParser(
            boundary,
            {
                "on_header_field": self._take_header,
                "on_header_value": self._take_header,
                "on_header_end": self._end_header,
                "on_headers_finished": self._begin_file,
                "on_part_data": self._take_data,
                "on_end": self._end,
            },
        )

    def _take_header(self, data: bytes, start: int, end: int) -> None:
        self._header = (self._header + data[start:end])[:_LONGEST_HEADER]

    def _end_header(self) -> None:
        name = b"content-disposition"
        if self._header.lower().startswith(name):
            self._disposition = self._header[len(name) :]
        self._header = b""

    def _begin_file(self) -> None:
        options, self._disposition = parse_options_header(self._disposition)[1], b""
        if not options.get(b"filename"):
            field = options.get(b"name", b"A part").decode(errors="replace")[:80]
            raise BadInput(
                "It is not a named file. Options go in the query string.", argument=field
            )
        if len(self.parts) == MOST_FILES:
            raise LimitExceeded(f"The upload is over the limit of {MOST_FILES:,} files.")
        start = self._disk.tell()
        self.parts.append(_Part(options[b"filename"].decode(errors="replace"), start, start))

    def _take_data(self, data: bytes, start: int, end: int) -> None:
        self.parts[-1].end += self._disk.write(data[start:end])

    def _end(self) -> None:
        self.ended = True
