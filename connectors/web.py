"""Calls to a JSON API: with patience for its rate limits and bad moments, and plain errors."""

import time
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Annotated, Any
from urllib.parse import urlsplit

import httpx
from pydantic import AfterValidator, Field

from connectors.visit import Visit
from graph.errors import ErstwhileError, Forbidden, NotFound, Unauthenticated, Unavailable
from graph.network import client_for, stays_here

Json = dict[str, Any]

ATTEMPTS = 5
TIMEOUT = 30


def check_address(url: str) -> str:
    parts = urlsplit(url)
    if "@" in parts.netloc or parts.query:
        raise ValueError("It must hold no user, password or query. Name a variable with the secret")
    if not parts.hostname or parts.scheme not in ("https", "http" if stays_here(url) else "https"):
        raise ValueError("It must begin with https://, unless it is on this machine")
    return url.rstrip("/")


Address = Annotated[str, AfterValidator(check_address), Field(description="Where its API is.")]


def seconds_in(retry_after: str | None) -> float | None:
    """The header holds a number or a date."""
    with suppress(ValueError, TypeError):
        return float(retry_after or "")
    with suppress(ValueError, TypeError):
        return (parsedate_to_datetime(retry_after or "") - datetime.now(UTC)).total_seconds()
    return None


def refused(service: str, variable: str) -> Unauthenticated:
    return Unauthenticated(f"{service} refuses the token in {variable}. It may have expired.")


class Api:
    def __init__(
        self, visit: Visit, service: str, url: str, variable: str, headers: dict[str, str]
    ) -> None:
        self._visit, self._service, self._variable = visit, service, variable
        self._http = client_for(
            url, base_url=url, headers=headers, timeout=TIMEOUT, follow_redirects=True
        )
        self._not_before = 0.0

    def close(self) -> None:
        self._http.close()

    def json(self, path: str, **query: str | int | None) -> Any:
        return self.get(path, **query).json()

    def get(self, path: str, **query: str | int | None) -> httpx.Response:
        """`path` may be a whole address that the API gave, as for a next page."""
        given = {name: value for name, value in query.items() if value is not None}
        request = self._http.build_request("GET", path, params=given or None)
        home = self._http.base_url
        if (request.url.scheme, request.url.netloc) != (home.scheme, home.netloc):
            raise Unavailable(f"{self._service} pointed to another host, which is not called.")
        for attempt in range(ATTEMPTS):
            self._visit.wait(self._not_before - time.monotonic())
            response, cause = self._send(request)
            pause = _pause(response, attempt) if response is not None else None
            if pause is None:
                pause = 2**attempt if cause else 0
            self._not_before = time.monotonic() + pause
            if response is not None and not cause:
                return self._checked(response)
        raise Unavailable(f"{self._service} does not answer as it should ({cause}).")

    def _send(self, request: httpx.Request) -> tuple[httpx.Response | None, str | None]:
        """With why to try again, if that may help."""
        try:
            response = self._http.send(request)
        except httpx.RequestError as error:
            return None, type(error).__name__
        again = response.is_server_error or _is_limited(response)
        return response, f"HTTP {response.status_code}" if again else None

    def _checked(self, response: httpx.Response) -> httpx.Response:
        if response.is_error:
            raise self._refusal(response)
        if "json" not in response.headers.get("content-type", ""):
            raise Unavailable(f"{self._service} did not answer in JSON. Is its address right?")
        return response

    def _refusal(self, response: httpx.Response) -> ErstwhileError:
        said = self._visit.without_secrets(_message(response))[:200]
        told = f"({said or response.status_code})"
        match response.status_code:
            case 401:
                return refused(self._service, self._variable)
            case 403:
                return Forbidden(f"{self._service} does not let the token read it {told}.")
            case 404 | 410 | 451:
                return NotFound(f"{self._service} does not have it, or hides it {told}.")
        return Unavailable(f"{self._service} refused a request {told}.")


def _body(response: httpx.Response) -> Json:
    with suppress(ValueError):
        if isinstance(body := response.json(), dict):
            return body
    return {}


def _message(response: httpx.Response) -> str:
    return str(_body(response).get("message", ""))


def _is_limited(response: httpx.Response) -> bool:
    """GitHub answers a rate limit with 403 too."""
    if response.status_code != 403:
        return response.status_code == 429
    headers = response.headers
    told = "retry-after" in headers or headers.get("x-ratelimit-remaining") == "0"
    return told or "rate limit" in _message(response).lower()


def _pause(response: httpx.Response, attempt: int) -> float | None:
    """How long the API asks to be left alone. A good answer may have used up the allowance."""
    headers, limited = response.headers, _is_limited(response)
    asked = [seconds_in(headers.get("retry-after"))]
    if limited:
        asked.append(seconds_in(str(_body(response).get("retry_after"))))
    if headers.get("x-ratelimit-remaining") == "0":
        reset = seconds_in(headers.get("x-ratelimit-reset"))
        after = seconds_in(headers.get("x-ratelimit-reset-after"))
        asked.append(after if after is not None else reset and max(reset - time.time(), 0) + 1)
    known = [seconds for seconds in asked if seconds is not None]
    return max(known, default=60.0 * 2**attempt if limited else None)
