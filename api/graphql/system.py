"""The service itself: its status, its keys and its workspaces."""

from collections.abc import Callable

import strawberry

from api import __version__
from api.graphql.alerts import AlertDestination
from api.graphql.context import Root
from api.graphql.fields import doc, field
from api.graphql.keys import Key
from api.graphql.timed import Timed
from api.graphql.workspaces import Workspace
from api.settings import Settings
from graph.claims import SourceKind
from memory import access
from memory.access import Role
from memory.admin import status
from memory.admin.keys import Keys
from memory.admin.status import State
from memory.alerts.destinations import Destination
from memory.alerts.state import standings
from memory.judging.working import backlog
from memory.service import Service
from memory.session import Session

strawberry.enum(State, name="CheckState", description="OFF is an optional part that is not set up.")


@strawberry.type(description="One thing that the service depends on, as it answered just now.")
class Check(Timed):
    name: str = doc("neo4j, indexes, language, embedding, judge or llm.")
    ok: bool = doc("Whether it answered well.")
    state: State = doc("OK, FAILING, or OFF if it is optional and not set up.")
    detail: str = doc("What it answered, or why it did not.")
    milliseconds: float = doc("How long it took.")


@strawberry.type(description="Whether the service can do its work.")
class Status(Timed):
    ok: bool = doc("Whether all but the optional language model answer.")
    checks: list[Check] = doc("Each part.")


@strawberry.type(description="Who is calling. Without keys it is `local`, an admin.")
class Caller(Timed):
    user: str = doc("Whose personal memories it sees.")
    role: Role = doc("What it may do.")
    workspaces: list[str] | None = doc("The workspaces that it may open. Null for all.")
    highest_kind: SourceKind = doc("The highest kind of source that it may speak as.")
    key_id: str | None = doc("The id of its key. Null if the service has no keys.")


@strawberry.type(description="The service itself. Nothing here takes asOf.")
class System(Timed):
    service: strawberry.Private[Service]
    settings: strawberry.Private[Settings]
    destinations: strawberry.Private[tuple[Destination, ...]]
    asker: strawberry.Private[access.Caller]
    opened: strawberry.Private[Callable[[], Session]]
    key_id: strawberry.Private[str | None]

    @field
    def version(self) -> str:
        """Erstwhile's version."""
        return __version__

    @field
    def status(self) -> Status:
        """Asks Neo4j, its indexes, the models and the optional language model for an answer."""
        settings = self.settings
        needed = [*status.check_store(self.service.database), *status.check_models()]
        key = settings.llm_key.get_secret_value() if settings.llm_key else None
        llm = status.check_llm(settings.llm_url, settings.llm_model, key)
        return Status(
            ok=all(check.state != State.FAILING for check in needed),
            checks=[Check(ok=c.state == State.OK, **vars(c)) for c in (*needed, llm)],
        )

    @field
    def backlog(self) -> int:
        """How many of the workspace's statements have yet to be judged against the others."""
        return backlog(self.opened().view())

    @field
    def caller(self) -> Caller:
        """Who is calling, and what they may do."""
        asker = self.asker
        return Caller(
            user=asker.user,
            role=asker.role,
            workspaces=None if asker.workspaces is None else sorted(asker.workspaces),
            highest_kind=asker.highest_kind,
            key_id=self.key_id,
        )

    @field
    def keys(self) -> list[Key] | None:
        """Every key, oldest first. Only for an admin of all workspaces."""
        return list(map(Key.of, Keys(self.service.database).every(self.asker)))

    @field
    def alerts(self, workspace: str | None = None) -> list[AlertDestination]:
        """Where alerts go and how that stands, in one workspace or all that the caller may open.

        A personal destination is shown only to its user, and to an admin of all workspaces.
        """
        found = standings(self.service, self.destinations, self.asker, workspace)
        return list(map(AlertDestination.of, found))

    @field
    def workspaces(self) -> list[Workspace]:
        """The workspaces that the caller may open, by name."""
        return list(map(Workspace.of, self.service.workspaces(self.asker)))


@strawberry.type
class SystemQuery(Root):
    @field
    def system(self) -> System:
        """The service itself: status, keys and workspaces."""
        connection = self._context.connection
        return System(
            service=self.service,
            settings=connection.app.state.settings,
            destinations=connection.app.state.destinations,
            asker=self.caller,
            opened=lambda: self.session,
            key_id=self.key_id,
        )
