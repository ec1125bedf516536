"""Connectors, to be read only: no key can make the service open a folder or call a host."""

from dataclasses import asdict
from datetime import datetime

import strawberry

from api.graphql.context import Root
from api.graphql.fields import doc, field
from api.graphql.timed import Timed
from graph.claims import SourceKind, Visibility
from memory.syncing import reports
from memory.syncing.reports import Registration, State

strawberry.enum(
    State,
    name="ConnectorState",
    description="WAITING: it has not finished a sync yet. FAILING: its last sync gave an error.",
)


@strawberry.type(description="Numbers of sources.")
class SyncCounts(Timed):
    new: int = doc("Taken for the first time.")
    edited: int = doc("Taken in place of an earlier edition.")
    withdrawn: int = doc("Gone from their system, and so no longer in force.")


@strawberry.type(description="Something that a connector could not do.")
class SyncTrouble(Timed):
    code: str = doc("As in a GraphQL error; also RATE_LIMITED. UNAUTHENTICATED is its credential.")
    message: str = doc("What went wrong, and what would help.")


@strawberry.type(description="Something that a sync left out, assumed or kept personal.")
class SyncNotice(Timed):
    message: str = doc("What, and why.")
    count: int = doc("How often.")


@strawberry.type(description="A folder or system that is kept in sync. Always as it is now.")
class Connector(Timed):
    name: str = doc("What `erstwhile connectors` takes.")
    type: str = doc("folder, git, imap, slack, discord or github.")
    place: str = doc("What it reads, in words.")
    kind: SourceKind | None = doc("The kind of its sources. Null for each format's own.")
    visibility: Visibility = doc("PERSONAL if all that it takes is one user's.")
    review_first: bool = doc("Whether every claim goes to the inbox.")
    keep_removed: bool = doc("Whether what is deleted in its system stays in force.")
    every_seconds: int = doc("The time between its syncs.")
    state: State = doc("How it is doing.")
    last_sync: datetime | None = doc("When a sync last ended with no error.")
    last_attempt: datetime | None = doc("When a sync last began.")
    last_change: datetime | None = doc("When it last brought or withdrew something.")
    next_sync: datetime | None = doc("When one is due. Null while it is paused or syncing.")
    last: SyncCounts = doc("What the last sync did, or the one under way has done so far.")
    total: SyncCounts = doc("What all its syncs did.")
    error: SyncTrouble | None = doc("Why the last sync failed. Null if it did not.")
    problems: list[SyncTrouble] = doc("Up to 50 files or messages that cannot be read.")
    notices: list[SyncNotice] = doc("Those of the last sync that had any.")

    @staticmethod
    def of(stored: Registration) -> "Connector":
        report, state = reports.report_of(stored), reports.state_of(stored)
        return Connector(
            name=stored.name,
            type=stored.type,
            place=stored.place,
            kind=stored.kind,
            visibility=Visibility.PERSONAL if stored.personal else Visibility.SHARED,
            review_first=stored.review_first,
            keep_removed=stored.keep_removed,
            every_seconds=stored.every,
            state=state,
            last_sync=stored.synced_at,
            last_attempt=stored.tried_at,
            last_change=stored.changed_at,
            next_sync=reports.next_sync(stored),
            last=SyncCounts(**asdict(report.last)),
            total=SyncCounts(**asdict(report.total)),
            error=SyncTrouble(**asdict(report.error)) if report.error else None,
            problems=[SyncTrouble(**asdict(each)) for each in report.problems.values()],
            notices=[SyncNotice(message=m, count=n) for m, n in report.notices.items()],
        )

    def identity(self) -> str:
        return self.name


@strawberry.type
class ConnectorQuery(Root):
    @field
    def connectors(self) -> list[Connector]:
        """This workspace's connectors, by name, without other users' own.

        Only the operator adds, syncs and pauses them, on the command line.
        """
        return list(map(Connector.of, reports.visible(self.view)))
