"""An access key. It belongs to the service, not to a workspace, and has no history."""

from dataclasses import dataclass
from datetime import datetime

from graph.claims import SourceKind


@dataclass(frozen=True, slots=True, kw_only=True)
class Key:
    id: str
    sha256: str
    user: str
    role: str
    highest_kind: SourceKind
    all_workspaces: bool
    workspaces: tuple[str, ...] = ()
    note: str | None = None
    created_at: datetime
    revoked_at: datetime | None = None
