"""The operator's language model, behind any endpoint compatible with OpenAI's."""

import json
import re
from collections.abc import AsyncGenerator, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import httpx

from graph.errors import BadInput, ErstwhileError, Unavailable
from graph.network import async_client_for

Json = dict[str, Any]
CONNECT_SECONDS = 5
LISTING_SECONDS = 5
BUSY_SECONDS = 5


class Passed(ErstwhileError):
    """It may bear the endpoint's own status and fields, by which clients decide what to do."""

    status: int | None = None
    details: Mapping[str, object] = {}
    retry_after: int | None = None


class ModelFailed(Passed, Unavailable):
    code = "MODEL_FAILED"


class ModelSlow(ModelFailed):
    code = "MODEL_TIMEOUT"


class ModelBusy(ModelFailed):
    code = "MODEL_RATE_LIMITED"


class ModelRefused(Passed, BadInput):
    """The request itself is at fault, as with an unknown model or too long a conversation."""

    code = "MODEL_REFUSED"


class Upstream:
    def __init__(self, url: str, model: str | None, key: str | None, timeout: float) -> None:
        self.model, self._url, self._key, self._timeout = model, url.rstrip("/"), key, timeout
        self._http = async_client_for(
            url,
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=httpx.Timeout(timeout, connect=CONNECT_SECONDS),
            limits=httpx.Limits(max_connections=None),
        )

    async def aclose(self) -> None:
        await self._http.aclose()

    def named_model(self) -> str:
        """Nothing is sent anywhere until the operator names a model."""
        if self.model is None:
            raise Unavailable(
                "No language model is set up. Set ERSTWHILE_LLM_MODEL, and ERSTWHILE_LLM_URL "
                "unless it is a local Ollama."
            )
        return self.model

    async def models(self) -> list[Json]:
        self.named_model()
        with self._naming_failures():
            response = await self._http.get(f"{self._url}/models", timeout=LISTING_SECONDS)
        listed = self._body(response).get("data")
        return [m for m in listed if isinstance(m, dict)] if isinstance(listed, list) else []

    async def complete(self, request: Json) -> Json:
        with self._naming_failures():
            response = await self._http.send(self._post(request))
        completion = self._body(response)
        if not completion.get("choices"):
            raise self._not_a_completion()
        return completion

    async def stream(self, request: Json) -> AsyncGenerator[Json, None]:
        """Each chunk as it comes. A stream that stops short raises."""
        finished = False
        with self._naming_failures():
            response = await self._http.send(self._post(request), stream=True)
            try:
                if not response.is_success:
                    await response.aread()
                    raise self._refusal(response)
                async for data in _events(response):
                    if data == "[DONE]":
                        return
                    chunk = self._parsed(data)
                    finished |= any(choice.get("finish_reason") for choice in choices(chunk))
                    yield chunk
            finally:
                await response.aclose()
        if not finished:
            raise ModelFailed("The language model's stream ended before its answer did.")

    async def answer(self, messages: list[Json]) -> str:
        completion = await self.complete({"model": self.named_model(), "messages": messages})
        return spoken(words_of(completion))

    def _post(self, request: Json) -> httpx.Request:
        self.named_model()
        return self._http.build_request(
            "POST",
            f"{self._url}/chat/completions",
            content=json.dumps(request),
            headers={"Content-Type": "application/json"},
        )

    @contextmanager
    def _naming_failures(self) -> Iterator[None]:
        try:
            yield
        except (httpx.ReadTimeout, httpx.WriteTimeout):
            raise ModelSlow(
                f"The language model was silent for {self._timeout:g} s, which is "
                "ERSTWHILE_LLM_TIMEOUT."
            ) from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise ModelFailed(
                f"The language model at ERSTWHILE_LLM_URL did not answer ({type(error).__name__})."
            ) from None

    def _body(self, response: httpx.Response) -> Json:
        if not response.is_success:
            raise self._refusal(response)
        return self._parsed(response.text)

    def _parsed(self, text: str) -> Json:
        if (body := _object_in(text)) is None:
            raise self._not_a_completion()
        if body.get("error"):
            failure = ModelFailed(f"The language model failed: {self._cause(body)}")
            failure.details = self._details(body)
            raise failure
        return body

    def _refusal(self, response: httpx.Response) -> ErstwhileError:
        status, body = response.status_code, _object_in(response.text) or {}
        if status in (401, 407):
            # Passed on, this status would blame the caller's key, which is not the one refused.
            return ModelFailed(f"The language model refused ERSTWHILE_LLM_KEY (status {status}).")
        if status < 400 or (status < 500 and status != 429 and not body):
            return ModelFailed(
                f"The language model at ERSTWHILE_LLM_URL answered with status {status}."
            )
        error = self._error(status, self._cause(body) if body else response.reason_phrase)
        error.status, error.details = status, self._details(body)
        if (wait := response.headers.get("retry-after", "")).isdecimal():
            error.retry_after = int(wait)
        elif status == 429 and "insufficient_quota" not in error.details.values():
            error.retry_after = BUSY_SECONDS
        return error

    def _error(self, status: int, cause: str) -> Passed:
        if status == 429:
            return ModelBusy(f"The language model is rate-limited or out of quota: {cause}")
        if status in (400, 404, 413, 422):
            return ModelRefused(f"The language model refused the request: {cause}")
        return ModelFailed(f"The language model answered with status {status}: {cause}")

    def _details(self, body: Json) -> Json:
        """Clients look for codes such as context_length_exceeded and insufficient_quota."""
        error = body["error"] if isinstance(body.get("error"), dict) else body
        given = {name: error.get(name) for name in ("code", "type", "param")}
        return {n: self._keyless(str(v)) for n, v in given.items() if isinstance(v, str | int)}

    def _cause(self, body: Json) -> str:
        error = body.get("error") or body
        return self._keyless(str(error.get("message", error) if isinstance(error, dict) else error))

    def _keyless(self, text: str) -> str:
        """Endpoints quote the key whole, or its two ends with stars between."""
        text = text.replace(self._key, "[key]") if self._key else text
        return re.sub(r"[\w-]+\*{3,}[\w-]*", "[key]", text[:500])

    def _not_a_completion(self) -> ModelFailed:
        return ModelFailed("ERSTWHILE_LLM_URL did not answer as a chat completions endpoint does.")


