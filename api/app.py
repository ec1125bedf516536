"""Every door, as one ASGI application."""

from starlette.applications import Starlette
from starlette.routing import Route, WebSocketRoute

from api.graphql.endpoint import Endpoint
from memory.service import Service


def create_app(service: Service) -> Starlette:
    graphql = Endpoint(service)
    routes = [
        Route("/graphql", graphql),
        WebSocketRoute("/graphql", graphql),
    ]
    return Starlette(routes=routes)
