"""OpenAI's chat completions, with memory, in front of the operator's language model."""

from starlette.routing import Route

from api.chat.completions import completions
from api.chat.models import model, models

ROUTES = [
    Route("/v1/chat/completions", completions, methods=["POST"]),
    Route("/v1/models", models),
    Route("/v1/models/{name:path}", model),
]
