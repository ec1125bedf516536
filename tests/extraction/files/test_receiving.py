import asyncio
import tracemalloc
from tempfile import TemporaryFile

import pytest
from starlette.requests import Request

from api.cli.importing import _Report, _requests
from api.http.receiving import receive
from extraction.files import Unit

PIECE = b"x" * 500_000


@pytest.mark.parametrize("form", [True, False])
def test_an_upload_goes_to_disk_and_not_into_memory(form):
    head = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.txt"\r\n\r\n'
    chunks = [head, PIECE, b"\r\n"] * 40 + [b"--b--\r\n"] if form else [PIECE] * 40
    kind = b"multipart/form-data; boundary=b" if form else b"text/plain"

    async def next_chunk():
        # A copy, as a socket would give.
        body = bytes(bytearray(chunks.pop(0)))
        return {"type": "http.request", "body": body, "more_body": bool(chunks)}

    request = Request({"type": "http", "headers": [(b"content-type", kind)]}, next_chunk)
    with TemporaryFile() as disk:
        tracemalloc.start()
        uploads = asyncio.run(receive(request, "a.txt", disk))
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert b"".join(upload.load() for upload in uploads) == PIECE * 40
    assert most < 20 * len(PIECE)


def test_the_command_line_keeps_a_replay_on_disk():
    units = [Unit(f'é"{number}.txt', lambda: bytes(bytearray(PIECE))) for number in range(40)]
    tracemalloc.start()
    sent = [
        (count, sum(line.count(b"x" * 100) for line in body["content"]))
        for count, body in _requests(units, _Report(), whole=True)
    ]
    _, most = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert sent == [(40, 40 * len(PIECE) // 100)]
    assert most < 20 * len(PIECE)