def choices(completion: Json) -> list[Json]:
    listed = completion.get("choices")
    return [c for c in listed if isinstance(c, dict)] if isinstance(listed, list) else []


def words_of(completion: Json) -> str:
    """The text of the first choice, in a completion or in one chunk of a stream."""
    first = next((choice for choice in choices(completion) if not choice.get("index")), {})
    message = first.get("message") or first.get("delta")
    return text_of(message) if isinstance(message, dict) else ""


def text_of(message: Json) -> str:
    content = message.get("content")
    if isinstance(content, list):
        parts = (part.get("text") for part in content if isinstance(part, dict))
        return "\n".join(part for part in parts if isinstance(part, str))
    return content if isinstance(content, str) else ""


def spoken(answer: str) -> str:
    """Without the thoughts that some models write first."""
    return answer.rpartition("</think>")[2].partition("<think>")[0].strip()


def _object_in(text: str) -> Json | None:
    try:
        parsed = json.loads(text)
    except ValueError:
        return None
    return parsed if isinstance(parsed, dict) else None


async def _events(response: httpx.Response) -> AsyncGenerator[str, None]:
    # Not aiter_lines, which also splits at U+2028, a character that JSON strings may hold.
    rest = ""
    async for text in response.aiter_text():
        *lines, rest = (rest + text).split("\n")
        for line in lines:
            if line.startswith("data:"):
                yield line.removeprefix("data:").strip()
    if rest.startswith("data:"):
        yield rest.removeprefix("data:").strip()
