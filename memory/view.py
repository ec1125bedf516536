"""A workspace as one caller sees it at one point on both clocks."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, TypeVar, cast
from zoneinfo import ZoneInfo

from graph.clocks import FOREVER, Moment, day_of, end_of
from graph.errors import BadMoment
from graph.records import SHARED, Evidence, R, Source, Support, Version, Workspace, position
from graph.store.sketches import MemorySketch
from graph.store.snapshot import Snapshot
from graph.terms import Terms, TermsHistory
from memory.access import Caller

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")
MOST_AT_ONCE = 500


class Present:
    """The last stamp that a request may see, and what all its views share."""

    def __init__(self, caller: Caller, snapshot: Snapshot, history: TermsHistory) -> None:
        self.caller, self.snapshot, self.history = caller, snapshot, history
        self.now = max(datetime.now(UTC), snapshot.at)
        self.expected: dict[str, dict[Any, None]] = defaultdict(dict)
        self.loaded: dict[Hashable, dict[Any, Any]] = defaultdict(dict)
        self.notices: dict[str, None] = {}
        self.unstored: dict[tuple[type, str], Any] = {}
        """What the guard has read in a source's words, by kind and id, to be shown as if stored."""

    @cached_property
    def view(self) -> "View":
        return View(self)

    def noting(self, view: "View") -> "View":
        if view.notice:
            self.notices[view.notice] = None
        return view


