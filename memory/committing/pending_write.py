"""What one stamp is about to do: the evidence that comes and goes, and all that follows from it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from graph.claims import digest
from graph.clocks import FOREVER
from graph.naming import learn_names, renaming
from graph.records import (
    SHARED,
    Change,
    Evidence,
    Merge,
    Name,
    NameRole,
    Passage,
    PolicyVersion,
    Proposal,
    R,
    Record,
    Version,
    Workspace,
)
from graph.rules.outcome import Ruling
from graph.store.snapshot import Snapshot
from graph.terms import Terms, TermsHistory
from memory.access import Caller
from memory.committing.assertions import said_fields
from memory.committing.resolving import Disturbance, Resolver
from memory.committing.withdrawal import read_from_revised_notes


class PendingWrite:
    """Nothing here writes: a session saves its change, and a what-if reads through it."""

    def __init__(self, caller: Caller, snapshot: Snapshot, history: TermsHistory) -> None:
        self.caller = caller
        self.snapshot = snapshot
        """The stored record, without this. In a write it spans every user's scope."""
        self.history = history
        self.backdated = False
        """Whether its caller chose the stamp, as a replay does."""
        self.change = Change()
        self.rulings: dict[str, Ruling] = {}
        """After `settle`, by id, for each assertion that was stated."""
        self._terms_changed = False
        self._disturbed: dict[str, Disturbance] = defaultdict(Disturbance)

    @property
    def stamp(self) -> datetime:
        return self.snapshot.at

    @property
    def terms(self) -> Terms:
        return self.history.at(self.stamp)

    def add(self, *records: Record) -> None:
        """Records that belief does not depend on. Assertions go through `state`."""
        self.change.added += map(self._stamped, records)

    def close(self, *records: Record) -> None:
        self.change.closed += (replace(record, superseded_at=self.stamp) for record in records)

    def state(self, *evidence: Evidence) -> None:
        for arrival in evidence:
            self._disturbed[arrival.scope].arrivals.append(self._stamped(arrival))

    def _stamped(self, record: R) -> R:
        stamp = self.stamp
        return record if record.recorded_at == stamp else replace(record, recorded_at=stamp)

    def withdraw(self, *evidence: Evidence) -> None:
        """Stored assertions stop counting."""
        self.close(*evidence)
        for leaver in evidence:
            self._disturbed[leaver.scope].withdrawn.append(leaver)

    def reinstate(self, closed: Evidence | Proposal | Passage) -> None:
        """A closed record counts again. A claim takes a new id, since links find it by id alone."""
        record = replace(closed, superseded_at=FOREVER)
        if not isinstance(record, Passage):
            record = replace(record, id=digest(record.id, "reinstated", self.stamp.isoformat()))
        if isinstance(record, Evidence):
            self.state(Evidence(**said_fields(record), reviewer=record.reviewer))
        else:
            self.add(record)

    def change_terms(
        self,
        affected: Iterable[tuple[str, str]],
        add: PolicyVersion | Merge | None = None,
        close: PolicyVersion | Merge | None = None,
    ) -> None:
        """Changes the policy or the merges, and resolves each (scope, slot) affected again."""
        rows = [row for row in (*self.history.policies, *self.history.merges) if row != close]
        if close:
            self.close(close)
            rows.append(replace(close, superseded_at=self.stamp))
        if add:
            self.add(add)
            rows.append(replace(add, recorded_at=self.stamp))
        self.history = TermsHistory(
            tuple(row for row in rows if isinstance(row, PolicyVersion)),
            tuple(row for row in rows if isinstance(row, Merge)),
        )
        self._terms_changed = True
        for scope, slot in affected:
            self._disturbed[scope].revisited.add(slot)

    def settle(self) -> Change:
        """Works out the names and versions that follow. Call it after the last of the above."""
        terms = self.terms
        while self._disturbed:
            scope = next(iter(self._disturbed))
            snapshot = self.snapshot.within(scope)
            self._drop(read_from_revised_notes(snapshot, terms, self._disturbed[scope].arrivals))
            disturbance = self._disturbed.pop(scope)
            mentioned = (naming.id for e in disturbance.arrivals for naming in e.namings)
            names = snapshot.find(Name, "id", mentioned)
            self.change.extend(learn_names(names, disturbance.arrivals, terms, self.stamp))
            resolver = Resolver(snapshot, terms, disturbance)
            self.change.extend(resolver.change())
            self.rulings |= resolver.rulings
            if terms.merged and scope != SHARED:
                self._copy_survivors(scope)
        return self.change

    def _drop(self, records: list[Record]) -> None:
        closed = {record.identity for record in self.change.closed}
        left = [record for record in records if record.identity not in closed]
        self.withdraw(*(record for record in left if isinstance(record, Evidence)))
        self.close(*(record for record in left if not isinstance(record, Evidence)))

    def _copy_survivors(self, scope: str) -> None:
        """A merge may point personal memories at an entity that their scope has no node for."""
        wanted = {e for v in self.change.new(Version) if v.scope == scope for e in v.entities}
        names = self.snapshot.within(scope).find(Name, "id", wanted) + self.change.new(Name)
        missing = wanted - {name.id for name in names if name.scope == scope}
        for name in self.snapshot.within(SHARED).find(Name, "id", missing):
            if name.role == NameRole.NAME:
                copy = replace(name, scope=scope, recorded_at=self.stamp, source_id=None)
                self.change.extend(renaming([], [copy], self.stamp))

    def workspace_after(self) -> Workspace:
        before = self.snapshot.workspace
        scopes = (*before.scopes, *(record.scope for record in self.change.added))
        return replace(
            before,
            first_write=before.first_write or self.stamp,
            last_write=self.stamp,
            scopes=tuple(dict.fromkeys(scopes)),
            terms_changed_at=self.stamp if self._terms_changed else before.terms_changed_at,
        )
