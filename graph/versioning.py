"""Compares what the rules conclude with what is believed, and says which versions differ."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime

from graph.claims import digest
from graph.records import Change, Evidence, Lapse, Support, Version
from graph.rules.outcome import Period
from graph.steps import step_between
from graph.terms import Terms


@dataclass(frozen=True, kw_only=True)
class Versioning:
    """One stamp's work on some whole slots of one scope."""

    stamp: datetime
    terms: Terms
    evidence: dict[str, Evidence]
    """Everything that was resolved, by id."""
    live: dict[str, Version]
    """The slots' versions before this stamp, revised ones too, by memory id."""
    supports: dict[str, list[Support]]
    """Their links, by memory id."""
    withdrawn: Collection[str] = ()
    """Ids of the assertions that stop counting at this stamp."""
    causes: dict[str, str] = field(default_factory=dict)
    """By slot, the source that arrived for it."""
    familiar: dict[str, str] = field(default_factory=dict)
    """By assertion id, the id that a memory founded on it should keep when history is replayed."""

    def change(self, periods: Collection[Period]) -> Change:
        ids, former = self._memory_ids(periods)
        change = Change()
        for period in periods:
            old = self.live.get(ids[period.key])
            new = self._version(period, ids, old, former.get(period.key))
            self._step(change, old, new, period.support)
        for memory in self.live.keys() - ids.values():
            if (old := self.live[memory]).lapse is None:
                self._step(change, old, self._lapsed(old), ())
        return change

    def _step(
        self, change: Change, old: Version | None, new: Version, support: tuple[str, ...]
    ) -> None:
        if old and _standing(old) == _standing(new):
            links = self.supports.get(old.id, [])
            kept, linked = set(support), {link.id for link in links}
            change.closed += [self._closed(link) for link in links if link.id not in kept]
            change.added += self._links(old, (id_ for id_ in support if id_ not in linked))
            return
        if old:
            change.closed.append(replace(old, superseded_at=self.stamp))
            new = replace(new, number=old.number + (_substance(old) != _substance(new)))
        before = old or self.live.get(new.former_of or "")
        new = replace(new, step=step_between(before, new, self.terms))
        change.added += [new, *self._links(new, support)]

    def _closed(self, link: Support) -> Support:
        return replace(link, superseded_at=self.stamp)

    def _links(self, version: Version, assertions: Iterable[str]) -> list[Support]:
        return [
            Support(
                scope=version.scope,
                id=evidence.id,
                recorded_at=self.stamp,
                memory_id=version.id,
                version_at=version.recorded_at,
                source_id=evidence.source_id,
                kind=evidence.kind,
                author=evidence.author,
            )
            for evidence in map(self.evidence.__getitem__, assertions)
        ]

    def _memory_ids(self, periods: Collection[Period]) -> tuple[dict[str, str], dict[str, str]]:
        """By period key: its memory's id, and the id that an update took from it, if one did."""
        by_key = {version.period: version.id for version in self.live.values()}
        ids = {p.key: by_key[p.key] for p in periods if p.key in by_key}
        free: dict[str, list[Version]] = defaultdict(list)
        for memory in sorted(self.live.keys() - ids.values()):
            free[self.terms.claim(self.live[memory].claim).key].append(self.live[memory])
        for period in periods:
            if period.key not in ids and (heir := self._heir(period, free[period.claim.key])):
                free[period.claim.key].remove(heir)
                ids[period.key] = heir.id
        former = self._carry_updates(periods, ids)
        taken = set(self.live)
        for period in periods:
            if period.key not in ids:
                memory = self.familiar.get(period.key, "")
                if not memory or memory in taken:
                    memory = digest("memory", period.key)
                while memory in taken:
                    memory = digest(memory)
                taken.add(memory)
                ids[period.key] = memory
        return ids, former

    def _heir(self, period: Period, versions: list[Version]) -> Version | None:
        """The memory that a period carries on although a late arrival changed its founder."""
        for version in versions:
            if any(link.id in period.support for link in self.supports.get(version.id, ())):
                return version
        return next((v for v in versions if v.valid.overlaps(period.valid)), None)

    def _carry_updates(self, periods: Collection[Period], ids: dict[str, str]) -> dict[str, str]:
        former = {}
        holders = {ids[p.key]: p for p in periods if p.key in ids}
        for period in periods:
            memory = self.evidence[period.support[0]].updates
            holder = holders.get(memory or "")
            if memory and holder and period.key not in ids and _gave_way(holder, period):
                ids[period.key] = former[holder.key] = ids.pop(holder.key)
                del holders[memory]
        return former

    def _witness(self, period: Period, old: Version | None) -> Evidence:
        """The assertion whose words the memory shows: a trusted one, and the same as before."""
        kept = [old.assertion_id] if old and old.assertion_id in period.support else []
        choices = [self.evidence[id_] for id_ in (*kept, *period.support)]
        return next((e for e in choices if self.terms.trusts(e)), choices[0])

    def _version(
        self, period: Period, ids: dict[str, str], old: Version | None, former_of: str | None
    ) -> Version:
        said, claim = self._witness(period, old), period.claim
        slot = self.terms.policy.slot(claim)
        newly_closed = period.closed_by != (old.closed_by if old else None)
        closer = self.evidence.get(period.closed_by or "") if newly_closed else None
        cause = self.causes.get(slot) if old else said.source_id
        return Version(
            scope=said.scope,
            id=ids[period.key],
            recorded_at=self.stamp,
            created_at=old.created_at if old else self.stamp,
            subject=claim.subject,
            predicate=claim.predicate,
            object=claim.object,
            value=claim.value,
            value_text=said.value_text,
            value_type=said.value_type,
            about=tuple(dict.fromkeys(map(self.terms.survivor, said.about))),
            content=said.content,
            wording=said.wording,
            gist=said.gist,
            type=said.type,
            folds=tuple(sorted({id_ for e in period.support for id_ in self.evidence[e].folds})),
            source_id=said.source_id,
            kind=said.kind,
            author=said.author,
            system=said.system,
            stated_at=said.stated_at,
            assertion_id=said.id,
            valid_from=period.valid.start,
            valid_to=period.valid.end,
            slot=slot,
            claim_key=claim.key,
            period=period.key,
            trusted=period.trusted,
            revised_at=((old and old.revised_at) or self.stamp) if period.revised else None,
            closed_by=period.closed_by,
            closing_rule=period.closing_rule,
            replaced_by=ids.get(period.replaced_by or ""),
            successor=period.successor,
            rivals=tuple(sorted(ids[rival] for rival in period.rivals)),
            contested_from=period.contested.start if period.contested else None,
            contested_to=period.contested.end if period.contested else None,
            former_of=former_of or (old.former_of if old else None),
            cause=closer.source_id if closer and (old or former_of) else cause,
            edge_type=self.terms.edge_type(claim),
        )

    def _lapsed(self, old: Version) -> Version:
        return replace(
            old,
            recorded_at=self.stamp,
            revised_at=old.revised_at or self.stamp,
            lapse=Lapse.EDITED if old.assertion_id in self.withdrawn else Lapse.DISPLACED,
            replaced_by=None,
            rivals=(),
            contested_from=None,
            contested_to=None,
            cause=self.causes.get(old.slot),
        )


def _gave_way(old: Period, new: Period) -> bool:
    return old.replaced_by == new.key or old.successor == new.claim.key


def _substance(version: Version) -> tuple[object, ...]:
    return version.predicate, version.value, version.content, version.valid, version.revised


def _standing(version: Version) -> tuple[object, ...]:
    return (
        _substance(version),
        (version.claim, version.claim_key, version.slot, version.about, version.edge_type),
        (version.assertion_id, version.wording, version.value_text, version.trusted, version.lapse),
        (version.closed_by, version.closing_rule, version.replaced_by, version.successor),
        (version.rivals, version.contested, version.folds),
    )
