"""The sources' statements, worded so that each can be verified alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from extraction.calls.arguments import words_of
from extraction.calls.particulars import Particular, particulars
from extraction.candidates import Span
from extraction.statements.outline import Statement
from extraction.vocabulary.lexicon import concept, listed
from graph.claims import SourceKind
from graph.clocks import BEGINNING, day_of
from graph.records import Source
from memory.guard.shortlist import Shortlist
from memory.history.evidence import affirmed_by
from memory.recall.words import FUNCTION_WORDS
from memory.view import View

_EMPTY, _PLAIN_COLUMNS = FUNCTION_WORDS | listed("calls", "empty"), listed("calls", "columns")
_SPEAKER = re.compile(r"\b(?:I am|I'm|I have|I've|I|[Mm]y)\b")
_SPOKEN = {"I am": " is", "I'm": " is", "I have": " has", "I've": " has", "my": "'s", "My": "'s"}
_CLAUSE = re.compile(r"(?:[,;]| and) (?=(?:\w+ ){1,3}(?:is|are|costs?) )")
_TWO_CELLS = re.compile(r"([^:;]+): ([^;]+); ([^:;]+): ([^;]+)")


def topics_of(text: str) -> frozenset[str]:
    return frozenset(concept(w) for w in words_of(text) if w not in _EMPTY and not w.isdigit())


@dataclass(frozen=True, slots=True)
class Line:
    source: Source
    text: str
    """As it is verified."""
    context: str
    particulars: tuple[Particular, ...]

    @property
    def whole(self) -> str:
        return f"{self.context}: {self.text}" if self.context else self.text


class Lines:
    """One serves a whole call, so that each source is read once."""

    def __init__(self, view: View) -> None:
        self._view, self._shortlist = view, Shortlist(view)
        self._read: dict[str, list[Line]] = {}

    def near(self, *texts: str, since: datetime = BEGINNING) -> list[Line]:
        sources = {s.id: s for text in texts for s in self._shortlist.near(text, since)}
        return [line for source in sources.values() for line in self.of(source)]

    def of(self, source: Source) -> list[Line]:
        if source.id not in self._read:
            self._read[source.id] = [
                Line(source, text, context, tuple(self.particulars(text, source.stated_at)))
                for statement in self._statements(source)
                for context in [" ".join((*statement.headings[-1:], statement.lead)).strip()]
                for text in _clauses(statement, source)
            ]
        return self._read[source.id]

    def _statements(self, source: Source) -> Sequence[Statement]:
        """A claim that was given field by field need not be in its source's wording."""
        own = self._shortlist.page(source).statements
        claims = affirmed_by(self._view, source.id) if source.structured else []
        unsaid = (said.content for said in claims if said.content not in source.text)
        return [*own, *(Statement(Span(0, len(source.text)), content) for content in unsaid)]

    def particulars(self, text: str, at: datetime) -> list[Particular]:
        return particulars(text, day_of(at, self._view.zone), self._view.workspace.day_first)


def _clauses(statement: Statement, source: Source) -> Iterator[str]:
    """One fact at a time, with its speaker named. A question states none."""
    text = statement.text
    if statement.row and (cells := _TWO_CELLS.fullmatch(text)):
        first, subject, second, value = cells.groups()
        plain = not _PLAIN_COLUMNS.isdisjoint((first.lower(), second.lower()))
        text = (
            f"{subject} is {value}." if plain else f"The {second.lower()} of {subject} is {value}."
        )
    if source.kind == SourceKind.PERSON:
        text = _SPEAKER.sub(lambda said: source.author + _SPOKEN.get(said[0], ""), text)
    if not text.endswith("?"):
        clauses = _CLAUSE.split(text)
        yield from clauses if all(re.search(r"\d", each) for each in clauses) else [text]
