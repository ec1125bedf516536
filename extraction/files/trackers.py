"""Tables with columns of their own, such as trackers and CRM exports: each cell is a fact."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from extraction.documents import Entry
from extraction.files import markdown
from extraction.files.dating import date_in, undated_name
from extraction.files.file import File
from extraction.files.grid import Line, Table
from extraction.files.moments import NUMERIC_DATE, Calendar, day_first_in
from extraction.files.numbers import decimal_comma_in, plain_number
from extraction.files.rows import Row, entries_of, words_of
from extraction.files.subjects import Cells, Subjects, is_position
from graph.claims import SourceKind, name_key
from graph.clocks import Moment
from graph.errors import LimitExceeded

MOST_CELLS = 200_000

_EMPTY = ("", "-", "–", "—")
_FAILED_FORMULA = re.compile(r"#(N/A|[A-Z/0]+[!?])|#{3,}")
_SERIAL = re.compile(r"[2-6]\d{4}")
_DATE_COLUMN = re.compile(r"(?<!to )\b(date|deadline)\b")
# With points and a short year it is as likely a version.
_DATE_CELL = re.compile(r"(\d\d?([/-])\d\d?\2\d\d(?:\d\d)?|\d\d?\.\d\d?\.\d{4})(,? \d\d?:\d\d.*)?")


def read(file: File, tables: Sequence[Table], saved_at: Moment | None = None) -> Iterator[Entry]:
    _check_size(file, tables)
    options = file.options
    titles = _text(tables[0].above) if tables[0].rows else ""
    source = Entry(
        text="",
        kind=options.kind or SourceKind.DOCUMENT,
        author=options.author or undated_name(file),
        system=options.system or "file",
        stated_at=options.stated_at or date_in(file, titles) or saved_at,
        external_id=file.name,
        thread=file.name,
        snapshot=True,
    )
    calendar = _calendar(file, tables)
    read_out = [_read_table(file, table, calendar) for table in tables]
    for row in _told_apart(tables, [rows for rows, _ in read_out]):
        for entry in entries_of(source, row):
            yield replace(entry, external_id=file.unique(entry.external_id or ""))
    if rest := "\n\n".join(text for _, text in read_out if text):
        yield replace(source, text=rest)


def _check_size(file: File, tables: Sequence[Table]) -> None:
    cells = sum(len(row.filled) for table in tables for row in table.rows)
    if cells > MOST_CELLS:
        raise LimitExceeded(
            f"Its {cells:,} cells are over the limit of {MOST_CELLS:,}. Split it, or drop columns.",
            argument=file.name,
        )


def _read_table(file: File, table: Table, calendar: Calendar) -> tuple[list[Row], str]:
    """Its rows, and as Markdown whatever is in none of them."""
    comma = decimal_comma_in((c for r in table.rows for c in r.cells), table.sheet.decimal_comma)
    lines = [(line, _cells(file, table, line, calendar, comma)) for line in table.rows]
    rows = [cells for _, cells in lines if cells]
    for name in [name for name in table.names[:1] if is_position(name, rows)]:
        file.notices.left_out("columns that only count the rows", [name])
        for cells in rows:
            cells.pop(name, None)
    if not any(rows):
        file.notices.guessed("cells with no header over them are a text")
        return [], _titled(table, _text([*table.above, *table.rows]))
    subjects = Subjects.of(table.names, rows)
    file.notices.guessed("each row is about its cell in this column", " ".join(subjects.columns))
    nameless = [line.cells for line, cells in lines if cells and not subjects.name(cells)]
    rest = [_text(table.above), markdown.table([table.names, *nameless]) if nameless else ""]
    named = [cells for cells in rows if subjects.name(cells)]
    found = subjects.rows(table.sheet.name or undated_name(file), named)
    return found, _titled(table, "\n\n".join(filter(None, rest)))


def _calendar(file: File, tables: Sequence[Table]) -> Calendar:
    cells = (cell for table in tables for row in table.rows for cell in row.cells)
    try:
        order = day_first_in(filter(_DATE_CELL.fullmatch, cells), file.options.day_first)
    except ValueError as error:
        raise file.unreadable(str(error)) from None
    return Calendar(file.options.zone, order)


def _cells(file: File, table: Table, line: Line, calendar: Calendar, comma: bool | None) -> Cells:
    """Spelled so that they mean the same outside this file."""
    if any(line.cells[len(table.names) :]):
        raise file.unreadable(
            f"{table.sheet.place(line)} has {len(line.cells)} cells but the header has "
            f"{len(table.names)}. Put quotes around a cell that holds the separator."
        )
    cells = {}
    for name, text in zip(table.names, line.cells, strict=False):
        if _FAILED_FORMULA.fullmatch(text):
            file.notices.left_out("cells whose formula failed", [table.sheet.place(line)])
        elif text not in _EMPTY:
            try:
                cells[name] = _date(name, text, calendar) or plain_number(text, comma)
            except ValueError as error:
                cause = f"{table.sheet.place(line)}, column {name!r}: {error}."
                raise file.unreadable(cause) from None
    return cells


def _date(column: str, text: str, calendar: Calendar) -> str | None:
    """None for what only looks like one, as a sort code does."""
    if _SERIAL.fullmatch(text) and _DATE_COLUMN.search(words_of(column)):
        return calendar.read(text).isoformat()
    cell, parts = _DATE_CELL.fullmatch(text), NUMERIC_DATE.match(text)
    if not cell or not parts:
        return None
    low, high = sorted((int(parts[1]), int(parts[3])))
    if not (1 <= low <= 12 and high <= 31):
        return None
    return calendar.read(cell[1]).isoformat() + (cell[3] or "").lstrip(",")


def _told_apart(tables: Sequence[Table], rows: list[list[Row]]) -> Iterator[Row]:
    """Where tables give one subject different values under one name, each adds its own name."""
    values: dict[tuple[str, str], set[str]] = defaultdict(set)
    for row in (row for table in rows for row in table):
        for column, text in row.cells.items():
            values[name_key(row.subject), words_of(column)].add(text)
    clashing = {column for (_, column), texts in values.items() if len(texts) > 1}
    for table, own in zip(tables, rows, strict=True):
        alone = sum(other.sheet is table.sheet for other in tables) == 1
        title = table.sheet.name if alone or not table.above else table.above[-1].filled[0][:60]
        for row in own:
            cells = {
                f"{title} {column}".strip() if words_of(column) in clashing else column: text
                for column, text in row.cells.items()
            }
            yield replace(row, cells=cells, key=(table.sheet.name, row.key))


def _titled(table: Table, text: str) -> str:
    return f"## {table.sheet.name}\n\n{text}" if table.sheet.name and text else text


def _text(lines: Sequence[Line]) -> str:
    blocks = []
    for wide, run in groupby(lines, lambda line: len(set(line.filled)) > 2):
        if wide:
            rows = [line.cells for line in run]
            blocks.append(markdown.table([[""], *rows]))
        else:
            pairs = (list(dict.fromkeys(line.filled)) for line in run)
            blocks += [f"{p[0].rstrip(':')}: {p[1]}" if p[1:] else p[0] for p in pairs]
    return "\n\n".join(blocks)
