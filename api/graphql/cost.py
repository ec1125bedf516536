"""How deep an operation goes and how much it could return, worked out before it runs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from graphql import (
    DocumentNode,
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    GraphQLField,
    GraphQLSchema,
    InlineFragmentNode,
    OperationDefinitionNode,
    SelectionSetNode,
    get_named_type,
    get_nullable_type,
    is_list_type,
    value_from_ast_untyped,
)

from api.graphql.paging import PAGE
from graph.errors import LimitExceeded
from memory.limits import MOST_IN_PAGE

DEEPEST = 20
COSTLIEST = 500_000
ROOT_FIELD = 2_000
"""A field of Query or Mutation searches, reads language or writes, where others only look up."""
UNPAGED_LIST = 3
"""The length assumed for a list that takes no `first`."""
SIZE_ARGUMENTS = ("first", "limit")


@dataclass(frozen=True)
class Size:
    depth: int = 0
    cost: int = 0


def check_size(
    schema: GraphQLSchema,
    document: DocumentNode,
    operation: OperationDefinitionNode,
    variables: Mapping[str, Any],
) -> Size:
    """The document must be valid, so that its fields exist and its fragments do not loop."""
    size = _Measure(schema, document, operation, variables).of_operation()
    if size.depth > DEEPEST:
        raise LimitExceeded(
            f"The query is {size.depth} fields deep, over the depth limit of {DEEPEST}. "
            "Ask for the inner part by its id."
        )
    if size.cost > COSTLIEST:
        raise LimitExceeded(
            f"The query costs {size.cost:,}, over the cost limit of {COSTLIEST:,}. Give nested "
            "lists a smaller `first`, or split the query."
        )
    return size


class _Measure:
    def __init__(
        self,
        schema: GraphQLSchema,
        document: DocumentNode,
        operation: OperationDefinitionNode,
        variables: Mapping[str, Any],
    ) -> None:
        self._schema, self._operation = schema, operation
        self._root = schema.get_root_type(operation.operation)
        self._fragments = {
            node.name.value: node
            for node in document.definitions
            if isinstance(node, FragmentDefinitionNode)
        }
        # Fragments that spread each other twice over would otherwise take exponential time.
        self._measured: dict[str, Size] = {}
        self._variables = {
            node.variable.name.value: value_from_ast_untyped(node.default_value)
            for node in operation.variable_definitions or ()
            if node.default_value
        } | dict(variables)

    def of_operation(self) -> Size:
        return self._selections(self._operation.selection_set, self._root)

    def _selections(self, selections: SelectionSetNode | None, parent: Any) -> Size:
        sizes = (
            [self._selection(node, parent) for node in selections.selections] if selections else []
        )
        return Size(max((s.depth for s in sizes), default=0), sum(s.cost for s in sizes))

    def _selection(self, node: Any, parent: Any) -> Size:
        if isinstance(node, FieldNode):
            return self._field(node, parent)
        if isinstance(node, FragmentSpreadNode):
            if (name := node.name.value) not in self._measured:
                self._measured[name] = self._fragment(self._fragments[name], parent)
            return self._measured[name]
        return self._fragment(node, parent)

    def _fragment(self, node: FragmentDefinitionNode | InlineFragmentNode, parent: Any) -> Size:
        named = node.type_condition and self._schema.get_type(node.type_condition.name.value)
        return self._selections(node.selection_set, named or parent)

    def _field(self, node: FieldNode, parent: Any) -> Size:
        if node.name.value in ("__schema", "__type"):
            # Validation bounds its depth. What it returns depends on the schema alone.
            return Size(1, COSTLIEST // (5 if node.name.value == "__schema" else 100))
        field = self._schema.get_field(parent, node.name.value)
        assert field
        inner = self._selections(node.selection_set, get_named_type(field.type))
        own = ROOT_FIELD if parent is self._root else 1
        return Size(inner.depth + 1, own + self._count(node, field, parent) * inner.cost)

    def _count(self, node: FieldNode, field: GraphQLField, parent: Any) -> int:
        """How many times its selections are answered."""
        name = next((name for name in SIZE_ARGUMENTS if name in field.args), None)
        if name is None:
            # A connection's lists were counted by the field that gave the connection.
            listed = is_list_type(get_nullable_type(field.type))
            return UNPAGED_LIST if listed and not parent.name.endswith("Connection") else 1
        given = (a.value for a in node.arguments or () if a.name.value == name)
        sizes = [value_from_ast_untyped(value, self._variables) for value in given]
        sizes += [_default(field, name), PAGE]
        size = next(size for size in sizes if isinstance(size, int | float))
        # One that is too large is left for the field to refuse, by the name of its own limit.
        return int(max(1, min(size, MOST_IN_PAGE)))


def _default(field: GraphQLField, name: str) -> Any:
    argument = field.args[name]
    return argument.default.value if argument.default else argument.default_value
