"""A reviewer's reading of a passage, which takes the place of the judge's for one statement.

It is stored as a review. Its id begins with a digest of the statement, whose words are not kept:
they may quote any source, and an erasure could not find them.
"""

from extraction.candidates import Span
from extraction.models.judge.pairs import AGAINST, Label, Scores
from extraction.statements.outline import Statement
from graph.claims import SourceKind, digest
from graph.errors import BadInput, NotFound
from graph.records import (
    SHARED,
    Evidence,
    Proposal,
    Review,
    ReviewOutcome,
    Said,
    Source,
    Version,
    personal_scope,
    position,
)
from graph.store import shortlisting
from memory.access import Role
from memory.committing.pending_write import PendingWrite
from memory.guard.excerpts import Excerpt
from memory.guard.shortlist import Shortlist
from memory.limits import LONGEST_QUERY, check_text
from memory.review.reviews import last_reviews
from memory.session import Session
from memory.view import View

MOST_WORDINGS = 20


def overrule(session: Session, source_id: str, span: Span, statement: str, label: Label) -> Review:
    """The passage still carries only its own source's rank and date. `reopen` undoes it."""
    session.caller.require(Role.REVIEW, "Overruling the judge")
    # Or a key for an agent could clear that agent's own statement.
    session.caller.require_kind(SourceKind.PERSON)
    check_text(statement, "statement", LONGEST_QUERY)

    def work(write: PendingWrite) -> Review:
        snapshot = write.snapshot.within(SHARED, personal_scope(write.caller.user))
        if not (found := snapshot.find(Source, "id", [source_id], past=True)):
            raise NotFound(f"There is no source {source_id!r:.40}.", argument="source")
        _check_passage(Shortlist(session.view()), found[0], span)
        review = Review(
            scope=found[0].scope,
            id=_key(statement) + digest(source_id, span.start, span.end)[:12],
            recorded_at=write.stamp,
            outcome=ReviewOutcome.OVERRULED,
            reviewer=write.caller.user,
            source_id=source_id,
            label=str(label),
            span_start=span.start,
            span_end=span.end,
        )
        last = last_reviews(snapshot, [review.id]).get(review.id)
        if last and (last.outcome, last.label) == (review.outcome, review.label):
            return last
        write.add(review)
        if label not in AGAINST:
            _take_back(write, review, statement)
        return review

    return session.write(work)


def _take_back(write: PendingWrite, review: Review, statement: str) -> None:
    """What the judge had stored of the same passage and the same words stops counting."""
    snapshot, span = write.snapshot.within(review.scope), span_of(review)

    def is_meant(said: Said) -> bool:
        same = _key(said.content) == _key(statement)
        return bool(said.judged_by) and same and said.lies_in(span.start, span.end)

    write.withdraw(*filter(is_meant, snapshot.find(Evidence, "source_id", [review.source_id])))
    write.close(*filter(is_meant, snapshot.find(Proposal, "source_id", [review.source_id])))


def _check_passage(shortlist: Shortlist, source: Source, span: Span) -> None:
    if span.start < 0 or span.end > len(source.text) or not _lines(shortlist, source, span):
        raise BadInput(
            "No whole sentence of the source lies between start and end. Give a judgement's span.",
            argument="start",
        )


def span_of(review: Review) -> Span:
    return Span(review.span_start or 0, review.span_end or 0)


def scores_of(review: Review) -> Scores:
    return Scores.certain(Label(review.label or Label.UNRELATED))


def overrule_of(shortlist: Shortlist, excerpt: Excerpt, statement: str) -> Review | None:
    """The last that covers the excerpt. The shortlist notes it, to be shown with the verdict."""
    for review in reversed(_standing(shortlist.view, statement)):
        if _covers(shortlist, review, excerpt):
            shortlist.overruled[review] = statement
            return review
    return None


def overrules_on(view: View, memory: Version) -> dict[Review, str]:
    """Those in force for the words of the memory, or of the last assertions that it rests on."""
    said = (view.assertion(link.id) for link in view.supports(memory)[-MOST_WORDINGS:])
    wordings = dict.fromkeys([memory.content, *(one.content for one in said if one)])
    return {review: words for words in wordings for review in _standing(view, words)}


def _standing(view: View, statement: str) -> list[Review]:
    key = _key(statement)

    def fetch(_: list[str]) -> dict[str, list[Review]]:
        found = sorted(shortlisting.reviews_under(view.snapshot, key), key=position)
        last = sorted({review.id: review for review in found}.values(), key=position)
        return {key: [review for review in last if review.outcome == ReviewOutcome.OVERRULED]}

    return view.load("Overrules", key, fetch) or []


def _covers(shortlist: Shortlist, review: Review, excerpt: Excerpt) -> bool:
    """In its own source, or in another edition that has the whole passage unchanged."""
    own, other = shortlist.view.source(review.source_id), excerpt.source
    if own is None:
        return False
    lines = _lines(shortlist, own, span_of(review))
    if own.id == other.id:
        return excerpt.focus in lines
    if not own.record or (own.scope, own.record) != (other.scope, other.record):
        return False
    said, kept = set(map(_sense, lines)), set(map(_sense, shortlist.page(other).statements))
    return _sense(excerpt.focus) in said and said <= kept


def _lines(shortlist: Shortlist, source: Source, span: Span) -> list[Statement]:
    page = shortlist.page(source)
    every = (*page.statements, *page.forwarded)
    return [line for line in every if span.start <= line.span.start and line.span.end <= span.end]


def _sense(line: Statement) -> tuple[object, ...]:
    return line.headings, line.lead, line.text, line.under


def _key(statement: str) -> str:
    return digest("overrule", " ".join(statement.casefold().split()).rstrip("."))
