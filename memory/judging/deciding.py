"""What a later source does to one assertion: it ends it, raises a doubt, or leaves it be."""

from extraction.candidates import Span
from extraction.models.judge.pairs import Label
from extraction.models.judge.running import Judge
from extraction.reader import is_lasting
from extraction.statements.editions import are_siblings, is_serial
from extraction.statements.keeping import content_of
from graph.claims import SourceKind
from graph.policy import LOWEST_TRUSTED_RANK
from graph.records import Evidence, Said, Source
from memory.committing.assertions import in_doubt
from memory.guard import bars, stored
from memory.guard.hearing import Hearing, Judgement
from memory.guard.reading import cross_examined
from memory.guard.shortlist import Shortlist
from memory.guard.testimony import Testimony, against
from memory.guard.weighing import HEEDED, dates_of, rank_of
from memory.judging.endings import ending, is_due
from memory.judging.pairing import Case, is_near

SURE = 0.9
"""What ends a memory with nobody asked. The guard stops a statement at less, since that passes."""
ASKED = 0.7
"""What is worth a reviewer's time."""
_DOUBT = "This later passage may have changed it. Approve to end it; reject if it still holds."


def decide(shortlist: Shortlist, judge: Judge, case: Case) -> Said | None:
    view, said, later = shortlist.view, case.said, case.later
    hearing = Hearing(shortlist, judge, said.content)
    if not is_due(view, said, later) or not is_near(shortlist, case, hearing.excerpts(later)):
        return None
    (own,) = shortlist.by_id([said.source_id])
    before, after = shortlist.page(own), shortlist.page(later)
    if own.kind == SourceKind.DOCUMENT and are_siblings(before, after) and not is_serial(after):
        return None
    opponent = _opponent(hearing, said, own, later)
    if not opponent or opponent.judgement.scores.against < ASKED:
        return None
    start, end = dates_of(hearing, opponent)
    until = (start or end) if opponent.label == Label.ENDS else start
    ended = ending(view, said, opponent.judgement, opponent.label, until)
    # A rival with an end of its own only covers for the claim, which no ending can say.
    passing = end is not None and opponent.label != Label.ENDS
    sure = _is_sure(hearing, own, opponent)
    told = sure and (opponent.label != Label.DENIES or own.kind == SourceKind.AGENT)
    if passing or not (told or _can_clash(said, opponent)):
        return None
    if sure:
        return ended
    trusted = min(rank_of(view, source) for source in (own, later)) >= LOWEST_TRUSTED_RANK
    return in_doubt(ended, _DOUBT) if trusted and later.kind in HEEDED else None


def _can_clash(said: Evidence, opponent: Testimony) -> bool:
    """Short of plain news, lines that differ are at odds only if both go on holding."""
    if said.is_statement and not is_lasting(said.content):
        return False
    written = opponent.source.kind == SourceKind.DOCUMENT
    return not written or is_lasting(content_of(opponent.judgement.excerpt.focus))


def _opponent(hearing: Hearing, said: Evidence, own: Source, later: Source) -> Testimony | None:
    hearing.hear([later])
    repeated, opponent = hearing.saying(later), against(hearing, later)
    if not opponent or (repeated and repeated.scores.says >= bars.SAYS):
        return None
    if stored.is_ruled_on(hearing.view, opponent.judgement, [said]):
        return None
    passage = hearing.excerpts(own).at(Span(said.span_start, said.span_end))[:1]
    supporters = [Testimony(Judgement.certain(each), Label.SAYS, True) for each in passage]
    heard = cross_examined(hearing, [*supporters, opponent])
    kept = next((each for each in heard if each.label != Label.SAYS), None)
    documents = own.kind == later.kind == SourceKind.DOCUMENT
    return kept if kept and (kept.firm or not documents) else None


def _is_sure(hearing: Hearing, own: Source, opponent: Testimony) -> bool:
    """By the rules' own terms: news, a higher rank, or a source that changes its own word."""
    later, view = opponent.source, hearing.view
    judgement = opponent.judgement
    bar = bars.AGAINST if judgement.is_announced else SURE
    if not opponent.firm or judgement.scores.against < bar:
        return False
    if own.kind == later.kind == SourceKind.DOCUMENT:
        # Two documents that differ are mostly about two things, so only plain news counts.
        return judgement.scores.change >= SURE
    same = (own.kind, own.author.casefold()) == (later.kind, later.author.casefold())
    return opponent.label != Label.DENIES or same or rank_of(view, later) > rank_of(view, own)
