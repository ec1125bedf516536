"""Notes, in a source's own transaction, that it has yet to be judged."""

from datetime import UTC, datetime, timedelta

from extraction.candidates import Reading
from graph.records import Source, Unjudged
from memory.committing.pending_write import Draft

LEASE = timedelta(seconds=60)
"""How long a process that has died keeps others from a source that it had taken."""


def queue(draft: Draft, source: Source, reading: Reading, edited: Source | None = None) -> None:
    """A claim that was given field by field has no words to judge."""
    if source.structured or not reading.sentences:
        return
    known = edited.id if edited else None
    for waiting in draft.snapshot.find(Unjudged, "id", [known] if known else []):
        known = waiting.judged_edition
    draft.add(
        Unjudged(
            scope=source.scope,
            id=source.id,
            recorded_at=draft.stamp,
            stated_at=source.stated_at,
            statements=max(len(reading.tellings), 1),
            judged_edition=known,
            replayed=draft.backdated,
            taken_until=datetime.now(UTC) + LEASE if draft.backdated else None,
        )
    )
