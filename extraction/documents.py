"""What a file holds, whatever its format."""

from dataclasses import dataclass

from graph.claims import SourceKind, Stance
from graph.clocks import Moment


@dataclass(frozen=True, slots=True, kw_only=True)
class StatedClaim:
    """A claim given field by field, with exactly one of `object` and `value`."""

    subject: str
    predicate: str
    object: str | None = None
    value: str | None = None
    stance: Stance = Stance.HOLDS
    valid_from: Moment | None = None
    valid_to: Moment | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """One message, document or row, with where it came from. Each becomes one source."""

    text: str
    """May be empty beside a `claim`, which is then written out as a sentence."""
    kind: SourceKind
    author: str
    system: str
    stated_at: Moment | None = None
    external_id: str | None = None
    """Its id in its own system. A new text under the same id is an edit, and supersedes."""
    url: str | None = None
    thread: str | None = None
    personal: bool = False
    current: bool = False
    """Whether it is its record as it stands now, so that going back to an old text is an edit."""
    snapshot: bool = False
    """Whether every copy repeats it, so that the same text at a later date is no news."""
    claim: StatedClaim | None = None
    """When given, it is taken as it is and the text is not read."""
