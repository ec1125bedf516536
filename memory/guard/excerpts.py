"""Picks from a source the few passages that the judge is to read for a claim."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from heapq import nlargest
from itertools import pairwise
from operator import itemgetter

from extraction.candidates import Span
from extraction.models.embedding import embed
from extraction.models.judge.pairs import Pair
from extraction.statements.keeping import content_of
from extraction.statements.outline import LONGEST_PART, Statement
from extraction.statements.pages import Page
from extraction.vocabulary.lexicon import listed
from graph.claims import SourceKind
from graph.records import Source
from memory.guard.shortlist import Shortlist
from memory.recall.words import terms_in, words_in

MOST_EMBEDDED = 20
IN_CONTEXT = 0.6
"""What a word counts for in a heading, a lead-in or the sentence before."""
_LEANING = listed("statements", "leaning")
_SHORT = 6
_LONGEST_WINDOW = 280
_GAP = 12
_HEADING_ADDS = 0.1


@dataclass(frozen=True, slots=True)
class Excerpt:
    source: Source
    title: str
    focus: Statement
    beside: tuple[Statement, ...] = ()
    """What it leans on, or what completes it."""
    earlier: str = ""
    forwarded: bool = False
    relevance: float = 0.0

    @property
    def statements(self) -> list[Statement]:
        return sorted((self.focus, *self.beside), key=lambda line: line.span)

    @property
    def span(self) -> Span:
        first, *others = self.statements
        return Span(first.span.start, (others or [first])[-1].span.end)

    @property
    def text(self) -> str:
        return " ".join(f"{line.text} {line.under}".strip() for line in self.statements)

    @property
    def wording(self) -> str:
        """The source's own characters. What lies between two distant statements is left out."""
        lines = self.statements
        if all(b.span.start - a.span.end <= _GAP for a, b in pairwise(lines)):
            return self.span.of(self.source.text)
        return " … ".join(line.span.of(self.source.text) for line in lines)

    def pair(self, claim: str) -> Pair:
        spoken = self.source.kind == SourceKind.PERSON and not self.forwarded
        led = any(line.text == self.focus.lead for line in self.beside)
        author = self.source.author if spoken else ""
        context = self.focus.context(author, self.title, lead=not led)
        return Pair(context, self.text, claim, self.earlier)


