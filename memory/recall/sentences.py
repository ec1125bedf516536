"""Ties the passages among the candidates to their sentences' memories, and those to their heirs."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from graph.claims import Stance
from graph.records import Evidence, Version
from graph.store.gathering import Search, Told, of_claims, passages_with, told_in
from graph.store.sketches import MemorySketch, PassageSketch, Sketch, memory_sketch, sketch_of
from memory.recall.hits import Scored
from memory.recall.words import terms_in
from memory.view import View

MOST_HOPS = 3
"""How many replacements in a row are followed."""


def add_memories(view: View, search: Search, sketches: dict[str, Sketch]) -> None:
    """Adds what the passages gave and what took its place, and marks what no longer holds."""
    passages = [s for s in sketches.values() if isinstance(s, PassageSketch)]
    told = _told(view, passages) if passages else []
    keys = {one: view.terms.claim(one.claim).key for one in told}
    spelt = {claim.key: keys[one] for one in told for claim in view.terms.spellings(one.claim)}
    wanted, asked = set(spelt) | _heirs(view, sketches.values()), set[str]()
    standing = set()
    for _ in range(MOST_HOPS):
        found = _memories(view, search, wanted) if wanted else []
        for memory, kept in found:
            if kept:
                sketches.setdefault(memory.id, memory)
            if not _is_over(view, memory):
                standing.add(spelt.get(memory.claim_key))
        asked |= wanted
        wanted = _heirs(view, (memory for memory, _ in found)) - asked
    by_source = defaultdict(list)
    for one in told:
        by_source[one.source_id].append((one, keys[one]))
    for passage in passages:
        _mark(passage, by_source[passage.source_id], standing)


def passages_of(
    view: View, search: Search, quotes: Collection[tuple[str, str]]
) -> list[PassageSketch]:
    """Those that have some words of a source and are within the bounds, marked in the same way."""
    found = passages_with(view.snapshot, quotes) if quotes else []
    sketches = {passage.id: sketch_of(passage) for passage in found if search.bounds.keeps(passage)}
    add_memories(view, search, sketches)
    return [sketch for sketch in sketches.values() if isinstance(sketch, PassageSketch)]


def keep_outdated_out(view: View, search: Search, scored: Iterable[Scored]) -> None:
    """A memory shows its sentence only if all of that holds, since its tag speaks for it all."""
    said = [(s, s.sketch) for s in scored if s.as_said and isinstance(s.sketch, MemorySketch)]
    passages = passages_of(view, search, {(m.source_id, m.wording) for _, m in said})
    for one, memory in said:
        one.as_said = any(
            p.source_id == memory.source_id
            and " ".join(memory.wording.split()) in " ".join(p.text.split())
            for p in passages
        )


def _is_over(view: View, memory: MemorySketch) -> bool:
    return memory.revised or memory.valid_to <= view.valid_at


def _heirs(view: View, sketches: Iterable[Sketch]) -> set[str]:
    memories = (sketch for sketch in sketches if isinstance(sketch, MemorySketch))
    return {m.successor for m in memories if m.successor and _is_over(view, m)}


def _told(view: View, passages: list[PassageSketch]) -> list[Told]:
    added = [
        Told(said.source_id, said.span_start, said.span_end, said.claim)
        for said in view.snapshot.unsaved(Evidence)
        if said.stance not in (Stance.ENDS, Stance.DENIES)
    ]
    return told_in(view.snapshot, passages) + added


def _memories(view: View, search: Search, keys: set[str]) -> list[tuple[MemorySketch, bool]]:
    if not view.snapshot.hypothetical:
        return of_claims(view.snapshot, search, keys)
    versions = view.snapshot.find(Version, "claim_key", keys)
    return [(memory_sketch(version), search.bounds.keeps(version)) for version in versions]


def _mark(
    passage: PassageSketch, told: list[tuple[Told, str]], standing: Collection[str | None]
) -> None:
    whole, start = passage.text, passage.start
    places = {
        key: slice(max(one.start - start, 0), one.end - start)
        for one, key in sorted(told, key=lambda pair: (pair[0].start, pair[1]))
        if one.start < start + len(whole) and start < one.end
    }
    passage.claims = list(places)
    passage.outdated = {key: whole[at] for key, at in places.items() if key not in standing}
    if passage.outdated:
        passage.text, passage.around = (
            _without(whole, (places[key] for key in passage.outdated)),
            whole,
        )
    sentences = {(at.start, at.stop) for key, at in places.items() if key in standing}
    if places:
        passage.unclaimed = terms_in(_without(whole, places.values()))
        passage.spent = len(sentences) <= 1 and not passage.unclaimed


def _without(text: str, places: Iterable[slice]) -> str:
    for place in places:
        text = text[: place.start] + " " * len(text[place]) + text[place.stop :]
    return " ".join(text.split())
