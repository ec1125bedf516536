"""The steps that every new source takes: text, a claim, an edit by id or a reviewer's decision."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Any

from pydantic import TypeAdapter

from extraction.candidates import Candidate, Reading
from extraction.documents import Entry, StatedClaim
from graph.records import Evidence, Pending, Proposal, Source
from graph.terms import Terms
from memory.access import Caller
from memory.committing.assertions import as_mentioned, evidence_for, in_doubt, review_reason
from memory.committing.pending_write import PendingWrite
from memory.committing.receipts import Receipt, receipt_for
from memory.reading.new_sources import Failure
from memory.writing import sources, unjudged

CLAIM_JSON = TypeAdapter(StatedClaim)
REVIEW_FIRST = "Its connector sends everything through review."


@dataclass(frozen=True, slots=True)
class Taking:
    """What is taken from one source."""

    source: Source
    said: Sequence[Evidence | Proposal]
    reading: Reading
    edited: Source | None = None
    """The edition that it supersedes."""


def admit(caller: Caller, entry: Entry, argument: str, zone: tzinfo, arrival: datetime) -> None:
    caller.require_kind(entry.kind)
    sources.check_entry(entry, argument, zone, arrival)


def keep(
    write: PendingWrite, source: Source, result: Reading | Failure, claim: StatedClaim | None = None
) -> None:
    """A source that could not be read is kept all the same, and waits to be tried again."""
    write.add(source)
    if isinstance(result, Failure):
        pending = Pending(
            scope=source.scope,
            id=source.id,
            recorded_at=source.recorded_at,
            error=result.error,
            claim=CLAIM_JSON.dump_json(claim).decode() if claim else None,
            assist_only=result.read is not None,
        )
        write.add(pending)


def as_evidence(
    candidate: Candidate, source: Source, terms: Terms, **more: Any
) -> tuple[Evidence, str | None]:
    """With the reason, if there is one, for which it must wait in the inbox."""
    doubt = review_reason(candidate, terms.policy)
    if source.review_first:
        doubt = doubt or candidate.doubt or REVIEW_FIRST
    return evidence_for(as_mentioned(candidate, source, terms), source, **more), doubt


def unless_doubted(evidence: Evidence, doubt: str | None) -> Evidence | Proposal:
    return in_doubt(evidence, doubt) if doubt else evidence


def said_in(source: Source, reading: Reading, terms: Terms) -> list[Evidence | Proposal]:
    read = (*reading.candidates, *reading.statements)
    return [unless_doubted(*as_evidence(each, source, terms)) for each in read]


def state(write: PendingWrite, said: Iterable[Evidence | Proposal]) -> list[Evidence]:
    """Each once. What is said both plainly and with a doubt counts as plain."""
    once: dict[str, Evidence | Proposal] = {}
    for each in sorted(said, key=lambda each: isinstance(each, Proposal)):
        once.setdefault(each.id, each)
    evidence = [each for each in once.values() if isinstance(each, Evidence)]
    write.state(*evidence)
    write.add(*(each for each in once.values() if isinstance(each, Proposal)))
    return evidence


def take(write: PendingWrite, takings: Sequence[Taking]) -> tuple[Receipt, list[list[Evidence]]]:
    """Queues each text for the judge, and settles the write. Gives what was stated too."""
    stated = []
    for each in takings:
        stated.append(state(write, each.said))
        unjudged.queue(write, each.source, each.reading, each.edited)
    receipt = receipt_for(write)
    receipt.not_understood = [(t.source, span) for t in takings for span in t.reading.unread]
    return receipt, stated
