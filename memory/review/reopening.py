"""Undoes decisions in the inbox: what they did is withdrawn, and the claims wait again."""

from collections.abc import Sequence
from dataclasses import replace

from graph.claims import SourceKind
from graph.errors import Conflict, NotFound
from graph.records import SHARED, Evidence, Proposal, Review, ReviewOutcome, Source, personal_scope
from graph.store.snapshot import Snapshot
from memory.access import Role
from memory.committing.pending_write import PendingWrite
from memory.committing.receipts import Receipt, receipt_for
from memory.limits import check_batch
from memory.review.reviews import gist_of, last_reviews
from memory.session import Session


def reopen(session: Session, ids: Sequence[str]) -> Receipt:
    """All or nothing. What was reopened already is left alone, so that a retry is harmless."""
    session.caller.require(Role.REVIEW, "Undoing a review")
    session.caller.require_kind(SourceKind.PERSON)
    check_batch(len(ids), "ids")

    def work(write: PendingWrite) -> Receipt:
        snapshot = write.snapshot.within(SHARED, personal_scope(write.caller.user))
        reviews = _standing(snapshot, ids)
        approvals = snapshot.find(Evidence, "id", filter(None, (r.assertion_id for r in reviews)))
        write.withdraw(*approvals)
        for record in (*_dismissed(snapshot, reviews), *_overruled(snapshot, reviews)):
            write.reinstate(record)
        undone = ReviewOutcome.UNDONE
        for review in reviews:
            write.add(
                replace(review, outcome=undone, reviewer=write.caller.user, assertion_id=None)
            )
        return replace(receipt_for(write), duplicates=len(set(ids)) - len(reviews))

    return session.write(work)


def _standing(snapshot: Snapshot, ids: Sequence[str]) -> list[Review]:
    last = last_reviews(snapshot, ids)
    if missing := set(ids) - last.keys():
        raise NotFound(f"Nothing with the id {min(missing)!r:.80} was decided.", argument="ids")
    reviews = [review for review in last.values() if review.outcome != ReviewOutcome.UNDONE]
    sources = {review.source_id for review in reviews if not review.label}
    if sources - {source.id for source in snapshot.find(Source, "id", sources)}:
        raise Conflict("Its source has been edited since, so it cannot wait again.", argument="ids")
    return reviews


def _dismissed(snapshot: Snapshot, reviews: list[Review]) -> list[Evidence | Proposal]:
    """The items that the decisions took out of the inbox, with the echoes that went with them."""
    when = {review.id: review.recorded_at for review in reviews}
    proposals = snapshot.find(Proposal, "id", when, past=True)
    items = snapshot.find(Evidence, "id", when, past=True)
    gone = {(e.scope, gist_of(e), when[e.id]) for e in items if e.superseded_at == when[e.id]}
    near = snapshot.find(Evidence, "slot", (item.slot for item in items), past=True)
    return [
        *(proposal for proposal in proposals if proposal.superseded_at == when[proposal.id]),
        *(e for e in near if (e.scope, gist_of(e), e.superseded_at) in gone),
    ]


def _overruled(snapshot: Snapshot, reviews: list[Review]) -> list[Evidence | Proposal]:
    """The stored judgements that the overrules took back."""
    when = {(review.source_id, review.recorded_at) for review in reviews if review.label}
    ids = [source_id for source_id, _ in when]
    said: list[Evidence | Proposal] = [
        *snapshot.find(Evidence, "source_id", ids, past=True),
        *snapshot.find(Proposal, "source_id", ids, past=True),
    ]
    return [one for one in said if one.judged_by and (one.source_id, one.superseded_at) in when]
