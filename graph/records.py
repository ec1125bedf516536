"""What is stored, as plain values. A field's name is its property's name in Neo4j."""

import json
import re
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import TypeVar
from zoneinfo import ZoneInfo

from graph.claims import Claim, EntityKind, MemoryType, SourceKind, Stance, Verdict, digest
from graph.clocks import BEGINNING, FOREVER, Interval
from graph.policy import NOTE

SHARED = "shared"
_WORD = re.compile(r"\w+(?:[.,]\d+)*")


def personal_scope(user: str) -> str:
    return f"user:{user}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Workspace:
    name: str
    uid: str
    """Random, so that a workspace made again under an old name shares nothing with the old one."""
    timezone: str = "UTC"
    day_first: bool = True
    day_first_given: bool = False
    """Whether someone chose the order. A file's ambiguous dates are not read by a default."""
    demo: bool = False
    created_at: datetime
    first_write: datetime | None = None
    last_write: datetime | None = None
    scopes: tuple[str, ...] = (SHARED,)
    """Those that have been written to."""
    terms_changed_at: datetime | None = None
    """The stamp of the last change to the policy or the merges."""

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def space(self, scope: str) -> str:
        """Workspace and scope as one token. The final digit keeps a stemmer from changing it."""
        return f"s{digest(self.uid, scope)}0"


@dataclass(frozen=True, slots=True, kw_only=True)
class Record:
    scope: str
    id: str
    recorded_at: datetime
    superseded_at: datetime = FOREVER

    def believed_at(self, stamp: datetime) -> bool:
        return self.recorded_at <= stamp < self.superseded_at

    @property
    def identity(self) -> tuple[object, ...]:
        return type(self), self.scope, self.id, self.recorded_at


@dataclass(frozen=True, slots=True, kw_only=True)
class Source(Record):
    """A text as it arrived. It is superseded when its record is edited."""

    text: str
    sha256: str
    fingerprint: str
    """Of everything that the caller gave: equal for duplicates."""
    kind: SourceKind
    author: str
    system: str
    stated_at: datetime
    stated_day_end: datetime | None = None
    external_id: str | None = None
    record: str | None = None
    """What the editions of one external record share."""
    url: str | None = None
    thread: str | None = None
    position: int = 0
    """Its place in its write, which orders messages stated at one instant."""
    actor: str
    """The user who wrote it to the memory."""
    structured: bool = False
    """Whether its claim was given field by field, so that the text was not read."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Pending(Record):
    """A source, by id, that could not be read yet. Superseded once it has been."""

    error: str
    claim: str | None = None
    """The claim that came with it, as JSON."""
    assist_only: bool = False
    """Whether it has been read, and waits only for the language model."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Passage(Record):
    """A stretch of a source. It is searchable if it has a `rest`; its memories are anyway."""

    source_id: str
    created_at: datetime = BEGINNING
    start: int
    end: int
    text: str
    rest: str
    """Its sentences from which no claim was taken."""
    rest_spans: tuple[int, ...] = ()
    """Where those are in the source: start, end, start, end."""
    claims: tuple[str, ...] = ()
    """Keys of the claims that its other sentences gave."""
    turn: str | None = None
    """Sorts it among the passages of its thread, or else of its source. None if it is alone."""
    kind: SourceKind
    author: str
    system: str
    stated_at: datetime
    valid_from: datetime = BEGINNING
    valid_to: datetime = FOREVER

    @property
    def search_text(self) -> str:
        return f"{self.author}: {self.text}"

    @property
    def embedded_text(self) -> str:
        return self.search_text


@dataclass(frozen=True, slots=True)
class Naming:
    """An entity as one assertion mentions it."""

    id: str
    name: str
    kind: EntityKind = EntityKind.THING
    aliases: tuple[str, ...] = ()
    identifiers: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Statement(Record):
    """A claim in a source's words: what assertions and the memories made of them share."""

    subject: str
    predicate: str
    object: str | None = None
    value: str | None = None
    value_text: str | None = None
    value_type: str | None = None
    about: tuple[str, ...] = ()
    """Ids of the other entities that it concerns."""
    content: str
    wording: str
    gist: str = ""
    type: MemoryType = MemoryType.FACT
    folds: tuple[str, ...] = ()
    """Ids of the memories that it consolidates, whose sources it keeps."""
    source_id: str
    kind: SourceKind
    author: str
    system: str
    stated_at: datetime

    @property
    def claim(self) -> Claim:
        return Claim(self.subject, self.predicate, self.object, self.value)

    @property
    def parties(self) -> tuple[str, ...]:
        """The subject and the object, where they are entities."""
        if self.predicate == NOTE:
            return ()
        return (self.subject, self.object) if self.object else (self.subject,)

    @property
    def entities(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.parties + self.about))


