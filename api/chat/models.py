"""GET /v1/models."""

from contextlib import suppress

from starlette.requests import Request
from starlette.responses import JSONResponse

from api.http.connections import caller_of
from graph.errors import ErstwhileError, NotFound
from memory.agents.upstream import Json

OWN_NAME = "erstwhile"
"""Stands for the model that the operator named."""


async def models(request: Request) -> JSONResponse:
    return JSONResponse({"object": "list", "data": await _offered(request)})


async def model(request: Request) -> JSONResponse:
    for offered in await _offered(request):
        if offered.get("id") == request.path_params["name"]:
            return JSONResponse(offered)
    raise NotFound(f"There is no such model. Use {OWN_NAME!r}.", argument="model")


async def _offered(request: Request) -> list[Json]:
    caller_of(request)
    offered: list[Json] = [{"id": OWN_NAME, "object": "model", "created": 0, "owned_by": OWN_NAME}]
    with suppress(ErstwhileError):  # not every endpoint lists its models
        offered += await request.app.state.upstream.models()
    return offered
