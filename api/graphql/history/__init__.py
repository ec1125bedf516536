"""History in GraphQL: one module for each reading, and one for changes by id."""

import strawberry

from api.graphql.history.changes import ChangeQuery
from api.graphql.history.contradictions import ContradictionMutation, ContradictionQuery
from api.graphql.history.evidence import EvidenceQuery
from api.graphql.history.explore import ExploreQuery
from api.graphql.history.timeline import TimelineQuery
from api.graphql.history.versions import VersionQuery
from api.graphql.history.writes import MemoryMutation, NearDuplicateQuery


@strawberry.type
class HistoryQuery(
    ChangeQuery,
    ContradictionQuery,
    EvidenceQuery,
    ExploreQuery,
    NearDuplicateQuery,
    TimelineQuery,
    VersionQuery,
):
    pass


@strawberry.type
class HistoryMutation(ContradictionMutation, MemoryMutation):
    pass
