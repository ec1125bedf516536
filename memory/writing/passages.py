"""Cuts a source into the passages by which it is found, whatever was extracted from it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from extraction.candidates import Reading, Span
from graph.claims import Stance, digest
from graph.clocks import BEGINNING, TICK
from graph.records import Passage, Said, Source
from memory.committing.pending_write import PendingWrite

LONGEST_PASSAGE = 700
_WORD = re.compile(r"[^\W\d_]{2}")
_AGAINST = (Stance.ENDS, Stance.DENIES)


def passages_of(
    source: Source, sentences: Sequence[Span], claimed: Sequence[Said], unread: Sequence[Span] = ()
) -> list[Passage]:
    """`sentences` are the author's own; `claimed` are the assertions taken from them."""
    groups = _groups(source, sentences)
    taken = [
        Span(said.span_start, said.span_end)
        for said in claimed
        if not (said.is_statement or said.stance in _AGAINST)
    ]
    return [
        _passage(source, group, _left(group, taken, unread), alone=len(groups) == 1)
        for group in groups
    ]


def texts_to_embed(source: Source, reading: Reading) -> list[str]:
    """Those of the passages that will be searchable, unless more claims than expected are held."""
    taken = [c.span for c in reading.candidates if not (c.doubt or c.stance in _AGAINST)]
    return [
        _passage(source, group, left, alone=True).embedded_text
        for group in _groups(source, reading.sentences)
        if (left := _left(group, taken, reading.unread))
    ]


def cut_again(
    write: PendingWrite, source: Source, reading: Reading, claimed: Sequence[Said]
) -> None:
    """For a stored source that has been read again."""
    stored = write.snapshot.within(source.scope).find(Passage, "source_id", [source.id])
    cut = passages_of(source, reading.sentences, claimed, reading.unread)
    old = {replace(passage, recorded_at=source.recorded_at): passage for passage in stored}
    write.close(*(passage for same, passage in old.items() if same not in cut))
    write.add(*(passage for passage in cut if passage not in old))


def _groups(source: Source, sentences: Sequence[Span]) -> list[list[Span]]:
    groups: list[list[Span]] = []
    for sentence in sentences or [Span(0, len(source.text))]:
        for piece in _cut(sentence, source.text):
            if groups and _goes_on(groups[-1], piece, source.text):
                groups[-1].append(piece)
            else:
                groups.append([piece])
    return groups


def _goes_on(group: list[Span], piece: Span, text: str) -> bool:
    """Words between two sentences are not the author's own: a quoted reply, for one."""
    fits = piece.end - group[0].start <= LONGEST_PASSAGE
    return fits and not _WORD.search(text, group[-1].end, piece.start)


def _cut(sentence: Span, text: str) -> Iterator[Span]:
    start = sentence.start
    while sentence.end - start > LONGEST_PASSAGE:
        end = text.rfind(" ", start, start + LONGEST_PASSAGE) + 1 or start + LONGEST_PASSAGE
        yield Span(start, end)
        start = end
    if start < sentence.end:
        yield Span(start, sentence.end)


def _passage(source: Source, sentences: list[Span], left: list[Span], *, alone: bool) -> Passage:
    whole = Span(sentences[0].start, sentences[-1].end)
    return Passage(
        scope=source.scope,
        id=digest(source.id, whole.start),
        recorded_at=source.recorded_at,
        created_at=source.recorded_at,
        source_id=source.id,
        start=whole.start,
        end=whole.end,
        text=whole.of(source.text),
        rest=" ".join(sentence.of(source.text) for sentence in left),
        turn=None if alone and not source.thread else _turn(source, whole.start),
        kind=source.kind,
        author=source.author,
        system=source.system,
        stated_at=source.stated_at,
    )


def _turn(source: Source, start: int) -> str:
    """The thread, a space, and numbers of fixed width, so that one index finds the next turn."""
    stated, recorded = ((t - BEGINNING) // TICK for t in (source.stated_at, source.recorded_at))
    thread = digest(source.thread or source.id)
    return f"{thread} {stated:016x}{recorded:016x}{source.position:05x}{start:06x}"


def _left(sentences: list[Span], taken: Sequence[Span], unread: Sequence[Span]) -> list[Span]:
    """The sentences that gave no claim, and the clauses of the others that could not be read."""
    left = []
    for sentence in sentences:
        if _meets(sentence, taken):
            within = [s for s in unread if sentence.start <= s.start and s.end <= sentence.end]
            left += [clause for clause in within if not _meets(clause, taken)]
        else:
            left.append(sentence)
    return left


def _meets(span: Span, others: Iterable[Span]) -> bool:
    return any(other.start < span.end and span.start < other.end for other in others)
