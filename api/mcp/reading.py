"""The tools that find and check what is known. A docstring is what the model is told."""

from typing import Annotated, Literal

from pydantic import Field

from api.graphql.paging import cursor_for, position_of
from api.http.connections import caller_of
from api.mcp.arguments import (
    After,
    AsOf,
    Call,
    EntityName,
    Limit,
    Reading,
    ValidAt,
    Workspace,
    moment_in,
    request_of,
    session_of,
    unknown_entity,
    view_of,
)
from api.results import Memory, Result, Verification, moment
from graph.records import position
from memory import recall as recalling
from memory.agents.current import current as holding
from memory.entities import lookup
from memory.guard import verifying
from memory.history import explore as exploring
from memory.recall import Only, Order

_ORDERS = {
    "relevance": (Order.RELEVANCE, False),
    "newest": (Order.CREATED, False),
    "oldest": (Order.CREATED, True),
    "last_changed": (Order.CHANGED, False),
}


class WorkspaceInfo(Result):
    name: str
    timezone: str
    first_write: str | None = None
    last_write: str | None = None


class Workspaces(Result):
    workspaces: list[WorkspaceInfo]
    default: str = Field(description="The one used when a call names none.")


class Memories(Reading):
    memories: list[Memory] = Field(default_factory=list)


class Holding(Memories):
    next: str | None = Field(None, description="Give it as `after` for more.")


class Neighbour(Result):
    name: str
    kind: str
    hops: int


class Relationship(Memory):
    subject: str
    predicate: str
    object: str


class Neighbourhood(Reading):
    entities: list[Neighbour] = Field(default_factory=list)
    relationships: list[Relationship] = Field(default_factory=list)


def list_workspaces(call: Call) -> Workspaces:
    """Lists the workspaces that you may read. Each is a separate memory."""
    request = request_of(call)
    listed = [
        WorkspaceInfo(
            name=workspace.name,
            timezone=workspace.timezone,
            first_write=moment(workspace.zone, workspace.first_write),
            last_write=moment(workspace.zone, workspace.last_write),
        )
        for workspace in request.app.state.service.workspaces(caller_of(request))
    ]
    return Workspaces(workspaces=listed, default=session_of(call, None).name)


def recall(
    call: Call,
    query: Annotated[str, Field(description="A question or keywords. Blank lists them all.")] = "",
    as_of: AsOf = None,
    valid_at: ValidAt = None,
    since: Annotated[str | None, Field(description="Only what was recorded from then.")] = None,
    until: Annotated[str | None, Field(description="Only what was recorded up to then.")] = None,
    order: Literal["relevance", "newest", "oldest", "last_changed"] = "relevance",
    entity: EntityName = None,
    limit: Limit = 10,
    workspace: Workspace = None,
) -> Memories:
    """Searches the team's memory. Results may be over or in doubt: read each tag, and call
    `verify` before you act on one.

    When asked what was known or believed on a past date, pass `as_of`: what has been revised since
    shows only that way. When asked how or when something changed, use `timeline`.
    """
    session = session_of(call, workspace)
    view, (by, ascending) = view_of(session, as_of, valid_at), _ORDERS[order]
    only = Only(
        created_from=moment_in(since, "since"),
        created_to=moment_in(until, "until"),
        entity=entity or None,
    )
    hits = recalling.recall(
        view, query, limit, only=only, order=by, ascending=ascending, weak=True, careful=True
    )
    recalling.count_use(session, view, hits)
    return Memories(notice=view.notice, memories=Memory.hits(view, hits))


def current(
    call: Call,
    entity: EntityName = None,
    topic: Annotated[str | None, Field(description="Such as 'renewal date'.")] = None,
    as_of: AsOf = None,
    valid_at: ValidAt = None,
    limit: Limit = 20,
    after: After = None,
    workspace: Workspace = None,
) -> Holding:
    """Gives what holds for an entity, a topic or both, with nothing that is over or yet to begin.

    It is about now, unless you pass `valid_at` (what was true then) or `as_of` (what we believed
    then). A memory tagged disputed or unreviewed needs review before you act on it.
    """
    view = view_of(session_of(call, workspace), as_of, valid_at)
    before = position_of(after) if after else None
    if (found := holding(view, entity, topic, limit + 1, before)) is None:
        return Holding(notice=unknown_entity(view, entity or ""))
    more = not topic and len(found) > limit
    cut = "More holds than is shown. Give `next` as `after`, or give a topic." if more else None
    return Holding(
        notice=view.notice or cut,
        memories=Memory.each(view, found[:limit]),
        next=cursor_for(position(found[limit - 1])) if more else None,
    )


def explore(
    call: Call,
    entity: Annotated[str, Field(description="The person, company or thing to start from.")],
    hops: Annotated[int, Field(ge=1, le=exploring.MOST_HOPS)] = 1,
    include_ended: bool = False,
    predicates: Annotated[list[str] | None, Field(description="Such as works_at.")] = None,
    as_of: AsOf = None,
    valid_at: ValidAt = None,
    limit: Limit = 30,
    workspace: Workspace = None,
) -> Neighbourhood:
    """Gives the relationships around an entity: who works where, and leads, owns or uses what.

    Pass `valid_at` or `as_of` for the shape that they had on a past date.
    """
    view = view_of(session_of(call, workspace), as_of, valid_at)
    found = exploring.explore(
        view,
        entity,
        hops,
        include_ended=include_ended,
        predicates=predicates,
        limit=limit,
        per_entity=limit,
    )
    if found is None:
        return Neighbourhood(notice=unknown_entity(view, entity))
    known = lookup.entities(view, found.hops).values()
    return Neighbourhood(
        notice=found.notice,
        entities=[Neighbour(name=e.name, kind=e.kind, hops=found.hops[e.id]) for e in known],
        relationships=[
            Relationship(
                **vars(memory),
                subject=lookup.entity_name(view, edge.subject),
                predicate=edge.predicate,
                object=lookup.entity_name(view, edge.object or ""),
            )
            for edge, memory in zip(found.edges, Memory.each(view, found.edges), strict=True)
        ],
    )


def verify(
    call: Call,
    statement: Annotated[
        str, Field(description="What you are about to say or do, as a plain sentence with names.")
    ],
    as_of: AsOf = None,
    valid_at: ValidAt = None,
    workspace: Workspace = None,
) -> Verification:
    """Checks a statement against the memory. Verify before acting on any fact.

    CURRENT: go ahead. STALE: block the action, use `replacement`, and verify again. CONFLICTED or
    UNSUPPORTED: stop and ask a person for review. Pass `as_of` for the verdict on a past date.
    """
    view = view_of(session_of(call, workspace), as_of, valid_at)
    return Verification.of(view, verifying.verify_statement(view, statement))
