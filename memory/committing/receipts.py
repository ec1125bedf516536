"""What a write did, told in the caller's terms."""

from dataclasses import dataclass, field
from datetime import datetime

from extraction.candidates import Span
from graph.clocks import FOREVER
from graph.records import (
    SHARED,
    Evidence,
    Pending,
    Proposal,
    Source,
    Support,
    Version,
    personal_scope,
)
from graph.rules.outcome import Rule
from memory.committing.pending_write import PendingWrite


@dataclass(kw_only=True)
class Receipt:
    recorded_at: datetime | None
    """The write's stamp; the workspace's last one if nothing was new."""
    sources: list[Source] = field(default_factory=list)
    """One for each item, in order. For a duplicate, the source that was there already."""
    duplicates: int = 0
    added: list[Version] = field(default_factory=list)
    confirmed: list[str] = field(default_factory=list)
    """Memory ids."""
    ended: list[Version] = field(default_factory=list)
    revised: list[Version] = field(default_factory=list)
    contested: list[Version] = field(default_factory=list)
    overruled: list[Evidence] = field(default_factory=list)
    held: list[Evidence] = field(default_factory=list)
    repeated: list[Evidence] = field(default_factory=list)
    proposed: list[Proposal] = field(default_factory=list)
    not_understood: list[tuple[Source, Span]] = field(default_factory=list)
    pending: list[Pending] = field(default_factory=list)


def receipt_for(write: PendingWrite) -> Receipt:
    """Settles the write, and sorts what came of it."""
    change = write.settle()
    visible = (SHARED, personal_scope(write.caller.user))
    before = {version.id: version for version in change.gone(Version)}
    versions = [v for v in change.new(Version) if v.scope in visible and not v.lapse]
    lapsed = [v for v in change.new(Version) if v.scope in visible and v.lapse]

    def ruled(rule: Rule) -> list[Evidence]:
        return [e for e in change.new(Evidence) if write.rulings[e.id].rule == rule]

    confirming = {evidence.id for evidence in ruled(Rule.CONFIRM)}
    confirmed = (link.memory_id for link in change.new(Support) if link.id in confirming)
    return Receipt(
        recorded_at=write.stamp if change else write.snapshot.workspace.last_write,
        sources=change.new(Source),
        added=[v for v in versions if v.id not in before and not v.revised and not v.former_of],
        confirmed=list(dict.fromkeys(confirmed)),
        ended=[v for v in versions if _newly_ended(v, before.get(v.id))],
        revised=[v for v in versions + lapsed if v.revised_at == write.stamp],
        contested=[v for v in versions if v.rivals],
        overruled=ruled(Rule.OVERRULE),
        held=ruled(Rule.HOLD),
        repeated=ruled(Rule.REPEAT),
        proposed=change.new(Proposal),
        pending=change.new(Pending),
    )


def _newly_ended(new: Version, old: Version | None) -> bool:
    if new.revised or new.valid_to == FOREVER:
        return False
    return new.valid_to != old.valid_to if old else new.closed_by is not None
