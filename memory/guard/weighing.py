"""Testimonies enter the same `resolve` as stored claims, as assertions that are never stored."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime

from extraction.models.judge.pairs import Label
from extraction.statements.timing import days_of
from graph.claims import Assertion, Claim, SourceKind, Stance, Verdict, digest
from graph.clocks import day_of, start_of
from graph.policy import LOWEST_TRUSTED_RANK
from graph.records import Source, Version
from graph.rules import Period, judge, resolve
from memory.guard import stored, unstored
from memory.guard.hearing import Hearing
from memory.guard.shortlist import as_stated
from memory.guard.testimony import Testimony
from memory.guard.verdicts import BEST_FIRST, Finding, Reader, reason_for
from memory.view import View

CLAIMED = Claim("statement", "statement", value="claimed")
HEEDED = (SourceKind.PERSON, SourceKind.DOCUMENT)
"""Whose word can raise a doubt, or lift one. A feed may merely lag behind."""
_IN_DOUBT = "A later passage may have changed it. State it again if it still holds."
_UNSURE = "The closest passage may say it, but not surely enough to act on."
_STANCES = {Label.REPLACES: Stance.CHANGES, Label.ENDS: Stance.ENDS}


def weigh(hearing: Hearing, testimonies: Sequence[Testimony]) -> Finding:
    """Each scope apart: what is personal never closes what is shared."""
    scopes = dict.fromkeys(t.source.scope for t in testimonies if t.label == Label.SAYS)
    findings = [
        _Scales(hearing, [t for t in testimonies if t.source.scope == s]).finding() for s in scopes
    ]
    nothing = Finding(
        Verdict.UNSUPPORTED, hearing.view.notice or "No source establishes it.", reader=Reader.JUDGE
    )
    return min(findings, key=lambda found: BEST_FIRST.index(found.verdict), default=nothing)


class _Scales:
    def __init__(self, hearing: Hearing, testimonies: list[Testimony]) -> None:
        self._hearing, self._view, self._at = hearing, hearing.view, hearing.view.valid_at
        ordered = sorted(testimonies, key=lambda t: as_stated(t.source))
        self._said = [t for t in ordered if t.label == Label.SAYS]
        self._against = [t for t in ordered if t.label != Label.SAYS]
        self._by_id: dict[str, Testimony] = {}

    def finding(self) -> Finding:
        """A passage that only may say it can make a statement stale, and never current."""
        firm = [t for t in self._said if t.firm]
        live = [t for t in firm if not t.withdrawn]
        trusted = any(self._trusts(t) for t in live)
        found = self._resolved(live if trusted else firm) if firm else None
        if found and found.verdict == Verdict.CURRENT and (doubt := self._doubt(live or firm)):
            return replace(
                found, verdict=Verdict.UNSUPPORTED, reason=_IN_DOUBT, opposition=doubt.judgement
            )
        if found and (found.verdict != Verdict.UNSUPPORTED or trusted):
            return found
        weak = self._resolved(self._said)
        if weak.verdict == Verdict.CURRENT:
            return Finding(Verdict.UNSUPPORTED, _UNSURE, reader=Reader.JUDGE, support=weak.support)
        return weak

    def _resolved(self, said: list[Testimony]) -> Finding:
        heard = [*said, *(t for t in self._against if t.firm)]
        assertions = [*map(self._assertion, heard), *self._withdrawals(said)]
        periods = resolve(assertions, self._view.terms.policy).periods
        own = [p for p in periods if p.claim == CLAIMED and self._supporters(p)]
        verdict, period = judge(own, self._at)
        if period is None:
            return Finding(
                Verdict.UNSUPPORTED, "No trusted source establishes it.", reader=Reader.JUDGE
            )
        if not period.trusted and not (verdict == Verdict.STALE and period.closed_by):
            verdict = Verdict.UNSUPPORTED
        return self._shown(verdict, period, periods)

    def _supporters(self, period: Period) -> list[Testimony]:
        found = (self._by_id.get(id_) for id_ in period.support)
        return [t for t in found if t and (t.label == Label.SAYS) == (period.claim == CLAIMED)]

    def _shown(self, verdict: Verdict, period: Period, periods: Sequence[Period]) -> Finding:
        supporters = self._supporters(period)
        closer = self._by_id.get(period.closed_by or "") if verdict == Verdict.STALE else None
        rivals = [
            self._memory(p) for p in periods if p.key in period.rivals and self._supporters(p)
        ]
        heirs = self._heirs(period, periods) if verdict == Verdict.STALE else []
        chain = tuple(unstored.memory(self._view, [t.judgement], p) for t, p in heirs)
        memory = unstored.memory(
            self._view,
            [t.judgement for t in supporters],
            period,
            closer=closer.judgement if closer else None,
            heir=chain[0] if chain else None,
            rivals=rivals,
        )
        rival = next((self._by_id.get(key) for key in period.rivals), None)
        opposed = closer or (rival if verdict == Verdict.CONFLICTED else None)
        return Finding(
            verdict,
            reason_for(self._view, verdict, memory, self._at),
            memory,
            chain,
            replacement=chain[-1] if chain else None,
            reader=Reader.JUDGE,
            support=supporters[-1].judgement,
            opposition=opposed.judgement if opposed else None,
        )

    def _memory(self, period: Period) -> Version:
        return unstored.memory(self._view, [t.judgement for t in self._supporters(period)], period)

    def _heirs(
        self, closed: Period, periods: Sequence[Period]
    ) -> list[tuple[Testimony, Period | None]]:
        """What took its place, in turn, ending with what holds."""
        since = self._supporters(closed)[0].source.stated_at
        rivals = [
            (t[-1], p)
            for p in periods
            if p.claim != CLAIMED and p.trusted and (t := self._supporters(p))
        ]
        later = [
            (t, p) for t, p in rivals if t.source.stated_at >= since and p.valid.start <= self._at
        ]
        later.sort(key=lambda pair: as_stated(pair[0].source))
        holding = [pair for pair in later if not pair[1].revised and self._at in pair[1].valid]
        if holding:
            last = max(
                holding,
                key=lambda pair: (pair[0].source.stated_at, pair[0].judgement.scores.against),
            )
            return [*(pair for pair in later if pair not in holding), last]
        return []

    def _doubt(self, said: list[Testimony]) -> Testimony | None:
        heeded = [t for t in said if t.source.kind in HEEDED and self._trusts(t)] or said[:1]
        for doubt in reversed(self._against):
            later = as_stated(doubt.source) > as_stated(heeded[-1].source)
            if later and not doubt.firm and doubt.source.kind in HEEDED and self._trusts(doubt):
                dated = self._assertion(doubt)
                if (dated.valid_from or dated.valid_to or dated.stated_at) <= self._at:
                    return doubt
        return None

    def _withdrawals(self, said: list[Testimony]) -> Iterator[Assertion]:
        """Only once nothing else says it: one document's silence ends no other's word."""
        if all(t.withdrawn for t in said if self._trusts(t)) and (by := said[-1].withdrawn):
            source = by if isinstance(by, Source) else by.source
            ending = replace(_stated(source, digest("withdrawn", source.id)), stance=Stance.ENDS)
            if isinstance(by, Testimony):
                self._by_id[ending.id] = by
            last = max(t.source.stated_at for t in said)
            gone = (
                source.superseded_at if by is said[-1].source and isinstance(by, Source) else last
            )
            yield replace(
                ending,
                stated_at=max(source.stated_at, last, gone),
                stated_day_end=None,
                stance=Stance.DENIES if source.stated_at <= last else Stance.ENDS,
            )

    def _assertion(self, testimony: Testimony) -> Assertion:
        source, label = testimony.source, testimony.label
        stated = self._in_whose_name(testimony, _stated(source, digest(source.id, label)))
        self._by_id[stated.id] = testimony
        start, end = dates_of(self._hearing, testimony)
        stance = Stance.CHANGES if testimony.news else _STANCES.get(label, Stance.HOLDS)
        if label == Label.ENDS:
            return replace(stated, stance=stance, valid_to=start or end)
        if testimony.by_edition:
            start, end = max(start or source.stated_at, source.stated_at), None
        rival = replace(CLAIMED, value=digest(testimony.judgement.excerpt.text))
        claim = CLAIMED if label == Label.SAYS else rival
        return replace(stated, claim=claim, stance=stance, valid_from=start, valid_to=end)

    def _trusts(self, testimony: Testimony) -> bool:
        stated = self._in_whose_name(testimony, _stated(testimony.source, ""))
        return self._view.terms.policy.rank(stated) >= LOWEST_TRUSTED_RANK

    def _in_whose_name(self, testimony: Testimony, stated: Assertion) -> Assertion:
        """What a reviewer has approved is the reviewer's word, whoever said it first."""
        said = testimony.label == Label.SAYS and stored.approval(self._hearing, testimony.judgement)
        return replace(stated, kind=said.kind, author=said.author) if said else stated


def rank_of(view: View, source: Source) -> int:
    return view.terms.policy.rank(_stated(source, ""))


def dates_of(hearing: Hearing, testimony: Testimony) -> tuple[datetime | None, datetime | None]:
    """When its passage takes effect, and when it stops, if it says."""
    source, view, focus = testimony.source, hearing.view, testimony.judgement.excerpt.focus
    if testimony.judgement.model is None:
        return None, None
    stated = day_of(source.stated_at, view.zone)
    days = days_of(
        f"{focus.lead} {focus.text}",
        hearing.claim,
        stated,
        view.workspace.day_first,
        ending=testimony.label == Label.ENDS,
        event=source.kind != SourceKind.DOCUMENT,
    )

    def moment(day: date | None) -> datetime | None:
        return source.stated_at if day == stated else start_of(day, view.zone) if day else None

    return moment(days.start), moment(days.end)


def _stated(source: Source, id_: str) -> Assertion:
    return Assertion(
        id=id_,
        claim=CLAIMED,
        kind=source.kind,
        author=source.author,
        system=source.system,
        stated_at=source.stated_at,
        stated_day_end=source.stated_day_end,
    )
