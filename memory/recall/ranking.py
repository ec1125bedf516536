"""Scores candidates against a question. docs/recall.md explains each signal."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

from graph.clocks import BEGINNING, FOREVER, TICK, Interval
from graph.store.gathering import Pool
from graph.store.sketches import MOST_SUPPORTS, MemorySketch, PassageSketch, Sketch
from graph.terms import Terms
from memory.recall.answering import Answers, Rerank, read_answers
from memory.recall.folding import once_each
from memory.recall.hits import Scored, Signal
from memory.recall.matching import AROUND, Match, Matcher
from memory.recall.question import TELLS_WHEN, Form, Question, days_between

# The best match by words scores 1. These are added to that.
MEANING = 2.8
"""For each unit of cosine above that of the last candidate."""
UNRELATED = 0.2
"""The cosine from which meaning counts when there are few candidates."""
AKIN = 0.3
"""The cosine from which meaning alone shows that the question is about something known."""
BEFORE_TERMS, AFTER_TERMS, BRIDGE_TERMS = 0.6, 0.3, 0.6
"""What a term counts for when only the turn before, the turn after or a relationship has it."""
BEFORE, TWO_BEFORE, AFTER, IN_THREAD = 0.15, 0.1, 0.1, 0.2
"""The share that a passage takes of other passages' scores."""
SAID_IN = 0.5
"""The share that a memory takes of the score of a passage that gave it."""
REST_MEANING = 0.4
"""The least share of a passage's meaning that it keeps when part of it is outdated."""
RERANKED, NO_ANSWER = 0.1, -10
"""For each unit of the reranker's log odds above those at which it sees no answer."""
UNANSWERED = -8
"""With no better odds than these, a stray word or a likeness of meaning is no match."""
DATE = 0.7
DATE_SLACK_DAYS = 7

# These are shares of a candidate's relevance, so that they cannot lift what is beside the point.
AUTHOR = 0.5
ENTITY = 0.5
ANSWER = 0.15
READ = 0.15
ENDED, NOT_BEGUN, UNTRUSTED = -0.45, -0.35, -0.3
SUBSTANCE = 0.08
RECENCY, RECENCY_HALF_LIFE = 0.15, timedelta(days=180)
CONFIRMATION = 0.04
USE, MOST_DOUBLINGS = 0.004, 10
SAME_SLOT, SAME_SOURCE = 0.3, 0.7
"""What is left of a score for each better ended rival but one, and after a hit from its source."""

_AMOUNTS = ("MONEY", "NUMBER", "PERCENTAGE")


