"""Puts a later word on the matter before the best hit. It orders hits, and ends no memory.

The background pass must be sure before it ends one. Here a fair chance is enough, since the
earlier hit still comes second.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from extraction.models.judge.pairs import Pair
from extraction.models.judge.running import Judge
from graph.claims import SourceKind, Stance
from graph.records import Evidence, Review, ReviewOutcome, Source
from graph.store import shortlisting
from graph.store.gathering import Search, passages_with
from graph.store.sketches import MemorySketch, PassageSketch, Sketch
from memory.recall.answering import is_plain_as_said
from memory.recall.hits import Scored, Signal
from memory.recall.question import Question
from memory.recall.sentences import passages_of
from memory.recall.words import terms_in, words_in
from memory.view import View

LOOKED_AT = 10
AKIN, CLOSE = 0.25, 0.5
"""Shares of the best hit's relevance."""
CLOSE_MESSAGE, MESSAGE, LONGER_TEXT = 0.3, 0.5, 0.8
"""How surely each must go against the best hit. Documents that differ are often on two things."""
FEWEST_SHARED = 3
MOST_FOLLOWING, MOST_JUDGED = 3, 4
LONGEST_MESSAGE, LONGEST_EARLIER = 400, 160
_HEEDED = (SourceKind.PERSON, SourceKind.DOCUMENT)
_SET_ASIDE = (ReviewOutcome.REJECTED, ReviewOutcome.OVERRULED)


