"""What was read from a note goes when the note is revised, whichever write revises it."""

from graph.records import Evidence, Passage, Pending, Proposal, Record, Version
from graph.store.snapshot import Snapshot
from graph.terms import Terms
from memory.committing.resolving import Disturbance, Resolver


def read_from_revised_notes(
    snapshot: Snapshot, terms: Terms, arrivals: list[Evidence]
) -> list[Record]:
    """Tries the arrivals' notes alone, since all that follows must come at the same stamp."""
    notes = {evidence.id: evidence for evidence in arrivals if evidence.is_note}
    if not notes:
        return []
    trial = Resolver(snapshot, terms, Disturbance(list(notes.values()))).change()
    # Nothing is wrong with a note that was only folded into another, so its facts stay.
    folding = {id_ for id_, evidence in notes.items() if evidence.folds}
    revised = [
        version
        for version in trial.new(Version)
        if version.revised_at == snapshot.at and version.closed_by not in folding
    ]
    keys = {note.claim_key: note.slot for note in _with_folded(snapshot, revised)}
    said = snapshot.find(Evidence, "slot", keys.values())
    sources = {
        evidence.source_id
        for evidence in said
        if evidence.claim.key in keys and not evidence.judged_by
    }
    return [
        *(e for e in snapshot.find(Evidence, "source_id", sources) if _was_read(e)),
        *snapshot.find(Proposal, "source_id", sources),
        *snapshot.find(Passage, "source_id", sources),
        *snapshot.find(Pending, "id", sources),
    ]


def _with_folded(snapshot: Snapshot, notes: list[Version]) -> list[Version]:
    found = {note.id: note for note in notes}
    while wanted := {id_ for note in notes for id_ in note.folds} - found.keys():
        notes = [v for v in snapshot.find(Version, "id", wanted) if v.revised]
        found |= {note.id: note for note in notes}
    return [note for note in found.values() if note.is_note]


def _was_read(evidence: Evidence) -> bool:
    """Not the note itself, nor its word that it takes another memory's place."""
    return bool(evidence.judged_by) or not (
        evidence.is_note or (evidence.updates and evidence.successor)
    )
