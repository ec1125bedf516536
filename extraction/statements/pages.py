"""A source's statements, and what it says of its own standing."""

import re
from dataclasses import dataclass
from enum import StrEnum

from extraction.statements.outline import Outline, Statement
from extraction.text.layout import own_words, passed_on, quoted_words
from extraction.vocabulary.lexicon import listed
from graph.claims import SourceKind

_STATUS = re.compile(r"(?:status|state)\s*:\s*(.+)", re.I)
_SUPERSEDES = re.compile(r"\b(?:supersedes|supercedes|obsoletes)\b:?(.+)", re.I)
_NUMBER = re.compile(r"\W*(?:(?:adr|rfc|decision|record|no)\W*)*0*(\d{1,4})\b\W*", re.I)


class Status(StrEnum):
    IN_FORCE = "IN_FORCE"
    SUPERSEDED = "SUPERSEDED"
    NOT_ADOPTED = "NOT_ADOPTED"


_STATUSES = dict.fromkeys(listed("statements", "superseded"), Status.SUPERSEDED) | dict.fromkeys(
    listed("statements", "not_adopted"), Status.NOT_ADOPTED
)


@dataclass(frozen=True, slots=True)
class Page:
    title: str
    statements: tuple[Statement, ...]
    """The author's own."""
    forwarded: tuple[Statement, ...] = ()
    quoted: tuple[str, ...] = ()
    """The sentences of the mail that it answers."""
    status: Status = Status.IN_FORCE
    status_line: Statement | None = None

    def superseded_titles(self) -> list[str]:
        """Of the records that it says it supersedes, as it cites them."""
        return [said[1] for line in self.statements if (said := _SUPERSEDES.search(line.text))]

    def superseding(self, older: "Page") -> Statement | None:
        """Its line that says so, by the other's title or number."""
        number = _NUMBER.match(older.title)
        name = older.title[number.end() if number else 0 :].casefold()
        for line in self.statements:
            if (said := _SUPERSEDES.search(line.text)) and "part" not in line.text.lower():
                cited = _NUMBER.match(said[1])
                if (
                    cited[1] == number[1]
                    if cited and number
                    else name and name in said[1].casefold()
                ):
                    return line
        return None


def page_of(text: str, kind: SourceKind) -> Page:
    if kind == SourceKind.DOCUMENT:
        outline = Outline(text)
        status, line = _status_of(outline.statements)
        return Page(outline.title, tuple(outline.statements), status=status, status_line=line)
    lines = zip(text.split("\n"), own_words(text).split("\n"), strict=True)
    outline = Outline("\n".join(line if own.strip() else own for line, own in lines))
    forwarded, quoted = passed_on(text), quoted_words(text)
    return Page(
        outline.title,
        tuple(outline.statements),
        forwarded=tuple(Outline(forwarded).statements) if forwarded.strip() else (),
        quoted=tuple(line.text for line in Outline(quoted).statements) if quoted.strip() else (),
    )


def _status_of(statements: list[Statement]) -> tuple[Status, Statement | None]:
    """Where several things each have a status, none of them is the document's."""
    keyed = [(said[1], line) for line in statements if (said := _STATUS.fullmatch(line.text))]
    sections = [
        s for s in statements if s.headings and s.headings[-1].strip(":").lower() == "status"
    ]
    stated = keyed if len(keyed) == 1 and len(keyed[0][1].headings) < 2 else []
    if len({line.headings for line in sections}) == 1:
        stated = [(line.text, line) for line in sections]
    status, line = Status.IN_FORCE, None
    for words, each in stated:
        first = "".join(re.findall(r"[a-z]+", words.lower())[:1])
        if first in _STATUSES:
            status, line = _STATUSES[first], each
        elif first in listed("statements", "in_force") and status != Status.SUPERSEDED:
            status, line = Status.IN_FORCE, None
    return status, line
