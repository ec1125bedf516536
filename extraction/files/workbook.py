"""XLSX: the visible sheets, with each cell as the spreadsheet shows it."""

import io
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, datetime, time
from decimal import Decimal
from itertools import groupby
from typing import TYPE_CHECKING

from extraction.documents import Entry
from extraction.files import sheets
from extraction.files.file import File, tidy
from extraction.files.grid import Line, Sheet
from extraction.files.office import open_package, properties_of

if TYPE_CHECKING:
    from openpyxl.cell.cell import Cell, MergedCell
    from openpyxl.worksheet.worksheet import Worksheet

_UNCALCULATED = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_CURRENCY = re.compile(r'\[\$([^]-]+)|(?<!\[)([$€£¥₹])|"\s*([A-Z]{3})\s*"')

# It warns of each feature that it would not save again.
warnings.filterwarnings("ignore", module=r"openpyxl\.")


def read(file: File) -> Iterator[Entry]:
    import openpyxl

    with open_package(file) as package:
        properties = properties_of(file, package)
        parts = (name for name in package.namelist() if name.startswith("xl/worksheets/sheet"))
        uncalculated = sum(len(_UNCALCULATED.findall(package.read(name))) for name in parts)
    file.notices.left_out("formulas that were saved without their result", count=uncalculated)
    found: list[Sheet] = []
    for sheet in openpyxl.load_workbook(io.BytesIO(file.data), data_only=True).worksheets:
        if sheet.sheet_state != "visible":
            file.notices.left_out("hidden sheets and columns", [sheet.title])
        else:
            found += _side_by_side(sheet.title, _cells(file, sheet), _bold_rows(sheet))
    yield from sheets.read(file, found, properties.saved_at)


def _written(sheet: "Worksheet") -> "list[Cell | MergedCell]":
    """`iter_rows` would make a cell for each of the million rows that formatting may reach."""
    return [cell for cell in sheet._cells.values() if cell.value is not None]


def _cells(file: File, sheet: "Worksheet") -> dict[tuple[int, int], str]:
    """By row and column."""
    spans = [(c.min or 0, c.max or 0) for c in sheet.column_dimensions.values() if c.hidden]
    hidden, cells = set(), {}
    for cell in _written(sheet):
        row, column = cell.row or 0, cell.column or 0
        file.notices.left_out("comments", count=bool(cell.comment))
        if any(first <= column <= last for first, last in spans):
            hidden.add(column)
        elif cell.font.strike:
            file.notices.left_out("struck or hidden text")
        elif text := tidy(_shown(cell.value, cell.number_format or "")).strip():
            cells[row, column] = text
    file.notices.left_out("hidden sheets and columns", [sheet.title], len(hidden))
    _fill_merged(sheet, cells)
    return cells


def _fill_merged(sheet: "Worksheet", cells: dict[tuple[int, int], str]) -> None:
    """A merged cell stands in each of its places, unless it is a title alone in its row."""
    filled = Counter(row for row, _ in cells)
    for merged in sheet.merged_cells.ranges:
        text = cells.get((merged.min_row, merged.min_col))
        if text and filled[merged.min_row] > 1:
            cells.update(dict.fromkeys(merged.cells, text))


def _bold_rows(sheet: "Worksheet") -> set[int | None]:
    written = _written(sheet)
    return {cell.row for cell in written} - {cell.row for cell in written if not cell.font.bold}


def _side_by_side(
    name: str, cells: dict[tuple[int, int], str], bold: set[int | None]
) -> Iterator[Sheet]:
    """An empty column parts two tables, unless the rows on its right go on from its left."""
    rows_of: dict[int, set[int]] = defaultdict(set)
    for row, column in cells:
        rows_of[column].add(row)
    blocks: list[list[int]] = []
    for _, run in groupby(enumerate(sorted(rows_of)), lambda item: item[1] - item[0]):
        columns = [column for _, column in run]
        own = {row for column in columns for row in rows_of[column]}
        left = {row for block in blocks[-1:] for column in block for row in rows_of[column]}
        if blocks and own <= left and len(own) * 2 > len(left):
            blocks[-1] += columns
        else:
            blocks.append(columns)
    for block in blocks:
        rows = sorted({row for column in block for row in rows_of[column]})
        yield Sheet(
            name, [Line(r, [cells.get((r, c), "") for c in block], r in bold) for r in rows]
        )


def _shown(value: object, form: str) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case datetime():
            return value.isoformat(" ", "seconds" if value.second else "minutes")
        case time():
            return value.isoformat("minutes")
        case date():
            return value.isoformat()
        case int() | float():
            return _number(value, form.partition(";")[0])
    return str(value)


def _number(value: float, form: str) -> str:
    """With its unit, but not rounded as the format would: only of the float's own noise."""
    percent = "%" in re.sub(r'"[^"]*"|\\.', "", form)
    digits = f"{Decimal(f'{value * 100 if percent else value:.15g}'):f}"
    if percent:
        return f"{digits}%"
    if re.fullmatch("0+", form):
        return digits.zfill(len(form))
    if not (currency := _CURRENCY.search(form)):
        return digits
    unit = "".join(filter(None, currency.groups()))
    sign = "-" * (value < 0)
    return f"{digits} {unit}" if unit.isalpha() else f"{sign}{unit}{digits.lstrip('-')}"
