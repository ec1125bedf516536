"""Keeps a sentence from being given twice: as two claims, or as a memory and in its passage."""

from collections.abc import Collection, Iterable, Iterator

from graph.store.sketches import MemorySketch, PassageSketch
from memory.recall.hits import Scored


def once_each(scored: Iterable[Scored], asked: Collection[str] = ()) -> Iterator[Scored]:
    """Whatever comes first keeps the sentence. Its further claims join that hit.

    A passage is given all the same if a sentence of it that is no memory has an `asked` term.
    """
    shown: set[tuple[str, str]] = set()
    within: set[tuple[str, str]] = set()
    copies: set[tuple[str, str]] = set()
    leading: dict[tuple[object, ...], Scored] = {}
    for one in scored:
        sketch = one.sketch
        if isinstance(sketch, PassageSketch):
            own = {(sketch.source_id, key) for key in sketch.claims}
            copy = sketch.author, sketch.whole
            repeats = own & shown and sketch.unclaimed.isdisjoint(asked)
            if not (sketch.spent or repeats or copy in copies):
                within |= own
                copies.add(copy)
                yield one
        elif isinstance(sketch, MemorySketch) and _claim(sketch) not in within:
            shown.add(_claim(sketch))
            if (first := leading.setdefault(_sentence(sketch), one)) is one:
                yield one
            else:
                first.also.append(sketch)
                first.as_said |= one.as_said


def _claim(memory: MemorySketch) -> tuple[str, str]:
    return memory.source_id, memory.claim_key


def _sentence(memory: MemorySketch) -> tuple[object, ...]:
    """Claims whose standing differs stay apart, since one tag could not speak for both."""
    standing = memory.valid_from, memory.valid_to, memory.trusted, memory.origins
    return memory.source_id, memory.wording, *standing
