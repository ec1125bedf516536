"""Prints the schema, as schema.graphql holds it."""

from api.graphql.schema import schema

print(schema.as_str(), end="")
