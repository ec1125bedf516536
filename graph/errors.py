"""Errors that a caller can act on. Each names its cause and has a stable code."""


class ErstwhileError(Exception):
    code = "ERROR"

    def __init__(self, message: str, *, argument: str | None = None) -> None:
        super().__init__(f"{argument}: {message}" if argument else message)
        self.argument = argument


class BadInput(ErstwhileError):
    code = "BAD_INPUT"


class BadMoment(BadInput):
    code = "BAD_MOMENT"


class UnreadableFile(BadInput):
    code = "UNREADABLE_FILE"


class LimitExceeded(BadInput):
    code = "LIMIT_EXCEEDED"


class NotFound(ErstwhileError):
    code = "NOT_FOUND"


class Conflict(ErstwhileError):
    """The request was made against a state that no longer holds."""

    code = "CONFLICT"


class Unauthenticated(ErstwhileError):
    code = "UNAUTHENTICATED"


class Forbidden(ErstwhileError):
    code = "FORBIDDEN"


class Unavailable(ErstwhileError):
    """Something the service depends on does not answer. The request may be tried again."""

    code = "UNAVAILABLE"
