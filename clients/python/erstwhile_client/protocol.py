"""What the sync and the async client share: all but the waiting."""

import dataclasses
import json
import os
import random
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date, time
from decimal import Decimal
from enum import Enum
from ipaddress import ip_address
from pathlib import PurePath
from typing import Any, Generic, TypeVar, cast
from uuid import UUID

import httpx

from erstwhile_client.errors import (
    BadInput,
    ErstwhileError,
    RateLimited,
    TimedOut,
    Unavailable,
    error_for,
)

Moment = str | date
"""A day, or a datetime with its time zone."""
T = TypeVar("T")
C = TypeVar("C", httpx.Client, httpx.AsyncClient)

DEFAULT_URL = "http://127.0.0.1:8765"
CONNECT_SECONDS = 5.0
FIRST_WAIT_SECONDS = 0.2
LONGEST_WAIT_SECONDS = 10.0


@dataclasses.dataclass(frozen=True)
class Operation(Generic[T]):
    document: str
    variables: Mapping[str, Any]
    reads: bool
    """Whether it changes nothing, and so can be sent again."""

    def with_variables(self, **variables: Any) -> "Operation[T]":
        return dataclasses.replace(self, variables={**self.variables, **variables})

    @property
    def body(self) -> dict[str, Any]:
        """What is None is left out, so that the service's default counts."""
        given = {name: value for name, value in self.variables.items() if value is not None}
        return {"query": self.document, "variables": given}

    @property
    def request(self) -> dict[str, Any]:
        return {"content": to_json(self.body), "headers": {"Content-Type": "application/json"}}


def to_json(value: Any) -> str:
    try:
        return json.dumps(value, default=_plain)
    except (TypeError, ValueError) as error:
        raise BadInput(f"It cannot be sent as JSON: {error}.") from None


def _plain(value: Any) -> Any:
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Decimal | UUID | PurePath):
        return str(value)
    if isinstance(value, set | frozenset):
        return list(value)
    if isinstance(value, Mapping):
        return dict(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json")
    raise TypeError(f"it holds a value of type {type(value).__name__}")


def stays_here(url: str) -> bool:
    host = httpx.URL(url).host.lower().removesuffix(".")
    try:
        address = ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified


class Connection:
    def __init__(
        self,
        url: str | None = None,
        *,
        key: str | None = None,
        workspace: str | None = None,
        timeout: float = 30,
        retries: int = 2,
    ) -> None:
        """The first three default to ERSTWHILE_URL, ERSTWHILE_KEY and ERSTWHILE_WORKSPACE."""
        self.url = (url or os.environ.get("ERSTWHILE_URL") or DEFAULT_URL).rstrip("/")
        self.workspace = os.environ.get("ERSTWHILE_WORKSPACE") if workspace is None else workspace
        self.timeout, self.retries = timeout, retries
        self._key = (os.environ.get("ERSTWHILE_KEY", "") if key is None else key).strip()
        self._open()

    def _open(self) -> None:
        raise NotImplementedError

    def _http(self, kind: type[C], direct: Any) -> C:
        """A proxy cannot reach this machine's loopback, and would be handed the key."""
        if not self.url.startswith(("http://", "https://")):
            raise BadInput("The service's address must begin with http:// or https://.")
        if not (self._key.isascii() and self._key.isprintable()):
            raise BadInput("The key holds a character that no key has.")
        try:
            return kind(
                base_url=self.url,
                transport=direct() if stays_here(self.url) else None,
                params={"workspace": self.workspace} if self.workspace else {},
                headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
                timeout=httpx.Timeout(self.timeout, connect=min(self.timeout, CONNECT_SECONDS)),
            )
        except httpx.InvalidURL as error:
            raise BadInput(f"The service's address cannot be used: {error}.") from None
        except ValueError:
            # Not httpx's words, which repeat the proxy's address.
            raise BadInput(
                "HTTP_PROXY, HTTPS_PROXY and ALL_PROXY must begin with http://, https://, "
                "socks5:// or socks5h://."
            ) from None

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except (httpx.ReadTimeout, httpx.WriteTimeout):
            raise TimedOut(f"Erstwhile at {self.url} did not answer in time.") from None
        except httpx.RequestError as error:
            failure = Unavailable(
                f"Erstwhile does not answer at {self.url} ({type(error).__name__}). Start it with "
                "`erstwhile serve`, or set ERSTWHILE_URL."
            )
            failure.undone = isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
            raise failure from None

    def _wait_after(self, error: ErstwhileError, attempt: int, *, reads: bool) -> float:
        """Raises the error unless it may pass, and trying again can do no harm."""
        passing = isinstance(error, Unavailable | RateLimited) and not isinstance(error, TimedOut)
        wait = error.retry_after or FIRST_WAIT_SECONDS * 2**attempt * random.uniform(1, 1.5)
        safe = reads or error.undone
        if not (passing and safe) or attempt >= self.retries or wait > LONGEST_WAIT_SECONDS:
            raise error
        return float(wait)

    def _result(self, operation: Operation[T], response: httpx.Response) -> T:
        body = json_of(response)
        if not isinstance(data := body.get("data"), dict) or not data:
            raise Unavailable(f"{self.url} does not answer as Erstwhile does.")
        self._noticed(body.get("extensions", {}).get("notices", []))
        return cast(T, next(iter(data.values())) if len(data) == 1 else data)

    def _noticed(self, notices: list[str]) -> None:
        """What the service says of the moment that was asked for. A subclass may show it."""


def json_of(response: httpx.Response) -> dict[str, Any]:
    """The body of a good answer."""
    try:
        body = response.json()
    except ValueError:
        body = None
    if isinstance(body, dict) and isinstance(errors := body.get("errors"), list) and errors:
        error = error_for(errors[0])
    elif isinstance(body, dict) and response.is_success:
        return body
    else:
        kind = Unavailable if response.status_code in (502, 503, 504) else ErstwhileError
        error = kind(f"HTTP {response.status_code}: {response.text[:300]}")
    if (wait := response.headers.get("retry-after", "")).isdecimal():
        error.retry_after = float(wait)
    raise error
