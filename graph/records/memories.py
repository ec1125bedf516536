"""What is believed."""

import re
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from graph.claims import SourceKind
from graph.clocks import Interval
from graph.records.assertions import (
    Statement,
)
from graph.records.base import Record

_WORD = re.compile(r"\w+(?:[.,]\d+)*")


class Lapse(StrEnum):
    """Why a memory has no period any more."""

    EDITED = "EDITED"
    """Its source was edited or withheld."""
    DISPLACED = "DISPLACED"
    """Its evidence counts for another memory now, or for none."""


class Step(StrEnum):
    """What happened to a memory between two of its versions."""

    RECORDED = "RECORDED"
    UPDATED = "UPDATED"
    REDATED = "REDATED"
    BEGAN = "BEGAN"
    """Never stored: only the passing of time does this."""
    ENDED = "ENDED"
    REVISED = "REVISED"
    RESTORED = "RESTORED"
    CONTESTED = "CONTESTED"
    SETTLED = "SETTLED"
    VOUCHED = "VOUCHED"
    DOUBTED = "DOUBTED"


@dataclass(frozen=True, slots=True, kw_only=True)
class Version(Statement):
    """A memory between two stamps. From its first stamp on, a memory always has one version."""

    number: int = 1
    """Rises when the claim, its dates or its being revised changes, and for nothing else."""
    step: Step | None = None
    """From the version before. None where only its filing or its links changed."""
    created_at: datetime
    valid_from: datetime
    valid_to: datetime
    slot: str
    claim_key: str
    period: str
    assertion_id: str
    """The assertion whose words it shows."""
    trusted: bool
    revised_at: datetime | None = None
    lapse: Lapse | None = None
    closed_by: str | None = None
    closing_rule: str | None = None
    replaced_by: str | None = None
    successor: str | None = None
    rivals: tuple[str, ...] = ()
    contested_from: datetime | None = None
    contested_to: datetime | None = None
    former_of: str | None = None
    """The memory that held this claim until an update by id took the id along."""
    cause: str | None = None
    """The source whose arrival made this version."""
    edge_type: str | None = None

    def __hash__(self) -> int:
        return hash((self.id, self.recorded_at))

    @property
    def valid(self) -> Interval:
        return Interval(self.valid_from, self.valid_to)

    @property
    def contested(self) -> Interval | None:
        if self.contested_from and self.contested_to:
            return Interval(self.contested_from, self.contested_to)
        return None

    @property
    def revised(self) -> bool:
        return self.revised_at is not None

    @property
    def search_text(self) -> str:
        """Its sentence, then on a line of their own the further words that its source used."""
        said = set(_WORD.findall(self.content.lower()))
        more = [word for word in _WORD.findall(self.wording.lower()) if word not in said]
        return "\n".join(filter(None, (" ".join(self.content.split()), " ".join(more))))

    @property
    def embedded_text(self) -> str:
        return self.content


@dataclass(frozen=True, slots=True, kw_only=True)
class Support(Record):
    """Links an assertion, by id, to one version."""

    memory_id: str
    version_at: datetime
    source_id: str
    kind: SourceKind
    author: str

    @property
    def identity(self) -> tuple[object, ...]:
        return Support, self.id, self.memory_id, self.version_at, self.recorded_at
