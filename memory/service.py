"""The product as its doors see it: workspaces, and sessions on them."""

import secrets
from datetime import UTC, datetime
from zoneinfo import available_timezones

from extraction import reader
from extraction.claims.assist import Assistant
from extraction.models.embedding import embed_afresh
from graph.errors import BadInput, Conflict
from graph.records import Workspace
from graph.store import workspaces
from graph.store.database import Database
from graph.store.migrations import migrate
from memory.access import DEFAULT_WORKSPACE, Caller, Role
from memory.limits import check_workspace_name
from memory.session import AfterWrite, Session, Worker


class Service:
    def __init__(self, database: Database, assistant: Assistant | None = None) -> None:
        self.database, self.assistant = database, assistant
        self.after_write: AfterWrite | None = None
        self.worker: Worker | None = None

    def prepare(self) -> None:
        migrate(self.database)
        workspaces.create(self.database, _new_workspace(DEFAULT_WORKSPACE))

    def start(self) -> None:
        """Migrates the database and loads the models."""
        self.prepare()
        reader.warm()
        embed_afresh(["warm"])

    def session(self, caller: Caller, workspace: str | None = None) -> Session:
        name = workspace or DEFAULT_WORKSPACE
        return Session(self.database, caller, name, self.assistant, self.after_write, self.worker)

    def workspaces(self, caller: Caller) -> list[Workspace]:
        return [w for w in workspaces.every(self.database.read) if caller.may_open(w.name)]

    def create_workspace(
        self,
        caller: Caller,
        name: str,
        timezone: str | None = None,
        *,
        day_first: bool | None = None,
        demo: bool = False,
    ) -> Workspace:
        caller.require(Role.WRITE, "Creating a workspace")
        caller.require_workspace(name)
        wanted = _new_workspace(name, timezone or "UTC", day_first=day_first, demo=demo)
        if workspaces.create(self.database, wanted).uid != wanted.uid:
            raise Conflict(f"The workspace {name!r} exists. Choose another name.", argument="name")
        return wanted


def check_workspace(name: str, timezone: str) -> None:
    check_workspace_name(name, "name")
    if timezone != "UTC" and timezone not in available_timezones():
        raise BadInput(
            f"{timezone!r:.80} is not a time zone. Use an IANA name, such as Europe/London.",
            argument="timezone",
        )


def _new_workspace(
    name: str, timezone: str = "UTC", *, day_first: bool | None = None, demo: bool = False
) -> Workspace:
    check_workspace(name, timezone)
    return Workspace(
        name=name,
        uid=secrets.token_hex(12),
        timezone=timezone,
        day_first=True if day_first is None else day_first,
        day_first_given=day_first is not None,
        demo=demo,
        created_at=datetime.now(UTC),
    )
