"""OpenAI's chat completions and responses, with memory, in front of the operator's model."""

from starlette.routing import Route

from api.chat.completions import completions
from api.chat.models import model, models
from api.chat.responses import responses

ROUTES = [
    Route("/v1/chat/completions", completions, methods=["POST"]),
    Route("/v1/responses", responses, methods=["POST"]),
    Route("/v1/models", models),
    Route("/v1/models/{name:path}", model),
]
