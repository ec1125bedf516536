"""Has the reranker read the question beside each of the best candidates."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from heapq import nlargest

from graph.policy import STATEMENT
from graph.store.gathering import Pool
from graph.store.sketches import MemorySketch, PassageSketch, Sketch
from memory.recall.hits import Scored
from memory.recall.words import terms_in

Rerank = Callable[[str, Sequence[str]], list[float]]

DEPTH = 30
"""How many candidates it reads."""
SENTENCE_DEPTH = 10
"""Of so many it also reads the sentence that a claim was taken from."""
CLEARER = 1.0
"""The log odds by which that sentence must answer better, to be shown in the claim's place."""
LONGEST_QUESTION = 300
"""Anything longer is pasted text, which it was not trained on."""
_NAME = re.compile(r"\b[A-Z]\w+")
_PERSON = re.compile(
    r"\b(?:i|me|my|mine|yours?|you|s?he|hi[ms]|hers?|they|them|it)\b", re.IGNORECASE
)
_LAST_QUESTION = re.compile(r"[^.!?\n]{1,150}\?(?=[^?]{0,150}$)")


@dataclass(frozen=True, slots=True)
class Answers:
    odds: dict[str, float] = field(default_factory=dict)
    """By id, the log odds that a candidate answers the question."""
    better_as_said: frozenset[str] = frozenset()
    """The claims that have lost some of the answer which their sentence gives."""


def read_answers(rerank: Rerank, question: str, pool: Pool, scored: Iterable[Scored]) -> Answers:
    if len(question) > LONGEST_QUESTION:
        return Answers()
    shown = (s for s in scored if not (isinstance(s.sketch, PassageSketch) and s.sketch.spent))
    best = [one.sketch for one in nlargest(DEPTH, shown, key=lambda s: (s.relevance, s.sketch.id))]
    memories = (s for s in best[:SENTENCE_DEPTH] if isinstance(s, MemorySketch))
    claims = [memory for memory in memories if memory.around and is_plain_as_said(memory, question)]
    given = rerank(question, [*(_as_read(s, pool) for s in best), *(s.wording for s in claims)])
    odds = {sketch.id: each for sketch, each in zip(best, given, strict=False)}
    as_said = zip(claims, given[len(best) :], strict=True)
    better = {claim.id: each for claim, each in as_said if each >= odds[claim.id] + CLEARER}
    return Answers(odds | better, frozenset(better))


def is_plain_as_said(memory: MemorySketch, question: str) -> bool:
    """Not if only the claim says who "I" or "she" is."""
    names = terms_in(" ".join(_NAME.findall(memory.text)))
    return not _PERSON.search(memory.wording) or names <= terms_in(f"{memory.wording} {question}")


def _as_read(sketch: Sketch, pool: Pool) -> str:
    """A source's own words need their speaker, and a reply the question that it answers."""
    if isinstance(sketch, MemorySketch) and not sketch.subject.startswith(STATEMENT):
        return sketch.text
    before = pool.sketches.get(pool.previous.get(sketch.id, ""))
    asked = before and _LAST_QUESTION.search(before.text)
    return f"{asked[0].strip() if asked else ''} {sketch.author}: {sketch.text}".strip()
