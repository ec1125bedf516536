"""Statements and their fates, read from the versions of memories.

An update by id hands a memory's id to the new statement and leaves the old one behind under
another. So a statement's versions may lie under two ids, and one id may span many statements.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import cached_property

from graph.claims import digest
from graph.clocks import FOREVER
from graph.records import Step, Version
from memory.history import chains
from memory.view import View

CLOSING = (Step.ENDED, Step.REVISED)


class Standing(StrEnum):
    BELIEVED = "BELIEVED"
    ENDED = "ENDED"
    REVISED = "REVISED"


@dataclass(frozen=True)
class Account:
    """One statement, from when it was recorded up to the view's moment."""

    view: View
    states: tuple[Version, ...]

    @property
    def first(self) -> Version:
        return self.states[0]

    @property
    def last(self) -> Version:
        return self.states[-1]

    @property
    def id(self) -> str:
        return digest(self.first.id, self.first.recorded_at.isoformat())

    @property
    def standing(self) -> Standing:
        if self.last.revised:
            return Standing.REVISED
        return Standing.ENDED if self.view.ended(self.last) else Standing.BELIEVED

    @property
    def ended_at(self) -> datetime | None:
        """When it was learned to have an end."""
        if self.last.valid_to == FOREVER:
            return None
        endings = [state for state in self.states if state.step == Step.ENDED]
        return (endings[-1] if endings else self.first).recorded_at

    @property
    def changed_by(self) -> str | None:
        """The id of the source that ended or revised it."""
        if not (self.last.closed_by or self.last.revised):
            return None
        closer = self.view.assertion(self.last.closed_by) if self.last.closed_by else None
        return closer.source_id if closer else self.last.cause

    @cached_property
    def replaced_by(self) -> "Account | None":
        following = chains.replaced_by(self.view, self.last)
        return account_of(self.view, following) if following else None

    @property
    def replaced_at(self) -> datetime | None:
        """When both its closing and its replacement were known."""
        if not self.replaced_by:
            return None
        closed = self.last.revised_at or self.ended_at or self.first.recorded_at
        return max(closed, self.replaced_by.first.recorded_at)

    @property
    def replaces(self) -> list["Account"]:
        return accounts_of(self.view, chains.predecessors(self.view, self.last))


def account_of(view: View, memory: Version) -> Account:
    """The statement that a believed or revised memory stands for at the view's moment."""
    states: list[Version] = []
    id_: str | None = memory.id
    while id_:
        until = states[0].recorded_at if states else FOREVER
        own = [version for version in view.history(Version, id_) if version.recorded_at < until]
        start = max((i for i, v in enumerate(own) if v.step == Step.UPDATED), default=None)
        states[:0] = own[start:]
        id_ = own[0].former_of if own and start is None else None
    return Account(view, tuple(states))


def accounts_of(view: View, memories: Collection[Version]) -> list[Account]:
    _load_histories(view, [id_ for m in memories for id_ in (m.id, m.former_of) if id_])
    return [account_of(view, memory) for memory in memories]


def accounts_holding(view: View, versions: Collection[Version]) -> list[Account]:
    """For each version, past ones too, the statement that it is a state of."""
    _load_histories(view, [version.id for version in versions])
    view.expect("Former", [version.claim_key for version in versions])
    return accounts_of(view, [_latest(view, version) for version in versions])


def _latest(view: View, version: Version) -> Version:
    later = [v for v in view.history(Version, version.id) if v.recorded_at > version.recorded_at]
    for following in later:
        if following.step == Step.UPDATED:
            former = _left_behind(view, version, following.recorded_at)
            return _latest(view, former) if former else version
        version = following
    return version


def _left_behind(view: View, version: Version, stamp: datetime) -> Version | None:
    """The first version under the id that an update at `stamp` gave to the old statement."""

    def fetch(keys: list[str]) -> dict[str, list[Version]]:
        found = defaultdict(list)
        for one in view.snapshot.find(Version, "claim_key", keys, past=True):
            if one.former_of and one.recorded_at == one.created_at:
                found[one.claim_key].append(one)
                view.expect("Version", [one.id])
        return found

    formers = view.load("Former", version.claim_key, fetch) or ()
    return next((v for v in formers if (v.former_of, v.created_at) == (version.id, stamp)), None)


def _load_histories(view: View, ids: Iterable[str]) -> None:
    view.expect("Version", reversed(list(ids)))
