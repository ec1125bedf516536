"""One class for each of the service's error codes."""

from typing import Any


class ErstwhileError(Exception):
    code = "ERROR"
    argument: str | None = None
    """The path of the argument at fault, where there is one."""
    retry_after: float | None = None
    undone = False
    """Whether the service surely did nothing, so that even a write can be sent again."""


class BadInput(ErstwhileError):
    code = "BAD_INPUT"


class LimitExceeded(BadInput):
    code = "LIMIT_EXCEEDED"


class NotFound(ErstwhileError):
    code = "NOT_FOUND"


class Conflict(ErstwhileError):
    code = "CONFLICT"


class Unauthenticated(ErstwhileError):
    code = "UNAUTHENTICATED"


class Forbidden(ErstwhileError):
    code = "FORBIDDEN"


class RateLimited(ErstwhileError):
    code = "RATE_LIMITED"
    undone = True


class Unavailable(ErstwhileError):
    """The service, or something that it needs, does not answer."""

    code = "UNAVAILABLE"


class TimedOut(Unavailable):
    """A write may have been stored all the same."""

    code = "TIMED_OUT"


_OWN_CODE: list[type[ErstwhileError]] = [*ErstwhileError.__subclasses__(), LimitExceeded]
_KINDS: dict[str, type[ErstwhileError]] = {
    **{kind.code: kind for kind in _OWN_CODE},
    **dict.fromkeys(("BAD_QUERY", "BAD_MOMENT", "UNREADABLE_FILE"), BadInput),
}


def error_for(reported: Any) -> ErstwhileError:
    """From an entry of `errors`, which every route gives in GraphQL's shape."""
    given: Any = reported if isinstance(reported, dict) else {"message": str(reported)}
    details = given.get("extensions") or {}
    code = details.get("code", "ERROR")
    error: ErstwhileError = _KINDS.get(code, ErstwhileError)(given.get("message", code))
    error.code, error.argument = code, details.get("argument")
    return error
