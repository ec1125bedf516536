"""Datetimes on their way to Neo4j and back.

Cypher holds two datetimes unequal if their zones differ, and the driver reads offset 0 back as a
named zone. Its own conversions also take a tenth of a millisecond each, which was a third of a
bulk write. So every datetime goes out here, at offset 0, and comes back as a number.
"""

from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any

# Not public, but neomodel holds the driver at 6.1, and every test would fail if it moved.
from neo4j._codec.packstream import Structure

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_BOLT_DATETIME = b"I"
_PLAIN = frozenset({str, int, bool})


class _Items(list[Any]):
    """The driver spells out every parameter for its debug log, even when that is off."""

    def __repr__(self) -> str:
        return f"<{len(self)} items>"


def sendable(value: Any) -> Any:
    """A query's parameters, with each datetime in Bolt's own form."""
    if isinstance(value, datetime):
        return _bolt_datetime(value - _EPOCH)
    if isinstance(value, dict):
        return {
            key: item if type(item) in _PLAIN else sendable(item) for key, item in value.items()
        }
    if isinstance(value, list | tuple):
        return _Items([item if type(item) in _PLAIN else sendable(item) for item in value])
    return value


@lru_cache(4096)
def _bolt_datetime(since: timedelta) -> Structure:
    seconds = since.days * 86_400 + since.seconds
    return Structure(_BOLT_DATETIME, seconds, since.microseconds * 1000, 0)


def micros(expression: str) -> str:
    """Cypher for a datetime as a number, which `instant` reads."""
    return f"{expression}.epochSeconds * 1000000 + {expression}.microsecond"


@lru_cache(4096)
def instant(microseconds: int) -> datetime:
    return _EPOCH + timedelta(microseconds=microseconds)
