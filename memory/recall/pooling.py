"""Assembles the candidates for a question. Most questions take one query."""

from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta

from extraction.dates import find_dates
from extraction.models.embedding import embed, embed_afresh
from graph.claims import MemoryType, name_key
from graph.clocks import BEGINNING, FOREVER, Interval, day_of, start_of
from graph.records import Name, Passage, Version
from graph.store.filters import Filter
from graph.store.gathering import Bounds, Pool, Search, gather
from graph.store.search import words_query
from graph.store.sketches import MemorySketch, PassageSketch, Sketch, sketch_of
from memory.entities.lookup import memories_about
from memory.recall.common import is_common, is_large
from memory.recall.question import Question
from memory.recall.ranking import DATE_SLACK_DAYS
from memory.recall.sentences import add_memories
from memory.recall.words import FORMS, terms_in
from memory.view import View

MORE_BY_WORDS, MORE_BY_MEANING = 14, 8
"""How many candidates each index gives beyond the size of the page."""
CROWD = 6
"""This many of one text, or of one slot's ended memories, may be hiding something else."""
EVENT_CANDIDATES = 12
MOST_UNSAVED = 2_000


def search_for(view: View, bounds: Bounds, size: int) -> Search:
    return Search(
        bounds=bounds,
        valid_at=view.valid_at,
        used_by=view.as_of or FOREVER,
        by_words=size + MORE_BY_WORDS,
        by_meaning=size + MORE_BY_MEANING,
    )


def pool_for(
    view: View, question: Question, bounds: Bounds, size: int
) -> tuple[Pool, float | None]:
    """The candidates, and the cosine of the last by meaning if there were more."""
    if question.event and (happened := _date_of_event(view, question)):
        question.date_by_event(view, happened)
    search = replace(
        search_for(view, bounds, max(size, 10)),
        words=_words(view, question, bounds),
        vector=embed_afresh([question.text])[0],
        large=is_large(view.snapshot),
        name_keys=question.name_keys,
        stated=_when_told(question.windows),
    )
    pool = gather(view.snapshot, search) if view.snapshot.scopes else Pool()
    cut = len(pool.similarity) >= search.by_meaning
    if crowded := _crowds(view, pool):
        pool.absorb(gather(view.snapshot, _without(view, search, crowded)))
    floor = min(pool.similarity.values()) if cut else None
    _add_merged(view, pool, bounds)
    if view.snapshot.hypothetical:
        _overlay(view, pool, search)
    add_memories(view, search, pool.sketches)
    return pool, floor


def _words(view: View, question: Question, bounds: Bounds) -> str | None:
    """A very common word orders what the others find, but finds nothing itself."""
    snapshot = view.snapshot
    if not snapshot.scopes:
        return None
    forms = {form: term for w, term in question.terms.items() for form in FORMS.get(w, [w])}
    common = [form for form, term in forms.items() if is_common(snapshot, term)]
    rare = [form for form in forms if form not in common]
    if bounds.entity_ids:
        return words_query(snapshot, [bounds.entity_names], forms)
    return words_query(snapshot, [rare], common) if rare else words_query(snapshot, [common])


def _when_told(windows: list[Interval]) -> Interval | None:
    if not windows:
        return None
    start, end = min(w.start for w in windows), max(w.end for w in windows)
    late = end if end == FOREVER or start == BEGINNING else end + timedelta(days=DATE_SLACK_DAYS)
    return Interval(start, late)


def _crowds(view: View, pool: Pool) -> list[str]:
    counts = Counter(
        sketch.slot if isinstance(sketch, MemorySketch) else sketch.text
        for sketch in pool.sketches.values()
        if sketch.text
        and (not isinstance(sketch, MemorySketch) or sketch.valid_to <= view.valid_at)
    )
    crowds = counts.most_common()
    repeats = sum(count - 1 for _, count in crowds)
    return [key for key, count in crowds if count > 1] if repeats >= CROWD else []


def _without(view: View, search: Search, crowded: list[str]) -> Search:
    """The vector index cannot leave out a text, so it is asked for memories that hold."""
    only = search.bounds.only
    bounded = {name for name, _, _ in only.tests}
    narrowed = Filter() if "valid_to" in bounded else Filter().where("valid_to", ">", view.valid_at)
    if "type" not in bounded:
        narrowed = narrowed.where("type", "IN", list(map(str, MemoryType)))
    return replace(search, crowded=crowded, by_meaning_only=narrowed, stated=None)