class Excerpts:
    def __init__(self, shortlist: Shortlist, source: Source, claim: str) -> None:
        page, previous = shortlist.page(source), shortlist.previous(source)
        self.source, self.page, self._claim, self._terms = source, page, claim, shortlist.terms_in
        self._previous = shortlist.page(previous) if previous else None
        self._asked = terms_in(claim)
        self._lines = (*page.statements, *page.forwarded)
        self._own = {
            line: self._terms(f"{line.text} {line.under}") & self._asked for line in self._lines
        }
        self._before = dict(zip(self._lines[1:], self._lines, strict=False))
        counts = Counter(term for terms in self._own.values() for term in terms)
        self._weights = {term: 1 / math.log2(2 + counts[term] / 2) for term in self._asked}

    @cached_property
    def ranked(self) -> list[Excerpt]:
        """By the claim's words and by meaning, the best first."""
        found = self._relevances(self._best_by_words(), self._embedded)
        ranked = [replace(self.around(line), relevance=each) for line, each in found.items()]
        return sorted(ranked, key=lambda excerpt: -excerpt.relevance)

    def may_reach(self, relevance: float) -> bool:
        """By each line's vector without its heading, which the line's write has just made."""
        least, best = relevance - _HEADING_ADDS, self._best_by_words()
        hopeful = {line: share for line, share in best.items() if _relevance(1, share) >= relevance}
        return any(each >= least for each in self._relevances(hopeful, content_of).values())

    def _best_by_words(self) -> dict[Statement, float]:
        covered = [(line, self._coverage(line)) for line in self._lines]
        return dict(nlargest(MOST_EMBEDDED, covered, key=itemgetter(1)))

    def _relevances(
        self, covered: dict[Statement, float], text: Callable[[Statement], str]
    ) -> dict[Statement, float]:
        vectors = embed([self._claim, *map(text, covered)])
        alike = zip(covered, vectors[1:] @ vectors[0], strict=True)
        return {line: _relevance(float(cosine), covered[line]) for line, cosine in alike}

    @property
    def relevance(self) -> float:
        return self.ranked[0].relevance if self.ranked else 0.0

    def around(self, line: Statement) -> Excerpt:
        """With the sentence before it, or else the message before it, if it leans on that."""
        before, leans = self._before.get(line), _leans(line)
        near = before and (before.block == line.block or self.source.kind != SourceKind.DOCUMENT)
        beside = (before,) if before and near and leans and self._adds(before, [line]) else ()
        earlier = self._answered(line) if leans or self.page.quoted else ""
        return Excerpt(
            self.source, self.page.title, line, beside, earlier, line in self.page.forwarded
        )

    def window(self) -> list[Excerpt]:
        """The best passage with the sentences around it, since a message is often one thought."""
        best, lines = self.ranked[0], self.page.statements
        if best.forwarded:
            return []
        place, beside = lines.index(best.focus), list[Statement]()
        for other in (place + 1, place - 1, place + 2, place - 2):
            room = _LONGEST_WINDOW - sum(len(line.text) for line in (best.focus, *beside))
            if 0 <= other < len(lines) and len(lines[other].text) <= room:
                beside.append(lines[other])
        earlier = (
            best.earlier or self.around(min((best.focus, *beside), key=lambda s: s.span)).earlier
        )
        return (
            [replace(best, beside=tuple(beside), earlier=earlier)]
            if set(beside) - set(best.beside)
            else []
        )

    def at(self, span: Span) -> list[Excerpt]:
        """The first statement that a span meets: alone, and with what has more of the claim."""
        met = [line for line in self.page.statements if line.span.meets(span)]
        return [e for own in map(self.around, met[:1]) for e in (own, self.completed(own)) if e]

    def completed(self, excerpt: Excerpt) -> Excerpt | None:
        """With the statement that has most of the claim's words that it lacks."""
        others = [e.focus for e in self.ranked if _may_join(e.focus, excerpt)]

        def gain(line: Statement) -> float:
            same = line.headings == excerpt.focus.headings
            beside = (
                line is self._before.get(excerpt.focus) or self._before.get(line) is excerpt.focus
            )
            return self._adds(line, excerpt.statements) * (0.4 + 0.4 * same + 0.4 * beside)

        best = max((o for o in others if o not in self.page.forwarded), key=gain, default=None)
        return (
            replace(excerpt, beside=(*excerpt.beside, best)) if best and gain(best) >= 0.6 else None
        )

    def share_of_words(self, excerpt: Excerpt) -> float:
        """Of the claim's, that the judge is shown. Those that are rare in the source count more."""
        shown = terms_in(excerpt.pair("").texts[0]) & self._asked
        whole = sum(self._weights.values())
        return sum(self._weights[term] for term in shown) / whole if whole else 1.0

    def _context(self, line: Statement) -> frozenset[str]:
        author = self.source.author if self.source.kind == SourceKind.PERSON else ""
        return (
            self._terms(" ".join((author, self.page.title, *line.headings, line.lead)))
            & self._asked
        )

    def _adds(self, line: Statement, lines: Sequence[Statement]) -> float:
        had = self._context(lines[-1]).union(*(self._own[other] for other in lines))
        return sum(self._weights[term] for term in self._own[line] - had)

    def _coverage(self, line: Statement) -> float:
        before = self._before.get(line)
        around = self._context(line) | (self._own[before] if before and _leans(line) else set())
        shares = dict.fromkeys(around, IN_CONTEXT) | dict.fromkeys(self._own[line], 1.0)
        found = sum(self._weights[term] * share for term, share in shares.items())
        return found / (sum(self._weights.values()) or 1)

    def _embedded(self, line: Statement) -> str:
        above = line.lead[-LONGEST_PART:] or "".join(line.headings[-1:]) or self.page.title
        return f"{above}: {line.text}" if above else line.text

    def _answered(self, line: Statement) -> str:
        """A quoted mail's sentence on the claim. Unquoted, only what names nothing new answers."""
        said = self.page.quoted
        if not said and self._previous and not _names_other(line.text, self._previous):
            said = tuple(other.text for other in self._previous.statements)
        shared = {text: len(terms_in(text) & self._asked) for text in reversed(said)}
        best = max(shared, key=shared.__getitem__, default="")
        return best if best and shared[best] else ""


def _relevance(cosine: float, coverage: float) -> float:
    return 0.55 * cosine + 0.45 * coverage


def _may_join(line: Statement, excerpt: Excerpt) -> bool:
    """Two rows, or two items with figures, are alternatives: joined, the judge mixes them up."""
    focus = excerpt.focus
    siblings = line.lead == focus.lead and line.block != focus.block
    figures = all(re.search(r"\d", each.text) for each in (line, focus))
    return line not in excerpt.statements and not (siblings and (figures or line.row))


def _leans(line: Statement) -> bool:
    words = words_in(line.text)
    return len(words) <= _SHORT or not _LEANING.isdisjoint(words[:8])


def _names_other(text: str, page: Page) -> bool:
    said = " ".join(line.text for line in page.statements).lower()
    return any(name.lower() not in said for name in re.findall(r"\b[A-Z][a-z]+ [A-Z]\w+", text))
