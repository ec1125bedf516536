"""The cheap first stage: which assertions and later sources are worth the judge's time.

A pair belongs to whichever of its two sources was recorded last, so that none is judged twice and
the order of arrival does not matter.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from extraction.models.embedding import embed
from extraction.statements.keeping import FIRST_PERSON
from extraction.statements.outline import Statement
from extraction.vocabulary.lexicon import pattern
from graph.claims import Claim, SourceKind
from graph.records import Evidence, Source
from graph.store import likeness
from memory.guard.excerpts import Excerpts
from memory.guard.shortlist import Shortlist, as_stated
from memory.history.evidence import affirmed_by
from memory.recall.common import is_large

PER_LINE = 3
_ALIKE = {SourceKind.DOCUMENT: 0.45}
ALIKE = 0.25
"""The least cosine at which a memory is looked at. A document names what it speaks of."""
IN_DOCUMENTS, IN_A_MESSAGE, IN_NEWS, IN_A_REPLY = 0.65, 0.5, 0.3, 0.15
"""How relevant the later source's best passage must be."""
_NEWS = pattern("statements", "news")
_TURNING = pattern("statements", "turning", then="")


@dataclass(frozen=True, slots=True)
class Case:
    said: Evidence
    later: Source


def cases(shortlist: Shortlist, source: Source, lines: Sequence[Statement]) -> list[Case]:
    """For some lines of a source: what they may have changed, and what may have changed them."""
    view, first = shortlist.view, dict[tuple[Claim, str], Case]()
    found = [*_with_older(shortlist, source, lines), *_with_later(shortlist, source, lines)]
    view.expect("Source", (case.said.source_id for case in found))
    for case in filter(partial(_is_open, shortlist), found):
        first.setdefault((case.said.claim, case.later.id), case)
    return [case for case in first.values() if _may_be_near(shortlist, case)]


def _may_be_near(shortlist: Shortlist, case: Case) -> bool:
    """From vectors that are at hand. A document's true relevance takes more embedding."""
    said, later = case.said, case.later
    if later.kind != SourceKind.DOCUMENT:
        return True
    excerpts = Excerpts(shortlist, later, said.content)
    return excerpts.may_reach(IN_DOCUMENTS if said.kind == later.kind else IN_A_MESSAGE)


def is_near(shortlist: Shortlist, case: Case, excerpts: Excerpts) -> bool:
    if not excerpts.ranked:
        return False
    said, later, best = case.said, case.later, excerpts.ranked[0]
    if later.kind == SourceKind.DOCUMENT:
        return best.relevance >= (IN_DOCUMENTS if said.kind == later.kind else IN_A_MESSAGE)
    text = best.focus.text
    if not (_NEWS.search(text) or _TURNING.search(text) or re.search(r"\d|\bnot?\b|n't", text)):
        return best.relevance >= IN_A_MESSAGE
    answered = shortlist.previous(later)
    return best.relevance >= (IN_A_REPLY if answered and answered.id == said.source_id else IN_NEWS)


def _with_older(shortlist: Shortlist, source: Source, lines: Sequence[Statement]) -> Iterator[Case]:
    view = shortlist.view
    vectors = embed([line.text for line in lines])
    least = _ALIKE.get(source.kind, ALIKE)
    large = is_large(view.snapshot)
    ids = likeness.assertions_like(view.snapshot, source, vectors, least, PER_LINE, large=large)
    view.expect("Evidence", ids)
    answered = shortlist.answered(source)
    replied = affirmed_by(view, answered.id)[-PER_LINE:] if answered else []
    for said in (*filter(None, map(view.assertion, ids)), *replied):
        if said.recorded_at <= source.recorded_at:
            yield Case(said, source)


def _with_later(shortlist: Shortlist, source: Source, lines: Sequence[Statement]) -> Iterator[Case]:
    view, spans = shortlist.view, [line.span for line in lines]
    own = [
        said
        for said in affirmed_by(view, source.id)
        if any(said.lies_in(span.start, span.end) for span in spans)
    ]
    if not own:
        return
    vectors, replies = embed([said.content for said in own]), shortlist.replies(source)
    found = likeness.sources_like(view.snapshot, source, vectors, ALIKE, PER_LINE)
    for said, ids in zip(own, found, strict=True):
        for later in (*shortlist.by_id(ids), *replies):
            if later.recorded_at < source.recorded_at and not later.structured:
                yield Case(said, later)


def _is_open(shortlist: Shortlist, case: Case) -> bool:
    said, later = case.said, case.later
    own = shortlist.view.source(said.source_id)
    if not own or as_stated(own) >= as_stated(later):
        return False
    mine = said.is_statement and FIRST_PERSON.search(said.content) and said.author != later.author
    return not mine and not shortlist.is_edition(own, later)
