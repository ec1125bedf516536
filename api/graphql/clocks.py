"""Gives `asOf` and `validAt` to every field that Query reaches, in one walk over the schema."""

import asyncio
from collections.abc import Callable
from typing import Any

from graphql import (
    GraphQLArgument,
    GraphQLField,
    GraphQLObjectType,
    GraphQLResolveInfo,
    GraphQLScalarType,
    GraphQLSchema,
    get_named_type,
    get_nullable_type,
    is_leaf_type,
)

from api.graphql.context import Context
from api.graphql.moments import refuse_bad_moments
from api.graphql.timed import Origin, Timed, adopt

PAGING_TYPES = ("Connection", "Edge", "PageInfo")
UNTIMED_ROOT = "system"
Resolver = Callable[..., Any]


def add_clocks(schema: GraphQLSchema) -> None:
    moment = schema.type_map["Moment"]
    assert isinstance(moment, GraphQLScalarType)
    for kind in _reached(schema):
        if kind.name.endswith(PAGING_TYPES):
            continue
        always_exists = kind.extensions["strawberry-definition"].origin.always_exists
        for name, field in kind.fields.items():
            if kind is not schema.query_type or name != UNTIMED_ROOT:
                field.args |= {"asOf": GraphQLArgument(moment), "validAt": GraphQLArgument(moment)}
                field.type = field.type if always_exists else get_nullable_type(field.type)
    for named in schema.type_map.values():
        if isinstance(named, GraphQLObjectType) and not named.name.startswith("__"):
            for field in named.fields.values():
                _rewire(field)


def _reached(schema: GraphQLSchema) -> list[GraphQLObjectType]:
    assert schema.query_type
    kinds = [schema.query_type]
    for kind in kinds:
        for name, field in kind.fields.items():
            target = get_named_type(field.type)
            untimed = kind is schema.query_type and name == UNTIMED_ROOT
            if isinstance(target, GraphQLObjectType) and target not in kinds and not untimed:
                kinds.append(target)
    return kinds


def _rewire(field: GraphQLField) -> None:
    if subscribe := field.subscribe:
        field.subscribe = lambda root, info, /, **given: subscribe(
            root, info, **refuse_bad_moments(given)
        )
        return
    assert field.resolve
    definition = field.extensions["strawberry-definition"]
    if definition.is_basic_field:
        name = definition.python_name
        timed = _timed(lambda source, _: getattr(source, name), field)
    else:
        timed = _timed(field.resolve, field)

    def resolve(source: Any, info: GraphQLResolveInfo[Context], /, **given: Any) -> Any:
        # Operations that come over a WebSocket run on the event loop, which must not wait.
        if info.context.on_event_loop and (given or not definition.is_basic_field):
            return asyncio.to_thread(timed, source, info, given)
        return timed(source, info, given)

    field.resolve = resolve


def _timed(resolve: Resolver, field: GraphQLField) -> Resolver:
    leaf = is_leaf_type(get_named_type(field.type))

    def timed(source: Any, info: GraphQLResolveInfo[Context], given: dict[str, Any]) -> Any:
        if given:
            refuse_bad_moments(given)
            as_of, valid_at = given.pop("asOf", None), given.pop("validAt", None)
            if as_of or valid_at:
                source = source.seen_in(source.view.shift(as_of, valid_at))
                if source is None:
                    return None
        result = resolve(source, info, **given)
        if leaf or not isinstance(source, Timed):
            return result
        return adopt(result, Origin(source, lambda parent: resolve(parent, info, **given)))

    return timed
