"""Recall: candidates from the indexes, ranked, and cut to a page."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cache
from operator import attrgetter
from typing import TypeVar

from extraction.models import reranking
from extraction.models.judge.running import Judge, LocalJudge, judge
from graph.clocks import day_of, end_of
from graph.errors import Unavailable
from graph.records import Version
from graph.store.gathering import Bounds, in_order
from graph.store.search import words_query
from graph.store.sketches import MemorySketch, PassageSketch, sketch_of
from memory.limits import LONGEST_QUERY, check_page, check_text
from memory.recall.bounds import bounds_for
from memory.recall.folding import once_each
from memory.recall.hits import Hit, Only, Order, Scored
from memory.recall.later import LaterWord
from memory.recall.pooling import not_closed, pool_for, search_for, unsaved
from memory.recall.question import Question, read_question
from memory.recall.ranking import Ranking
from memory.recall.sentences import add_memories, keep_outdated_out
from memory.recall.words import FORMS
from memory.view import View

RELEVANT = 0.4
"""Sorted by date, a hit must have this share of the best one's relevance."""
_FIELDS = {Order.CREATED: "created_at", Order.CHANGED: "recorded_at"}
T = TypeVar("T")


def recall(
    view: View,
    query: str,
    first: int = 10,
    *,
    only: Only | None = None,
    order: Order = Order.RELEVANCE,
    ascending: bool = False,
    weak: bool = False,
    memories: bool = False,
    careful: bool = False,
) -> list[Hit]:
    """A pure read. A blank query lists whatever the filters allow.

    Where nothing matches it gives nothing or, with `weak`, the nearest texts, marked as weak.
    With `memories`, each memory is a hit of its own, and there are no passages.
    A `careful` one looks for the answer to a question, with the reranker and the judge.
    """
    check_text(query, "query", LONGEST_QUERY, blank=True)
    check_page(first)
    bounds = bounds_for(view, only or Only())
    if bounds is None or first == 0 or not view.snapshot.scopes:
        return []
    by = _FIELDS.get(order, "recorded_at")
    if not query.strip():
        listed = _listed(view, bounds, first, by, ascending)
        return _sorted(_hits(view, listed), by, ascending)[:first]
    question = read_question(view, query)
    pool, floor = pool_for(view, question, bounds, first)
    search = search_for(view, bounds, first)
    if order != Order.RELEVANCE and not bounds.entity_ids:
        search = replace(search, words=_every_word(view, question))
        if search.words:
            dated = not_closed(
                view, in_order(view.snapshot, search, by, first, ascending=ascending)
            )
            add_memories(view, search, dated)
            pool.sketches |= dated
    today = min(view.as_of or view.present.now, view.present.now)
    ranking = Ranking(question, pool, view.terms, view.valid_at, _day_end(view, today), floor)
    scored = ranking.scored(_if_loaded(reranking.reranker) if careful else None, memories=memories)
    if not ((matches := ranking.anything_matches()) or weak):
        return []
    if careful and matches and order == Order.RELEVANCE:
        scored = LaterWord(view, search, question, _own_judge()).first(scored)
    keep_outdated_out(view, search, scored)
    hits = _page(view, scored, first, order, ascending)
    return hits if matches else [replace(hit, weak=True) for hit in hits]


def _if_loaded(model: Callable[[], T]) -> T | None:
    """Recall does without a model that cannot load, which `system { status }` tells of."""
    with suppress(Unavailable):
        return model() if reranking.is_on() else None
    return None


def _own_judge() -> Judge | None:
    """Not a user's language model, which would take seconds for each question."""
    loaded = _if_loaded(judge)
    return loaded if isinstance(loaded, LocalJudge) else None


def _page(view: View, scored: list[Scored], first: int, order: Order, ascending: bool) -> list[Hit]:
    if order == Order.RELEVANCE:
        return _hits(view, scored[:first])[:: -1 if ascending else 1]
    least = RELEVANT * max((one.relevance for one in scored), default=0)
    hits = _hits(view, [one for one in scored if one.relevance >= least])
    return _sorted(hits, _FIELDS[order], ascending)[:first]


def _day_end(view: View, moment: datetime) -> datetime:
    """So that a score stays the same all day."""
    return end_of(day_of(moment, view.zone), view.zone)


def _every_word(view: View, question: Question) -> str | None:
    return words_query(view.snapshot, [FORMS.get(word, [word]) for word in question.terms])


def _listed(view: View, bounds: Bounds, first: int, by: str, ascending: bool) -> list[Scored]:
    names = words_query(view.snapshot, [bounds.entity_names])
    search = replace(search_for(view, bounds, first), words=names)
    # Some are of one sentence, and a what-if may close some.
    sketches = not_closed(view, in_order(view.snapshot, search, by, 2 * first, ascending=ascending))
    sketches |= {record.id: sketch_of(record) for record in unsaved(view, bounds)}
    add_memories(view, search, sketches)
    memories_first = sorted(sketches.values(), key=lambda s: isinstance(s, PassageSketch))
    return list(once_each(Scored(sketch, {}, 0) for sketch in memories_first))


def _sorted(hits: list[Hit], by: str, ascending: bool) -> list[Hit]:
    key = attrgetter(f"sketch.{by}", "sketch.stated_at")
    return sorted(hits, key=key, reverse=not ascending)


def _hits(view: View, scored: list[Scored]) -> list[Hit]:
    shown = [s for s in scored if not (isinstance(s.sketch, MemorySketch) and s.sketch.revised)]
    ids = [s.id for one in shown for s in (one.sketch, *one.also) if isinstance(s, MemorySketch)]
    view.expect("Version", ids)

    @cache
    def versions() -> dict[str, Version]:
        found = [*filter(None, map(view.memory, ids))]
        view.expect_memories(found)
        return {version.id: version for version in found}

    return [
        Hit(one.sketch, versions, one.parts, one.relevance, also=(*one.also,), as_said=one.as_said)
        for one in shown
    ]
