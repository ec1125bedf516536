"""The Moment scalar. Annotate an input with `date`, which a datetime also is."""

from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Any

import strawberry

from graph.clocks import parse_moment
from graph.errors import BadMoment


@dataclass(frozen=True, slots=True)
class _Unparsed:
    """A scalar does not know which argument it is, so the refusal waits for the field."""

    given: object


def _parse(given: object) -> date | _Unparsed:
    try:
        return parse_moment(given)
    except BadMoment:
        return _Unparsed(given)


def _serialize(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat().replace("+00:00", "Z")


MOMENT = strawberry.scalar(
    name="Moment",
    description=(
        "YYYY-MM-DD, or RFC 3339 with an offset. Always returned as RFC 3339. A date is the start "
        "of that day in the workspace's time zone, except in asOf, validAt and a window's end, "
        "where it is the end of that day."
    ),
    serialize=_serialize,
    parse_value=_parse,
)


def refuse_bad_moments(given: dict[str, Any], path: str = "") -> dict[str, Any]:
    for name, value in given.items():
        if isinstance(value, _Unparsed):
            parse_moment(value.given, path + name)
        elif isinstance(value, dict):
            refuse_bad_moments(value, f"{path}{name}.")
        elif isinstance(value, list):
            refuse_bad_moments({f"{name}[{i}]": item for i, item in enumerate(value)}, path)
    return given
