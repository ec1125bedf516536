"""Sheets of cells, from any format: claims or messages where the columns say so, else trackers."""

from collections.abc import Iterator, Sequence

from extraction.documents import Entry
from extraction.files import records, trackers
from extraction.files.fields import NEEDED, has_own_columns, is_claim, match_fields, plain_name
from extraction.files.file import File
from extraction.files.grid import ROWS_ABOVE_HEADER, Line, Sheet, Table, header_place, tables_in
from graph.clocks import Moment

_TITLE_LINES = 5


def read(file: File, sheets: Sequence[Sheet], saved_at: Moment | None = None) -> Iterator[Entry]:
    tables: list[Table] = []
    for sheet in sheets:
        if header := known_header(file, sheet):
            found = _records(file, sheet, *header)
            yield from records.read(file, found, decimal_comma=sheet.decimal_comma)
        elif any("predicate" in map(plain_name, line.cells) for line in sheet.lines[:1]):
            raise file.unreadable(f"No row names the columns of a claim. {NEEDED}")
        else:
            tables += tables_in(sheet)
    if tables:
        yield from trackers.read(file, tables, saved_at)


def known_header(file: File, sheet: Sheet) -> tuple[int, dict[str, int]] | None:
    """The place of the line that names the most fields of a claim or a message, and those."""
    headers, first = [], header_place(sheet.lines)
    for at, line in enumerate(sheet.lines[:ROWS_ABOVE_HEADER]):
        try:
            fields = {} if has_own_columns(line.cells) else match_fields(tuple(line.cells))
        except ValueError as error:
            raise file.unreadable(f"{sheet.place(line)}: the columns {error}") from None
        # Under another header, "Comment" is more likely a value than a column's name.
        plainly = is_claim(fields) or len(fields) == len(line.filled) > 1
        on_top = at <= (_TITLE_LINES if first is None else first)
        if fields and (plainly or (on_top and _spans_its_rows(line, sheet.lines[at + 1 :]))):
            headers.append((at, fields))
    return max(headers, key=lambda header: (len(header[1]), -header[0]), default=None)


def _spans_its_rows(header: Line, rows: Sequence[Line]) -> bool:
    """A lone "Notes" may be the title of a table."""
    return len(header.filled) > 1 or all(len(row.filled) == 1 for row in rows[:ROWS_ABOVE_HEADER])


def _records(file: File, sheet: Sheet, at: int, fields: dict[str, int]) -> list[records.Record]:
    header = sheet.lines[at].cells
    rows = [line for line in sheet.lines[at + 1 :] if line.cells != header]
    if not rows:
        raise file.unreadable("It has a header but no rows.")
    titles = [" ".join(line.filled) for line in sheet.lines[:at]]
    file.notices.left_out("lines above the header", titles, len(titles))
    for column, name in enumerate(header):
        if column not in fields.values():
            filled = sum(any(row.cells[column : column + 1]) for row in rows)
            file.notices.left_out("values under names that are not known", [name], filled)
    names = {field: header[column] for field, column in fields.items()}
    found = []
    for row in rows:
        cells = _padded(file, sheet, row, len(header))
        given = {field: cells[column] for field, column in fields.items()}
        found.append(records.Record(f"{sheet.place(row)}, column", given, names))
    return found


def _padded(file: File, sheet: Sheet, row: Line, width: int) -> list[str]:
    if any(row.cells[width:]):
        raise file.unreadable(
            f"{sheet.place(row)} has {len(row.cells)} cells but the header has {width}. Put quotes "
            "around a cell that holds the separator."
        )
    return row.cells + [""] * (width - len(row.cells))
