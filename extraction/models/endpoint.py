"""A user's own model, behind any OpenAI-compatible chat endpoint."""

import json
import re
from typing import Any, cast

import openai

from graph.errors import Unavailable
from graph.network import client_for


class Endpoint:
    def __init__(self, use: str, url: str, model: str, key: str | None, timeout: float) -> None:
        self.use, self.model = use, model
        # Nothing is taken from OPENAI_* variables: they are for another service.
        self._headers = {
            "Authorization": f"Bearer {key}" if key else openai.omit,
            "OpenAI-Organization": openai.omit,
            "OpenAI-Project": openai.omit,
        }
        self._client = openai.OpenAI(
            base_url=url,
            api_key=key or "none",
            timeout=timeout,
            max_retries=0,
            http_client=cast(Any, client_for(url)),  # Typed for httpx2, and takes httpx too.
        )

    def close(self) -> None:
        self._client.close()

    def ask(self, instructions: str, question: dict[str, Any]) -> Any:
        """The JSON in its answer, or None if that has none. Raises `Unavailable` without one."""
        try:
            return _json_in(self._complete(instructions, json.dumps(question, ensure_ascii=False)))
        except openai.APIStatusError as error:
            # Not the body: it may repeat the key or the message.
            cause = f"answered with status {error.status_code}"
        except openai.APIConnectionError as error:
            cause = f"did not answer ({type(error.__cause__ or error).__name__})"
        except (ValueError, LookupError, TypeError, AttributeError):
            cause = "did not answer as a chat completions endpoint does"
        raise Unavailable(f"The {self.use} model {self.model!r} {cause}.")

    def _complete(self, instructions: str, question: str) -> str:
        request: dict[str, Any] = {
            "model": self.model,
            "messages": [
                {"role": "system", "content": instructions},
                {"role": "user", "content": question},
            ],
            "extra_headers": self._headers,
        }
        create = self._client.chat.completions.create
        try:
            answer = create(**request, temperature=0, response_format={"type": "json_object"})
        except (openai.BadRequestError, openai.UnprocessableEntityError):
            # Some models take no temperature, and some servers no response format.
            answer = create(**request)
        return str(answer.choices[0].message.content or "")


def _json_in(answer: str) -> Any:
    """Small models wrap their JSON in fences, thoughts and remarks."""
    answer = answer.rpartition("</think>")[2]
    opening = re.search(r"[{\[]", answer)
    try:
        return json.JSONDecoder().raw_decode(answer, opening.start())[0] if opening else None
    except (ValueError, RecursionError):
        return None
