"""What waits for a person: doubtful candidates, and assertions that the rules would not take."""

from dataclasses import dataclass

from graph.records import Evidence, Flag, FlagReason, Proposal, Said
from graph.store.filters import Filter
from graph.store.snapshot import Position, position
from memory.receipts import Receipt
from memory.view import View

_WAITING = Filter().where("reason", "IN", [str(FlagReason.HELD), str(FlagReason.UNREVIEWED)])


@dataclass(frozen=True, slots=True)
class InboxItem:
    record: Proposal | Flag
    said: Said

    @property
    def reason(self) -> str:
        return self.record.doubt if isinstance(self.record, Proposal) else self.record.explanation


def waiting(view: View, limit: int, before: Position | None = None) -> list[InboxItem]:
    """Newest first."""
    flags = view.snapshot.latest(Flag, limit, only=_WAITING, before=before)
    proposals = view.snapshot.latest(Proposal, limit, before=before)
    said = {e.id: e for e in view.snapshot.find(Evidence, "id", (flag.id for flag in flags))}
    items = [InboxItem(flag, said[flag.id]) for flag in flags] + [
        InboxItem(p, p) for p in proposals
    ]
    return sorted(items, key=lambda item: position(item.record), reverse=True)[:limit]


def held_by(view: View, receipt: Receipt) -> list[InboxItem]:
    """The items that one write sent to the inbox instead of changing belief."""
    said = {evidence.id: evidence for evidence in receipt.held}
    flags = view.snapshot.find(Flag, "id", said)
    return [InboxItem(f, said[f.id]) for f in flags] + [InboxItem(p, p) for p in receipt.proposed]
