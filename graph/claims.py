"""What can be said, and who said it."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class SourceKind(StrEnum):
    PERSON = "PERSON"
    DOCUMENT = "DOCUMENT"
    SYNC = "SYNC"
    AGENT = "AGENT"


class Stance(StrEnum):
    """Declared in the order that breaks ties between assertions stated together."""

    HOLDS = "HOLDS"
    CHANGES = "CHANGES"
    CORRECTS = "CORRECTS"
    ENDS = "ENDS"
    DENIES = "DENIES"


class Visibility(StrEnum):
    SHARED = "SHARED"
    PERSONAL = "PERSONAL"


class Verdict(StrEnum):
    CURRENT = "CURRENT"
    STALE = "STALE"
    CONFLICTED = "CONFLICTED"
    UNSUPPORTED = "UNSUPPORTED"


class MemoryType(StrEnum):
    FACT = "FACT"
    DECISION = "DECISION"
    PREFERENCE = "PREFERENCE"
    EVENT = "EVENT"


class EntityKind(StrEnum):
    PERSON = "PERSON"
    ORGANISATION = "ORGANISATION"
    TEAM = "TEAM"
    PROJECT = "PROJECT"
    PRODUCT = "PRODUCT"
    PLACE = "PLACE"
    THING = "THING"


def digest(*parts: object) -> str:
    """A short stable id. Stored ids depend on it, so it must never change."""
    joined = "".join([f"{len(text)}:{text}" for text in map(str, parts)])
    return hashlib.sha256(joined.encode()).hexdigest()[:24]


def name_key(name: str) -> str:
    """What two spellings of one name share: no case, punctuation or leading "the"."""
    folded = unicodedata.normalize("NFKC", name).casefold().replace("&", " and ")
    words = re.findall(r"\w+(?:[+#]+|(?<=\d)\.\d[\w.]*\b)?", folded)
    return " ".join(words[1:] if words[1:] and words[0] == "the" else words) or folded.strip()


def entity_id(name: str) -> str:
    """The id of the first entity to bear a name, the same in every scope and arrival order."""
    return digest("entity", name_key(name))


@dataclass(frozen=True, slots=True)
class Claim:
    """A subject, a predicate, and exactly one of `object` and `value`.

    `subject` and `object` are entity ids. `value` is a literal's comparison key, so that two
    spellings of one amount make equal claims.
    """

    subject: str
    predicate: str
    object: str | None = None
    value: str | None = None

    @property
    def key(self) -> str:
        return digest(self.subject, self.predicate, self.object or "", self.value or "")


@dataclass(frozen=True, slots=True, kw_only=True)
class Assertion:
    """One claim by one source: all that the rules know of it."""

    id: str
    """A fingerprint of what was said. It does not depend on when it arrived."""
    claim: Claim
    stance: Stance = Stance.HOLDS
    kind: SourceKind
    author: str
    system: str
    stated_at: datetime
    stated_day_end: datetime | None = None
    """The last instant of the day, when only the day of the statement is known."""
    valid_from: datetime | None = None
    valid_to: datetime | None = None
    successor: str | None = None
    """On ENDS or DENIES, the key of the claim said to take this one's place, in any slot."""
    alongside: tuple[str, ...] = ()
    """Keys of rival claims that this assertion says hold as well: a contest settled for both."""

    @property
    def origin(self) -> tuple[SourceKind, str]:
        return self.kind, self.author.casefold()
