"""Takes back a change that was made by id. Earlier dates still show it, and the undoing."""

from dataclasses import replace

from extraction.documents import Entry
from graph.errors import Conflict, NotFound
from graph.records import SHARED, Evidence, Passage, Proposal, Source, Version
from memory.access import Caller, Role
from memory.committing.receipts import Receipt
from memory.history import chains
from memory.history.edits import Edit, perform
from memory.history.evidence import said_by
from memory.history.settling import SYSTEM
from memory.session import Session
from memory.view import View
from memory.writing.ingest import supersede


def is_change(view: View, source: Source) -> bool:
    """Whether it updated, ended, retracted or settled a memory by id, and still counts."""
    at = view.snapshot.at
    said = [e for e in said_by(view, source.id) if e.believed_at(at)]
    return source.believed_at(at) and any(evidence.updates for evidence in said)


def undo(session: Session, source_id: str) -> Receipt:
    caller = session.caller
    caller.require(Role.WRITE, "Undoing a change")
    if not (source := session.view().source(source_id)):
        raise NotFound(f"There is no source {source_id!r:.40}.", argument="source")
    entry = Entry(
        text="This undoes an earlier change.",
        kind=source.kind,
        author=caller.user,
        system=SYSTEM,
        personal=source.scope != SHARED,
    )

    def work(edit: Edit) -> Receipt:
        stored = edit.view.source(source_id)
        if not stored or not is_change(edit.view, stored):
            raise Conflict("It is no change to a memory, or is undone already.", argument="source")
        _check_right(caller, stored, said_by(edit.view, source_id))
        supersede(edit.write, [stored])
        _bring_back_what_was_read(edit, stored)
        receipt = edit.finish()
        _credit(edit)
        return receipt

    return perform(session, entry, ("undo", source_id), None, work)


def _check_right(caller: Caller, source: Source, said: list[Evidence]) -> None:
    caller.require_kind(source.kind)
    if source.actor != caller.user or any(evidence.reviewer for evidence in said):
        caller.require(Role.REVIEW, "Undoing another user's change, or a reviewer's,")


def _bring_back_what_was_read(edit: Edit, change: Source) -> None:
    """Revising a note withdrew what had been read from it, at the change's own stamp."""
    write, view, said = edit.write, edit.view, said_by(edit.view, change.id)
    stamps = {evidence.recorded_at for evidence in said}
    slots = {v.slot for e in said if e.updates for v in view.history(Version, e.updates)}
    notes = [v for slot in slots for v in chains.versions_by(view, "slot", slot)]
    notes = [part for note in notes for part in view.with_folded(note) if not part.parties]
    ids = {link.source_id for note in notes for link in view.own_supports(note)} - {change.id}
    read: list[Evidence | Proposal | Passage] = [
        *view.snapshot.find(Evidence, "source_id", ids, past=True),
        *view.snapshot.find(Proposal, "source_id", ids, past=True),
        *view.snapshot.find(Passage, "source_id", ids, past=True),
    ]
    for record in read:
        if record.superseded_at in stamps:
            write.reinstate(record)


def _credit(edit: Edit) -> None:
    """No assertion arrives with an undoing, so the versions would not say who did it."""
    added = edit.write.change.added
    added[:] = [replace(r, cause=edit.source.id) if isinstance(r, Version) else r for r in added]