@dataclass(frozen=True)
class View:
    present: Present
    as_of: datetime | None = None
    """As it was asked for; None for the present."""
    true_on: datetime | None = None
    """`validAt`, if it was given."""

    def shift(self, as_of: Moment | None = None, valid_at: Moment | None = None) -> "View":
        """The same view with either moment replaced."""
        if as_of is None and valid_at is None:
            return self
        believed = end_of(as_of, self.zone) if as_of else self.as_of
        if believed and day_of(believed, self.zone) > day_of(self.present.now, self.zone):
            raise BadMoment(
                "It is after today, and nothing is believed yet on a day to come. To ask what is "
                "expected to hold then, use validAt.",
                argument="asOf",
            )
        true_on = end_of(valid_at, self.zone) if valid_at else self.true_on
        return self.present.noting(View(self.present, believed, true_on))

    def at_stamp(self, stamp: datetime) -> "View":
        """Both clocks at one stamp: how a history entry pins itself."""
        return View(self.present, stamp)

    def shared_only(self) -> "View":
        now = self.present
        if now.snapshot.scopes == (SHARED,):
            return self
        return replace(self, present=Present(now.caller, now.snapshot.within(SHARED), now.history))

    @property
    def caller(self) -> Caller:
        return self.present.caller

    @property
    def workspace(self) -> Workspace:
        return self.present.snapshot.workspace

    @cached_property
    def zone(self) -> ZoneInfo:
        return self.workspace.zone

    @property
    def pinned(self) -> bool:
        return self.as_of is not None

    @property
    def valid_at(self) -> datetime:
        return self.true_on or self.as_of or self.present.now

    @property
    def before_first_write(self) -> bool:
        first = self.workspace.first_write
        return self.as_of is not None and (first is None or self.as_of < first)

    @property
    def notice(self) -> str | None:
        """What a reader must be told about the moment itself."""
        if self.as_of is None or not self.before_first_write:
            return None
        day = day_of(self.as_of, self.zone)
        return f"Nothing had been recorded by {day}: that is before this workspace's first write."

    def last_write(self) -> datetime | None:
        if self.snapshot.at == self.present.snapshot.at:
            return self.workspace.last_write
        latest = (*self.snapshot.latest(Source, 1), *self.snapshot.latest(Version, 1))
        return max((record.recorded_at for record in latest), default=None)

    @cached_property
    def snapshot(self) -> Snapshot:
        latest = self.present.snapshot
        return replace(latest, at=min(self.as_of or FOREVER, latest.at))

    @cached_property
    def terms(self) -> Terms:
        return self.present.history.at(self.snapshot.at, merges_at=self.present.snapshot.at)

    def expect(self, pool: str, keys: Iterable[Hashable]) -> None:
        """Notes keys that may be asked for soon, so that `load` fetches them in one query."""
        self.present.expected[pool].update(dict.fromkeys(keys))

    def load(
        self, pool: str, key: K, fetch: Callable[[list[K]], dict[K, T]], what: Hashable = None
    ) -> T | None:
        """One key's result, fetched with those expected. `what` tells apart uses of one pool."""
        loaded = self.present.loaded[pool, what, self.snapshot.at]
        if key not in loaded:
            others = [k for k in list(self.present.expected[pool]) if k not in loaded and k != key]
            keys = [key, *others[-MOST_AT_ONCE:]]
            loaded.update(dict.fromkeys(keys) | fetch(keys))
        found: T | None = loaded[key]
        return found

    def record(self, kind: type[R], id_: str, *, past: bool = False) -> R | None:
        def fetch(ids: list[str]) -> dict[str, R]:
            return {found.id: found for found in self.snapshot.find(kind, "id", ids)}

        if unstored := self.present.unstored.get((kind, id_)):
            return cast(R, unstored)
        if past:
            return next(reversed(self.history(kind, id_)), None)
        return self.load(kind.__name__, id_, fetch)

    def history(self, kind: type[R], id_: str) -> list[R]:
        """All recorded under one id so far, oldest first. One query serves every moment's view."""
        today = self.present.view

        def fetch(ids: list[str]) -> dict[str, list[R]]:
            found = defaultdict(list)
            for record in sorted(today.snapshot.find(kind, "id", ids, past=True), key=position):
                found[record.id].append(record)
            return found

        records = today.load(kind.__name__, id_, fetch, "history") or []
        return [record for record in records if record.recorded_at <= self.snapshot.at]

    def memory(self, id_: str) -> Version | None:
        return self.record(Version, id_)

    def source(self, id_: str) -> Source | None:
        """An earlier edition of an edited record is found too."""
        return self.record(Source, id_, past=True)

    def assertion(self, id_: str) -> Evidence | None:
        return self.record(Evidence, id_, past=True)

    def expect_memories(self, versions: Iterable[Version]) -> None:
        for version in versions:
            self.expect("Version", (version.id, *version.rivals))
            self.expect("Version", filter(None, [version.replaced_by]))
            self.expect("Source", [version.source_id])
            self.expect("Evidence", [version.assertion_id])
            self.expect("Entity", map(self.terms.survivor, version.entities))
            self.expect("Support", [version])

    def supports(self, version: Version) -> list[Support]:
        """The assertions that a version rests on: those of what it folded, then its own."""
        return [link for each in self.with_folded(version) for link in self.own_supports(each)]

    def with_folded(self, version: Version) -> list[Version]:
        """An untrusted consolidation gains nothing from a memory that it could not replace."""
        found = [version]
        for whole in found:
            self.expect("Version", whole.folds)
            parts = [part for part in map(self.memory, whole.folds) if part and part not in found]
            found += [part for part in parts if whole.trusted or part.revised]
            self.expect("Support", parts)
        return [*sorted(found[1:], key=lambda part: part.stated_at), version]

    def own_supports(self, version: Version) -> list[Support]:
        """In the order they were stated. One query serves every moment's view."""
        today = self.present.view

        def fetch(versions: list[Version]) -> dict[Version, list[Support]]:
            links = defaultdict(list)
            for link in today.snapshot.supports(versions, past=True):
                links[link.memory_id, link.version_at].append(link)
                self.expect("Source", [link.source_id])
                self.expect("Evidence", [link.id])
            return {v: links[v.id, v.recorded_at] for v in versions}

        unstored = self.present.unstored.get((Support, version.id))
        links = unstored or today.load("Support", version, fetch) or []
        return [link for link in links if link.believed_at(self.snapshot.at)]

    def independent_sources(self, version: Version) -> int:
        return len({(link.kind, link.author.casefold()) for link in self.supports(version)})

    def revised_at(self, version: Version | MemorySketch) -> datetime | None:
        """When it was revised, even if that came later: the one thing a past reading is told."""
        if version.revised or version.superseded_at > self.present.snapshot.at:
            return version.revised_at
        self.expect("Version", [version.id])
        today = self.present.view.memory(version.id)
        return today.revised_at if today else None

    def ended(self, version: Version | MemorySketch) -> bool:
        return version.valid_to <= self.valid_at
