"""GET /export and POST /restore."""

import json
import tempfile
from collections.abc import Iterator

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from api.http.connections import caller_of, workspace_of
from graph.errors import ErstwhileError
from memory.access import Role
from memory.admin import archive, restoring
from memory.service import Service

LARGEST_EXPORT = 20_000_000_000


def routes(service: Service) -> list[Route]:
    def export(request: Request) -> Response:
        lines = archive.export(service.session(caller_of(request), workspace_of(request)))
        return StreamingResponse(_ending_in_error(lines), media_type="application/x-ndjson")

    async def restore(request: Request) -> Response:
        caller = caller_of(request)
        caller.require(Role.ADMIN, "Restoring")
        with tempfile.TemporaryFile() as spool:
            async for chunk in request.stream():
                spool.write(chunk)
            spool.seek(0)
            workspace = await run_in_threadpool(
                restoring.restore, service.database, caller, spool, workspace_of(request)
            )
        return JSONResponse({"workspace": workspace.name})

    return [Route("/export", export), Route("/restore", restore, methods=["POST"])]


def _ending_in_error(lines: Iterator[bytes]) -> Iterator[bytes]:
    """The status has been sent by then, so a late failure takes the place of the last line."""
    try:
        yield from lines
    except ErstwhileError as error:
        failure = {"message": str(error), "extensions": {"code": error.code}}
        yield json.dumps({"errors": [failure]}).encode() + b"\n"
