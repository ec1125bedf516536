"""What waits for a person: doubtful candidates, and assertions that the rules would not take."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from graph.records import Evidence, Flag, FlagReason, Position, Proposal, Said, position
from graph.store.filters import Filter
from graph.store.snapshot import Snapshot
from memory.committing.receipts import Receipt
from memory.view import View

_WAITING = Filter().where("reason", "IN", [str(FlagReason.HELD), str(FlagReason.UNREVIEWED)])
MOST_COUNTED = 10_000


class InboxKind(StrEnum):
    DOUBTFUL = "DOUBTFUL"
    HELD = "HELD"
    UNREVIEWED = "UNREVIEWED"


@dataclass(frozen=True, slots=True)
class InboxItem:
    record: Proposal | Flag
    said: Said

    @property
    def reason(self) -> str:
        return self.record.doubt if isinstance(self.record, Proposal) else self.record.explanation

    @property
    def kind(self) -> InboxKind:
        return InboxKind(self.record.reason if isinstance(self.record, Flag) else "DOUBTFUL")

    @property
    def against(self) -> str | None:
        return self.record.against if isinstance(self.record, Flag) else self.said.judged_against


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


def count(view: View) -> int:
    flags = view.snapshot.count(Flag, MOST_COUNTED, _WAITING)
    return min(MOST_COUNTED, flags + view.snapshot.count(Proposal, MOST_COUNTED))


def items(snapshot: Snapshot, ids: Collection[str]) -> dict[str, InboxItem]:
    """Those of the ids that are waiting."""
    flags = {flag.id: flag for flag in snapshot.find(Flag, "id", ids) if _WAITING.keeps(flag)}
    found = {e.id: InboxItem(flags[e.id], e) for e in snapshot.find(Evidence, "id", flags)}
    return found | {p.id: InboxItem(p, p) for p in snapshot.find(Proposal, "id", ids)}
