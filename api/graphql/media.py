"""Which of its two media types a GraphQL answer has, as GraphQL over HTTP specifies."""

import re

from starlette.requests import HTTPConnection

JSON, GRAPHQL_RESPONSE = "application/json", "application/graphql-response+json"
_QUALITY = re.compile(r";\s*q\s*=\s*([01](?:\.\d*)?)")


def wants_graphql_response(connection: HTTPConnection) -> bool:
    """Only a client that names the newer type gets it. Of two equals, the first named wins."""
    qualities: dict[str, float] = {}
    for entry in ",".join(connection.headers.getlist("accept")).lower().split(","):
        if (name := entry.partition(";")[0].strip()) in (JSON, GRAPHQL_RESPONSE):
            qualities[name] = float(found[1]) if (found := _QUALITY.search(entry)) else 1
    best = max(qualities, key=qualities.__getitem__, default=JSON)
    return best == GRAPHQL_RESPONSE and qualities[best] > 0


def content_type(connection: HTTPConnection) -> str:
    return f"{GRAPHQL_RESPONSE}; charset=utf-8" if wants_graphql_response(connection) else JSON
