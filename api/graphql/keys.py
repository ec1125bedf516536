"""Access keys."""

from datetime import datetime

import strawberry

from api.graphql.context import Root
from api.graphql.fields import doc, field
from api.graphql.timed import Timed
from graph.claims import SourceKind
from graph.errors import BadInput
from graph.records import Key as StoredKey
from memory.access import Role
from memory.admin.issuing import Issuer

strawberry.enum(Role, description="What a key may do. Each includes the ones before it.")


@strawberry.type(description="An access key. Its secret is not stored.")
class Key(Timed):
    id: strawberry.ID = doc("What revokeKey and `erstwhile keys revoke` take.")
    user: str = doc("Whose key it is.")
    role: Role = doc("What it may do.")
    workspaces: list[str] | None = doc("The workspaces that it may open. Null for all.")
    highest_kind: SourceKind = doc("The highest kind of source that it may speak as.")
    note: str | None = doc("What it is for.")
    created_at: datetime = doc("When it was made.")
    revoked_at: datetime | None = doc("When it was revoked. Null while it works.")

    @staticmethod
    def of(key: StoredKey) -> "Key":
        return Key(
            id=strawberry.ID(key.id),
            user=key.user,
            role=Role(key.role),
            workspaces=None if key.all_workspaces else list(key.workspaces),
            highest_kind=key.highest_kind,
            note=key.note,
            created_at=key.created_at,
            revoked_at=key.revoked_at,
        )


@strawberry.type(description="A key that was just made.")
class NewKey(Timed):
    key: Key = doc("As it is listed.")
    secret: str = doc("What a caller sends. It is not stored, and cannot be had again.")


@strawberry.type
class KeyMutation(Root):
    @field
    def create_key(
        self,
        user: str,
        role: Role = Role.READ,
        workspaces: list[str] | None = None,
        all_workspaces: bool = False,
        highest_kind: SourceKind | None = None,
        note: str | None = None,
    ) -> NewKey:
        """Makes a key. Only for an admin of all workspaces, and within that admin's highestKind.

        From the first key on every caller needs one, so the first must be such an admin's.
        It is refused for another user who has a working key, personal memories or a connector.
        """
        if bool(workspaces) == all_workspaces:
            raise BadInput("Name some workspaces, or else give all.", argument="workspaces")
        key, secret = _issuer(self).create(user, role, workspaces or None, highest_kind, note)
        self._context.connection.state.keyring.expire()
        return NewKey(key=Key.of(key), secret=secret)

    @field
    def revoke_key(self, id: strawberry.ID) -> Key:
        """Ends a key. Only for an admin of all workspaces, and never the last such key."""
        key = _issuer(self).revoke(id)
        self._context.connection.state.keyring.expire()
        return Key.of(key)


def _issuer(root: Root) -> Issuer:
    return Issuer(root.service.database, root.caller, root.key_id)
