"""Keys: making, finding and revoking them. Only a key's hash is stored."""

import hashlib
import secrets
from collections.abc import Sequence
from datetime import UTC, datetime

from graph.claims import SourceKind
from graph.errors import Forbidden, NotFound
from graph.records import Key
from graph.store import keys
from graph.store.database import Database
from memory.access import Caller, Role
from memory.limits import LONGEST_NAME, check_text, check_workspace_name

PREFIX = "erst_"


def hash_of(secret: str) -> str:
    # A secret has 192 random bits, so a slow or salted hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def id_in(id_or_secret: str) -> str:
    return id_or_secret.strip().removeprefix(PREFIX).partition("_")[0]


def usual_kind(role: Role) -> SourceKind:
    return SourceKind.PERSON if Caller(role=role).has(Role.REVIEW) else SourceKind.AGENT


def caller_for(key: Key) -> Caller:
    return Caller(
        user=key.user,
        role=Role(key.role),
        workspaces=None if key.all_workspaces else frozenset(key.workspaces),
        highest_kind=key.highest_kind,
    )


class Keys:
    """For whoever can reach the database. A caller of the service goes through `Issuer`."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def required(self) -> bool:
        """Revoked keys count: revoking the last one must not open the service to everyone."""
        return keys.any_exist(self._database.read_latest)

    def find(self, sha256: str) -> Key | None:
        return keys.find(self._database.read_latest, sha256)

    def every(self, caller: Caller) -> list[Key]:
        if not caller.runs_the_service:
            raise Forbidden("Listing keys needs an admin key for all workspaces.")
        return keys.every(self._database.read_latest)

    def create(
        self,
        user: str,
        role: Role,
        workspaces: Sequence[str] | None,
        highest_kind: SourceKind | None = None,
        note: str | None = None,
    ) -> tuple[Key, str]:
        """The key and its secret, which cannot be had again. `workspaces` is None for all."""
        check_text(user, "user", LONGEST_NAME)
        check_text(note, "note", LONGEST_NAME)
        for name in workspaces or ():
            check_workspace_name(name, "workspace")
        id_ = secrets.token_hex(6)
        secret = f"{PREFIX}{id_}_{secrets.token_hex(24)}"
        key = Key(
            id=id_,
            sha256=hash_of(secret),
            user=user.strip(),
            role=role.value,
            highest_kind=highest_kind or usual_kind(role),
            all_workspaces=workspaces is None,
            workspaces=tuple(sorted(set(workspaces or ()))),
            note=note,
            created_at=datetime.now(UTC),
        )
        keys.add(self._database, key)
        return key, secret

    def revoke(self, id_or_secret: str) -> Key:
        id_ = id_in(id_or_secret)
        if key := keys.revoke(self._database, id_, datetime.now(UTC)):
            return key
        raise NotFound(f"There is no key {id_!r:.14}. `erstwhile keys list` shows the ids.")

    def delete_all(self) -> None:
        keys.delete_all(self._database)
