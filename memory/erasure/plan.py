"""Works out, without writing, everything that an erasure deletes, rewrites and adds."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from graph.clocks import BEGINNING, FOREVER
from graph.naming import replay_names
from graph.records import (
    SHARED,
    Entity,
    Evidence,
    Flag,
    LoggedVerdict,
    Name,
    NameRole,
    Passage,
    Pending,
    Record,
    Review,
    Said,
    Source,
    Unjudged,
    Use,
    Version,
)
from graph.replay import Replay, slots_of, tangles
from graph.store import scans
from graph.store.snapshot import Snapshot
from graph.terms import POLICY_JSON, Terms, TermsHistory
from memory.erasure.redaction import recut, redacted, reworded
from memory.erasure.targets import SAID, Marks
from memory.guard.unstored import log_key


@dataclass
class Plan:
    history: TermsHistory
    deleted: list[Record] = field(default_factory=list)
    rewritten: list[Record] = field(default_factory=list)
    added: list[Record] = field(default_factory=list)
    redacted: list[Source] = field(default_factory=list)
    """As they are now."""

    @property
    def sources(self) -> list[Source]:
        return [record for record in self.deleted if isinstance(record, Source)]

    @property
    def assertions(self) -> int:
        return sum(isinstance(record, Said) for record in self.deleted)

    @property
    def entities(self) -> int:
        return sum(isinstance(record, Entity) for record in self.deleted)

    def before(self, *scopes: str) -> list[Version]:
        return _live(self.deleted, scopes)

    def after(self, *scopes: str) -> list[Version]:
        return _live(self.added, scopes)

    def vanishing(self, *scopes: str) -> list[Version]:
        """The memories that will never have been."""
        staying = {(version.id, version.claim_key) for version in self.after(*scopes)}
        return [v for v in self.before(*scopes) if (v.id, v.claim_key) not in staying]


def _live(records: list[Record], scopes: tuple[str, ...]) -> list[Version]:
    versions = (r for r in records if isinstance(r, Version) and r.scope in scopes)
    return [version for version in versions if version.superseded_at == FOREVER]


def plan(snapshot: Snapshot, history: TermsHistory, marks: Marks) -> Plan:
    """`snapshot` spans every scope, since a shared merge bears on personal memories too."""
    planner = _Planner(snapshot, marks, Plan(history))
    planner.take_sources()
    for scope in marks.scopes:
        planner.take_names(snapshot.within(scope))
    planner.take_terms(history)
    for scope in snapshot.scopes:
        planner.replay(snapshot.within(scope), history)
    planner.take_traces()
    return planner.plan


class _Planner:
    def __init__(self, snapshot: Snapshot, marks: Marks, plan: Plan) -> None:
        self._snapshot, self._marks, self.plan = snapshot, marks, plan
        self._touched: dict[str, Said | None] = {}
        """Assertions and candidates by id: as they will be, or None if they go."""
        self._shaken: dict[str, set[str]] = defaultdict(set)
        """By scope, the assertions whose tangles are to be replayed."""
        self._mentioned: set[str] = set(marks.entities)

    def take_sources(self) -> None:
        marks, own = self._marks, self._snapshot.within(*self._marks.scopes)
        erased = {said.id for said in marks.said}
        ids = [*marks.whole, *marks.spans]
        said, passages = defaultdict(list), defaultdict(list)
        for one in (s for kind in SAID for s in own.find(kind, "source_id", ids, past=True)):
            said[one.source_id].append(one)
        for passage in own.find(Passage, "source_id", ids, past=True):
            passages[passage.source_id].append(passage)
        for source in own.find(Source, "id", ids, past=True):
            kept: list[Said] = [one for one in said[source.id] if one.id not in erased]
            left = redacted(source, marks)
            emptied = not kept and not re.search(r"\w", left.text)
            if (
                source.id in marks.whole
                or emptied
                or (source.structured and marks.spans[source.id])
            ):
                self.plan.deleted.append(source)
                kept = []
            else:
                kept = [reworded(one, left, marks) for one in kept]
                self.plan.redacted.append(source)
                self.plan.rewritten.append(left)
                self.plan.added += recut(left, passages[source.id], kept)
            self.plan.deleted += passages[source.id]
            self._take_said(said[source.id], {one.id: one for one in kept})

    def _take_said(self, stored: list[Said], kept: dict[str, Said]) -> None:
        for one in stored:
            self._touched[one.id] = left = kept.get(one.id)
            self._mentioned.update(one.entities)
            if isinstance(one, Evidence):
                self._shaken[one.scope].add(one.id)
            if left is None:
                self.plan.deleted.append(one)
            elif not isinstance(left, Evidence):
                self.plan.rewritten.append(left)

    def take_names(self, own: Snapshot) -> None:
        """Names go with the sources that gave them, and an entity with its last mention."""
        names: dict[str, list[Name]] = defaultdict(list)
        for name in own.find(Name, "id", self._mentioned, past=True):
            names[name.id].append(name)
        sources = {None, *self._marks.whole, *self._marks.spans}
        suspects = {id_ for id_, rows in names.items() if any(n.source_id in sources for n in rows)}
        mentions = defaultdict(list)
        for one in scans.naming(own, Evidence, suspects | self._marks.entities):
            if self._touched.get(one.id, one):
                for id_ in one.entities:
                    mentions[id_].append(one)
        for entity in own.find(Entity, "id", suspects | self._marks.entities):
            rows = replay_names(names[entity.id], mentions[entity.id], self.plan.history)
            self.plan.deleted += names[entity.id]
            self.plan.added += rows
            if mains := [row for row in rows if row.role == NameRole.NAME]:
                first, last = mains[0], mains[-1]
                renamed = replace(entity, name=last.text, kind=last.kind)
                self.plan.rewritten.append(replace(renamed, recorded_at=first.recorded_at))
            else:
                self.plan.deleted.append(entity)

    def take_terms(self, old: TermsHistory) -> None:
        """Drops the merges of entities that go, and their names from the ranks."""
        gone = {r.id for r in self.plan.deleted if isinstance(r, Entity) and r.scope == SHARED}
        dropped = [merge for merge in old.merges if gone & {merge.id, merge.into}]
        policies = []
        for row in old.policies:
            policy = POLICY_JSON.validate_json(row.settings)
            ranks = (
                replace(r, author=r.author and self._marks.scrub(r.author)) for r in policy.ranks
            )
            settings = POLICY_JSON.dump_json(replace(policy, ranks=tuple(ranks))).decode()
            policies.append(replace(row, settings=settings))
        new = TermsHistory(tuple(policies), tuple(m for m in old.merges if m not in dropped))
        if new == old:
            return
        self.plan.history = new
        self.plan.deleted += [*old.policies, *old.merges]
        self.plan.added += [*new.policies, *new.merges]
        parted = {id_ for t in self._every_terms(old) for m in dropped for id_ in t.group(m.id)}
        for one in scans.naming(self._snapshot, Evidence, parted):
            self._shaken[one.scope].add(one.id)

    def replay(self, own: Snapshot, old: TermsHistory) -> None:
        if not (shaken := self._shaken[own.scopes[0]]):
            return
        claims = scans.claims(own, past=True)
        every_terms = self._every_terms(old) + self._every_terms(self.plan.history)
        groups = [group for group in tangles(claims, every_terms) if not shaken.isdisjoint(group)]
        ids = [id_ for group in groups for id_ in group]
        stored = {one.id: one for one in own.find(Evidence, "id", ids, past=True)}
        slots = (slot for id_ in ids for slot in slots_of(claims[id_][0], every_terms))
        versions = own.find(Version, "slot", slots, past=True)
        links = sorted(own.supports(versions, past=True), key=lambda link: link.recorded_at)
        familiar = {link.id: link.memory_id for link in reversed(links)}
        self.plan.deleted += [*versions, *own.find(Flag, "id", ids, past=True)]
        for group in groups:
            left = (self._touched.get(id_, stored[id_]) for id_ in group)
            again = Replay(
                (e for e in left if isinstance(e, Evidence)), self.plan.history, familiar
            )
            self.plan.added += again.records
            self.plan.rewritten += (one for id_, one in again.filed.items() if one != stored[id_])

    def take_traces(self) -> None:
        """Whatever else is kept for a source or a memory that goes."""
        sources = [source.id for source in self.plan.sources]
        self.plan.deleted += self._snapshot.find(Pending, "id", sources, past=True)
        self.plan.deleted += self._snapshot.find(Unjudged, "id", sources, past=True)
        gone = [id_ for id_, left in self._touched.items() if left is None]
        self.plan.deleted += self._snapshot.find(Review, "id", gone, past=True)
        changed = [*sources, *(source.id for source in self.plan.redacted)]
        reviews = self._snapshot.find(Review, "source_id", changed, past=True)
        self.plan.deleted += [review for review in reviews if review.label]
        memories = {version.id for version in self.plan.vanishing(*self._snapshot.scopes)}
        unstamped = replace(self._snapshot, at=FOREVER)
        self.plan.deleted += unstamped.find(Use, "id", memories, past=True)
        passages = (log_key(source.id) for source in (*self.plan.sources, *self.plan.redacted))
        logged = unstamped.find(LoggedVerdict, "memory_id", [*memories, *passages], past=True)
        checks = (row.check for row in logged)
        self.plan.deleted += unstamped.find(LoggedVerdict, "check", checks, past=True)

    @staticmethod
    def _every_terms(history: TermsHistory) -> list[Terms]:
        return [history.at(stamp) for stamp in (BEGINNING, *history.stamps)]
