"""One source's change to memories that it names by id: ordinary evidence, under the usual rules."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, TypeVar

from extraction.candidates import Candidate, Reading
from extraction.documents import Entry
from graph.claims import Claim, Stance, digest
from graph.clocks import TICK, Moment, known, start_of
from graph.errors import BadInput, Conflict, NotFound
from graph.policy import NOTE, ReviewMode
from graph.records import SHARED, Evidence, Proposal, Source, Version, personal_scope
from memory.access import Role
from memory.committing.assertions import (
    REVIEWS_ALL,
    said_fields,
    spoken_in,
)
from memory.committing.pending_write import PendingWrite
from memory.committing.receipts import Receipt
from memory.history import chains
from memory.history.versions import latest_version
from memory.reading.new_sources import Failure, what_was_read
from memory.session import Session
from memory.view import Present, View
from memory.writing import sources, taking

T = TypeVar("T")
A_NOTE = "A free-text memory."


@dataclass(frozen=True, slots=True)
class Written:
    memory_id: str | None
    """None if nothing but a proposal came of it."""
    applied: bool
    """Whether belief is now as was asked. If not, the receipt says what held it up."""
    receipt: Receipt


def memory_by_id(view: View, id_: str, argument: str = "id") -> Version:
    if memory := view.memory(id_):
        return memory
    raise NotFound(f"There is no memory {id_!r:.40}.", argument=argument)


def in_scope_of(memory: Version, entry: Entry) -> Entry:
    if entry.personal and memory.scope == SHARED:
        raise BadInput(
            "A personal source cannot change a shared memory. Leave visibility out.",
            argument="source.visibility",
        )
    return replace(entry, personal=memory.scope != SHARED)


def check(session: Session, entry: Entry, recorded_at: Moment | None) -> Source:
    """The entry as a source that arrives now, for the work that needs no lock."""
    session.caller.require(Role.WRITE, "Writing")
    zone = session.workspace.zone
    arrival = start_of(recorded_at, zone) if recorded_at else datetime.now(UTC)
    try:
        taking.admit(session.caller, entry, "", zone, arrival)
    except BadInput as error:
        # Here the text and the source are arguments of their own, not parts of a message.
        cause = str(error).removeprefix(f"{error.argument}: ")
        raise type(error)(cause, argument=(error.argument or "").lstrip(".")) from None
    return sources.new_source(entry, session.caller, zone, arrival)


def perform(
    session: Session,
    entry: Entry,
    purpose: tuple[object, ...],
    recorded_at: Moment | None,
    work: Callable[["Edit"], T],
) -> T:
    """`purpose` is all that was asked beside the entry: the same words may do different things."""

    def under_lock(write: PendingWrite) -> T:
        caller, stamp = write.caller, write.stamp
        plain = sources.new_source(entry, caller, write.snapshot.workspace.zone, stamp)
        mark = digest(plain.fingerprint, *purpose)
        id_ = mark if entry.stated_at else sources.undated_id(mark, stamp)
        source = replace(plain, id=id_, fingerprint=mark)
        visible = write.snapshot.within(SHARED, personal_scope(caller.user))
        stored = sources.duplicates(visible.within(source.scope), [source]).get(source.id)
        view = View(Present(caller, visible, write.history), stamp)
        return work(Edit(write, view, stored or source, stored is not None, bool(entry.stated_at)))

    return session.write(under_lock, recorded_at)


@dataclass
class Edit:
    write: PendingWrite
    view: View
    """What the caller could see just before this."""
    source: Source
    again: bool
    """Whether this very request was committed before. It then adds nothing."""
    dated: bool
    reviewer: str | None = None
    """Set for a reviewer's decision, which needs no further review."""
    _said: dict[str, Evidence | Proposal] = field(default_factory=dict)
    _after: datetime | None = None
    _reading: Reading | Failure = field(default_factory=Reading)

    def target(self, id_: str, expected: int | None = None, argument: str = "id") -> Version:
        """A memory that is about to be changed."""
        memory = memory_by_id(self.view, id_, argument)
        if self.again:
            return memory
        if expected is not None and expected != (latest := latest_version(self.view, id_)):
            raise Conflict(
                f"The memory is at version {latest}, not {expected}. Read its versions, and try "
                "again if the change still applies.",
                argument="expectedVersion",
            )
        if memory.revised:
            heir = chains.replaced_by(self.view, memory)
            advice = f"Its place was taken by {heir.id}." if heir else "State it anew instead."
            raise Conflict(f"The memory {id_} has been revised. {advice}", argument=argument)
        self._follow(self.witness(memory))
        return memory

    def witness(self, memory: Version) -> Evidence:
        evidence = self.view.assertion(memory.assertion_id)
        assert evidence, "a version's words are those of a stored assertion"
        return evidence

    def _follow(self, witness: Evidence) -> None:
        """Whatever names a memory by id was said after it, even if their dates cannot tell."""
        own = self.source.stated_day_end or self.source.stated_at
        if self.dated and own < witness.stated_at:
            raise BadInput(
                f"It is before the memory itself was stated, {witness.stated_at.isoformat()}.",
                argument="source.statedAt",
            )
        theirs = witness.stated_at if witness.stance == Stance.HOLDS else witness.stated_day_end
        if (last := theirs or witness.stated_at) >= (self._after or own):
            self._after = last + TICK

    def put(self, candidate: Candidate, **more: Any) -> None:
        self._keep(*taking.as_evidence(candidate, self.source, self.write.terms, **more))

    def restate(self, memory: Version, stance: Stance, **more: Any) -> None:
        """Says something of a memory's own claim; by default, over its own dates."""
        source, witness = self.source, self.witness(memory)
        fields: dict[str, Any] = {
            "stance": stance,
            "valid_from": known(memory.valid_from),
            "valid_to": known(memory.valid_to),
            "updates": memory.id,
        }
        if memory.predicate == NOTE:
            # A note's words stay with its own source, so that erasing that source removes them.
            fields |= {"content": A_NOTE, "value_text": None, "about": (), "mentions": "[]"}
        fields |= spoken_in(source, 0, len(source.text)) | {
            "id": digest(source.id, memory.id, stance)
        }
        reviews_all = self.write.terms.policy.review == ReviewMode.EVERYTHING
        evidence = Evidence(**said_fields(witness) | fields | more)
        self._keep(evidence, REVIEWS_ALL if reviews_all else None)

    def _keep(self, evidence: Evidence, doubt: str | None) -> None:
        day_end = self._after or evidence.stated_day_end
        evidence = replace(evidence, stated_day_end=day_end, reviewer=self.reviewer)
        said = taking.unless_doubted(evidence, None if self.reviewer else doubt)
        self._said.setdefault(evidence.id, said)

    def read(self, reading: Reading | Failure) -> None:
        """Notes how the source's text was read."""
        self._reading = reading

    def finish(self) -> Receipt:
        """Settles the write. `now` and `holder` then tell the outcome."""
        write, source = self.write, self.source
        takings = []
        if not self.again:
            taking.keep(write, source, self._reading)
            reading = what_was_read(self._reading) or Reading()
            takings.append(taking.Taking(source, [*self._said.values()], reading))
        receipt, _ = taking.take(write, takings)
        receipt.sources, receipt.duplicates = [source], int(self.again)
        return receipt

    def now(self, memory: Version) -> Version:
        """What has become of a statement, whichever id it has now."""
        new = self.write.change.new(Version)
        same = (v for v in new if v.period == memory.period or v.id == memory.id)
        return next((v for v in same if v.claim_key == memory.claim_key), memory)

    def note(self, subject: str) -> Version | None:
        """The free-text memory that this source founded."""
        new = [version for version in self.write.change.new(Version) if version.subject == subject]
        found = new or self.view.snapshot.find(Version, "subject", [subject])
        return next((version for version in found if not version.former_of), None)

    def holder(self, claim: Claim) -> Version | None:
        """The latest believed memory of a claim, in the source's scope."""
        key = self.view.terms.claim(claim).key
        stored = chains.versions_by(self.view, "claim_key", key)
        live = {version.id: version for version in (*stored, *self.write.change.new(Version))}
        own = [v for v in live.values() if (v.claim_key, v.scope) == (key, self.source.scope)]
        return max((v for v in own if not v.revised), key=lambda v: v.valid, default=None)
