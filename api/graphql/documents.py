"""What is done with a query's text before it runs: limits, and caches for the usual ones."""

from collections.abc import Iterator

from graphql import FieldNode, OperationType, get_operation_ast
from strawberry.extensions import ParserCache, SchemaExtension, ValidationCache

from api.graphql.cost import check_size
from api.http.monitoring import note_fields
from graph.errors import BadInput, LimitExceeded

LONGEST_DOCUMENT = 500_000
LONGEST_CACHED = 10_000
"""A longer one carries its data inline, so it will not come again and is large once parsed."""


class BadQuery(BadInput):
    """The request does not give one operation that can be run."""

    code = "BAD_QUERY"


class Limits(SchemaExtension):
    def on_parse(self) -> Iterator[None]:
        if (length := len(self.execution_context.query or "")) > LONGEST_DOCUMENT:
            raise LimitExceeded(
                f"The query has {length:,} characters, over the document length limit of "
                f"{LONGEST_DOCUMENT:,}. Send its data as variables."
            )
        yield

    def on_execute(self) -> Iterator[None]:
        running = self.execution_context
        assert running.graphql_document
        # Strawberry's own `operation_name` falls back to the first of several, even a mutation.
        operation = get_operation_ast(running.graphql_document, running._provided_operation_name)
        if operation is None:
            raise BadQuery("The query holds several operations. Name one in operationName.")
        if operation.operation == OperationType.SUBSCRIPTION and not running.context.on_event_loop:
            raise BadQuery("A subscription needs a WebSocket, at this same address.")
        schema, variables = running.schema._schema, running.variables or {}
        check_size(schema, running.graphql_document, operation, variables)
        roots = operation.selection_set.selections
        names = [node.name.value for node in roots if isinstance(node, FieldNode)]
        note_fields(running.context.connection, names)
        yield


class ShortParserCache(ParserCache):
    def on_parse(self) -> Iterator[None]:
        short = len(self.execution_context.query or "") <= LONGEST_CACHED
        yield from super().on_parse() if short else [None]


class ShortValidationCache(ValidationCache):
    def on_validate(self) -> Iterator[None]:
        short = len(self.execution_context.query or "") <= LONGEST_CACHED
        yield from super().on_validate() if short else [None]
