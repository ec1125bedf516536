"""What the history commands share: asking at a moment, paging, and printing days."""

from datetime import datetime
from functools import cached_property
from typing import Any
from zoneinfo import ZoneInfo

import click
from erstwhile_client.protocol import Operation

from api.cli import operations as ops
from api.cli.client import Client
from api.cli.options import say, say_notices
from graph.clocks import day_of, last_day_held
from graph.errors import NotFound

Json = dict[str, Any]

_PAGE = 500

first_option = click.option(
    "--first", default=100, show_default=True, type=click.IntRange(1), help="How many to show."
)


class Reader:
    def __init__(self, workspace: str | None, as_of: str | None, valid_at: str | None) -> None:
        self._client = Client(workspace)
        self._moment = {"asOf": as_of, "validAt": valid_at}

    def ask(self, operation: Operation[Any]) -> Any:
        found = self._client.run(operation.with_variables(**self._moment))
        say_notices(self._client)
        self._client.notices.clear()
        return found

    def about(self, operation: Operation[Any]) -> Any:
        if not (found := self.ask(operation)):
            what = operation.variables.get("id") or operation.variables.get("entity") or ""
            raise NotFound(f"Nothing is known of {what!r:.80} at that time.")
        return found

    def pages(
        self, operation: Operation[Any], first: int, *, under: str = "", after: str | None = None
    ) -> tuple[list[Json], str | None]:
        """Up to `first` nodes and the last cursor, from the result or from its field `under`."""
        nodes = list[Json]()
        while True:
            size = min(first - len(nodes), _PAGE)
            found = self.about(operation.with_variables(first=size, after=after))
            page = found[under] if under else found
            nodes += page["nodes"]
            after, more = page["pageInfo"]["endCursor"], page["pageInfo"]["hasNextPage"]
            if more and len(nodes) == first:
                say(f"There are more than these {first}; see --first.", err=True)
            if not more or len(nodes) == first:
                return nodes, after

    @cached_property
    def _zone(self) -> ZoneInfo:
        return ZoneInfo(self._client.run(ops.workspace())["timezone"])

    def day(self, moment: str) -> str:
        return str(day_of(datetime.fromisoformat(moment), self._zone))

    def validity(self, dated: Json) -> str:
        """As a remark to follow a statement. The end is the last day held, as in tags."""
        parts = [f"from {self.day(dated['validFrom'])}"] if dated["validFrom"] else []
        if dated["validTo"]:
            end = datetime.fromisoformat(dated["validTo"])
            parts.append(f"through {last_day_held(end, self._zone)}")
        return f" ({' '.join(parts)})" if parts else ""

    def origin(self, source: Json) -> str:
        return f"{source['author']}, {source['system']}, {self.day(source['statedAt'])}"
