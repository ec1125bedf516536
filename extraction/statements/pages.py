"""A source's statements, and what it says of its own standing."""

import re
from dataclasses import dataclass

from extraction.statements.outline import Outline, Statement
from extraction.statements.standing import Stated, Status, citations, status_of
from extraction.text.layout import own_words, passed_on, quoted_words
from graph.claims import SourceKind

__all__ = ["Page", "Status", "page_of"]

_NUMBER = re.compile(r"\W*(?:(?:adr|rfc|decision|record|no)\W*)*0*(\d{1,4})\b\W*", re.I)
_FURTHER_NUMBER = re.compile(r"(?:,| and) (?=(?:adr|rfc)\W*\d|\d{1,4}(?:,| and |\.?$))", re.I)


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
    citations: tuple[Stated, ...] = ()

    def superseded_titles(self) -> list[str]:
        """Of the records that it says it supersedes, as it cites them."""
        return [words for words, _ in self.citations]

    def superseding(self, older: "Page") -> Statement | None:
        """Its line that says so, by the other's title or number."""
        return next((line for words, line in self.citations if _cites(words, older.title)), None)


def _cites(words: str, title: str) -> bool:
    number = _NUMBER.match(title)
    cited = [found[1] for part in _FURTHER_NUMBER.split(words) if (found := _NUMBER.match(part))]
    if number and cited:
        return number[1] in cited
    name = title[number.end() if number else 0 :].casefold()
    return bool(name) and name in words.casefold()


def page_of(text: str, kind: SourceKind) -> Page:
    if kind == SourceKind.DOCUMENT:
        outline = Outline(text)
        status, line = status_of(outline)
        return Page(
            outline.title,
            tuple(outline.statements),
            status=status,
            status_line=line,
            citations=tuple(citations(outline)),
        )
    lines = zip(text.split("\n"), own_words(text).split("\n"), strict=True)
    outline = Outline("\n".join(line if own.strip() else own for line, own in lines))
    forwarded, quoted = passed_on(text), quoted_words(text)
    return Page(
        outline.title,
        tuple(outline.statements),
        forwarded=tuple(Outline(forwarded).statements) if forwarded.strip() else (),
        quoted=tuple(line.text for line in Outline(quoted).statements) if quoted.strip() else (),
        citations=tuple(citations(outline)),
    )
