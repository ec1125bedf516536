"""Cuts a source into the passages by which it is found, whatever was extracted from it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from extraction.candidates import Reading, Span
from graph.claims import digest
from graph.clocks import BEGINNING, FOREVER, TICK
from graph.records import Evidence, Passage, Said, Source
from graph.store.snapshot import position
from memory.writing.pending_write import Draft

LONGEST_PASSAGE = 700


def passages_of(
    source: Source, sentences: Sequence[Span], claimed: Sequence[Said], unread: Sequence[Span] = ()
) -> list[Passage]:
    """`sentences` are the author's own; `claimed` are the assertions taken from them."""
    groups = _groups(source, sentences)
    return [
        _claiming(_passage(source, group, alone=len(groups) == 1), claimed, unread)
        for group in groups
    ]


def texts_to_embed(source: Source, reading: Reading) -> list[str]:
    """Those of the passages that will be searchable, unless more claims than expected are held."""
    taken = [candidate.span for candidate in reading.candidates if not candidate.doubt]
    return [
        _passage(source, group, alone=True).embedded_text
        for group in _groups(source, reading.sentences)
        if _left(group, taken, reading.unread)
    ]


def take_out(draft: Draft, claimed: Sequence[Said]) -> None:
    """Claims were taken from stored sources after all, so their sentences stop being raw text."""
    for old in draft.snapshot.find(Passage, "source_id", (said.source_id for said in claimed)):
        own = [said for said in claimed if said.source_id == old.source_id]
        if (new := _claiming(old, own)) != old:
            draft.close(old)
            draft.add(new)


def put_back(draft: Draft, approvals: Sequence[Evidence]) -> None:
    """Undoes `take_out` for these. What other approvals took out stays out."""
    snapshot, sources = draft.snapshot, {approval.source_id for approval in approvals}
    leaving = {approval.id for approval in approvals}
    said = snapshot.find(Evidence, "source_id", sources)
    staying = [evidence for evidence in said if evidence.id not in leaving]
    ever = sorted(snapshot.find(Passage, "source_id", sources, past=True), key=position)
    first = {passage.id: passage for passage in reversed(ever)}
    for old in (passage for passage in ever if passage.believed_at(draft.stamp)):
        base = first[old.id]
        own = [e for e in staying if e.source_id == old.source_id]
        new = _claiming(base, [e for e in own if e.recorded_at > base.recorded_at])
        if (new.rest, new.claims) != (old.rest, old.claims):
            draft.close(old)
            draft.add(replace(new, superseded_at=FOREVER))


def cut_again(draft: Draft, source: Source, reading: Reading, claimed: Sequence[Said]) -> None:
    """For a stored source that has been read again."""
    stored = draft.snapshot.within(source.scope).find(Passage, "source_id", [source.id])
    cut = passages_of(source, reading.sentences, claimed, reading.unread)
    old = {replace(passage, recorded_at=source.recorded_at): passage for passage in stored}
    draft.close(*(passage for same, passage in old.items() if same not in cut))
    draft.add(*(passage for passage in cut if passage not in old))


def _groups(source: Source, sentences: Sequence[Span]) -> list[list[Span]]:
    groups: list[list[Span]] = []
    for sentence in sentences or [Span(0, len(source.text))]:
        for piece in _cut(sentence, source.text):
            if groups and piece.end - groups[-1][0].start <= LONGEST_PASSAGE:
                groups[-1].append(piece)
            else:
                groups.append([piece])
    return groups


def _cut(sentence: Span, text: str) -> Iterator[Span]:
    start = sentence.start
    while sentence.end - start > LONGEST_PASSAGE:
        end = text.rfind(" ", start, start + LONGEST_PASSAGE) + 1 or start + LONGEST_PASSAGE
        yield Span(start, end)
        start = end
    if start < sentence.end:
        yield Span(start, sentence.end)


def _passage(source: Source, sentences: list[Span], *, alone: bool) -> Passage:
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
        rest=" ".join(sentence.of(source.text) for sentence in sentences),
        rest_spans=_flat(sentences),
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


def _claiming(passage: Passage, claimed: Sequence[Said], unread: Sequence[Span] = ()) -> Passage:
    parsed = (said for said in claimed if not said.is_statement and not said.judged_by)
    own = [said for said in parsed if said.lies_in(passage.start, passage.end)]
    if not own:
        return passage
    offsets = passage.rest_spans
    free = list(map(Span, offsets[::2], offsets[1::2]))
    left = _left(free, [Span(said.span_start, said.span_end) for said in own], unread)
    return replace(
        passage,
        rest=" ".join(passage.text[s.start - passage.start : s.end - passage.start] for s in left),
        rest_spans=_flat(left),
        claims=tuple(dict.fromkeys([*passage.claims, *(said.claim.key for said in own)])),
    )


def _left(sentences: list[Span], taken: Sequence[Span], unread: Sequence[Span]) -> list[Span]:
    """A sentence that gave a claim goes whole, since it may also name the value that is replaced.

    Only a clause of it that states something else, which could not be read, stays.
    """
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


def _flat(spans: Iterable[Span]) -> tuple[int, ...]:
    return tuple(offset for span in spans for offset in (span.start, span.end))
