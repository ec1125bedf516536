"""Finds the tables in a sheet of cells: their titles, their headers and their rows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise, zip_longest

from extraction.files.numbers import is_amount

ROWS_ABOVE_HEADER = 30
_LONGEST_LABEL = 200
_DATE = re.compile(r"\d{4}[-/.]\d\d?([-/.]\d\d?)?([ T].*)?|\d\d?[-/.]\d\d?[-/.]\d{2,4}( .*)?")
_YEAR = re.compile(r"(19|20)\d\d")


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    cells: list[str]
    bold: bool = False

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str
    """Empty in a file of one table."""
    lines: list[Line]
    """Without the empty ones."""
    decimal_comma: bool | None = False

    def place(self, line: Line) -> str:
        return f"Sheet {self.name!r}, row {line.number}" if self.name else f"Row {line.number}"


@dataclass(slots=True)
class Table:
    sheet: Sheet
    above: list[Line]
    """Titles and remarks; all the lines, where none names the columns."""
    names: list[str] = field(default_factory=list)
    rows: list[Line] = field(default_factory=list)


def tables_in(sheet: Sheet) -> Iterator[Table]:
    lines = sheet.lines
    while lines:
        at = header_place(lines)
        if at is None:
            yield Table(sheet, lines)
            return
        first, last = _header_extent(lines, at)
        below = [line for line in lines[last + 1 :] if line.cells != lines[at].cells]
        end = _end_of_table(lines[at], below)
        yield Table(sheet, lines[:first], _names(lines[first : last + 1]), below[:end])
        lines = below[end:]


def header_place(lines: Sequence[Line]) -> int | None:
    """The first line of labels that is about as wide as the rows under it."""
    head = lines[:ROWS_ABOVE_HEADER]
    for at, line in enumerate(head[:-1]):
        widest = max(len(below.filled) for below in _block(head[at + 1 :]))
        # The corner above the rows' names is often empty.
        width = len(line.filled) + (not line.cells[0])
        if len(set(line.filled)) > 1 and 3 * width > 2 * widest > 2:
            if _is_labels(line):
                return at
            if not line.filled[0].endswith(":") and len(line.filled) > 2:
                return None
    return None


def is_figure(cell: str) -> bool:
    return is_amount(cell) or bool(_DATE.fullmatch(cell))


def _block(lines: Sequence[Line]) -> Sequence[Line]:
    """As far as the first gap that has at least three lines above it."""
    gaps = (n for n in range(3, len(lines)) if lines[n].number > lines[n - 1].number + 1)
    return lines[: next(gaps, len(lines))]


def _is_labels(line: Line) -> bool:
    periods = [cell for cell in line.filled if _YEAR.fullmatch(cell) or _DATE.fullmatch(cell)]
    words = [cell for cell in line.filled if not is_figure(cell)]
    if any(len(cell) > _LONGEST_LABEL for cell in words) or line.filled[0].endswith(":"):
        return False
    return len(words) + len(periods) == len(line.filled) and len(periods) != 1


def _header_extent(lines: Sequence[Line], at: int) -> tuple[int, int]:
    """Labels that span several columns stand above the columns' own."""
    first = at - 1 if at and _spans(lines[at - 1], lines[at]) else at
    return first, at + 1 if first == at and _spans(lines[at], lines[at + 1]) else at


def _spans(upper: Line, lower: Line) -> bool:
    if lower.number != upper.number + 1 or not (_is_labels(upper) and _is_labels(lower)):
        return False
    start = min(next(n for n, cell in enumerate(line.cells) if cell) for line in (upper, lower))
    top, bottom = upper.cells[start], lower.cells[start]
    columns = list(zip_longest(upper.cells, lower.cells, fillvalue=""))
    spanned = [(a, b) for (a, x), (b, y) in pairwise(columns) if a and b in ("", a) and x and y]
    if top:
        # Over the rows' names there is one label, in the upper line or merged across both.
        return bool(spanned) and bottom in ("", top)
    repeats = len(set(lower.filled)) < len(lower.filled)
    return bool(spanned) and (repeats or 2 * len(set(upper.filled)) <= len(lower.filled))


def _names(header: Sequence[Line]) -> list[str]:
    groups = header[0].cells if header[1:] else []
    names, group = [], ""
    for upper, lower in zip_longest(groups, header[-1].cells, fillvalue=""):
        group = upper or (group if lower else "")
        names.append(" ".join(" ".join(dict.fromkeys((group, lower))).split()))
        group = group if lower and lower != upper else ""
    return distinct_names(names)


def distinct_names(names: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    distinct = []
    for number, name in enumerate(names, 1):
        key = re.sub(r"[^\w%]|_", "", name.casefold())
        seen[key] += 1
        label = name if key else "No." if name == "#" else f"Column {number}"
        distinct.append(label if seen[key] == 1 or not key else f"{label} {seen[key]}")
    return distinct


def _end_of_table(header: Line, rows: Sequence[Line]) -> int:
    """Where, after a gap, the title or the header of another table stands."""
    runs = [list(run) for _, run in groupby(enumerate(rows), lambda row: row[1].number - row[0])]
    for run in runs[1:]:
        wide = [line for _, line in run if len(set(line.filled)) > 1]
        start = run[0][0]
        if wide[1:] and _is_labels(wide[0]) and _heads_another(header, rows[start - 1], *wide[:2]):
            return start
    return len(rows)


def _heads_another(header: Line, last: Line, line: Line, following: Line) -> bool:
    if line.bold and not following.bold:
        return True
    columns = list(zip_longest(header.cells, last.cells, line.cells, following.cells, fillvalue=""))
    if any(cell and not name and not above for name, above, cell, _ in columns):
        return True
    if any(cell and cell in (above, below) for _, above, cell, below in columns):
        return False
    same_labels = sum(bool(cell) and cell == name for name, _, cell, _ in columns)
    over_figures = [cell for *_, cell, below in columns if is_figure(below)]
    return bool(same_labels) or (
        bool(over_figures) and all(len(cell) > len("n/a") for cell in over_figures)
    )
