"""Tells what each row of a table is about, and what it is known by from edition to edition.

The columns' names decide where they can, since next week's values may fall otherwise.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from extraction.files.grid import is_figure
from extraction.files.rows import LONGEST_FACT, Row, words_of
from graph.claims import name_key

Cells = dict[str, str]

_ID = re.compile(r"((issue|record|ticket|task|item|external) )?(id|key)|uuid|sku|ref(erence)?")
_ANY_ID = re.compile(rf"{_ID.pattern}|.* (id|key|no|number|code)|ticket|code")
_POSITION = re.compile(r"no|nr|number|index|row|s no|sl no|sr no|column 1")
_PROPERTY = re.compile(
    r"(.* )?(status|type|state|stage|priority|category|done|date|time|timestamp|owner|assignee)"
    r"|created( .*)?|(last )?(updated|modified)( .*)?|salutation|title prefix|assigned to"
    r"|notes?|comments?|remarks|due|deadline"
)
_NAMING = [
    re.compile(r"(full )?name|summary|title"),
    re.compile(r"subject|task|item|action|(?!first|last|middle|owner|user).* (name|title)"),
    re.compile(r"account|company|customer|client|vendor|supplier|project|product|description"),
]
_GIVEN, _FAMILY = re.compile(r"(first|given) name"), re.compile(r"(last|family) name|surname")
_PERSON = re.compile(r"(employee|person|contact|staff|member|worker)( name)?|full name")
_OF_PEOPLE = re.compile(r"e ?mail( address)?|job title|role|(line )?manager|reports to|department")
_TOTAL = re.compile(r"(grand |sub-?)?totals?:?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Subjects:
    columns: list[str]
    """Those that name a row."""
    id_column: str | None
    are_people: bool

    @classmethod
    def of(cls, names: Sequence[str], rows: Sequence[Cells]) -> "Subjects":
        used = {name: words_of(name) for name in names if any(name in row for row in rows)}
        given, family = _first(used, _GIVEN), _first(used, _FAMILY)
        columns = [_naming_column(used, rows)]
        if given and family and (columns[0] in (given, family) or not _leads(columns[0], used)):
            return cls([given, family], _id_column(used, rows), are_people=True)
        words = used[columns[0]]
        people = _PERSON.fullmatch(words) or (words == "name" and _first(used, _OF_PEOPLE))
        return cls(columns, _id_column(used, rows), bool(people))

    def name(self, row: Cells) -> str:
        """Empty for a row that is about nothing."""
        name = " ".join(" ".join(row.get(column, "") for column in self.columns).split())
        if name and is_figure(name):
            return f"{self.columns[0]} {name}"
        return name[:LONGEST_FACT] or row.get(self.id_column or "", "")[:LONGEST_FACT]

    def rows(self, table: str, rows: Sequence[Cells]) -> list[Row]:
        """Namesakes are told apart by their ids, or else by the first cells that differ."""
        namesakes: dict[str, list[Cells]] = defaultdict(list)
        for row in rows:
            namesakes[name_key(self.name(row))].append(row)
        found = []
        for group in namesakes.values():
            telling = self._telling(group)
            found += [self._row(table, row, telling) for row in group]
        return found

    def _telling(self, namesakes: list[Cells]) -> list[str]:
        if namesakes[1:] and self.id_column and all(self.id_column in row for row in namesakes):
            return [self.id_column]
        telling, distinct = list[str](), 1
        columns = dict.fromkeys(column for row in namesakes for column in row)
        for column in sorted(columns, key=_changeability):
            ways = len({tuple(map(row.get, [*telling, column])) for row in namesakes})
            if ways > distinct:
                telling, distinct = [*telling, column], ways
        return telling

    def _row(self, table: str, row: Cells, telling: list[str]) -> Row:
        name, own_id = self.name(row), row.get(self.id_column or "")
        marks = [row[column] for column in telling if column in row]
        marks += [table] * bool(_TOTAL.fullmatch(name))
        whole = all(len(row.get(column, "")) <= LONGEST_FACT for column in self.columns)
        return Row(
            key=("id", own_id) if own_id else ("name", name_key(name)),
            subject=f"{name} ({', '.join(marks)[:LONGEST_FACT]})" if marks else name,
            cells={c: text for c, text in row.items() if c not in self.columns or not whole},
            is_person=self.are_people,
            shares_key=bool(telling) and not own_id,
        )


def is_position(name: str, rows: Sequence[Cells]) -> bool:
    """Whether a column only counts the rows, and so changes with their order."""
    if not _POSITION.fullmatch(words_of(name)):
        return False
    numbers = [row[name] for row in rows if name in row]
    return any(numbers == [str(n + start) for n in range(len(numbers))] for start in (0, 1))


def _changeability(column: str) -> int:
    words = words_of(column)
    if any(pattern.fullmatch(words) for pattern in _NAMING):
        return 0
    return 2 if re.search(r"(status|state|stage|priority|done|owner|assignee)$", words) else 1


def _first(columns: dict[str, str], pattern: re.Pattern[str]) -> str | None:
    return next((name for name, words in columns.items() if pattern.fullmatch(words)), None)


def _leads(column: str, columns: dict[str, str]) -> bool:
    return column == next(iter(columns))


def _naming_column(columns: dict[str, str], rows: Sequence[Cells]) -> str:
    def can_name(name: str) -> bool:
        values = [row[name] for row in rows if name in row]
        other = any(p.fullmatch(columns[name]) for p in (_ANY_ID, _POSITION, _PROPERTY))
        return not other and 2 * sum(map(is_figure, values)) < len(values)

    first = next(iter(columns))
    if can_name(first):
        return first
    named = (_first(columns, pattern) for pattern in _NAMING)
    keyed = first if _ANY_ID.fullmatch(columns[first]) else None
    return next(filter(None, named), None) or keyed or next(filter(can_name, columns), first)


def _id_column(columns: dict[str, str], rows: Sequence[Cells]) -> str | None:
    """Past the first column, "Owner ID" is the id of something else."""
    for name, words in columns.items():
        if (_ANY_ID if _leads(name, columns) else _ID).fullmatch(words):
            values = [row[name] for row in rows if name in row]
            if len(set(values)) == len(values):
                return name
    return None
