"""CSV and TSV of claims or messages."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from extraction.documents import Entry
from extraction.files import records
from extraction.files.fields import NEEDED, match_fields
from extraction.files.file import MAX_FILE_BYTES, File, unfenced

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 30

csv.field_size_limit(MAX_FILE_BYTES)


@dataclass(frozen=True, slots=True)
class Header:
    separator: str
    row: int
    names: list[str]
    columns: dict[str, int]


def read(file: File) -> Iterator[Entry]:
    text = unfenced(file.text)
    header = _header(file, text)
    names = {field: header.names[column] for field, column in header.columns.items()}
    found = []
    for number, row in _rows_below(file, text, header):
        cells = {field: row[column] for field, column in header.columns.items()}
        found.append(records.Record(f"Row {number}, column", cells, names))
    if not found:
        raise file.unreadable("It has a header but no rows.")
    # Spreadsheets save with semicolons where the comma marks decimals, but not only there.
    yield from records.read(file, found, decimal_comma=None if header.separator == ";" else False)


def _rows(text: str, separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    for row in csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict
    ):
        yield [cell.strip() for cell in row]


def _header(file: File, text: str) -> Header:
    """The separator and the row under which the most columns are known."""
    headers = []
    head = text[:100_000]
    for separator in _SEPARATORS:
        for number, row in enumerate(islice(_rows(head, separator), _ROWS_ABOVE_HEADER), 1):
            try:
                if columns := match_fields(tuple(row)):
                    headers.append(Header(separator, number, row, columns))
            except ValueError as error:
                raise file.unreadable(f"Row {number}: the columns {error}") from None
    if not headers:
        first = text.strip().partition("\n")[0]
        raise file.unreadable(f"No row names the columns. {NEEDED} It begins {first!r:.120}.")
    return max(headers, key=lambda header: (len(header.columns), -header.row, len(header.names)))


def _rows_below(file: File, text: str, header: Header) -> Iterator[tuple[int, list[str]]]:
    width, number = len(header.names), 0
    try:
        for number, row in enumerate(_rows(text, header.separator, strict=True), 1):
            if number <= header.row or not any(row) or row == header.names:
                continue
            if any(row[width:]):
                raise file.unreadable(
                    f"Row {number} has {len(row)} cells but the header has {width}. Put quotes "
                    f"around a cell that holds {header.separator!r}."
                )
            yield number, row + [""] * (width - len(row))
    except csv.Error as error:
        raise file.unreadable(
            f"Row {number + 1}: a quotation mark is not closed where its cell ends ({error})."
        ) from None
