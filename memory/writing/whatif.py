"""A branch of the record with evidence added or withheld. Nothing is written."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from extraction.documents import Entry
from graph.claims import SourceKind
from graph.clocks import TICK
from graph.errors import BadInput, NotFound
from graph.records import Change, Lapse, Source, Version
from graph.store.branch import Branch
from memory.committing.differences import Difference, differences
from memory.committing.pending_write import PendingWrite
from memory.limits import check_batch
from memory.view import Present, View
from memory.writing import ingest


@dataclass(frozen=True, slots=True)
class WhatIf:
    view: View
    differences: list[Difference]


def what_if(
    view: View, assertions: Sequence[Entry], messages: Sequence[Entry], withhold: Sequence[str]
) -> WhatIf:
    """Branches at the view's moment, so an as-of what-if knows nothing that was learned later."""
    real, fork = view.snapshot, _fork(view)
    # Anyone may suppose that a person had spoken.
    caller = replace(view.caller, highest_kind=SourceKind.PERSON)
    supposing = replace(view, present=Present(caller, view.present.snapshot, view.present.history))
    intake = ingest.prepare(supposing, [*assertions, *messages], fork, argument="add", edits=False)
    history = view.present.history.until(real.at)
    write = PendingWrite(
        caller, Branch(real.run, real.workspace, real.scopes, fork, fork, Change()), history
    )
    ingest.supersede(write, _sources(view, withhold))
    intake.apply(write)
    change = _as_never_said(write.settle(), set(withhold))
    workspace = write.workspace_after()
    scopes = tuple(dict.fromkeys([*real.scopes, *(record.scope for record in change.added)]))
    present = Present(view.caller, Branch(real.run, workspace, scopes, fork, fork, change), history)
    branch = View(present, fork if view.pinned else None, view.true_on)
    return WhatIf(branch, differences(change.gone(Version), change.new(Version), branch.valid_at))


def _fork(view: View) -> datetime:
    if view.snapshot.hypothetical:
        raise BadInput(
            "A branch cannot be branched. Give all the changes at once.", argument="whatIf"
        )
    moment = view.as_of or view.present.now
    return moment + TICK if view.last_write() == moment else moment


def _sources(view: View, ids: Sequence[str]) -> list[Source]:
    check_batch(len(ids), "withhold")
    found = view.snapshot.find(Source, "id", ids)
    if missing := set(ids) - {source.id for source in found}:
        raise NotFound(f"No source {min(missing)!r:.40} counts at that time.", argument="withhold")
    return found


def _as_never_said(change: Change, withheld: set[str]) -> Change:
    """What an edit withdraws is stale, but what is withheld was never supported."""
    added = [
        replace(record, lapse=Lapse.DISPLACED)
        if isinstance(record, Version) and record.lapse and record.source_id in withheld
        else record
        for record in change.added
    ]
    return Change(added, change.closed, change.amended)
