"""Conditions on records, in Cypher and in Python alike, so that a what-if can apply them too."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Any

from graph.records import Record

_TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "IN": lambda value, options: value in options,
}


@dataclass(frozen=True)
class Filter:
    """Field names and signs come from the code; only the values may come from a user."""

    tests: tuple[tuple[str, str, Any], ...] = ()
    nulls: tuple[tuple[str, bool], ...] = ()

    def where(self, field: str, sign: str, value: object) -> "Filter":
        """With one more condition, unless the value is None."""
        if value is None:
            return self
        plain = str(value) if isinstance(value, Enum) else value
        return Filter((*self.tests, (field, sign, plain)), self.nulls)

    def having(self, field: str) -> "Filter":
        return Filter(self.tests, (*self.nulls, (field, False)))

    def lacking(self, field: str) -> "Filter":
        return Filter(self.tests, (*self.nulls, (field, True)))

    @property
    def cypher(self) -> str:
        """Conditions on the node `n`, each led by AND."""
        tests = [f"n.{field} {sign} $only{i}" for i, (field, sign, _) in enumerate(self.tests)]
        tests += [f"n.{field} IS {'' if null else 'NOT '}NULL" for field, null in self.nulls]
        return "".join(f" AND {test}" for test in tests)

    @property
    def parameters(self) -> dict[str, Any]:
        return {f"only{i}": value for i, (_, _, value) in enumerate(self.tests)}

    def keeps(self, record: Record) -> bool:
        return all((getattr(record, f) in (None, ())) == null for f, null in self.nulls) and all(
            (held := getattr(record, field, None)) is not None and _TESTS[sign](held, value)
            for field, sign, value in self.tests
        )


UNREVISED = Filter().lacking("revised_at")


@dataclass(frozen=True)
class HavingWords(Filter):
    """Sources with every one of some lower-case words in their text or their origin."""

    words: tuple[str, ...] = ()
    _FIELDS = ("text", "author", "system", "external_id")

    @property
    def cypher(self) -> str:
        fields = ", ".join(f"coalesce(n.{field}, '')" for field in self._FIELDS)
        return f" AND all(w IN $words WHERE any(f IN [{fields}] WHERE toLower(f) CONTAINS w))"

    @property
    def parameters(self) -> dict[str, Any]:
        return {"words": list(self.words)}

    def keeps(self, record: Record) -> bool:
        whole = " ".join(getattr(record, field) or "" for field in self._FIELDS).lower()
        return all(word in whole for word in self.words)
