"""Pages of a list, with cursors that stay valid while the list grows."""

import base64
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Generic, TypeVar

import strawberry

from api.graphql.fields import doc
from api.graphql.timed import Timed
from graph.errors import BadInput
from graph.records import Position
from memory.limits import check_page

PAGE = 50
Node = TypeVar("Node")
Item = TypeVar("Item")


@strawberry.type(description="Where a page ends.")
class PageInfo(Timed):
    has_next_page: bool = doc("Whether more follows.")
    end_cursor: str | None = doc("Give this as `after` for the next page.")


@strawberry.type(description="One item of a page.")
class Edge(Timed, Generic[Node]):
    cursor: str = doc("Give this as `after` for the items that follow.")
    node: Node = doc("The item.")

    def identity(self) -> str:
        return self.cursor


@strawberry.type(description="One page of a list.")
class Connection(Timed, Generic[Node]):
    edges: list[Edge[Node]] = doc("The items, each with its cursor.")
    nodes: list[Node] = doc("The items alone.")
    page_info: PageInfo = doc("Where the page ends.")


def page(
    first: int | None,
    after: str | None,
    fetch: Callable[[int, Position | None], Sequence[Item]],
    position: Callable[[Item], Position],
    node: Callable[[Item], Node],
) -> Connection[Node]:
    """`fetch(limit, position)` gives the items that come after a position."""
    size = check_page(PAGE if first is None else first)
    items = fetch(size + 1, position_of(after) if after else None)
    edges = [Edge(cursor=cursor_for(position(item)), node=node(item)) for item in items[:size]]
    info = PageInfo(
        has_next_page=len(items) > size, end_cursor=edges[-1].cursor if edges else after
    )
    return Connection(edges=edges, nodes=[edge.node for edge in edges], page_info=info)


def cursor_for(position: Position) -> str:
    return base64.urlsafe_b64encode(f"{position[0].isoformat()} {position[1]}".encode()).decode()


def position_of(cursor: str, argument: str = "after") -> Position:
    try:
        stamp, id_ = base64.urlsafe_b64decode(cursor).decode().split(" ", 1)
        return datetime.fromisoformat(stamp).astimezone(UTC), id_
    except (ValueError, OverflowError):
        raise BadInput("It is not a cursor. Give one from a page.", argument=argument) from None
