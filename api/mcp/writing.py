"""The tools that write, which exist only where the operator allows them."""

from typing import Annotated

from pydantic import Field

from api.mcp.arguments import Call, MemoryId, Workspace, moment_in, request_of, session_of
from api.results import Memory, Result
from extraction.documents import Entry
from graph.claims import MemoryType, SourceKind
from graph.errors import BadInput
from memory.history import writing
from memory.history.edits import Written
from memory.review import inbox
from memory.session import Session

StatedAt = Annotated[
    str | None,
    Field(description="When it was said, if before now. It is believed from now either way."),
]


class Receipt(Result):
    applied: bool = Field(description="False if belief is unchanged, as a better source differs.")
    memory: Memory | None = Field(None, description="As it stands now.")
    added: list[Memory] = Field([], description="Other facts that were read from the text.")
    not_applied: list[str] = Field([], description="What was held or overruled, and why.")


def remember(
    call: Call,
    text: Annotated[str, Field(description="One or a few sentences that stand alone.")],
    type: MemoryType = MemoryType.FACT,
    about: Annotated[list[str] | None, Field(description="Entities that it concerns.")] = None,
    stated_at: StatedAt = None,
    valid_from: Annotated[str | None, Field(description="When it began to hold.")] = None,
    valid_to: Annotated[str | None, Field(description="When it no longer holds.")] = None,
    personal: Annotated[bool, Field(description="For your user alone, not the team.")] = False,
    workspace: Workspace = None,
) -> Receipt:
    """Stores something that you have learned. To change a memory that exists, use `update`.

    You write as an agent: it is tagged unreviewed, and `verify` calls it UNSUPPORTED until a
    person approves it. Dates are YYYY-MM-DD or RFC 3339.
    """
    session = session_of(call, workspace)
    written = writing.remember(
        session,
        _entry(call, session, text, stated_at, personal=personal),
        type=type,
        about=about or (),
        valid_from=moment_in(valid_from, "valid_from"),
        valid_to=moment_in(valid_to, "valid_to"),
        once=True,
    )
    return _receipt(session, written)


def update(
    call: Call,
    id: MemoryId,
    text: Annotated[str | None, Field(description="The whole new statement.")] = None,
    value: Annotated[str | int | float | None, Field(description="Or only its new value.")] = None,
    valid_from: Annotated[
        str | None,
        Field(description="When it changed. Leave it out if the old version was never right."),
    ] = None,
    stated_at: StatedAt = None,
    expected_version: Annotated[
        int | None, Field(description="The last number from `versions`; refused if it has moved.")
    ] = None,
    workspace: Workspace = None,
) -> Receipt:
    """Changes or corrects a memory. Its earlier versions are kept.

    You write as an agent: a change to what a person, document or system said waits for review, and
    `applied` is then false.
    """
    new_value = None if value in (None, "") else str(value)
    if bool(text) == bool(new_value):
        raise BadInput("Give exactly one of text and value.", argument="text")
    session = session_of(call, workspace)
    written = writing.update(
        session,
        id,
        _entry(call, session, text or "", stated_at),
        value=new_value,
        valid_from=moment_in(valid_from, "valid_from"),
        expected=expected_version,
    )
    return _receipt(session, written)


def _entry(
    call: Call, session: Session, text: str, stated_at: str | None, *, personal: bool = False
) -> Entry:
    """A workspace may rank by author and system, so the model chooses neither."""
    return Entry(
        text=text,
        kind=SourceKind.AGENT,
        author=request_of(call).query_params.get("agent") or f"{session.caller.user} (MCP)",
        system="mcp",
        stated_at=moment_in(stated_at, "stated_at"),
        personal=personal,
    )


def _receipt(session: Session, written: Written) -> Receipt:
    view, receipt = session.view(), written.receipt
    held = [f"{item.said.content} {item.reason}" for item in inbox.held_by(view, receipt)]
    overruled = [f"{said.content} A better source says otherwise." for said in receipt.overruled]
    return Receipt(
        applied=written.applied,
        memory=Memory.maybe(view, view.memory(written.memory_id) if written.memory_id else None),
        added=Memory.each(view, [new for new in receipt.added if new.id != written.memory_id]),
        not_applied=held + overruled,
    )
