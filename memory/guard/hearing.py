"""Asks the judge what each shortlisted source says of one claim."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from extraction.candidates import Span
from extraction.checking.glosses import glossed
from extraction.checking.vetoes import is_ambiguous, vetoed, with_rival_figures
from extraction.models.judge.pairs import AGAINST, Label, Pair, Scores
from extraction.models.judge.running import Judge
from extraction.statements.outline import Statement
from extraction.vocabulary.lexicon import pattern
from graph.claims import SourceKind
from graph.clocks import day_of
from graph.records import Review, Source
from memory.guard import bars, overrules
from memory.guard.excerpts import Excerpt, Excerpts
from memory.guard.shortlist import Shortlist
from memory.recall.words import words_in

_NEWS = pattern("statements", "news")
LEAST_RELEVANT = 0.2
PER_SOURCE = 3
NEARLY_BEST = 0.7
"""A source's other passages are read if they have this share of its best one's relevance."""


@dataclass(frozen=True, slots=True)
class Judgement:
    excerpt: Excerpt
    scores: Scores
    model: str | None
    """None for a claim that was given field by field, which needs no judge to say itself."""
    rival_figure: bool = False
    """Whether the passage says the claim once its own figure is put in."""
    claim: str = ""
    overrule: Review | None = None
    """The review that gave the scores, if the judge did not."""

    @classmethod
    def certain(cls, excerpt: Excerpt) -> "Judgement":
        """That a passage says what it is stored as."""
        return cls(excerpt, Scores.certain(Label.SAYS), None)

    @property
    def source(self) -> Source:
        return self.excerpt.source

    @property
    def label(self) -> Label:
        """The three ways of going against a claim count together."""
        scores = self.scores
        if scores.against > max(scores.says, scores.of(Label.UNRELATED)):
            return max(AGAINST, key=scores.of)
        return max((Label.SAYS, Label.UNRELATED), key=scores.of)

    @property
    def score(self) -> float:
        return self.scores.against if self.label in AGAINST else self.scores.of(self.label)

    @property
    def is_news(self) -> bool:
        """Whether what goes against the claim tells of a change."""
        return self.is_announced or 2 * self.scores.change >= self.scores.against

    @property
    def is_announced(self) -> bool:
        """Whether it is a message with a word for change, such as "now" or "instead"."""
        spoken = self.source.kind != SourceKind.DOCUMENT
        return spoken and bool(_NEWS.search(self.excerpt.focus.text))


class Hearing:
    def __init__(self, shortlist: Shortlist, judge: Judge, claim: str) -> None:
        self.shortlist, self.view, self.claim = shortlist, shortlist.view, claim
        self._judge = judge
        self._excerpts: dict[str, Excerpts] = {}
        self.heard: dict[str, list[Judgement]] = {}
        """By source."""
        self.agreed: dict[str, float] = {}
        """A lower bar, for the sources in which the rules found the claim too."""

    def about(self, claim: str) -> "Hearing":
        return Hearing(self.shortlist, self._judge, claim)

    def bar(self, source: Source) -> float:
        usual = bars.DOCUMENT_SAYS if source.kind == SourceKind.DOCUMENT else bars.SAYS
        return self.agreed.get(source.id) or usual

    def take_as_said(self, source: Source) -> None:
        whole = Statement(Span(0, len(source.text)), source.text)
        self.excerpts(source)
        self.heard[source.id] = [Judgement.certain(Excerpt(source, "", whole))]

    def may_mean_another(self, judgement: Judgement) -> bool:
        """Whether it gives only a first name, which someone in another source has too."""
        others = (each.source.text for each in self._excerpts.values())
        source = judgement.source
        return source.id not in self.agreed and is_ambiguous(self.claim, source.text, others)

    def may_say(self, judgement: Judgement) -> bool:
        return judgement.scores.says >= min(bars.MAY_SAY, self.bar(judgement.source))

    def excerpts(self, source: Source) -> Excerpts:
        if source.id not in self._excerpts:
            self._excerpts[source.id] = Excerpts(self.shortlist, source, self.claim)
        return self._excerpts[source.id]

    def scores(self, pairs: Sequence[Pair], source: Source) -> list[Scores]:
        return self._scores([(pair, source) for pair in pairs])

    def _scores(self, asked: Sequence[tuple[Pair, Source]]) -> list[Scores]:
        """Dates in a pair are read from the day on which its source was stated."""
        zone, day_first = self.view.zone, self.view.workspace.day_first
        days = [day_of(source.stated_at, zone) for _, source in asked]
        pairs = [glossed(pair, day, day_first) for (pair, _), day in zip(asked, days, strict=True)]
        given = zip(pairs, self._judge(pairs), days, strict=True)
        return [vetoed(pair, scores, day, day_first) for pair, scores, day in given]

    def ask(self, excerpts: Sequence[Excerpt], claim: str | None = None) -> list[Judgement]:
        given = self._scores([(e.pair(claim or self.claim), e.source) for e in excerpts])
        return [self._judgement(*e, claim or self.claim) for e in zip(excerpts, given, strict=True)]

    def _judgement(self, excerpt: Excerpt, scores: Scores, claim: str) -> Judgement:
        review = overrules.overrule_of(self.shortlist, excerpt, claim)
        if review:
            scores = overrules.scores_of(review)
        elif claim == self.claim and excerpt.source.kind == SourceKind.DOCUMENT:
            scores = scores.tilted(self._by_words(excerpt))
        return Judgement(excerpt, scores, self._judge.name, claim=claim, overrule=review)

    def _by_words(self, excerpt: Excerpt) -> float:
        if words_in(excerpt.focus.text) == words_in(self.claim):
            return bars.WORD_FOR_WORD
        share = self.excerpts(excerpt.source).share_of_words(excerpt)
        return math.exp(bars.WORDS_WEIGHT * (share - bars.USUAL_WORDS))

    def likeliest(
        self, sources: Iterable[Source], most: int, least: float = LEAST_RELEVANT
    ) -> list[Source]:
        """Those not yet heard. Sources that repeat the same words count as one."""
        ranked = [
            self.excerpts(s) for s in {s.id: s for s in sources}.values() if s.id not in self.heard
        ]
        ranked = sorted((e for e in ranked if e.ranked and e.relevance >= least), key=_best_first)
        texts = list(dict.fromkeys(e.ranked[0].focus.text for e in ranked))[:most]
        return [e.source for e in ranked if e.ranked[0].focus.text in texts]

    def hear(self, sources: Iterable[Source]) -> None:
        """Each source's best passage, then its next best where that did not settle it."""
        fresh = [
            self.excerpts(s) for s in {s.id: s for s in sources}.values() if s.id not in self.heard
        ]
        self.heard |= {each.source.id: [] for each in fresh}
        self._note([excerpt for each in fresh for excerpt in each.ranked[:1]])
        self._note([excerpt for each in fresh for excerpt in self._next_best(each)])
        spoken = (each for each in fresh if each.source.kind != SourceKind.DOCUMENT)
        self._note([whole for each in spoken if self._is_open(each) for whole in each.window()])
        self._note([alone for each in fresh for alone in self._without_question(each)])
        unsettled = (each for each in fresh if self._is_open(each))
        self._note(list(filter(None, (each.completed(self._closest(each)) for each in unsettled))))

    def with_own_figure(self, judgement: Judgement) -> Judgement:
        """The judge knows better what a passage says than what it rules out.

        So a passage that says the claim with another figure goes against it more than it seemed to.
        """
        day = day_of(judgement.source.stated_at, self.view.zone)
        excerpt, day_first = judgement.excerpt, self.view.workspace.day_first
        claims = with_rival_figures(self.claim, excerpt.text, day, day_first)
        asked = self.scores([excerpt.pair(claim) for claim in claims], excerpt.source)
        said = max((scores.says for scores in asked), default=0)
        if said < bars.SAYS or judgement.overrule:
            return judgement
        return replace(
            judgement,
            scores=judgement.scores.raised(said * judgement.scores.against**bars.RIVAL_POWER),
            rival_figure=True,
        )

    def saying(self, source: Source) -> Judgement | None:
        own = (j for j in self.heard.get(source.id, ()) if not j.excerpt.forwarded)
        return max(own, key=lambda judgement: judgement.scores.says, default=None)

    def opposing(self, source: Source) -> Judgement | None:
        heard = self.heard.get(source.id, ())
        return max(heard, key=lambda judgement: judgement.scores.against, default=None)

    def supporters(self) -> list[Judgement]:
        found = (self.saying(self._excerpts[id_].source) for id_ in self.heard)
        return [each for each in found if each and self.may_say(each)]

    @property
    def sources(self) -> list[Source]:
        return [self._excerpts[id_].source for id_ in self.heard]

    def _note(self, excerpts: Sequence[Excerpt]) -> None:
        for judgement in self.ask(excerpts):
            self.heard[judgement.source.id].append(judgement)

    def _next_best(self, each: Excerpts) -> list[Excerpt]:
        said = self.saying(each.source)
        others = [
            e for e in each.ranked[1:PER_SOURCE] if e.relevance >= NEARLY_BEST * each.relevance
        ]
        if each.source.kind == SourceKind.DOCUMENT:
            return [] if said and said.scores.says >= bars.SAYS else others
        # A message may take back its own words, and its short answer has few words to be found by.
        return list(dict.fromkeys([*others, *(e for e in each.ranked[1:PER_SOURCE] if e.earlier)]))

    def _without_question(self, each: Excerpts) -> list[Excerpt]:
        """What it was taken to answer may only cloud a message that stands alone."""
        opposed = self.opposing(each.source)
        unsure = opposed and bars.DOUBT <= opposed.scores.against < bars.AGAINST
        excerpt = opposed.excerpt if opposed and unsure else None
        return [replace(excerpt, earlier="")] if excerpt and excerpt.earlier else []

    def _is_open(self, each: Excerpts) -> bool:
        said, opposed = self.saying(each.source), self.opposing(each.source)
        return bool(
            said
            and opposed
            and said.scores.says < bars.SAYS
            and opposed.scores.against < bars.AGAINST
        )

    def _closest(self, each: Excerpts) -> Excerpt:
        said = self.saying(each.source)
        return said.excerpt if said and said.scores.says >= bars.SOUND else each.ranked[0]


def _best_first(each: Excerpts) -> tuple[float, float]:
    return -round(each.relevance, 2), -each.source.stated_at.timestamp()
