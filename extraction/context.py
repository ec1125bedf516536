"""What is already known when a text is read. `memory` looks it up; extraction only reads it."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from enum import StrEnum

from extraction.candidates import Candidate, Mention, Message, Value
from graph.claims import Claim, SourceKind, Stance
from graph.policy import Policy

RECENT_MESSAGES = 20


class Standing(StrEnum):
    HOLDS = "HOLDS"
    NOT_BEGUN = "NOT_BEGUN"
    ENDED = "ENDED"
    REVISED = "REVISED"


@dataclass(frozen=True, slots=True, kw_only=True)
class KnownFact:
    subject: Mention
    predicate: str
    object: Mention | None = None
    value: Value | None = None
    content: str
    wording: str
    """The source's words that first stated it."""
    gist: str = ""
    about: tuple[Mention, ...] = ()
    standing: Standing = Standing.HOLDS
    kind: SourceKind
    author: str
    stated_at: datetime
    claim: Claim = field(init=False)

    def __post_init__(self) -> None:
        other = self.object.id if self.object else None
        value = self.value.key if self.value else None
        object.__setattr__(self, "claim", Claim(self.subject.id, self.predicate, other, value))


@dataclass(frozen=True, slots=True, kw_only=True)
class Context:
    """A bounded selection: all of a small workspace; of a large one, what bears on the text."""

    zone: tzinfo = UTC
    day_first: bool = True
    policy: Policy = field(default_factory=Policy)
    entities: tuple[Mention, ...] = ()
    """Those that share a word with the text or its author, and those in `facts`."""
    facts: tuple[KnownFact, ...] = ()
    """Oldest first: the latest, those about the entities named, and those with like words."""
    earlier: tuple[Message, ...] = ()
    """Oldest first: the last messages of the thread or, without one, of the workspace."""


def expected_fact(message: Message, candidate: Candidate) -> KnownFact:
    """The fact that a candidate becomes if the rules accept it."""
    standings = {Stance.ENDS: Standing.ENDED, Stance.DENIES: Standing.REVISED}
    return KnownFact(
        subject=candidate.subject,
        predicate=candidate.predicate,
        object=candidate.object,
        value=candidate.value,
        content=candidate.content,
        wording=candidate.span.of(message.text),
        gist=candidate.gist,
        about=candidate.about,
        standing=standings.get(candidate.stance, Standing.HOLDS),
        kind=message.kind,
        author=message.author,
        stated_at=message.stated_at,
    )
