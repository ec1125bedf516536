"""The statements that hold what an argument carries, and are about what its call does."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from extraction.calls.arguments import Argument, Call, words_of
from extraction.calls.particulars import Carrier, Particular, is_former, particulars
from extraction.candidates import Span
from extraction.models.embedding import embed
from extraction.statements.outline import Statement
from extraction.vocabulary.lexicon import concept, listed
from graph.claims import SourceKind
from graph.clocks import day_of
from graph.records import Source
from memory.guard.shortlist import Shortlist
from memory.recall.words import FUNCTION_WORDS

_EMPTY = FUNCTION_WORDS | listed("calls", "empty")
_SPEAKER = re.compile(r"\b(?:I am|I'm|I have|I've|I|[Mm]y)\b")
_SPOKEN = {"I am": " is", "I'm": " is", "I have": " has", "I've": " has", "my": "'s", "My": "'s"}
_CLAUSE = re.compile(r"(?:[,;]| and) (?=(?:\w+ ){1,3}(?:is|are|costs?) )")
_TWO_CELLS = re.compile(r"[^:;]+: ([^;]+); (?:Value|Setting|Default): ([^;]+)")
_A_NAME = re.compile(r"[A-Z][a-z]+(?: [A-Z]\w+)*")
_LONGEST_CONTEXT = 300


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


@dataclass(frozen=True, slots=True)
class Ground:
    line: Line
    carried: tuple[Particular, ...]
    """What the argument has of it."""
    shared: int
    """How many other topics the call shares with it."""
    likeness: float
    of_another: bool
    """Whether it is about something named, and the call names only other things."""


class Grounds:
    """One serves a whole call, so that each source is read once."""

    def __init__(self, shortlist: Shortlist, call: Call) -> None:
        self._shortlist, self._view, self._call = shortlist, shortlist.view, call
        self._lines: dict[str, list[Line]] = {}

    def particulars(self, text: str, at: datetime) -> list[Particular]:
        return particulars(text, day_of(at, self._view.zone), self._view.workspace.day_first)

    def of(self, argument: Argument, text: str) -> list[Ground]:
        """For an argument's value or one of its sentences, the likeliest first."""
        others = self._call.beside(argument)
        carrier, purpose = self._carrier(argument, text), self._purpose(argument, text, others)
        sources = {s.id: s for asked in (text, purpose) for s in self._shortlist.near(asked)}
        lines = [line for source in sources.values() for line in self._lines_of(source)]
        found = [(line, held) for line in lines if (held := _carried(carrier, line))]
        if not found:
            return []
        # Without the value itself, which would make any two uses of a name alike.
        vectors = embed([t for line, held in found for t in _without(held, purpose, line.whole)])
        alike = (vectors[::2] * vectors[1::2]).sum(axis=1)
        beside = [carrier, *(self._carrier(other, other.value) for other in _short(others))]
        topics = topics_of(purpose)
        grounds = [
            Ground(
                line,
                held,
                len(topics & topics_of(line.whole) - topics_of(" ".join(p.text for p in held))),
                float(likeness),
                _of_another(line, held, beside, lines),
            )
            for (line, held), likeness in zip(found, alike, strict=True)
        ]
        return sorted(grounds, key=lambda ground: -ground.likeness)

    def _carrier(self, argument: Argument, text: str) -> Carrier:
        view = self._view
        day = day_of(view.valid_at, view.zone)
        return Carrier(text, argument.label, day, view.workspace.day_first)

    def _purpose(self, argument: Argument, text: str, others: Sequence[Argument]) -> str:
        """The call in plain words, with this argument first."""
        told = ", ".join(f"{' '.join(o.label[-2:])} {o.value}" for o in _short(others))
        does = (
            f"{' '.join(self._call.name)}. {self._call.description.strip().partition(chr(10))[0]}"
        )
        own = text if argument.is_prose else f"{' '.join(argument.label)} {text}"
        return f"{own}. {does[:_LONGEST_CONTEXT]}. {told[:_LONGEST_CONTEXT]}"

    def _lines_of(self, source: Source) -> list[Line]:
        if source.id not in self._lines:
            page = self._shortlist.page(source)
            self._lines[source.id] = [
                Line(source, text, context, tuple(self.particulars(text, source.stated_at)))
                for statement in page.statements
                for context in [" ".join((*statement.headings[-1:], statement.lead)).strip()]
                for text in _clauses(statement, source)
            ]
        return self._lines[source.id]


def _without(held: Sequence[Particular], *texts: str) -> Iterator[str]:
    words = "|".join(re.escape(token) for particular in held for token in particular.tokens)
    return (" ".join(re.sub(rf"(?i)\b(?:{words})\b", "", text).split()) for text in texts)


def _short(arguments: Sequence[Argument]) -> list[Argument]:
    return [argument for argument in arguments if len(argument.value) <= _LONGEST_CONTEXT][:20]


def _clauses(statement: Statement, source: Source) -> Iterator[str]:
    """One fact at a time, with its speaker named. A question states none."""
    text = statement.text
    if statement.row and (cells := _TWO_CELLS.fullmatch(text)):
        text = f"{cells[1]} is {cells[2]}."
    if source.kind == SourceKind.PERSON:
        text = _SPEAKER.sub(lambda said: source.author + _SPOKEN.get(said[0], ""), text)
    if not text.endswith("?"):
        clauses = _CLAUSE.split(text)
        yield from clauses if all(re.search(r"\d", each) for each in clauses) else [text]


def _carried(carrier: Carrier, line: Line) -> tuple[Particular, ...]:
    """Failing a name or a figure, the statement's last words may be its value: "is blue"."""
    if held := tuple(p for p in line.particulars if not p.former and carrier.has(p)):
        return held
    last = re.search(rf"\b{re.escape(carrier.text)}(?=\W*$)", line.text, re.IGNORECASE)
    if last and carrier.tokens and not any(p.sure for p in line.particulars):
        span = Span(*last.span())
        return () if is_former(line.text, span) else (Particular(last[0], span, sure=False),)
    return ()


def _of_another(
    line: Line, held: Sequence[Particular], call: Sequence[Carrier], lines: Sequence[Line]
) -> bool:
    """`call` is the argument and then the others. To excuse a name, the other must be known."""
    subjects = [p for p in line.particulars if p.sure and not p.figure and p not in held]
    mentioned = {token for carrier in call for token in carrier.tokens}
    if not subjects or any(p.tokens[0] in mentioned for p in subjects):
        return False
    others = [each for each in call[1:] if _A_NAME.fullmatch(each.text)]
    if held[0].figure:
        return bool(others)
    known = [p for each in lines for p in each.particulars if len(p.tokens) > 1]
    return any(other.tokens == name.tokens for other in others for name in known)
