"""Holds a tool call back unless Erstwhile allows it."""

import functools
import inspect
from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeVar, cast

from anyio.to_thread import run_sync

from erstwhile_client.errors import ErstwhileError
from erstwhile_client.operations import CallVerification
from erstwhile_client.protocol import Moment
from erstwhile_client.synchronous import Erstwhile

F = TypeVar("F", bound=Callable[..., Any])
Arguments = Mapping[str, Any] | str
_LONGEST_DESCRIPTION = 2_000


class Blocked(Exception):
    """The tool was not called. Its message is written for the agent to read."""

    def __init__(self, message: str, check: CallVerification | None = None) -> None:
        super().__init__(message)
        self.check = check
        """None if there was no verdict. Then `__cause__` says why."""

    @property
    def replacement(self) -> str | None:
        found = self.check["replacement"] if self.check else None
        return found["content"] if found else None


class Guard:
    def __init__(
        self,
        client: Erstwhile | None = None,
        *,
        workspace: str | None = None,
        agent: str | None = None,
        strict: bool = False,
        templates: Mapping[str, str] | None = None,
        skip: Collection[str] = (),
        ignore: Collection[str] = (),
        approve: Callable[[CallVerification], bool] | None = None,
        as_of: Moment | None = None,
    ) -> None:
        """See docs/clients.md for each option."""
        if client and workspace:
            raise TypeError("Give the workspace to the client, or give no client.")
        if isinstance(skip, str) or isinstance(ignore, str):
            raise TypeError("skip and ignore take a list of names.")
        self.client = client or Erstwhile(workspace=workspace)
        self._agent, self._strict, self._as_of = agent, strict, as_of
        self._templates, self._skip, self._ignore = templates or {}, skip, ignore
        self._approve = approve

    def check(self, tool: str, arguments: Arguments, description: str | None = None) -> None:
        """Raises Blocked unless the call may be made. So it does if the service cannot say."""
        if tool in self._skip:
            return
        try:
            found = self.client.verify_call(
                tool,
                arguments,
                description=(description or "")[:_LONGEST_DESCRIPTION],
                template=self._templates.get(tool),
                strict=self._strict,
                agent=self._agent,
                as_of=self._as_of,
            )
        except ErstwhileError as error:
            raise Blocked(f"{tool} was not called, as it could not be checked. {error}") from error
        approved = found["action"] == "REVIEW" and self._approve and self._approve(found) is True
        if found["action"] != "ALLOW" and not approved:
            raise Blocked(found["advice"], found)

    async def acheck(self, tool: str, arguments: Arguments, description: str | None = None) -> None:
        """In a thread, so that one guard serves any event loop, and `approve` may wait."""
        await run_sync(self.check, tool, arguments, description)

    def __call__(self, function: F) -> F:
        """As a decorator. The function's name and docstring are the tool's."""
        signature, name, told = inspect.signature(function), function.__name__, function.__doc__

        def given(args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
            bound = signature.bind(*args, **kwargs)
            bound.apply_defaults()
            named = dict(bound.arguments)
            for parameter in signature.parameters.values():
                if parameter.kind is parameter.VAR_KEYWORD:
                    named.update(named.pop(parameter.name))
            return {k: v for k, v in named.items() if k not in ("self", "cls", *self._ignore)}

        @functools.wraps(function)
        def guarded(*args: Any, **kwargs: Any) -> Any:
            self.check(name, given(args, kwargs), told)
            return function(*args, **kwargs)

        @functools.wraps(function)
        async def guarded_async(*args: Any, **kwargs: Any) -> Any:
            await self.acheck(name, given(args, kwargs), told)
            return await function(*args, **kwargs)

        return cast(F, guarded_async if inspect.iscoroutinefunction(function) else guarded)
