"""Checks the parts of a chat request that are ours. The rest is for the upstream to judge."""

import json
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from graph.clocks import parse_moment
from graph.errors import BadInput
from memory.agents.chat import Options
from memory.agents.upstream import Json
from memory.recall import BUDGET


class Extension(BaseModel):
    # A misspelt as_of must not quietly read the present and learn from it.
    model_config = ConfigDict(extra="forbid", strict=True)

    workspace: str | None = None
    as_of: object = None
    valid_at: object = None
    budget: int = BUDGET
    verify: bool = False
    learn: bool = True
    share: bool = False
    author: str | None = None
    conversation: str | None = None

    def options(self) -> Options:
        moments: Json = {
            name: None if given is None else parse_moment(given, name)
            for name, given in (("as_of", self.as_of), ("valid_at", self.valid_at))
        }
        return Options(**self.model_dump(exclude={"workspace"}) | moments)


class _Message(BaseModel):
    role: str
    content: str | list[Json] | None = None


class Asked(BaseModel):
    model_config = ConfigDict(strict=True)

    model: str = Field(min_length=1)
    stream: bool | None = None
    erstwhile: Extension | None = None


class ChatRequest(Asked):
    messages: list[_Message] = Field(min_length=1)


A = TypeVar("A", bound=Asked)


def read_request(kind: type[A], data: bytes) -> tuple[A, Json]:
    """As it was understood, and as it is to be passed on."""
    try:
        request = kind.model_validate_json(data)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        cause = f"{error['msg']}."
        if error["type"] == "extra_forbidden":
            cause = f"There is no such option. They are {', '.join(Extension.model_fields)}."
        raise BadInput(cause, argument=".".join(map(str, error["loc"][:3])) or None) from None
    body: Json = json.loads(data)
    body.pop("erstwhile", None)
    for name in ("as_of", "valid_at"):
        if name in body:
            raise BadInput(f'Give it as {{"erstwhile": {{"{name}": ...}}}}.', argument=name)
    return request, body
