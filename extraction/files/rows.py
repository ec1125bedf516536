"""A row of a table, or an event of a calendar, as one entry for each of its cells."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from extraction.documents import Entry, StatedClaim
from graph.claims import digest

LONGEST_FACT = 200

_CELL_ID = re.compile(r"(.*#row:\w+)/[^#]*(#part\d+)?", re.DOTALL)
_NOTES = re.compile(r"\b(notes?|comments?|descriptions?|details|remarks|updates?|summary)$")
_HOLDERS = {
    "owns": re.compile(r"((account|deal|opportunity|task|project|product|risk) )?owner|owned by"),
    "leads": re.compile(r"((project|team) )?lead(er)?|led by"),
}
_OF_A_PERSON = {
    "works_at": re.compile(r"company( name)?|employer|organi[sz]ation|account name"),
    "reports_to": re.compile(r"(line )?manager|reports to|supervisor"),
    "based_in": re.compile(r"location|city|based in"),
}
_ONE_NAME = re.compile(r"(?!(?i:tb[acd]|none|unassigned|unknown|nobody)$)[^\W\d][\w .'’-]{1,60}")


@dataclass(frozen=True, slots=True, kw_only=True)
class Row:
    key: object
    """What it is known by in the next edition. Rows that share it are told apart by subject."""
    subject: str
    cells: Mapping[str, str]
    """By the names of their columns."""
    is_person: bool = False
    shares_key: bool = False


def entries_of(table: Entry, row: Row) -> Iterator[Entry]:
    """`table` has the source's fields. A cell is a source, so that it can change by itself."""
    prefix = f"{table.external_id}#row:{digest(row.key)[:16]}/"
    prefix += f"{digest(row.subject)[:8]}/" if row.shares_key else ""
    cell = replace(table, snapshot=True)
    if not row.cells:
        yield replace(cell, text=row.subject, external_id=prefix)
    for column, text in row.cells.items():
        words = words_of(column)
        own_id = prefix + words.replace(" ", "_")
        if len(text) <= LONGEST_FACT:
            yield replace(cell, external_id=own_id, claim=_claim(row, words, text))
        if _is_prose(words, text):
            titled = f"# {column}: {row.subject}\n\n{text}"
            yield replace(cell, external_id=f"{own_id}/text", text=titled)


def row_of(external_id: str | None) -> str | None:
    """What the ids of one row's cells share."""
    match = _CELL_ID.fullmatch(external_id or "")
    return match[1] if match else None


def words_of(column: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column).replace("%", " percent ")
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def _is_prose(column: str, text: str) -> bool:
    least_words = 4 if _NOTES.search(column) else 12
    return len(text) > LONGEST_FACT or len(text.split()) >= least_words


def _claim(row: Row, column: str, text: str) -> StatedClaim:
    """In the built-in relations where they fit, so that a later message can replace it."""
    if _ONE_NAME.fullmatch(text) and " and " not in text:
        for predicate, names in (_OF_A_PERSON if row.is_person else _HOLDERS).items():
            if names.fullmatch(column):
                subject, other = (row.subject, text) if row.is_person else (text, row.subject)
                return StatedClaim(subject=subject, predicate=predicate, object=other)
    value = " ".join(text.split())
    return StatedClaim(subject=row.subject, predicate=column.replace(" ", "_"), value=value)
