"""CSV and TSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from extraction.documents import Entry
from extraction.files import sheets
from extraction.files.file import MAX_FILE_BYTES, File, unfenced
from extraction.files.grid import Line, Sheet

_SEPARATORS = ",;\t|"
_LINES_LOOKED_AT = 100

csv.field_size_limit(MAX_FILE_BYTES)


def read(file: File) -> Iterator[Entry]:
    yield from sheets.read(file, [sheet_of(file)])


def sheet_of(file: File) -> Sheet:
    text = re.sub(r"\Asep=.(?=\n)", "", unfenced(file.text))
    separator = max(_SEPARATORS, key=lambda each: _fit(file, text[:100_000], each))
    lines: list[Line] = []
    try:
        lines.extend(_lines(text, separator, strict=True))
    except csv.Error as error:
        raise file.unreadable(
            f"Row {len(lines) + 1}: a quotation mark is not closed where its cell ends ({error})."
        ) from None
    # Spreadsheets save with semicolons where the comma marks decimals, but not only there.
    return Sheet("", [line for line in lines if line.filled], None if separator == ";" else False)


def _lines(text: str, separator: str, *, strict: bool = False) -> Iterator[Line]:
    rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
    return (Line(number, [cell.strip() for cell in row]) for number, row in enumerate(rows, 1))


def _fit(file: File, head: str, separator: str) -> tuple[int, ...]:
    """How many fields a separator reveals; then how many lines it cuts alike, and how finely."""
    lines = [line for line in islice(_lines(head, separator), _LINES_LOOKED_AT) if line.filled]
    fields = len(header[1]) if (header := sheets.known_header(file, Sheet("", lines))) else 0
    widths = Counter(len(line.cells) for line in lines if line.cells[1:])
    width, times = max(widths.items(), key=lambda item: item[::-1], default=(0, 0))
    # In one column of messages a comma is only a comma, but not in a table titled "Notes".
    plainly_a_table = width > 2 and times > 1
    return max(fields, 1), times * plainly_a_table, fields, times, width
