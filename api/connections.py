"""Who is calling, and about which workspace: the same for every door."""

from starlette.requests import HTTPConnection

from memory.access import Caller


def caller_of(connection: HTTPConnection) -> Caller:
    caller: Caller = connection.scope.get("state", {}).get("caller") or Caller()
    return caller


def workspace_of(connection: HTTPConnection) -> str | None:
    return connection.headers.get("x-workspace") or connection.query_params.get("workspace")
