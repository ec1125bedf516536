"""Notes, in a source's own transaction, that it has yet to be judged."""

from datetime import UTC, datetime, timedelta

from extraction.candidates import Reading
from graph.records import Source, Unjudged
from memory.committing.pending_write import PendingWrite

LEASE = timedelta(seconds=60)
"""How long a process that has died keeps others from a source that it had taken."""


def queue(
    write: PendingWrite, source: Source, reading: Reading, edited: Source | None = None
) -> None:
    """A claim that was given field by field has no words to judge."""
    if source.structured or not reading.sentences:
        return
    known = edited.id if edited else None
    for waiting in write.snapshot.find(Unjudged, "id", [known] if known else []):
        known = waiting.judged_edition
    write.add(
        Unjudged(
            scope=source.scope,
            id=source.id,
            recorded_at=write.stamp,
            stated_at=source.stated_at,
            statements=max(len(reading.tellings), 1),
            judged_edition=known,
            replayed=write.backdated,
            taken_until=datetime.now(UTC) + LEASE if write.backdated else None,
        )
    )