class LaterWord:
    def __init__(self, view: View, search: Search, question: Question, judge: Judge | None) -> None:
        self.view, self.search, self.question, self.judge = view, search, question, judge
        self._messages: dict[str, str] = {}
        """By source, the words of the short messages that were looked at."""

    def first(self, scored: list[Scored]) -> list[Scored]:
        if not scored or self.question.windows or self.question.former:
            return scored
        scored = _led_by(self._restated(scored), scored)
        if self.judge and (source := self._opposing(self.judge, scored) or self._heir(scored)):
            return _led_by(self._hit_of(source, scored), scored)
        return scored

    def _later(self, scored: list[Scored]) -> Iterator[Scored]:
        best = scored[0]
        for one in scored[1:LOOKED_AT]:
            since = best.sketch.stated_at < one.sketch.stated_at <= self.view.valid_at
            if since and _holds(one) and one.relevance >= AKIN * best.relevance:
                yield one

    def _restated(self, scored: list[Scored]) -> Scored | None:
        """The last that has the best hit's very sentence, but for the answer."""
        said, asked = _words(scored[0].sketch), self.question.emphasis.keys()
        same = (
            one
            for one in self._later(scored)
            if _differ_in_one_place(said, _words(one.sketch))
            and asked & terms_in(said) == asked & terms_in(_words(one.sketch))
        )
        return max(same, key=lambda one: one.sketch.stated_at, default=None)

    def _opposing(self, judge: Judge, scored: list[Scored]) -> Source | None:
        """The last source that goes against the best hit."""
        best, hits = scored[0], dict[str, Scored]()
        for one in self._later(scored):
            hits.setdefault(one.sketch.source_id, one)
        sources = self._to_hear(best.sketch, list(hits))
        self._note_messages(sources)
        least = CLOSE * best.relevance
        close = {id_: _words(one.sketch) for id_, one in hits.items() if one.relevance >= least}
        texts = close | self._messages
        answers = self.question.may_be_answered_by
        heard = [s for s in sources if s.id in texts and answers(texts[s.id])][:MOST_JUDGED]
        given = judge([self._pair(s, texts[s.id], _words(best.sketch)) for s in heard])
        bars = {id_: CLOSE_MESSAGE if id_ in close else MESSAGE for id_ in self._messages}
        opposing = [
            source
            for source, scores in zip(heard, given, strict=True)
            if scores.against >= bars.get(source.id, LONGER_TEXT)
            and not self._is_ruled_on(source, best.sketch)
        ]
        return max(opposing, key=lambda source: source.stated_at, default=None)

    def _to_hear(self, best: Sketch, ids: list[str]) -> list[Source]:
        """The later hits' sources, and the next messages, which may share no word with the hit."""
        view = self.view
        view.expect("Source", [best.source_id, *ids])
        own, sources = view.source(best.source_id), [*filter(None, map(view.source, ids))]
        if own and not self.question.past:
            sources[1:1] = shortlisting.following(view.snapshot, own, MOST_FOLLOWING)
        later = (s for s in dict.fromkeys(sources) if best.stated_at < s.stated_at <= view.valid_at)
        return [s for s in later if s.kind in _HEEDED and not (s.structured or s.review_first)]

    def _note_messages(self, sources: list[Source]) -> None:
        """By their passages, which leave out what a mail only quotes."""
        spoken = [(s.id, "") for s in sources if s.kind == SourceKind.PERSON and not s.structured]
        for passage in passages_with(self.view.snapshot, spoken) if spoken else ():
            if len(passage.text) <= LONGEST_MESSAGE:
                self._messages[passage.source_id] = " ".join(passage.text.split())

    def _pair(self, source: Source, text: str, claim: str) -> Pair:
        if source.id not in self._messages:
            return Pair("", text, claim)
        before = shortlisting.preceding(self.view.snapshot, source)
        earlier = (s for s in before if s.stated_at < source.stated_at and s.scope == source.scope)
        last = max(earlier, key=lambda s: s.stated_at, default=None)
        answered = " ".join(last.text[:LONGEST_EARLIER].split()) if last else ""
        return Pair(source.author, text, claim, answered)

    def _is_ruled_on(self, source: Source, best: Sketch) -> bool:
        """Whether a reviewer has set its word aside, or the rules have let the best hit stand."""
        view, terms = self.view, self.view.terms
        reviews = view.snapshot.find(Review, "source_id", [source.id])
        if any(review.outcome in _SET_ASIDE for review in reviews):
            return True
        told = view.snapshot.find(Evidence, "source_id", [source.id])
        claims = (said.claim for said in told if said.stance not in (Stance.ENDS, Stance.DENIES))
        slots = {terms.policy.slot(terms.claim(claim)) for claim in claims}
        return isinstance(best, MemorySketch) and best.slot in slots

    def _heir(self, scored: list[Scored]) -> Source | None:
        """A message that the judge took to replace a memory. Any of its sentences may say how."""
        best, *others = scored
        if not isinstance(best.sketch, MemorySketch) or best.parts.get(Signal.STANDING, 0) <= 0:
            return None
        slots = {one.sketch.slot for one in others if isinstance(one.sketch, MemorySketch)}
        if best.sketch.slot in slots or not (source := self.view.source(best.sketch.source_id)):
            return None
        self._note_messages([source])
        return source

    def _hit_of(self, source: Source, scored: list[Scored]) -> Scored | None:
        """A message is given whole, since it is one thought."""
        own = next((one for one in scored if one.sketch.source_id == source.id), None)
        if source.id not in self._messages:
            return own
        for passage in passages_of(self.view, self.search, [(source.id, "")]):
            if not passage.spent or not (own or passage.outdated):
                return Scored(passage, dict(own.parts) if own else {}, own.relevance if own else 0)
        if not own or not isinstance(own.sketch, MemorySketch) or not _holds(own):
            return None
        return replace(own, as_said=is_plain_as_said(own.sketch, self.question.text))


def _led_by(later: Scored | None, scored: list[Scored]) -> list[Scored]:
    if later is None:
        return scored
    best, sketch = scored[0], later.sketch
    if (lift := best.score * 1.01 - later.score) > 0:
        later.parts[Signal.RECENCY] = later.parts.get(Signal.RECENCY, 0) + lift
    later.relevance = max(later.relevance, best.relevance)
    return [later, *(one for one in scored if not _is_within(one.sketch, sketch))]


def _holds(one: Scored) -> bool:
    return one.parts.get(Signal.STANDING, 0) >= 0


def _is_within(part: Sketch, whole: Sketch) -> bool:
    if isinstance(part, MemorySketch) and isinstance(whole, PassageSketch):
        return part.source_id == whole.source_id and part.claim_key in whole.claims
    return part.id == whole.id


def _words(sketch: Sketch) -> str:
    return sketch.wording if isinstance(sketch, MemorySketch) else sketch.text


def _differ_in_one_place(one: str, other: str) -> bool:
    """With at least half of the shorter sentence around that place."""
    a, b = words_in(one), words_in(other)
    head = _common_start(a, b)
    shared = head + _common_start(a[head:][::-1], b[head:][::-1])
    shorter = min(len(a), len(b))
    return max(shorter / 2, FEWEST_SHARED) <= shared < shorter


def _common_start(a: list[str], b: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, a, b)))
