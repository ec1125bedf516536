"""A person's decisions about what waits in the inbox. Each is recorded with its reviewer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from extraction.candidates import Mention, Span
from extraction.documents import StatedClaim
from graph.claims import SourceKind, Stance, digest
from graph.clocks import Moment, day_of, start_of
from graph.errors import BadInput, Conflict, NotFound
from graph.records import (
    SHARED,
    Evidence,
    Proposal,
    Review,
    ReviewOutcome,
    Said,
    personal_scope,
    position,
)
from graph.store.snapshot import Snapshot
from memory.access import Role
from memory.committing.assertions import evidence_for, said_fields
from memory.committing.pending_write import PendingWrite
from memory.committing.receipts import Receipt, receipt_for
from memory.entities.lookup import entities_named
from memory.limits import check_batch
from memory.reading.stated_claims import Linker, check_claim, sentence
from memory.review import inbox
from memory.review.inbox import InboxItem, InboxKind
from memory.session import Session
from memory.view import View
from memory.writing.sources import check_period


@dataclass(frozen=True, slots=True, kw_only=True)
class Edit:
    """What to change before approving. Whatever is None stays."""

    subject: str | None = None
    predicate: str | None = None
    object: str | None = None
    value: str | None = None
    stance: Stance | None = None
    dates: dict[str, Moment | None] = field(default_factory=dict)
    """By field name, `valid_from` and `valid_to` if they change. None removes one."""

    @property
    def changes_claim(self) -> bool:
        return (self.subject, self.predicate, self.object, self.value) != (None,) * 4


def approve(session: Session, ids: Sequence[str], edit: Edit | None = None) -> Receipt:
    """All or nothing. The edit applies to each."""
    _check(session, ids)
    # Or a key for an agent could vouch for what that agent said.
    session.caller.require_kind(SourceKind.PERSON)
    edit = None if edit == Edit() else edit
    view = session.view()
    edited = {
        id_: _edited(view, item.said, edit)
        for id_, item in inbox.items(view.snapshot, ids).items()
        if edit
    }
    outcome = ReviewOutcome.EDITED if edit else ReviewOutcome.APPROVED

    def work(write: PendingWrite) -> Receipt:
        items = _undecided(write, ids, outcome)
        for item in items:
            evidence = _vouched(write, item, edited.get(item.said.id, item.said))
            write.state(evidence)
            write.add(_review(write, item, outcome, evidence.id))
        # An unreviewed claim that is approved as it stands remains one of its memory's sources.
        _dismiss(write, [item for item in items if edit or item.kind != InboxKind.UNREVIEWED])
        return replace(receipt_for(write), duplicates=len(set(ids)) - len(items))

    return session.write(work)


def reject(session: Session, ids: Sequence[str]) -> Receipt:
    """All or nothing. The sources stay, and only these claims stop counting."""
    _check(session, ids)

    def work(write: PendingWrite) -> Receipt:
        items = _undecided(write, ids, ReviewOutcome.REJECTED)
        write.add(*(_review(write, item, ReviewOutcome.REJECTED) for item in items))
        _dismiss(write, items)
        return replace(receipt_for(write), duplicates=len(set(ids)) - len(items))

    return session.write(work)


def reviewed(view: View, review: Review) -> Said | None:
    """The claim as it stood in the inbox."""
    return view.record(Proposal, review.id, past=True) or view.assertion(review.id)


def last_reviews(snapshot: Snapshot, ids: Iterable[str]) -> dict[str, Review]:
    """By item. One that was reopened has several."""
    return {review.id: review for review in sorted(snapshot.find(Review, "id", ids), key=position)}


def _check(session: Session, ids: Sequence[str]) -> None:
    session.caller.require(Role.REVIEW, "Reviewing")
    check_batch(len(ids), "ids")


def _undecided(write: PendingWrite, ids: Sequence[str], outcome: ReviewOutcome) -> list[InboxItem]:
    """Leaves out what was decided this way already, so that a retry is harmless."""
    snapshot = write.snapshot.within(SHARED, personal_scope(write.caller.user))
    waiting = inbox.items(snapshot, ids)
    decided = last_reviews(snapshot, set(ids) - set(waiting))
    for id_ in ids:
        if id_ in waiting:
            continue
        if id_ not in decided:
            raise NotFound(f"Nothing with the id {id_!r:.80} waits in the inbox.", argument="ids")
        # A second edit may differ from the first, and must not seem to have been taken.
        if (review := decided[id_]).outcome != outcome or outcome == ReviewOutcome.EDITED:
            cause = f"{id_} was already {review.outcome.lower()} by {review.reviewer}."
            raise Conflict(cause, argument="ids")
    return list(waiting.values())


def _review(
    write: PendingWrite, item: InboxItem, outcome: ReviewOutcome, assertion_id: str | None = None
) -> Review:
    return Review(
        scope=item.said.scope,
        id=item.said.id,
        recorded_at=write.stamp,
        outcome=outcome,
        reviewer=write.caller.user,
        source_id=item.said.source_id,
        assertion_id=assertion_id,
    )


def _vouched(write: PendingWrite, item: InboxItem, said: Said) -> Evidence:
    """The assertion that an approval makes."""
    reviewer = write.caller.user
    id_ = digest(item.said.id, "approved", write.stamp.isoformat())
    evidence = replace(Evidence(**said_fields(said)), id=id_, reviewer=reviewer)
    if item.kind == InboxKind.DOUBTFUL and write.terms.trusts(evidence):
        # Only the reading was in doubt: it is still its author's word, at its author's rank.
        return evidence
    evidence = replace(evidence, kind=SourceKind.PERSON, author=reviewer)
    if item.kind != InboxKind.HELD:
        return evidence
    # The reviewer has seen the clash, so this is news that comes after both its sides.
    ends_undated = said.stance == Stance.ENDS and not said.valid_to
    return replace(
        evidence,
        stance=Stance.CHANGES if said.stance == Stance.HOLDS else said.stance,
        stated_at=write.stamp,
        stated_day_end=None,
        valid_to=said.stated_at if ends_undated else said.valid_to,
    )


def _dismiss(write: PendingWrite, items: Sequence[InboxItem]) -> None:
    """Takes items out of the inbox, with the echoes that would each step into their place."""
    write.close(*(item.record for item in items if isinstance(item.record, Proposal)))
    flagged = [item.said for item in items if isinstance(item.said, Evidence)]
    leaving = {evidence.id: evidence for evidence in flagged}
    for scope in {evidence.scope for evidence in flagged}:
        own = sorted((e for e in flagged if e.scope == scope), key=lambda e: e.stated_at)
        since = {evidence.slot: evidence.stated_at for evidence in reversed(own)}
        first = {gist_of(evidence): evidence.stated_at for evidence in reversed(own)}
        for other in write.snapshot.within(scope).evidence_in(since):
            later = gist_of(other) in first and other.stated_at >= first[gist_of(other)]
            if later and not other.flag and not write.terms.trusts(other):
                leaving[other.id] = other
    write.withdraw(*leaving.values())


def gist_of(said: Said) -> tuple[object, ...]:
    return said.claim, said.stance, said.valid_from, said.valid_to


def _edited(view: View, said: Said, edit: Edit) -> Said:
    dates: dict[str, datetime | None] = {"valid_from": said.valid_from, "valid_to": said.valid_to}
    dates |= {name: start_of(at, view.zone) if at else None for name, at in edit.dates.items()}
    start, end = dates["valid_from"], dates["valid_to"]
    check_period(start, end, view.zone, "edit.validTo")
    said = _with_claim(view, said, edit) if edit.changes_claim else said
    return replace(said, stance=edit.stance or said.stance, valid_from=start, valid_to=end)


def _with_claim(view: View, said: Said, edit: Edit) -> Said:
    """A name that is not edited keeps its entity, even where the name alone is ambiguous."""
    known = {n.id: Mention(n.name, n.kind, n.id, n.aliases, n.identifiers) for n in said.namings}
    source = view.source(said.source_id)
    if said.subject not in known or source is None:
        raise BadInput("A free-text memory has no claim to edit.", argument="edit")
    keeps_end = edit.object is None and edit.value is None
    target = known.get(said.object or "") if keeps_end else None
    claim = StatedClaim(
        subject=known[said.subject].name if edit.subject is None else edit.subject,
        predicate=said.predicate if edit.predicate is None else edit.predicate,
        object=target.name if target else edit.object,
        value=said.value_text if keeps_end else edit.value,
    )
    check_claim(claim, "edit")
    seen = view.shared_only() if said.scope == SHARED else view
    for name, bearers in entities_named(seen, filter(None, (edit.subject, edit.object))).items():
        if len(bearers) > 1:
            cause = f"Several entities are called {name}. Name one by its identifier."
            raise BadInput(cause, argument="edit")
    linked = Linker(seen, [claim]).candidate(claim, day_of(said.stated_at, view.zone))
    subject = linked.subject if edit.subject else known[said.subject]
    target = target or linked.object
    candidate = replace(
        linked,
        subject=subject,
        object=target,
        span=Span(said.span_start, said.span_end),
        content=sentence(
            replace(claim, subject=subject.name, object=target.name if target else None)
        ),
        type=said.type,
        gist=said.gist if (subject.id, linked.predicate) == (said.subject, said.predicate) else "",
        by_model=said.by_model,
    )
    return evidence_for(candidate, source)
