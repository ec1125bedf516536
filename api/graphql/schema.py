"""The whole schema. `python -m api.graphql` prints schema.graphql."""

from dataclasses import replace
from datetime import date, datetime
from functools import partial
from typing import Any

import strawberry
from anyio import to_thread
from graphql import GraphQLError, print_schema
from strawberry.schema.config import StrawberryConfig
from strawberry.types import ExecutionContext, ExecutionResult

from api.graphql.alerts import AlertMutation
from api.graphql.calls import CallMutation, CallQuery
from api.graphql.clearances import ClearanceQuery
from api.graphql.clocks import add_clocks
from api.graphql.connectors import ConnectorQuery
from api.graphql.documents import Limits, ShortParserCache, ShortValidationCache
from api.graphql.entities import EntityQuery
from api.graphql.erasure import ErasureMutation, ErasureQuery
from api.graphql.guard import GuardMutation, GuardQuery
from api.graphql.history import HistoryMutation, HistoryQuery
from api.graphql.history.changes import ChangeSubscription
from api.graphql.identities import IdentityMutation, IdentityQuery
from api.graphql.inbox import InboxQuery
from api.graphql.integrity import IntegrityQuery
from api.graphql.keys import KeyMutation
from api.graphql.memories import MemoryQuery
from api.graphql.moments import MOMENT
from api.graphql.operations import Operation, give_code
from api.graphql.pending import PendingMutation, PendingQuery
from api.graphql.policies import PolicyMutation, PolicyQuery
from api.graphql.recall import RecallQuery
from api.graphql.rehearsals import RehearsalQuery
from api.graphql.rereading import RereadMutation
from api.graphql.reviews import ReviewMutation, ReviewQuery
from api.graphql.run import RunSubscription
from api.graphql.sources import SourceQuery
from api.graphql.system import SystemQuery
from api.graphql.whatif import WhatIfQuery
from api.graphql.workspaces import WorkspaceMutation, WorkspaceQuery
from api.graphql.writes import WriteMutation, WriteQuery


@strawberry.type(
    description=(
        "Every field here and below takes asOf, which picks what was believed, and validAt, which "
        "picks the time in the world and defaults to asOf or now. A field inherits both from its "
        "parent, and is null before its object existed."
    )
)
class Query(
    ClearanceQuery,
    ConnectorQuery,
    EntityQuery,
    GuardQuery,
    CallQuery,
    HistoryQuery,
    IdentityQuery,
    InboxQuery,
    MemoryQuery,
    RecallQuery,
    ErasureQuery,
    IntegrityQuery,
    PolicyQuery,
    PendingQuery,
    RehearsalQuery,
    ReviewQuery,
    SourceQuery,
    SystemQuery,
    WhatIfQuery,
    WorkspaceQuery,
    WriteQuery,
):
    pass


@strawberry.type(description="Each write is whole or absent, and returns once it is committed.")
class Mutation(
    AlertMutation,
    CallMutation,
    GuardMutation,
    ErasureMutation,
    HistoryMutation,
    IdentityMutation,
    KeyMutation,
    PolicyMutation,
    PendingMutation,
    ReviewMutation,
    RereadMutation,
    WorkspaceMutation,
    WriteMutation,
):
    pass


@strawberry.type(description="Streams, over a WebSocket.")
class Subscription(
    ChangeSubscription,
    RunSubscription,
):
    pass


class Schema(strawberry.Schema):
    async def execute(self, query: str | None, *args: Any, **options: Any) -> ExecutionResult:
        options["context_value"] = replace(options["context_value"], on_event_loop=False)
        return await to_thread.run_sync(partial(self.execute_sync, query, *args, **options))

    def process_errors(
        self, errors: list[GraphQLError], execution_context: ExecutionContext | None = None
    ) -> None:
        for error in errors:
            give_code(error, execution_context.context if execution_context else None)

    def as_str(self) -> str:
        return print_schema(self._schema) + "\n"


schema = Schema(
    query=Query,
    mutation=Mutation,
    subscription=Subscription,
    config=StrawberryConfig(scalar_map={date: MOMENT, datetime: MOMENT}),
    extensions=[Operation, Limits, ShortParserCache, ShortValidationCache],
)
add_clocks(schema._schema)
