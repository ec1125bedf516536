"""A clause, and all that the components find out about it."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum, auto
from functools import cached_property

from extraction.candidates import Span
from extraction.text.phrases import Act, Phrase, acts, phrases
from extraction.text.units import Unit, extent
from graph.claims import Stance

RELATIVES = ("who", "which", "that")


class Form(StrEnum):
    FULL = auto()
    COMMAND = auto()
    FRAGMENT = auto()
    PAIR = auto()
    APPOSITION = auto()


@dataclass(eq=False)
class Clause:
    form: Form
    opener: str
    """The word or mark that joins it to what goes before."""
    subject: list[Unit]
    body: list[Unit]
    """From the first verb on. All of a fragment."""
    sentence: list[Unit]
    lead: list[Unit] = field(default_factory=list)
    """What introduces it: "From Monday," or "For the board:"."""
    rejected: list[Unit] = field(default_factory=list)
    """What it rules out: ", not Tuesday"."""
    section: list[Unit] = field(default_factory=list)
    """The heading that it stands under."""
    condition: list[Unit] = field(default_factory=list)
    """When a rule applies: "if a guest cancels"."""
    parent: "Clause | None" = None
    """The clause that reports it: "I hear"."""
    sibling: "Clause | None" = None
    """The clause before, where this one leaves out what the two share."""
    asserted: bool = True
    shelved: bool = False
    """Whether it stands under a heading such as "Rejected"."""
    negated: bool = False
    stance: Stance = Stance.HOLDS
    cues: frozenset[str] = frozenset()
    since: datetime | None = None
    """When it takes effect, if another clause says so."""
    read: bool = False

    @cached_property
    def acts(self) -> list[Act]:
        return acts(self.body)

    @cached_property
    def subjects(self) -> list[Phrase]:
        """The subject, then the phrases that qualify it."""
        return phrases(self.subject)

    @property
    def units(self) -> list[Unit]:
        return [*self.subject, *self.body]

    @cached_property
    def span(self) -> Span:
        return extent(self.sentence)

    def says(self, *words: str) -> bool:
        return any(unit.word in words for unit in (*self.lead, *self.subject, *self.body))
