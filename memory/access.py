"""Who is calling, and what they may do. Checked here so that every door gets the same answer."""

from dataclasses import dataclass
from enum import StrEnum

from graph.claims import SourceKind
from graph.errors import Forbidden
from graph.policy import DEFAULT_RANKS
from graph.records import SHARED, personal_scope

DEFAULT_WORKSPACE = "default"


class Role(StrEnum):
    """Each may do all that the ones before it may."""

    READ = "READ"
    WRITE = "WRITE"
    REVIEW = "REVIEW"
    ADMIN = "ADMIN"


@dataclass(frozen=True, slots=True, kw_only=True)
class Caller:
    """The defaults are the one local user of a service without keys."""

    user: str = "local"
    role: Role = Role.ADMIN
    workspaces: frozenset[str] | None = None
    """None for all of them."""
    highest_kind: SourceKind = SourceKind.PERSON

    @property
    def runs_the_service(self) -> bool:
        """Whether it is an admin of all workspaces."""
        return self.role == Role.ADMIN and self.workspaces is None

    def has(self, role: Role) -> bool:
        return list(Role).index(self.role) >= list(Role).index(role)

    def require(self, role: Role, action: str) -> None:
        if not self.has(role):
            raise Forbidden(
                f"{action} needs the {role.lower()} role; this key has {self.role.lower()}."
            )

    def may_open(self, workspace: str) -> bool:
        return self.workspaces is None or workspace in self.workspaces

    def require_workspace(self, workspace: str) -> None:
        if not self.may_open(workspace):
            raise Forbidden(f"This key is not for the workspace {workspace!r:.80}.")

    def require_kind(self, kind: SourceKind) -> None:
        if DEFAULT_RANKS[kind] > DEFAULT_RANKS[self.highest_kind]:
            raise Forbidden(f"This key may speak as {self.highest_kind} at most, not as {kind}.")


def owner_of(scope: str) -> Caller:
    """For the service's own work in a scope."""
    return Caller() if scope == SHARED else Caller(user=scope.removeprefix(personal_scope("")))
