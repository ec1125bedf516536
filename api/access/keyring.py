"""Turns a bearer token into a caller, without a query for every request."""

import math
import time
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from anyio import to_thread

from graph.errors import Unauthenticated, Unavailable
from graph.records import Key
from memory.admin.keys import PREFIX, hash_of

FRESH_SECONDS = 1.0
"""How long a first key, or a revocation, may take to reach every process."""

T = TypeVar("T")


class KeySource(Protocol):
    def required(self) -> bool: ...
    def find(self, sha256: str) -> Key | None: ...


class Keyring:
    def __init__(self, keys: KeySource) -> None:
        self._keys = keys
        self._answers: dict[str, tuple[float, Any]] = {}
        self._changed_at = -math.inf

    @property
    def was_open(self) -> bool:
        """Whether there were no keys when last asked. Takes no query."""
        return not self._answers.get("required", (0, True))[1]

    def expire(self) -> None:
        """For when this process has changed the keys, and so need not wait to learn of it."""
        self._changed_at = time.monotonic()

    async def required(self) -> bool:
        return await self._recent("required", self._keys.required)

    async def key_for(self, token: str | None) -> Key:
        if not token:
            raise Unauthenticated(
                "This service needs a key. Send it as `Authorization: Bearer KEY`, "
                "or set ERSTWHILE_KEY for the command line."
            )
        sha256 = hash_of(token)
        ours = token.startswith(PREFIX)
        key = await self._recent(sha256, lambda: self._keys.find(sha256)) if ours else None
        if key is None:
            raise Unauthenticated("This key is not known. `erstwhile keys create` makes one.")
        if key.revoked_at:
            raise Unauthenticated(f"This key was revoked on {key.revoked_at:%Y-%m-%d}.")
        return key

    async def _recent(self, question: str, ask: Callable[[], T]) -> T:
        answer: T
        known, now = self._answers.get(question), time.monotonic()
        if known and known[0] > max(now - FRESH_SECONDS, self._changed_at):
            answer = known[1]
            return answer
        try:
            answer = await to_thread.run_sync(ask)
        except Unavailable:
            # No memory can be read meanwhile, and a known caller may still see the status.
            if known is None:
                raise
            answer = known[1]
            return answer
        if answer is None:
            self._answers.pop(question, None)
        else:
            self._answers[question] = (now, answer)
        return answer
