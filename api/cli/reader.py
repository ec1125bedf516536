"""What the history commands share: asking at a moment, paging, and printing days."""

from datetime import datetime
from functools import cached_property
from typing import Any
from zoneinfo import ZoneInfo

import click

from api.cli.client import Client
from api.cli.options import say, say_notices
from graph.clocks import day_of, last_day_held
from graph.errors import NotFound

Json = dict[str, Any]

SOURCE = "id kind author system statedAt"
_PAGE = 500
_TYPES = {
    "id": "ID!",
    "asOf": "Moment",
    "validAt": "Moment",
    "since": "Moment",
    "until": "Moment",
    "hops": "Int!",
    "limit": "Int!",
    "perEntity": "Int!",
    "includeEnded": "Boolean!",
    "predicates": "[String!]",
    "status": "ContradictionStatus",
    "first": "Int",
}

first_option = click.option(
    "--first", default=100, show_default=True, type=click.IntRange(1), help="How many to show."
)


class Reader:
    def __init__(self, workspace: str | None, as_of: str | None, valid_at: str | None) -> None:
        self._client = Client(workspace)
        self._moment = {"asOf": as_of, "validAt": valid_at}

    def ask(self, root: str, given: Json, fields: str, **inner: Any) -> Any:
        """One field of Query. `inner` are the variables that `fields` uses."""
        given = {name: value for name, value in (given | self._moment).items() if value is not None}
        declared = [f"${name}: {_TYPES.get(name, 'String').rstrip('!')}!" for name in given]
        declared += [f"${name}: {_TYPES.get(name, 'String')}" for name in inner]
        passed = [f"{name}: ${name}" for name in given]
        if "{page}" not in fields:
            passed += [f"{name}: ${name}" for name in inner]
        fields = fields.replace("{page}", "(first: $first, after: $after)")
        query = f"query {_listed(declared)} {{ found: {root}{_listed(passed)} {fields} }}"
        found = self._client.graphql(query, **given, **inner)["found"]
        self._client.notices = list(dict.fromkeys(self._client.notices))
        say_notices(self._client)
        self._client.notices.clear()
        return found

    def about(self, what: str, root: str, given: Json, fields: str, **inner: Any) -> Any:
        if not (found := self.ask(root, given, fields, **inner)):
            raise NotFound(f"Nothing is known of {what!r:.80} at that time.")
        return found

    def pages(
        self,
        root: str,
        given: Json,
        fields: str,
        first: int,
        *,
        under: str = "",
        after: str | None = None,
    ) -> tuple[list[Json], str | None]:
        """Up to `first` nodes and the last cursor, from `root` or from its field `under`."""
        connection = f"{{ nodes {{ {fields} }} pageInfo {{ hasNextPage endCursor }} }}"
        selection = f"{{ {under}{{page}} {connection} }}" if under else connection
        what, nodes = given.get("id") or given.get("entity") or "", list[Json]()
        while True:
            size = min(first - len(nodes), _PAGE)
            found = self.about(what, root, given, selection, first=size, after=after)
            page = found[under] if under else found
            nodes += page["nodes"]
            after, more = page["pageInfo"]["endCursor"], page["pageInfo"]["hasNextPage"]
            if more and len(nodes) == first:
                say(f"There are more than these {first}; see --first.", err=True)
            if not more or len(nodes) == first:
                return nodes, after

    @cached_property
    def _zone(self) -> ZoneInfo:
        return ZoneInfo(self._client.graphql("{ workspace { timezone } }")["workspace"]["timezone"])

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


def _listed(parts: list[str]) -> str:
    return f"({', '.join(parts)})" if parts else ""
