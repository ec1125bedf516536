"""The operator's language model, behind any endpoint compatible with OpenAI's."""

import json
import re
from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, cast

import httpx
import openai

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
        self.model, self._key, self._timeout = model, key, timeout
        # Nothing is taken from OPENAI_* variables: they are for another service.
        self._headers: dict[str, str | openai.Omit] = {
            "Authorization": f"Bearer {key}" if key else openai.omit,
            "OpenAI-Organization": openai.omit,
            "OpenAI-Project": openai.omit,
        }
        self._client = openai.AsyncOpenAI(
            base_url=url,
            api_key=key or "none",
            timeout=openai.Timeout(timeout, connect=CONNECT_SECONDS),
            # The caller's own client tries again, and each of its tries would be several.
            max_retries=0,
            http_client=cast(Any, async_client_for(url, httpx.Limits(max_connections=None))),
        )

    async def aclose(self) -> None:
        await self._client.close()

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
        options = openai.RequestOptions(headers=self._headers, timeout=LISTING_SECONDS)
        with self._naming_failures():
            found = await self._client.get("/models", cast_to=str, options=options)
        listed = self._parsed(found).get("data")
        return [m for m in listed if isinstance(m, dict)] if isinstance(listed, list) else []

    async def complete(self, request: Json) -> Json:
        with self._naming_failures():
            completion = self._parsed(await self._post(request, cast_to=str))
        if not completion.get("choices"):
            raise self._not_a_completion()
        return completion

    async def stream(self, request: Json) -> AsyncGenerator[Json, None]:
        """Each chunk as it comes. A stream that stops short raises."""
        finished = False
        with self._naming_failures():
            as_chunks = {"cast_to": object, "stream_cls": openai.AsyncStream[object]}
            async with await self._post(request, stream=True, **as_chunks) as chunks:
                tail = _tail_of(chunks.response)
                async for chunk in chunks:
                    if not isinstance(chunk, dict):
                        raise self._not_a_completion()
                    finished |= any(choice.get("finish_reason") for choice in choices(chunk))
                    yield chunk
        if not finished and not tail.rstrip().endswith(b"[DONE]"):
            raise ModelFailed("The language model's stream ended before its answer did.")

    async def answer(self, messages: list[Json]) -> str:
        completion = await self.complete({"model": self.named_model(), "messages": messages})
        return spoken(words_of(completion))

    async def _post(self, request: Json, **reading: Any) -> Any:
        """Not by `chat.completions`, so that what the library does not know passes both ways."""
        self.named_model()
        options = openai.RequestOptions(headers=self._headers)
        return await self._client.post(
            "/chat/completions", body=request, options=options, **reading
        )

    @contextmanager
    def _naming_failures(self) -> Iterator[None]:
        try:
            yield
        except openai.APIStatusError as error:
            raise self._refusal(error.response) from None
        except (openai.APIConnectionError, httpx.HTTPError) as error:
            cause = type(error.__cause__ or error).__name__
            if cause in ("ReadTimeout", "WriteTimeout"):
                raise ModelSlow(
                    f"The language model was silent for {self._timeout:g} s, which is "
                    "ERSTWHILE_LLM_TIMEOUT."
                ) from None
            raise ModelFailed(
                f"The language model at ERSTWHILE_LLM_URL did not answer ({cause})."
            ) from None
        except openai.APIError as error:
            raise self._failure({"error": error.body}) from None
        except ValueError:
            raise self._not_a_completion() from None

    def _parsed(self, text: str) -> Json:
        if (body := _object_in(text)) is None:
            raise self._not_a_completion()
        if body.get("error"):
            raise self._failure(body)
        return body

    def _failure(self, body: Json) -> ModelFailed:
        failure = ModelFailed(f"The language model failed: {self._cause(body)}")
        failure.details = self._details(body)
        return failure

    def _refusal(self, response: Any) -> ErstwhileError:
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


def _tail_of(response: Any) -> bytearray:
    """The last bytes read so far. The library ends a stream alike with [DONE] and without."""
    tail, read = bytearray(), response.aiter_bytes

    async def watched() -> AsyncIterator[bytes]:
        async for data in read():
            tail[:] = (tail + data)[-32:]
            yield data

    response.aiter_bytes = watched
    return tail
