"""Reads stored sources again with today's reader, at a new stamp: the past stays as it was."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby

from extraction.candidates import Candidate, Reading
from extraction.models.embedding import embed
from extraction.models.judge.running import judge
from graph.clocks import TICK
from graph.errors import Unavailable
from graph.records import (
    Evidence,
    Pending,
    Position,
    Proposal,
    Review,
    Said,
    Source,
    Unjudged,
    position,
)
from graph.store.snapshot import Snapshot
from memory.access import Role
from memory.committing.assertions import as_mentioned, evidence_for
from memory.committing.pending_write import PendingWrite
from memory.reading.new_sources import Failure, read_sources
from memory.session import Session
from memory.view import View
from memory.writing import unjudged
from memory.writing.passages import cut_again
from memory.writing.taking import said_in, state

SOURCES_AT_ONCE = 20


@dataclass
class Reread:
    sources: int = 0
    withdrawn: list[Said] = field(default_factory=list)
    added: list[Candidate] = field(default_factory=list)
    last: Position | None = None
    """Where to go on from. None at the end."""


def reread(session: Session, before: Position | None = None, *, apply: bool = False) -> Reread:
    """Some sources, the last to arrive first. Without `apply` it only tells what would change."""
    session.caller.require(Role.ADMIN, "Reading sources again")
    return session.aside(partial(_reread, before, apply))


def _reread(before: Position | None, apply: bool, session: Session) -> Reread:
    judge()  # Without it nothing would be vetted, and junk would come back.
    view = session.view()
    page = view.snapshot.latest(Source, SOURCES_AT_ONCE, before=before)[:SOURCES_AT_ONCE]
    read = _readings(view, _only_texts(view.snapshot, page))

    def work(write: PendingWrite) -> Reread:
        result = Reread(len(page), last=position(page[-1]) if page else None)
        # Again under the lock: one may have been edited or erased meanwhile.
        stored = write.snapshot.find(Source, "id", (source.id for source in read))
        for source in (source for source in read if source in stored):
            _renew(write, source, read[source], result)
        return result

    if not apply:
        return work(PendingWrite(session.caller, view.snapshot, view.present.history))
    embed([c.content for each in read.values() for c in (*each.candidates, *each.statements)])
    return session.write(work)


def _only_texts(snapshot: Snapshot, sources: Sequence[Source]) -> list[Source]:
    """Not a claim given field by field, a free-text memory, a change by id, or one still unread."""
    ids = [source.id for source in sources]
    said = [
        s for kind in (Evidence, Proposal) for s in snapshot.find(kind, "source_id", ids, past=True)
    ]
    given = {s.source_id for s in said if s.updates or (s.is_note and not s.judged_by)}
    given |= {pending.id for pending in snapshot.find(Pending, "id", ids)}
    return [source for source in sources if not source.structured and source.id not in given]


def _readings(view: View, sources: Sequence[Source]) -> dict[Source, Reading]:
    """Each by what was known when it arrived, and not by what was read from it."""
    found = {}
    for stamp, group in groupby(sources, lambda source: source.recorded_at):
        together = sorted(group, key=lambda source: source.position)
        results = read_sources(view.at_stamp(stamp - TICK), together, {})
        for source in together:
            if isinstance(result := results[source.id], Failure):
                raise Unavailable(f"The source {source.id} could not be read. {result.error}")
            found[source] = result
    return found


def _renew(write: PendingWrite, source: Source, reading: Reading, result: Reread) -> None:
    snapshot = write.snapshot.within(source.scope)
    ever = [
        s
        for kind in (Evidence, Proposal)
        for s in snapshot.find(kind, "source_id", [source.id], past=True)
    ]
    decided = _decided(snapshot, ever)
    own = [s for s in ever if s.believed_at(snapshot.at) and not (s.judged_by or s.by_model)]
    seen = {said.id for said in ever}
    words = {said.content for said in own if said.is_statement}
    now = {
        evidence_for(as_mentioned(each, source, write.terms), source).id: each
        for each in (*reading.candidates, *reading.statements)
    }
    kept = {each.content for each in reading.statements}
    junk = [
        s for s in own if s.id not in now and s not in decided and s.content not in kept & words
    ]
    fresh = [
        each
        for id_, each in now.items()
        if id_ not in seen and each.content not in words
        if not any(said.lies_in(each.span.start, each.span.end) for said in decided)
    ]
    if not (junk or fresh):
        return
    write.withdraw(*(said for said in junk if isinstance(said, Evidence)))
    write.close(*(said for said in junk if isinstance(said, Proposal)))
    added = state(write, said_in(source, Reading(tuple(fresh)), write.terms))
    staying = [said for said in own if isinstance(said, Evidence) and said not in junk]
    cut_again(write, source, reading, [*staying, *added])
    if not snapshot.find(Unjudged, "id", [source.id]):
        unjudged.queue(write, source, reading)
    result.withdrawn += junk
    result.added += fresh


def _decided(snapshot: Snapshot, said: Sequence[Said]) -> list[Said]:
    """What a person has reviewed, or has changed by id. Its sentence is left as it is."""
    reviewed = {review.id for review in snapshot.find(Review, "id", (one.id for one in said))}
    slots = (one.slot for one in said if isinstance(one, Evidence))
    by_hand = {e.claim for e in snapshot.find(Evidence, "slot", slots) if e.updates or e.reviewer}
    return [one for one in said if one.id in reviewed or one.claim in by_hand]
