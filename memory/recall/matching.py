"""Which of a question's terms each candidate has, and what each term is worth."""

import math
import re
from collections import Counter
from collections.abc import Collection
from functools import lru_cache

from graph.policy import Policy
from graph.store.search import UNSPACED
from graph.store.sketches import MemorySketch, Sketch
from memory.recall.question import Question
from memory.recall.words import terms_for, terms_in, words_in

Match = dict[str, float]
"""By term, how fully a text has it."""

IMPLIED = 0.85
AROUND = 0.6
"""For a word of the same source that the hit itself does not show."""
GREETED = 0.2
USUAL_LENGTH = 150
LENGTH_COST = 0.13
# Rarity is judged among the candidates, as if they came from this many texts. The index's own
# counts span every workspace.
TEXTS = 400

_IMPLIES = {
    "works_at": "work employer employ employee company job join staff",
    "reports_to": "report manager manage boss supervisor supervise",
    "leads": "lead leader head run charge",
    "owns": "own responsible charge handle manage look",
    "based_in": "based located location live office headquarters city",
    "member_of": "member team belong",
    "part_of": "part belong parent subsidiary",
    "customer_of": "customer client",
    "uses": "use vendor supplier supply provider tool",
    "MONEY": "cost price fee worth pay charge",
    "DECISION": "decide agree choose",
    "PREFERENCE": "prefer preference like favourite favorite",
    "ended": "leave end stop quit former previous",
}
_GREETING = re.compile(
    r"(?:\b(?i:hi|hey|hello|dear|thanks|thank you|congrats|wow),? +|, +)"
    r"[A-Z]\w+(?= *(?:[!,.?\n-]|$))"
)


class Matcher:
    def __init__(
        self,
        question: Question,
        sketches: Collection[Sketch],
        policy: Policy,
        ended: Collection[str],
    ) -> None:
        self._asked = question.emphasis
        self._policy = policy
        self._letters = [t for t in self._asked if len(t) == 1 and UNSPACED.match(t)]
        words = {s.id: (words_in(s.text), words_in(s.around), words_in(s.author)) for s in sketches}
        terms = terms_for(word for lists in words.values() for each in lists for word in each)
        self._terms = {word: term for word, term in terms.items() if term in self._asked}
        self._speakers = _speakers(question, {s.author for s in sketches})
        self.own = {s.id: self._match(s, *words[s.id][:2], s.id in ended) for s in sketches}
        counts = Counter(term for match in self.own.values() for term in match)
        self.weights = {
            t: self._asked[t] * math.log1p(TEXTS / (n + 0.5)) for t, n in counts.items()
        }

    def worth(self, match: Match) -> float:
        return sum(self.weights[term] * share for term, share in match.items())

    def names_author(self, sketch: Sketch) -> bool:
        return sketch.author in self._speakers

    def _match(self, sketch: Sketch, shown: list[str], around: list[str], ended: bool) -> Match:
        terms = self._terms
        match = {terms[word]: AROUND for word in around if word in terms}
        if isinstance(sketch, MemorySketch):
            for kind in (sketch.predicate, sketch.value_type, sketch.type, ended and "ended"):
                if kind:
                    match |= dict.fromkeys(self._implied(kind) & self._asked.keys(), IMPLIED)
        share = min(1 / (1 + LENGTH_COST * (len(sketch.text) / USUAL_LENGTH - 1)), 1.05)
        match |= {terms[word]: share for word in shown if word in terms}
        match |= {letter: share for letter in self._letters if letter in sketch.text}
        if self._speakers and not isinstance(sketch, MemorySketch):
            self._discount_greetings(sketch, match)
        if spoken := self._speakers.get(sketch.author):
            own = AROUND if isinstance(sketch, MemorySketch) else 1
            match |= {term: max(own, match.get(term, 0)) for term in spoken}
        return match

    def _discount_greetings(self, sketch: Sketch, match: Match) -> None:
        """ "Thanks, Ada!" says nothing about Ada."""
        if names := [t for terms in self._speakers.values() for t in terms if t in match]:
            said = set(map(self._terms.get, words_in(_GREETING.sub("", sketch.text))))
            match.update({term: GREETED for term in names if term not in said})

    def _implied(self, kind: str) -> frozenset[str]:
        if (predicate := self._policy.vocabulary.get(kind)) and predicate.phrases:
            return terms_in(" ".join((kind.replace("_", " "), *predicate.phrases)))
        return _built_in(kind) if kind in _IMPLIES else frozenset()


@lru_cache
def _built_in(kind: str) -> frozenset[str]:
    return terms_in(_IMPLIES[kind])


def _speakers(question: Question, authors: set[str]) -> dict[str, set[str]]:
    """The authors whom the question names, in full or by the start of a name, and by what terms."""
    capitalised = {word.lower() for word in re.findall(r"\b[A-Z]\w{2,}", question.text)}
    named = {}
    for author in authors:
        first, *others = words_in(author.partition("<")[0].partition("@")[0]) or [""]
        words = {
            w for w in question.terms if w == first or (w in capitalised and first.startswith(w))
        }
        if words := words | (
            question.terms.keys() & others if words else capitalised & set(others[-1:])
        ):
            named[author] = {question.terms[word] for word in words if word in question.terms}
    return named
