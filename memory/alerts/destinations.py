"""The operator's file of destinations. No request can add one, or read an address."""

import base64
import os
import tomllib
from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import httpx
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from graph.errors import BadInput
from memory.limits import LONGEST_NAME

ALL_WORKSPACES = "*"
SECRET_PREFIX = "whsec_"
_Name = Annotated[str, Field(pattern=r"\S", max_length=LONGEST_NAME)]


class Event(StrEnum):
    CLEARANCE_OVERTAKEN = "clearance.overtaken"
    CONTRADICTION_OPENED = "contradiction.opened"
    REVIEW_WAITING = "review.waiting"
    ENTITY_CHANGED = "entity.changed"


class Format(StrEnum):
    STANDARD = "standard"
    SLACK = "slack"


@dataclass(frozen=True, slots=True, kw_only=True)
class Destination:
    name: str
    url: str = field(repr=False)
    secrets: tuple[bytes, ...] = field(repr=False)
    """Each signs, so that a receiver can change its secret without missing an alert."""
    format: Format
    workspaces: tuple[str, ...]
    events: tuple[Event, ...]
    watch: tuple[str, ...]
    user: str | None
    """Whose personal memories it is told of. None for a shared destination."""
    clearance_days: int

    def covers(self, workspace: str) -> bool:
        return ALL_WORKSPACES in self.workspaces or workspace in self.workspaces


class _Entry(BaseModel):
    # A misspelt `events` must not quietly send everything.
    model_config = ConfigDict(extra="forbid")

    name: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$")
    url: str | None = None
    url_env: str | None = None
    secret_env: str | None = None
    format: Format = Format.STANDARD
    workspaces: tuple[_Name, ...] = Field(("default",), min_length=1)
    events: tuple[Event, ...] = Field(tuple(Event), min_length=1)
    watch: tuple[_Name, ...] = ()
    user: _Name | None = None
    clearance_days: int = Field(30, ge=1, le=3650)


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid")

    destination: list[_Entry] = []


def load_destinations(path: Path | None) -> tuple[Destination, ...]:
    if path is None:
        return ()
    try:
        entries = _File.model_validate(tomllib.loads(path.read_text("utf-8-sig"))).destination
        for name, count in Counter(entry.name for entry in entries).items():
            if count > 1:
                raise BadInput(f"Two destinations are named {name!r}.")
        return tuple(map(_destination, entries))
    except OSError as error:
        cause = f"It cannot be read: {error.strerror}."
    except ValidationError as invalid:
        first = invalid.errors()[0]
        place = " ".join(str(p + 1) if isinstance(p, int) else p for p in first["loc"])
        cause = f"{place}: {first['msg']}."
    except ValueError as error:
        cause = f"It is not TOML: {error}."
    except BadInput as error:
        cause = str(error)
    raise BadInput(f"{path}: {cause} See docs/alerts.md.", argument="ERSTWHILE_ALERTS_FILE")


def _destination(entry: _Entry) -> Destination:
    if entry.watch and Event.ENTITY_CHANGED not in entry.events:
        raise BadInput(f"watch needs the event {Event.ENTITY_CHANGED}.", argument=entry.name)
    rest = entry.model_dump(exclude={"url", "url_env", "secret_env"})
    return Destination(url=_url(entry), secrets=_secrets(entry), **rest)


def _url(entry: _Entry) -> str:
    """No error repeats it, since an address such as Slack's is a secret itself."""
    if (entry.url is None) == (entry.url_env is None):
        raise BadInput("Give exactly one of url and url_env.", argument=entry.name)
    given = _variable(entry, entry.url_env) if entry.url_env else entry.url or ""
    try:
        url = httpx.URL(given)
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise BadInput("Its address must begin with https:// or http://.", argument=entry.name)
    return given


def _secrets(entry: _Entry) -> tuple[bytes, ...]:
    if entry.secret_env is None and entry.format == Format.SLACK:
        return ()
    advice = "`erstwhile alerts secret` makes one."
    if entry.secret_env is None:
        cause = f"Give secret_env, the variable that holds its signing secret. {advice}"
        raise BadInput(cause, argument=entry.name)
    try:
        given = _variable(entry, entry.secret_env).split()
        secrets = [base64.b64decode(s.removeprefix(SECRET_PREFIX), validate=True) for s in given]
    except ValueError:
        secrets = [b""]
    if not all(24 <= len(secret) <= 64 for secret in secrets):
        cause = f"A secret is {SECRET_PREFIX} and then 24 to 64 bytes in base64. {advice}"
        raise BadInput(cause, argument=entry.name)
    return tuple(secrets)


def _variable(entry: _Entry, name: str) -> str:
    if not name.isidentifier() or name.startswith(SECRET_PREFIX):
        cause = "url_env and secret_env take the name of an environment variable, not its value."
        raise BadInput(cause, argument=entry.name)
    if not (value := os.environ.get(name, "").strip()):
        raise BadInput(f"The environment variable {name} is not set.", argument=entry.name)
    return value
