"""Cuts a source into the passages by which it is found, whatever was extracted from it."""

from collections.abc import Iterator, Sequence

from extraction.candidates import Span
from graph.claims import digest
from graph.records import Passage, Said, Source

LONGEST_PASSAGE = 700


def passages_of(
    source: Source, sentences: Sequence[Span], claimed: Sequence[Said]
) -> list[Passage]:
    """`sentences` are the author's own; `claimed` are the assertions taken from them."""
    pieces = [piece for s in sentences or [Span(0, len(source.text))] for piece in _cut(s)]
    return [_passage(source, group, claimed) for group in _groups(pieces)]


def _cut(sentence: Span) -> Iterator[Span]:
    for start in range(sentence.start, sentence.end, LONGEST_PASSAGE):
        yield Span(start, min(start + LONGEST_PASSAGE, sentence.end))


def _groups(pieces: list[Span]) -> list[list[Span]]:
    groups: list[list[Span]] = []
    for piece in pieces:
        if groups and piece.end - groups[-1][0].start <= LONGEST_PASSAGE:
            groups[-1].append(piece)
        else:
            groups.append([piece])
    return groups


def _passage(source: Source, sentences: list[Span], claimed: Sequence[Said]) -> Passage:
    whole = Span(sentences[0].start, sentences[-1].end)
    free = [
        s
        for s in sentences
        if not any(c.span_start < s.end and s.start < c.span_end for c in claimed)
    ]
    return Passage(
        scope=source.scope,
        id=digest(source.id, whole.start),
        recorded_at=source.recorded_at,
        source_id=source.id,
        start=whole.start,
        end=whole.end,
        text=whole.of(source.text),
        rest=" ".join(sentence.of(source.text) for sentence in free),
        kind=source.kind,
        author=source.author,
        system=source.system,
        thread=source.thread,
        stated_at=source.stated_at,
        position=source.position,
    )
