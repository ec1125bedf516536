"""What happens around each operation: a session of its own, and errors with stable codes."""

import logging
from collections.abc import Iterator
from dataclasses import replace

from graphql import GraphQLError
from strawberry.extensions import SchemaExtension

from api.graphql.context import Context
from api.http.monitoring import note_error
from graph.errors import BadInput, ErstwhileError
from memory.access import Role

log = logging.getLogger(__name__)


class Operation(SchemaExtension):
    def on_operation(self) -> Iterator[None]:
        running = self.execution_context
        # A WebSocket's context outlives its operations, and each must see the latest stamp.
        running.context = context = replace(running.context)
        running.root_value = running.schema.query.of(context)  # type: ignore[attr-defined]
        yield

    def get_results(self) -> dict[str, object]:
        session = self.execution_context.context.session
        notices = list(session.present.notices) if session.is_open else []
        return {"notices": notices} if notices else {}


def give_code(error: GraphQLError, context: Context | None) -> None:
    cause = error.original_error
    while isinstance(cause, GraphQLError):
        cause = cause.original_error
    if isinstance(cause, ErstwhileError):
        named = {"argument": cause.argument} if cause.argument else {}
        error.extensions = {"code": cause.code, **named}
    elif isinstance(cause, UnicodeEncodeError):
        error.message = "An argument holds half of a surrogate pair, which is not text."
        error.extensions = {"code": BadInput.code}
    elif cause is None or error.path is None:
        error.extensions = {"code": "BAD_QUERY", **(error.extensions or {})}
    else:
        log.error("A GraphQL resolver failed.", exc_info=cause)
        detail = f": {cause}" if context and context.caller.has(Role.ADMIN) else "."
        error.message = f"Erstwhile failed with {type(cause).__name__}{detail}"
        error.extensions = {"code": "INTERNAL"}
    if context:
        note_error(context.connection, error.extensions["code"])
