"""What the tools' arguments share, and the way from a call to the memory."""

from typing import Annotated, Any

from mcp.server.mcpserver import Context
from pydantic import Field
from starlette.requests import Request

from api.http.connections import caller_of, workspace_of
from api.results import Result
from graph.clocks import Moment, parse_moment
from memory.entities import lookup
from memory.session import Session
from memory.view import View

Call = Context[Any, Any]
MOST = 100

Workspace = Annotated[str | None, Field(description="Leave it out for this connection's own.")]
AsOf = Annotated[
    str | None,
    Field(
        description=(
            "Read the memory as it stood then, with nothing learned later. YYYY-MM-DD (the end of "
            "that day) or RFC 3339."
        )
    ),
]
ValidAt = Annotated[
    str | None,
    Field(description="What held in the world then, past or future. Defaults to as_of, or now."),
]
Limit = Annotated[int, Field(ge=1, le=MOST)]
After = Annotated[str | None, Field(description="`next` from the call before.")]
MemoryId = Annotated[str, Field(description="A memory's id, from another tool.")]
EntityName = Annotated[str | None, Field(description="A person, company or thing, by name.")]


class Reading(Result):
    notice: str | None = None


def request_of(call: Call) -> Request:
    request = call.request_context.request
    assert isinstance(request, Request)
    return request


def session_of(call: Call, workspace: str | None) -> Session:
    request = request_of(call)
    session: Session = request.app.state.service.session(
        caller_of(request), workspace or workspace_of(request)
    )
    return session


def view_of(session: Session, as_of: str | None, valid_at: str | None) -> View:
    return session.view(moment_in(as_of, "as_of"), moment_in(valid_at, "valid_at"))


def moment_in(text: str | None, argument: str) -> Moment | None:
    """Models fill in an empty string where they mean to leave an argument out."""
    return parse_moment(text, argument) if text else None


def unknown_entity(view: View, name: str) -> str:
    like = ", ".join(entity.name for entity in lookup.entities_like(view, name, 5))
    hint = f"Similar names: {like}." if like else "Try recall."
    return view.notice or f"No entity by that name is known{' at as_of' * view.pinned}. {hint}"


def unknown_memory(view: View) -> str:
    return view.notice or f"No memory has that id{' at as_of' * view.pinned}."
