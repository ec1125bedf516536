"""Ends what a document's next edition, or a record that supersedes it, no longer says.

An edit under the same external id needs none of this: its write withdraws the earlier edition.
"""

from collections.abc import Iterator
from itertools import pairwise

from extraction.candidates import Span
from extraction.models.judge.pairs import Label
from extraction.models.judge.running import Judge
from extraction.statements.editions import counterpart
from graph.claims import SourceKind
from graph.records import Evidence, Source
from memory.guard import bars
from memory.guard.hearing import Hearing
from memory.guard.shortlist import Shortlist
from memory.history import chains
from memory.history.evidence import affirmed_by
from memory.judging.endings import ending, expect_due, is_due, taken_out


def outdated(shortlist: Shortlist, judge: Judge, source: Source) -> Iterator[Evidence]:
    if source.kind != SourceKind.DOCUMENT:
        return
    view, lineage = shortlist.view, shortlist.lineage(source)
    pairs = [pair for pair in pairwise(lineage) if source in pair]
    for old, new in (*pairs, *_superseding(shortlist, source)):
        expect_due(view, ((said, new) for said in affirmed_by(view, old.id)))
        for said in affirmed_by(view, old.id):
            if is_due(view, said, new) and (end := _end(shortlist, judge, said, old, new, lineage)):
                yield end


def _superseding(shortlist: Shortlist, source: Source) -> Iterator[tuple[Source, Source]]:
    """Pairs of a record and the one that says it supersedes it."""
    page = shortlist.page(source)
    cited = (other for text in page.superseded_titles() for other in shortlist.near(text))
    for other in {s.id: s for s in (*shortlist.editions(source), *cited)}.values():
        for old, new in ((other, source), (source, other)):
            if shortlist.superseding(old, new):
                yield old, new


def _end(
    shortlist: Shortlist,
    judge: Judge,
    said: Evidence,
    old: Source,
    new: Source,
    lineage: list[Source],
) -> Evidence | None:
    hearing, before, after = (
        Hearing(shortlist, judge, said.content),
        *map(shortlist.page, (old, new)),
    )
    line = next((s for s in before.statements if said.lies_in(s.span.start, s.span.end)), None)
    retiring = shortlist.superseding(old, new) or after.status_line
    now = None if retiring or not line else counterpart(line, before, after)
    if not now:
        if _is_said_elsewhere(hearing, said, {old.id, *(edition.id for edition in lineage)}):
            return None
        return taken_out(said, new, retiring.span if retiring else Span(0, 0))
    (judgement,) = hearing.ask([hearing.excerpts(new).around(now)])
    reworded = judgement.scores.says >= bars.CARRIED
    if not said.is_statement and (reworded or (line and now.text == line.text)):
        return None
    return ending(shortlist.view, said, judgement, Label.SAYS if reworded else Label.REPLACES)


def _is_said_elsewhere(hearing: Hearing, said: Evidence, own: set[str]) -> bool:
    """One document's silence ends no other's word."""
    view = hearing.view
    links = (link for v in chains.versions_of(view, said.claim) for link in view.supports(v))
    return any(link.source_id not in own for link in links)
