"""Who is calling, and about which workspace: the same for every door."""

from starlette.requests import HTTPConnection

from graph.errors import Unauthenticated
from memory.access import Caller


def caller_of(connection: HTTPConnection) -> Caller:
    """Whom the gate let in. A request that it did not let in gets the gate's refusal."""
    state = connection.scope.get("state", {})
    if "caller" not in state:
        raise state.get("refusal") or Unauthenticated("This request has not shown a key.")
    caller: Caller = state["caller"]
    return caller


def workspace_of(connection: HTTPConnection) -> str | None:
    return connection.headers.get("x-workspace") or connection.query_params.get("workspace")


def first_segment(path: str) -> str:
    """Which door a path leads to."""
    return path.lstrip("/").partition("/")[0]
