"""What every resolver of one operation shares."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from starlette.requests import HTTPConnection

from api.graphql.timed import Timed
from memory.access import Caller
from memory.service import Service
from memory.session import Session
from memory.view import View


@dataclass
class Context:
    service: Service
    caller: Caller
    workspace: str | None
    connection: HTTPConnection
    on_event_loop: bool = True
    connection_params: dict[str, Any] | None = None
    """What a WebSocket client sent on connecting. A browser cannot set headers there."""

    @cached_property
    def session(self) -> Session:
        asked = (self.connection_params or {}).get("workspace")
        return self.service.session(self.caller, str(asked) if asked else self.workspace)


class Root(Timed):
    """The base of each module's share of Query, Mutation and Subscription."""

    always_exists = True
    _context: Context

    @classmethod
    def of(cls, context: Context) -> Self:
        root = cls()
        root._context = context
        return root

    @property
    def service(self) -> Service:
        return self._context.service

    @property
    def caller(self) -> Caller:
        return self._context.caller

    @property
    def key_id(self) -> str | None:
        return getattr(self._context.connection.state, "key_id", None)

    @property
    def session(self) -> Session:
        return self._context.session

    @property
    def view(self) -> View:
        return self._view or self.session.view()

    @property
    def known_view(self) -> View | None:
        return self._view or (self.view if self.session.is_open else None)

    def find(self, view: View) -> Self:
        return self.of(self._context)