@dataclass(frozen=True, slots=True, kw_only=True)
class Said(Statement):
    """One claim by one source. Entity ids are as they were linked, whatever is merged later."""

    stance: Stance = Stance.HOLDS
    stated_day_end: datetime | None = None
    valid_from: datetime | None = None
    valid_to: datetime | None = None
    span_start: int
    span_end: int
    mentions: str = "[]"
    """Its `namings` as JSON."""
    successor: str | None = None
    alongside: tuple[str, ...] = ()
    updates: str | None = None
    """The memory whose id it carries on, for an update by id."""
    by_model: bool = False

    @property
    def namings(self) -> list[Naming]:
        return [
            Naming(id_, name, EntityKind(kind), tuple(aliases), tuple(identifiers))
            for id_, name, kind, aliases, identifiers in json.loads(self.mentions)
        ]


def mentions_json(namings: list[Naming]) -> str:
    rows = [(n.id, n.name, n.kind, n.aliases, n.identifiers) for n in namings]
    return json.dumps(rows, ensure_ascii=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence(Said):
    """An assertion that the rules see. Its last four fields are filing, and may be amended."""

    reviewer: str | None = None
    slot: str = ""
    person: str | None = None
    """The subject of a job or a role, by which the leave rule finds it."""
    loaded_until: datetime = FOREVER
    """A repeat is loaded only beside an arrival stated up to this; anything else always."""
    flag: str | None = None
    """The reason of its live `Flag`."""

    @property
    def dormant(self) -> bool:
        return self.loaded_until != FOREVER


@dataclass(frozen=True, slots=True, kw_only=True)
class Proposal(Said):
    """A candidate that waits for review and supports nothing. Superseded when decided."""

    doubt: str


class FlagReason(StrEnum):
    HELD = "HELD"
    OVERRULED = "OVERRULED"
    UNREVIEWED = "UNREVIEWED"


@dataclass(frozen=True, slots=True, kw_only=True)
class Flag(Record):
    """Marks an assertion, by id, for as long as it deserves a person's attention."""

    reason: FlagReason
    explanation: str
    against: str | None = None


class ReviewOutcome(StrEnum):
    APPROVED = "APPROVED"
    EDITED = "EDITED"
    REJECTED = "REJECTED"


@dataclass(frozen=True, slots=True, kw_only=True)
class Review(Record):
    """What a person decided about the candidate or flagged assertion with this id."""

    outcome: ReviewOutcome
    reviewer: str
    source_id: str
    assertion_id: str | None = None
    """The assertion that an approval made."""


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


@dataclass(frozen=True, slots=True, kw_only=True)
class Entity(Record):
    """The node that edges join. It bears the present name; `Name` records hold the history."""

    name: str
    kind: EntityKind
    valid_from: datetime = BEGINNING
    valid_to: datetime = FOREVER


class NameRole(StrEnum):
    NAME = "NAME"
    ALIAS = "ALIAS"
    IDENTIFIER = "IDENTIFIER"


@dataclass(frozen=True, slots=True, kw_only=True)
class Name(Record):
    """One way to refer to the entity with this id."""

    text: str
    key: str
    role: NameRole
    kind: EntityKind
    source_id: str | None = None

    @property
    def identity(self) -> tuple[object, ...]:
        return Name, self.scope, self.id, self.key, self.role, self.recorded_at


@dataclass(frozen=True, slots=True, kw_only=True)
class PolicyVersion(Record):
    settings: str
    """The policy as JSON."""
    actor: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Merge(Record):
    """The entity with this id is the entity `into`. Superseded when undone."""

    into: str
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


R = TypeVar("R", bound=Record)


@dataclass(slots=True)
class Change:
    """All that one stamp does to the record."""

    added: list[Record] = field(default_factory=list)
    closed: list[Record] = field(default_factory=list)
    """Stored records, each with the `superseded_at` that it is to get."""
    amended: list[Entity | Evidence] = field(default_factory=list)
    """Stored entities with their present name, and stored assertions with their new filing."""

    def __bool__(self) -> bool:
        return bool(self.added or self.closed or self.amended)

    def extend(self, other: "Change") -> None:
        self.added += other.added
        self.closed += other.closed
        self.amended += other.amended

    def new(self, kind: type[R]) -> list[R]:
        return [record for record in self.added if isinstance(record, kind)]

    def gone(self, kind: type[R]) -> list[R]:
        return [record for record in self.closed if isinstance(record, kind)]
