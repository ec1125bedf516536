"""What a connector is: settings, and a way to page through what its system holds."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field

from connectors.visit import Visit
from extraction.documents import Entry

Variable = Annotated[
    str,
    Field(pattern=r"^[A-Z_][A-Z0-9_]*$", description="The environment variable with the secret."),
]


@dataclass(frozen=True, slots=True)
class Item:
    """A file, a message or an issue. What it gave before and no longer gives is withdrawn."""

    key: str
    """What it is known by, in all of the connector. A collection of that name goes when it does."""
    revision: object
    """Whatever changes when it does."""
    read: Callable[[], Iterable[Entry]] = tuple
    """Called only if the revision is new, and before the next page is asked for."""
    at: datetime | None = None
    """When it was written. It dates the entries that have no date."""


@dataclass(frozen=True, slots=True)
class Page:
    collection: str
    """A folder, a channel or a thread."""
    items: Sequence[Item] = ()
    """The oldest first."""
    gone: Sequence[str] = ()
    """Keys of items that were deleted."""
    complete: bool = False
    """Whether these are all that the collection holds, so that any other is gone."""
    after: datetime | None = None
    """Limits `complete` to the items written after this."""
    again: Callable[[], Iterable[str]] | None = None
    """Lists the keys once more before any is taken for gone, where listing can skip one."""
    cursors: Mapping[str, str] = field(default_factory=dict)
    """Saved with the last of the items. They are exported, so they hold no text and no address."""
    at: datetime | None = None
    """When a replay is to record it."""


class Connector(BaseModel):
    """Its fields are the arguments of `erstwhile connect`. They are stored, so none is a secret.

    One with no default is positional, and one with no description is for `checked` to fill.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    every: ClassVar[int] = 300
    """Seconds between syncs, unless the operator says otherwise."""
    replays: ClassVar[bool] = False

    @property
    @abstractmethod
    def place(self) -> str:
        """What it reads, in a few words."""

    def checked(self, visit: Visit) -> Self:
        """Once, on connecting: with names turned into whatever lasts."""
        return self

    @abstractmethod
    def pages(self, visit: Visit) -> Iterator[Page]:
        """What is there, or at least what has changed since `visit.cursor`."""
