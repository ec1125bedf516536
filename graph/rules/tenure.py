"""The working state of one period while its slot is being resolved."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field, replace
from datetime import datetime

from graph.claims import Claim, Stance
from graph.clocks import BEGINNING, FOREVER, TICK, Interval
from graph.policy import LOWEST_TRUSTED_RANK
from graph.rules.outcome import Rule
from graph.rules.statements import Origin, Statement


@dataclass(frozen=True, slots=True)
class Closure:
    """An ending or a revision, and the authority behind it."""

    at: datetime
    by: Statement
    rule: Rule | None
    """None for the end of a term, which the claim itself stated."""
    rank: int
    origins: frozenset[Origin]
    """Those who stated it at that rank. Only they can take it back as their own."""

    @classmethod
    def of(cls, statement: Statement, at: datetime, rule: Rule | None) -> "Closure":
        return cls(at, statement, rule, statement.rank, frozenset({statement.assertion.origin}))

    @property
    def trusted(self) -> bool:
        return self.rank >= LOWEST_TRUSTED_RANK

    def backed_by(self, other: "Closure") -> "Closure":
        if other.rank > self.rank:
            by = self.by if self.by.trusted else other.by
            return replace(self, by=by, rank=other.rank, origins=other.origins)
        if other.rank == self.rank:
            return replace(self, origins=self.origins | other.origins)
        return self


@dataclass(frozen=True, slots=True)
class Cut:
    """Time that one tenure gives up to another. It is kept apart so that it can be undone."""

    gap: Interval
    winner: "Tenure"
    closure: Closure
    delays: bool = False
    """Whether it puts the start off, not the end forward."""


@dataclass(eq=False, slots=True, kw_only=True)
class Tenure:
    """One claim from its start to its own end, less what it has given up to rivals."""

    founder: Statement
    start: datetime
    start_stated: bool
    ending: Closure | None = None
    has_term: bool = False
    """Whether the claim came with its end, as opposed to being ended afterwards."""
    departure: Closure | None = None
    withdrawal: Closure | None = None
    cuts: list[Cut] = field(default_factory=list)
    pieces: list[Interval] = field(default_factory=list)
    """When it holds, in order. There are several after an interruption."""

    support: list[Statement] = field(default_factory=list)
    voice: Statement
    """The first statement of its highest rank."""
    latest: Statement
    heard: dict[Origin, datetime] = field(default_factory=dict)
    first_stated: datetime
    corrected_at: datetime = BEGINNING
    announced: bool = False
    """Whether anyone gave it as a change or a correction."""

    # Dictionaries serve as sets with a fixed order.
    rivals: dict["Tenure", None] = field(default_factory=dict)
    companions: dict["Tenure", None] = field(default_factory=dict)
    """Rivals that were ruled to hold as well."""
    displaced: dict["Tenure", None] = field(default_factory=dict)
    replaced_by: "Tenure | None" = None
    successor: str | None = None

    @classmethod
    def founded_by(cls, statement: Statement) -> "Tenure":
        said, span = statement.assertion, statement.span
        tenure = cls(
            founder=statement,
            start=span.start,
            start_stated=said.valid_from is not None,
            ending=Closure.of(statement, span.end, None) if said.valid_to else None,
            has_term=said.valid_to is not None,
            voice=statement,
            latest=statement,
            first_stated=said.stated_at,
        )
        tenure.hear(statement)
        return tenure

    def hear(self, statement: Statement) -> None:
        self.support.append(statement)
        self.latest = statement
        self.heard[statement.assertion.origin] = statement.when
        self.announced |= statement.assertion.stance in (Stance.CHANGES, Stance.CORRECTS)
        if statement.rank > self.rank:
            self.voice = statement

    def take_dates(self, draft: "Tenure") -> None:
        self.start, self.start_stated = draft.start, draft.start_stated
        self.ending, self.has_term, self.cuts = draft.ending, draft.has_term, draft.cuts
        self.first_stated, self.corrected_at = draft.first_stated, draft.corrected_at
        self.announced = draft.announced

    @property
    def claim(self) -> Claim:
        return self.founder.claim

    @property
    def rank(self) -> int:
        return self.voice.rank

    @property
    def trusted(self) -> bool:
        return self.voice.trusted

    def is_safe_from(self, statement: Statement) -> bool:
        """Whether that source is untrusted, and below the claim or whoever ended it."""
        rank = max(self.rank, self.ending.rank) if self.ending else self.rank
        return not statement.trusted and statement.rank < rank

    @property
    def claimed(self) -> Interval:
        """Its own dates, whatever rivals say."""
        end = self.ending.at if self.ending else FOREVER
        return Interval(self.start, max(end, self.start + TICK))

    @property
    def end(self) -> datetime:
        return self.pieces[-1].end if self.pieces else self.start

    @property
    def bounded(self) -> bool:
        return self.start_stated and self.has_term

    @property
    def begun(self) -> datetime:
        """When it began, for the leave rule. A correction outlives any earlier departure."""
        return max(self.start if self.start_stated else self.first_stated, self.corrected_at)

    def piece_from(self, moment: datetime) -> Interval | None:
        """The piece that holds at that moment, or else the next."""
        index = bisect_right(self.pieces, moment, key=lambda piece: piece.end)
        return self.pieces[index] if index < len(self.pieces) else None

    def piece_before(self, moment: datetime) -> Interval | None:
        """The last piece to start before that moment."""
        index = bisect_left(self.pieces, moment, key=lambda piece: piece.start)
        return self.pieces[index - 1] if index else None

    def piece_at(self, moment: datetime) -> Interval | None:
        piece = self.piece_from(moment)
        return piece if piece and moment in piece else None

    def measure(self) -> None:
        self.pieces = [] if self.withdrawal else [self.claimed]
        if self.departure:
            self.give_up(Interval(self.departure.at))
        for cut in self.cuts:
            self.give_up(cut.gap)

    def give_up(self, gap: Interval) -> list[Interval]:
        """Take a gap out of the pieces, and return what that removed."""
        first = bisect_right(self.pieces, gap.start, key=lambda piece: piece.end)
        last = bisect_left(self.pieces, gap.end, key=lambda piece: piece.start)
        hit = self.pieces[first:last]
        if hit:
            rest = Interval(hit[0].start, gap.start), Interval(gap.end, hit[-1].end)
            self.pieces[first:last] = [piece for piece in rest if not piece.empty]
        return [Interval(max(p.start, gap.start), min(p.end, gap.end)) for p in hit]

    def closure_at(self, moment: datetime) -> Closure:
        """All that keeps it from holding at a moment after it ended, as one closure."""
        if self.withdrawal:
            return self.withdrawal
        own = [closure for closure in (self.ending, self.departure) if closure]
        closures = [closure for closure in own if closure.at <= moment]
        closures += [cut.closure for cut in self.cuts if moment in cut.gap]
        closures = closures or [*own, *(cut.closure for cut in self.cuts)]
        merged = min(closures, key=lambda closure: closure.at)
        for closure in closures:
            merged = merged.backed_by(closure)
        return merged
