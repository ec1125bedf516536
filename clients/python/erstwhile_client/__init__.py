"""A client for Erstwhile, and a guard for an agent's tool calls."""

from erstwhile_client.asynchronous import AsyncErstwhile
from erstwhile_client.errors import (
    BadInput,
    Conflict,
    ErstwhileError,
    Forbidden,
    LimitExceeded,
    NotFound,
    RateLimited,
    TimedOut,
    Unauthenticated,
    Unavailable,
)
from erstwhile_client.guard import Blocked, Guard
from erstwhile_client.synchronous import Erstwhile

__all__ = [
    "AsyncErstwhile",
    "BadInput",
    "Blocked",
    "Conflict",
    "Erstwhile",
    "ErstwhileError",
    "Forbidden",
    "Guard",
    "LimitExceeded",
    "NotFound",
    "RateLimited",
    "TimedOut",
    "Unauthenticated",
    "Unavailable",
]
