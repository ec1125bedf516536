"""Turns the clients' arguments into requests, where that takes more than passing them on."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from datetime import date
from pathlib import Path
from typing import Any, Literal, TypedDict, cast

import httpx

from erstwhile_client import operations as ops
from erstwhile_client.errors import BadInput
from erstwhile_client.protocol import Moment, Operation, json_of, to_json

File = str | os.PathLike[str] | tuple[str, bytes]
"""A path, or a name and its content."""


class Moments(TypedDict, total=False):
    as_of: Moment | None
    """What was believed then."""
    valid_at: Moment | None
    """What held then in the world."""


class Remembering(TypedDict, total=False):
    author: str
    kind: ops.SourceKind
    """AGENT unless given, so that nothing is trusted by accident."""
    system: str
    personal: bool
    stated_at: Moment | None
    type: ops.MemoryType
    about: list[str]
    valid_from: Moment | None
    valid_to: Moment | None
    as_of: Moment | None
    """Records it at that moment, which must be after the workspace's last write."""


class Importing(TypedDict, total=False):
    author: str
    kind: ops.SourceKind
    system: str
    visibility: Literal["SHARED", "PERSONAL"]
    day_first: bool
    keep_both: bool
    stated_at: Moment | None
    replay: bool
    as_of: Moment | None
    """Replays: each message is recorded at its own time, and one that has none at this."""


class Recalling(Moments, total=False):
    first: int
    filter: ops.RecallFilter


class Verifying(Moments, total=False):
    agent: str | None
    """Logs the verdict under this name."""


class CallChecking(Verifying, total=False):
    description: str | None
    template: str | None
    strict: bool


class Paging(Moments, total=False):
    since: Moment | None
    first: int
    after: str | None


class Window(Paging, total=False):
    until: Moment | None


class Feed(Paging, total=False):
    topic: str | None


class Problem(TypedDict):
    file: str
    code: str
    message: str


class ImportReport(TypedDict):
    files: int
    total: int
    imported: int
    edited: int
    duplicates: int
    pending: int
    added: int
    confirmed: int
    ended: int
    revised: int
    contested: int
    held: int
    problems: list[Problem]
    notices: list[dict[str, Any]]
    recordedAt: str | None


def remember(text: str, options: Remembering) -> Operation[ops.Remembered]:
    rest: dict[str, Any] = dict(options)
    source = ops.SourceInput(
        kind=rest.pop("kind", "AGENT"),
        author=rest.pop("author", "agent"),
        system=rest.pop("system", "client"),
        statedAt=rest.pop("stated_at", None),
        visibility="PERSONAL" if rest.pop("personal", False) else "SHARED",
    )
    return ops.remember(text=text, source=source, **rest)


def verify(statement: str, options: Verifying) -> Operation[ops.Verification]:
    agent, rest = _logged_as(options)
    if agent is None:
        return ops.verify(statement=statement, **rest)
    return ops.verify_and_log(agent=agent, statement=statement, **rest)


def verify_call(
    tool: str, arguments: Mapping[str, Any] | str, options: CallChecking
) -> Operation[ops.CallVerification]:
    given = arguments if isinstance(arguments, str) else to_json(arguments)
    agent, rest = _logged_as(options)
    if agent is None:
        return ops.verify_call(tool=tool, arguments=given, **rest)
    return ops.verify_call_and_log(agent=agent, tool=tool, arguments=given, **rest)


def _logged_as(options: Verifying) -> tuple[str | None, dict[str, Any]]:
    rest: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    if "agent" in rest and rest.keys() & Moments.__optional_keys__:
        raise BadInput("Only the present is logged. Leave out either agent or the moment.")
    return rest.pop("agent", None), rest


@contextmanager
def upload(files: tuple[File, ...], options: Importing) -> Iterator[dict[str, Any]]:
    """The options of the request, which last as long as its files are open."""
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    if as_of := given.pop("as_of", None):
        given = {"stated_at": as_of, "replay": True} | given
    params = {
        re.sub(r"_(.)", lambda m: m[1].upper(), name): v.isoformat() if isinstance(v, date) else v
        for name, v in given.items()
    }
    if not files:
        raise BadInput("Give at least one file.")
    with ExitStack() as stack:
        yield {"params": params, "files": [("file", _opened(file, stack)) for file in files]}


def _opened(file: File, stack: ExitStack) -> tuple[str, Any]:
    if isinstance(file, tuple):
        return file
    try:
        return Path(file).as_posix(), stack.enter_context(Path(file).open("rb"))
    except OSError as error:
        raise BadInput(f"{file} cannot be read: {error.strerror}.") from None


def report_of(response: httpx.Response) -> ImportReport:
    return cast(ImportReport, json_of(response))
