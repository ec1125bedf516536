"""Making and revoking keys as a caller of the service, who may not gain by it or lock all out."""

import logging
import threading
from collections.abc import Sequence

from graph.claims import SourceKind
from graph.errors import BadInput, Conflict, Forbidden, Unauthenticated
from graph.records import Key, personal_scope
from graph.store import connectors, workspaces
from graph.store.database import Database
from memory.access import Caller, Role
from memory.admin.keys import Keys, caller_for, id_in, usual_kind
from memory.limits import check_batch

log = logging.getLogger(__name__)

# Or two admins could revoke each other. Across processes they still can, within milliseconds.
_one_at_a_time = threading.Lock()


class Issuer:
    """`key_id` is that of the caller's own key, and None for the local user of an open service."""

    def __init__(self, database: Database, caller: Caller, key_id: str | None) -> None:
        self._database, self._keys = database, Keys(database)
        self._caller, self._key_id = caller, key_id

    def create(
        self,
        user: str,
        role: Role,
        names: Sequence[str] | None,
        highest_kind: SourceKind | None = None,
        note: str | None = None,
    ) -> tuple[Key, str]:
        """`names` are the workspaces, or None for all."""
        kind = highest_kind or usual_kind(role)
        with _one_at_a_time:
            working = self._working()
            self._caller.require_kind(kind)
            check_batch(len(names or ()), "workspaces")
            if self._key_id:
                self._require_free(user.strip(), working)
            elif (role, names, kind) != (Role.ADMIN, None, SourceKind.PERSON):
                raise BadInput(
                    "From the first key on every caller needs one, so it must be an admin's, for "
                    "all workspaces, that speaks as a person.",
                    argument="role",
                )
            key, secret = self._keys.create(user, role, names, kind, note)
        log.info("Key %s was made by key %s", key.id, self._key_id)
        return key, secret

    def revoke(self, id_or_secret: str) -> Key:
        with _one_at_a_time:
            admins = [key.id for key in self._working() if caller_for(key).runs_the_service]
            if admins == [id_in(id_or_secret)]:
                raise Conflict("This is the last admin key for all workspaces. Make another first.")
            key = self._keys.revoke(id_or_secret)
        log.info("Key %s was revoked by key %s", key.id, self._key_id)
        return key

    def _working(self) -> list[Key]:
        """The gate's answer may be a second old, which must not be time enough to make a key."""
        if not self._caller.runs_the_service:
            raise Forbidden("Making and revoking keys needs an admin key for all workspaces.")
        every = self._keys.every(self._caller)
        working = [key for key in every if not key.revoked_at]
        if every and self._key_id not in {key.id for key in working}:
            raise Unauthenticated("This service needs a key that has not been revoked.")
        return working

    def _require_free(self, user: str, working: Sequence[Key]) -> None:
        """A key opens its user's personal memories, which no admin may read."""
        if user == self._caller.user:
            return
        if self._has_personal(user):
            raise Forbidden(
                "This user has personal memories or a connector, which a new key would open to "
                "you. Make it with `erstwhile keys create`, where the service runs.",
                argument="user",
            )
        if any(key.user == user for key in working):
            raise Conflict(
                "This user has a key already. Revoke that first, or give another name.",
                argument="user",
            )

    def _has_personal(self, user: str) -> bool:
        read = self._database.read_latest
        return any(personal_scope(user) in each.scopes for each in workspaces.every(read)) or any(
            each.user == user for _, each in connectors.every(read)
        )
