"""History in GraphQL: one module for each reading, and one for changes by id."""

import strawberry

from api.graphql.history.changes import ChangeQuery
from api.graphql.history.explore import ExploreQuery
from api.graphql.history.timeline import TimelineQuery
from api.graphql.history.versions import VersionQuery


@strawberry.type
class HistoryQuery(ChangeQuery, ExploreQuery, TimelineQuery, VersionQuery):
    pass
