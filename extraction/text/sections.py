"""Cuts a long text where it reads best, since reading grows faster than a text does."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from extraction.candidates import Candidate, Reading, Span

LONGEST_SECTION = 20_000

# Best first: before a heading, between paragraphs, lines, sentences, words.
_BORDERS = [re.compile(p) for p in (r"\n(?=#{1,6} )", r"\n\n", r"\n", r"(?<=[.!?。]) ", r" ")]
_TABLE_RULE = re.compile(r"\|[ :|-]+\|")


@dataclass(frozen=True, slots=True)
class Section:
    start: int
    """Where its body is in the whole text."""
    body: str
    lead: str = ""
    """What it needs of the section before."""

    @property
    def text(self) -> str:
        return self.lead + self.body

    def placed(self, reading: Reading) -> Reading:
        """A reading of this section, with offsets into the whole text."""
        own = (c for c in reading.candidates if c.span.end > len(self.lead))
        return Reading(
            tuple(map(self._candidate, own)),
            self._spans(reading.unread),
            self._spans(reading.sentences),
            tuple(replace(t, span=s) for t in reading.tellings for s in self._spans([t.span])),
        )

    def _candidate(self, candidate: Candidate) -> Candidate:
        return replace(candidate, span=self._spans([candidate.span])[0])

    def _spans(self, spans: Sequence[Span]) -> tuple[Span, ...]:
        lead, shift = len(self.lead), self.start - len(self.lead)
        return tuple(Span(max(s.start, lead) + shift, s.end + shift) for s in spans if s.end > lead)


def sections(text: str) -> Iterator[Section]:
    start, lead = 0, ""
    while start < len(text):
        window = lead + text[start : start + LONGEST_SECTION - len(lead)]
        last = start + len(window) - len(lead) >= len(text)
        cut = len(window) if last else _border(window)
        yield Section(start, window[len(lead) : cut], lead)
        start += cut - len(lead)
        lead = _lead(window[:cut], text[start : start + 1])


def joined(readings: Sequence[Reading]) -> Reading:
    return Reading(
        tuple(candidate for reading in readings for candidate in reading.candidates),
        tuple(span for reading in readings for span in reading.unread),
        tuple(span for reading in readings for span in reading.sentences),
        tuple(telling for reading in readings for telling in reading.tellings),
    )


def _border(window: str) -> int:
    for border in _BORDERS:
        if found := [match.end() for match in border.finditer(window, len(window) // 3)]:
            return found[-1]
    return len(window)


def _lead(part: str, following: str) -> str:
    """The header of a cut table, or the mark of a cut quote."""
    lines = part.split("\n")
    if lines[-1].startswith(">"):
        return "> "
    if following == "|":
        for above, line in zip(lines[-2::-1], lines[::-1], strict=False):
            if _TABLE_RULE.fullmatch(line) and len(above + line) < LONGEST_SECTION // 4:
                return f"{above}\n{line}\n"
            if not above.startswith("|"):
                break
    return ""
