"""Two libraries are used beyond what they promise. These say so first if an upgrade moves that."""

from datetime import UTC, datetime

import graphql

from api.graphql.schema import schema
from graph.store.wire import instant, micros


def test_the_driver_still_sends_a_datetime_that_we_packed(database):
    moment = datetime(2026, 3, 2, 9, 30, 15, 123456, tzinfo=UTC)
    ((text, back),) = database.run(f"RETURN toString($at), {micros('$at')}", at=moment)
    assert (text, instant(back)) == ("2026-03-02T09:30:15.123456Z", moment)


def test_strawberry_still_runs_the_schema_that_we_add_the_clocks_to(space):
    assert isinstance(schema._schema, graphql.GraphQLSchema)
    found = space.call('{ __type(name: "Memory") { fields { name args { name } } } }')
    (content,) = (f for f in found["__type"]["fields"] if f["name"] == "content")
    assert {argument["name"] for argument in content["args"]} == {"asOf", "validAt"}