def _add_merged(view: View, pool: Pool, bounds: Bounds) -> None:
    """A name may lead to an entity whose memories are kept under another's id."""
    if merged := [id_ for id_ in pool.named if len(view.terms.group(id_)) > 1]:
        timely = bounds.only.lacking("revised_at").where("recorded_at", "<=", bounds.changed_by)
        for versions in memories_about(view, merged, MORE_BY_WORDS, timely).values():
            pool.sketches = {
                v.id: sketch_of(v) for v in versions if bounds.keeps(v)
            } | pool.sketches


def unsaved(view: View, bounds: Bounds) -> list[Version | Passage]:
    snapshot = view.snapshot
    records: list[Version | Passage] = [
        *snapshot.unsaved(Version),
        *(p for p in snapshot.unsaved(Passage) if p.rest),
    ]
    return [record for record in records if bounds.keeps(record)]


def not_closed(view: View, sketches: dict[str, Sketch]) -> dict[str, Sketch]:
    """Those of the stored ones that a what-if leaves as they are."""
    snapshot = view.snapshot
    if not snapshot.hypothetical:
        return sketches
    believed = [*snapshot.find(Version, "id", sketches), *snapshot.find(Passage, "id", sketches)]
    stored = {record.id for record in believed if record.recorded_at <= snapshot.horizon}
    return {id_: sketch for id_, sketch in sketches.items() if id_ in stored}


def _overlay(view: View, pool: Pool, search: Search) -> None:
    """In a what-if, stored candidates give way to what it closes and adds."""
    snapshot, pool.sketches = view.snapshot, not_closed(view, pool.sketches)
    added = unsaved(view, search.bounds)[:MOST_UNSAVED]
    assert search.vector is not None
    cosines = embed([record.embedded_text for record in added]) @ search.vector
    pool.sketches |= {record.id: sketch_of(record) for record in added}
    pool.similarity |= {r.id: float(cosine) for r, cosine in zip(added, cosines, strict=True)}
    pool.named |= {n.id: n.key for n in snapshot.unsaved(Name) if n.key in search.name_keys}


def _date_of_event(view: View, question: Question) -> Interval | None:
    """By the first thing said that has all its words, and by preference one that gives a date."""
    assert question.event
    if not view.snapshot.scopes:
        return None
    wanted = set(question.event.terms.values())
    groups = [FORMS.get(word, [word]) for word in question.event.terms if word != "decision"]
    search = search_for(view, Bounds(changed_by=view.snapshot.horizon), 0)
    words = words_query(view.snapshot, groups[:8] or [FORMS["decision"]])
    found = gather(view.snapshot, replace(search, words=words, by_words=EVENT_CANDIDATES))
    added = map(sketch_of, unsaved(view, search.bounds))
    dated = [
        _happened(view, sketch, question.text[question.event.span.start : question.event.span.end])
        for sketch in (*found.sketches.values(), *added)
        if sketch.trusted and wanted <= _terms_of(sketch)
    ]
    return min(dated)[-1] if dated else None


def _terms_of(sketch: Sketch) -> frozenset[str]:
    if isinstance(sketch, PassageSketch):
        return terms_in(f"{sketch.author} {sketch.text}")
    assert isinstance(sketch, MemorySketch)
    over = "leave end" if sketch.valid_to != FOREVER else ""
    return terms_in(f"{sketch.text} {sketch.around} {sketch.type} {over}")


def _happened(view: View, sketch: Sketch, called: str) -> tuple[bool, datetime, Interval]:
    """Whether its day is only that of the telling; when it was told; and its days."""
    told = day_of(sketch.stated_at, view.zone)
    dates = find_dates(sketch.text, told, view.workspace.day_first)
    days = [
        (w.start, w.end) for w in dates if name_key(w.span.of(sketch.text)) not in name_key(called)
    ]
    if isinstance(sketch, MemorySketch):
        ending = not terms_in("leave end").isdisjoint(terms_in(called))
        moment = sketch.valid_to if ending else sketch.valid_from
        if moment not in (BEGINNING, FOREVER) and (ending or not days):
            return False, sketch.stated_at, Interval(moment, moment + timedelta(days=1))
    start, end = days[0] if days else (told, told + timedelta(days=1))
    return (
        not days,
        sketch.stated_at,
        Interval(start_of(start, view.zone), start_of(end, view.zone)),
    )
