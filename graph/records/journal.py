"""What was done with a workspace, beside telling it things."""

from dataclasses import dataclass
from datetime import datetime

from graph.claims import Verdict
from graph.records.base import Record


@dataclass(frozen=True, slots=True, kw_only=True)
class PolicyVersion(Record):
    settings: str
    """The policy as JSON."""
    actor: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Erasure(Record):
    """The receipt of an erasure: how much went, when and by whom, and nothing of what it was."""

    actor: str
    target: str
    """SOURCE, MEMORY or ENTITY."""
    sources: int
    redacted: int
    assertions: int
    memories: int
    entities: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Use(Record):
    """How often the memory with this id was recalled. It is kept by the wall clock, not a stamp."""

    count: int
    doubled_at: tuple[int, ...]
    """When the count reached 1, 2, 4 and so on, in microseconds since 1970."""


@dataclass(frozen=True, slots=True, kw_only=True)
class LoggedVerdict(Record):
    """What an agent was told about one claim. It is kept by the wall clock, not a stamp."""

    check: str
    """Shared by the claims of one statement."""
    agent: str
    actor: str
    verdict: Verdict
    overall: Verdict
    """The verdict on the whole statement."""
    negated: bool
    """Whether the agent said that the memory does not hold."""
    words: str
    memory_id: str
    version_at: datetime