class Ranking:
    def __init__(
        self,
        question: Question,
        pool: Pool,
        terms: Terms,
        valid_at: datetime,
        today: datetime,
        floor: float | None,
    ) -> None:
        """`floor` is the cosine below which nothing was fetched, if the search was cut."""
        self.question, self.pool, self.terms = question, pool, terms
        self.today, self.valid_at = today, valid_at
        self.floor = UNRELATED if floor is None else floor
        self.memories = [s for s in pool.sketches.values() if isinstance(s, MemorySketch)]
        self.passages = [s for s in pool.sketches.values() if isinstance(s, PassageSketch)]
        self.named = {terms.survivor(id_): key for id_, key in pool.named.items()}
        ended = {memory.id for memory in self.memories if memory.valid_to <= valid_at}
        self.matcher = Matcher(question, pool.sketches.values(), terms.policy, ended)
        self.best = max(map(self.matcher.worth, self.matcher.own.values()), default=0) or 1
        self.parts = {id_: self._direct(sketch) for id_, sketch in pool.sketches.items()}
        self.direct = {id_: sum(parts.values()) for id_, parts in self.parts.items()}
        self.answers = Answers()

    def scored(self, rerank: Rerank | None = None, *, memories: bool = False) -> list[Scored]:
        """The best first, and each sentence once. With `memories`, every memory and no passage."""
        self._share_in_threads()
        self._share_with_memories()
        self._share_with_neighbours()
        scored = list(map(self._finish, (*self.memories, *filter(self._is_wanted, self.passages))))
        if rerank:
            self.answers = read_answers(rerank, self.question.text, self.pool, scored)
        for one in scored:
            self._weigh(one)
        self._lift_holders(scored)
        scored.sort(key=_best_first)
        if memories:
            kept = [one for one in scored if isinstance(one.sketch, MemorySketch)]
        else:
            kept = list(once_each(scored, self.question.emphasis))
        return sorted(self._varied(kept), key=_best_first)

    def anything_matches(self) -> bool:
        """The vector index gives its nearest texts however far off they are."""
        if self.named or self.question.windows:
            return True
        most = max(map(len, self.matcher.own.values()), default=0)
        odds = max(self.answers.odds.values(), default=0)
        if self.question.open and odds < UNANSWERED and 2 * most < len(self.question.emphasis):
            return False
        return most > 0 or max(self.pool.similarity.values(), default=0) >= AKIN

    def _direct(self, sketch: Sketch) -> dict[Signal, float]:
        words = self.matcher.worth(self.matcher.own[sketch.id]) / self.best
        meaning = MEANING * max(self.pool.similarity.get(sketch.id, -1) - self.floor, 0)
        if isinstance(sketch, PassageSketch) and sketch.outdated:
            # Its vector is of the whole passage.
            meaning *= min(REST_MEANING + len(sketch.text) / max(len(sketch.around), 1), 1)
        return {Signal.WORDS: words, Signal.MEANING: meaning}

    def _is_wanted(self, passage: PassageSketch) -> bool:
        """Not if it matches only by what no longer holds."""
        shares = self.matcher.own[passage.id].values()
        return not (passage.outdated and shares and max(shares) <= AROUND)

    def _misleads(self, passage: PassageSketch) -> bool:
        """Whether the question has a word that only its outdated part has."""
        return bool(passage.outdated) and AROUND in self.matcher.own[passage.id].values()

    def _gain(self, id_: str, others: list[tuple[str, float]]) -> float:
        """What the terms that only others have would add."""
        own = self.matcher.own[id_]
        gained: Match = {}
        for other, weight in others:
            for term, share in self.matcher.own.get(other, {}).items():
                gained[term] = max(gained.get(term, 0), weight * share - own.get(term, 0))
        return self.matcher.worth(gained) / self.best

    def _share_in_threads(self) -> None:
        previous, direct = self.pool.previous, self.direct
        following = {before: id_ for id_, before in previous.items()}
        best: dict[str | None, float] = defaultdict(float)
        for passage in self.passages:
            best[passage.thread] = max(best[passage.thread], direct[passage.id])
        for passage in self.passages:
            if passage.thread:
                before, after = previous.get(passage.id, ""), following.get(passage.id, "")
                self.parts[passage.id][Signal.THREAD] = (
                    self._gain(passage.id, [(before, BEFORE_TERMS), (after, AFTER_TERMS)])
                    + BEFORE * direct.get(before, 0)
                    + TWO_BEFORE * direct.get(previous.get(before, ""), 0)
                    + AFTER * direct.get(after, 0)
                    + IN_THREAD * best[passage.thread]
                )

    def _share_with_memories(self) -> None:
        """A memory has the surroundings of the passage that gave it."""
        shares: dict[str, float] = defaultdict(float)
        said: dict[str, float] = defaultdict(float)
        for passage in self.passages:
            share = 1 if passage.spent and not passage.outdated else SAID_IN
            for key in passage.claims:
                shares[key] = max(shares[key], self.parts[passage.id].get(Signal.THREAD, 0))
                said[key] = max(said[key], share * self.direct[passage.id])
        for memory in self.memories:
            if memory.claim_key in said:
                borrowed = max(said[memory.claim_key] - self.direct[memory.id], 0)
                self.parts[memory.id][Signal.THREAD] = shares[memory.claim_key] + borrowed

    def _share_with_neighbours(self) -> None:
        bridges: dict[str, list[str]] = defaultdict(list)
        for memory in self.memories:
            if memory.object and self._is_named(memory) and self._standing(memory) == 0:
                for end in self._parties(memory) - self.named.keys():
                    bridges[end].append(memory.id)
        for memory in self.memories if bridges else ():
            if not self._is_named(memory):
                own = self.matcher.own
                near = [
                    (bridge, BRIDGE_TERMS)
                    for end in self._parties(memory)
                    for bridge in bridges.get(end, ())
                    if own[memory.id].keys() - own[bridge].keys()
                ]
                self.parts[memory.id][Signal.NEIGHBOUR] = self._gain(memory.id, near)

    def _parties(self, memory: MemorySketch) -> set[str]:
        return set(map(self.terms.survivor, filter(None, (memory.subject, memory.object))))

    def _is_named(self, memory: MemorySketch) -> bool:
        ids = (memory.subject, memory.object, *memory.about)
        return any(id_ and self.terms.survivor(id_) in self.named for id_ in ids)

    def _finish(self, sketch: Sketch) -> Scored:
        parts = self.parts[sketch.id]
        if isinstance(sketch, MemorySketch):
            parts[Signal.ENTITY] = self._by_other_name(sketch)
        base = sum(parts.values())
        for signal, share in self._fit(sketch):
            parts[signal] = parts.get(signal, 0) + share * base
        parts[Signal.DATE] = DATE * self._timeliness(sketch) * min(0.3 + base, 1)
        return Scored(sketch, parts, sum(parts.values()))

    def _weigh(self, one: Scored) -> None:
        parts = one.parts
        answers = RERANKED * max(self.answers.odds.get(one.sketch.id, NO_ANSWER) - NO_ANSWER, 0)
        parts[Signal.ANSWER] += answers
        one.relevance += answers
        one.as_said = one.sketch.id in self.answers.better_as_said
        parts |= {signal: share * one.relevance for signal, share in self._merit(one.sketch)}
        one.parts = {signal: part for signal, part in parts.items() if part}

    def _by_other_name(self, memory: MemorySketch) -> float:
        """The words of an alias count as if the memory had them."""
        own, weights = self.matcher.own[memory.id], self.matcher.weights
        words = (w for id_ in self._parties(memory) for w in self.named.get(id_, "").split())
        missing = set(map(self.question.terms.get, words)) - own.keys() - {None}
        return min(sum(weights.get(term or "", self.best) for term in missing) / self.best, 1)

    def _fit(self, sketch: Sketch) -> Iterator[tuple[Signal, float]]:
        spoke = self.matcher.names_author(sketch)
        if isinstance(sketch, MemorySketch):
            named = self._is_named(sketch)
            yield Signal.ENTITY, ENTITY * named
            yield Signal.AUTHOR, AUTHOR * (spoke and not named)
            yield Signal.ANSWER, READ + ANSWER * self._answers(sketch)
            return
        yield Signal.AUTHOR, AUTHOR * spoke
        if not spoke and self.named:
            own, terms = self.matcher.own[sketch.id], self.question.terms
            shares = (own.get(terms.get(key.split()[0], ""), 0) for key in self.named.values())
            yield Signal.ENTITY, ENTITY * (max(shares) > 0.7)
        tells = self.question.form == Form.WHEN and TELLS_WHEN.search(sketch.text)
        substance = SUBSTANCE * math.log(min(max(len(sketch.text), 40), 400) / 150)
        yield Signal.ANSWER, ANSWER * (bool(tells) - sketch.text.endswith("?") / 2) + substance

    def _answers(self, memory: MemorySketch) -> float:
        """Whether it gives the kind of thing that is asked for."""
        match self.question.form:
            case Form.WHEN:
                return memory.value_type in ("DATE", "TIME")
            case Form.AMOUNT:
                return memory.value_type in _AMOUNTS
            case Form.WHERE:
                return memory.predicate in ("based_in", "works_at") or memory.value_type == "PLACE"
            case Form.WHO if memory.object:
                return 1 if self._points_the_way_asked(memory) else 0
            case Form.WHO:
                return memory.value_type in ("NAME", "TEXT")
        return 0

    def _points_the_way_asked(self, memory: MemorySketch) -> bool:
        """ "Who does Ada report to?" names the subject; "Who reports to Ada?" the object."""
        text = self.question.text.lower()
        of_subject = re.match(r"\W*who(?:m?\s+(?:does|did|do)\b|.*\w['’]s\b)", text)
        other_end = memory.object if of_subject else memory.subject
        return self.terms.survivor(other_end or "") not in self.named

    def _timeliness(self, sketch: Sketch) -> float:
        best = 0.0
        for window in self.question.windows:
            days = days_between(sketch.stated_at, window)
            # People tell of a thing some days after it, more often than before.
            fit = math.exp(-max(days, -2 * days) / DATE_SLACK_DAYS)
            if isinstance(sketch, MemorySketch):
                valid = Interval(sketch.valid_from, sketch.valid_to)
                dated = valid != Interval()
                fit = max(fit, 0.8 if dated else 0.5) if valid.overlaps(window) else 0
            is_open = window.start == BEGINNING or window.end == FOREVER
            best = max(best, fit / 2 if is_open else fit)
        return best

    def _standing(self, memory: MemorySketch) -> float:
        valid = Interval(memory.valid_from, memory.valid_to)
        asked = [self._moments_of(window) for window in self.question.windows]
        if self.question.former and not asked:
            return 0 if valid.end <= self.valid_at else ENDED / 2
        if any(map(valid.overlaps, asked or [Interval(self.valid_at, self.valid_at + TICK)])):
            return 0
        return NOT_BEGUN if self.valid_at < valid.start else ENDED

    def _moments_of(self, window: Interval) -> Interval:
        """ "Before June" asks what held just before it, and "since June" what has held since."""
        if window.start == BEGINNING:
            return Interval(window.end - TICK, window.end)
        if window.end == FOREVER:
            return Interval(
                window.start + timedelta(days=1),
                max(self.valid_at, window.start) + timedelta(days=2),
            )
        return window

    def _merit(self, sketch: Sketch) -> Iterator[tuple[Signal, float]]:
        standing = 0 if sketch.trusted else UNTRUSTED
        if not self.question.windows:
            age = max(self.today - sketch.stated_at, timedelta()) / RECENCY_HALF_LIFE
            yield Signal.RECENCY, RECENCY * 0.5**age
        if isinstance(sketch, MemorySketch):
            standing += self._standing(sketch)
            yield Signal.CONFIRMATION, CONFIRMATION * min(math.log2(_origins(sketch)), 3)
            yield Signal.USE, USE * min(sketch.doublings, MOST_DOUBLINGS)
        elif isinstance(sketch, PassageSketch) and self._misleads(sketch):
            standing += ENDED
        yield Signal.STANDING, standing

    def _lift_holders(self, scored: list[Scored]) -> None:
        """However well an ended memory matches, what holds in its place comes before it."""
        heirs = {m.claim_key: m.successor for m in self.memories if self._standing(m) == ENDED}
        over: dict[str, float] = defaultdict(float)
        for one in scored:
            for place in self._vacated(one.sketch, heirs):
                over[place] = max(over[place], one.score * 1.01)
        for one in scored:
            if isinstance(memory := one.sketch, MemorySketch):
                lift = max(over[memory.slot], over[memory.claim_key]) - one.score
                if lift > 0 and self._standing(memory) == 0:
                    one.parts[Signal.STANDING] = one.parts.get(Signal.STANDING, 0) + lift

    def _vacated(self, sketch: Sketch, heirs: dict[str, str | None]) -> list[str]:
        """The slot that an ended memory has left, and the keys of the claims that followed it."""
        if not isinstance(sketch, MemorySketch) or self._standing(sketch) != ENDED:
            return []
        places, key = [sketch.slot], sketch.successor
        while key and key not in places:
            places.append(key)
            key = heirs.get(key)
        return places

    def _varied(self, scored: Iterable[Scored]) -> Iterator[Scored]:
        seen: Counter[tuple[str, str]] = Counter()
        for one in scored:
            sketch, left = one.sketch, 1.0
            if isinstance(sketch, MemorySketch) and self._standing(sketch) < 0:
                left = SAME_SLOT ** max(seen["slot", sketch.slot] - 1, 0)
                seen["slot", sketch.slot] += 1
            if seen["source", sketch.source_id]:
                left *= SAME_SOURCE
            seen["source", sketch.source_id] += 1
            if left < 1:
                one.parts[Signal.REPETITION] = (left - 1) * one.score
            yield one


def _origins(memory: MemorySketch) -> int:
    return MOST_SUPPORTS // 4 if memory.origins is None else max(memory.origins, 1)


def _best_first(one: Scored) -> tuple[float, timedelta, str]:
    return -one.score, FOREVER - one.sketch.stated_at, one.sketch.id
