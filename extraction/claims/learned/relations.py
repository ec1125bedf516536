"""Runs the two classifiers over a sentence."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from spacy.tokens import Span

from extraction.claims.learned import features
from extraction.claims.learned.checks import has_cue, is_asserted
from extraction.claims.learned.names import find_names, find_titles
from extraction.claims.learned.network import Network, sigmoid, softmax
from extraction.claims.learned.outline import (
    KINDS,
    Item,
    Named,
    outline,
    with_aliases,
    with_whole_places,
)
from graph.claims import EntityKind

KIND_WEIGHTS = Path(__file__).with_name("kinds.npz")
PAIR_WEIGHTS = Path(__file__).with_name("pairs.npz")

PREDICATES = {
    "works_at": (EntityKind.PERSON, EntityKind.ORGANISATION),
    "leads": (EntityKind.PERSON, EntityKind.ORGANISATION),
    "member_of": (EntityKind.PERSON, EntityKind.ORGANISATION),
    "based_in": (EntityKind.ORGANISATION, EntityKind.PLACE),
    "part_of": (EntityKind.ORGANISATION, EntityKind.ORGANISATION),
}
"""In the order of the pair classifier's outputs. One more output says whether it is over."""
THRESHOLD = 0.55
LEAST_KIND_ODDS = 0.05
MAX_TOKENS = 150
"""Anything longer is a list or a table that has lost its line breaks."""


@dataclass(frozen=True, slots=True)
class Name:
    text: str
    start_char: int
    end_char: int
    kind: EntityKind
    alias: str | None = None
    """Its initials, where the text gives them in brackets."""


@dataclass(frozen=True, slots=True)
class Relation:
    subject: Name
    predicate: str
    object: Name
    ended: bool


def read_outline(sentence: Span, kinds: Network) -> list[Item]:
    """Empty if the sentence has fewer than two names."""
    if len(sentence) > MAX_TOKENS or sum(t.text != t.lower_ for t in sentence) < 2:
        return []
    titles = find_titles(sentence)
    spans = find_names(sentence, titles)
    if len(spans) < 2:
        return []
    odds = softmax(kinds.logits([features.of_name(span, sentence) for span in spans]))
    names = with_whole_places([Named(*pair) for pair in zip(spans, odds, strict=True)])
    return outline(sentence, with_aliases(names), titles)


_network = cache(Network.load)


def relations_in(sentence: Span) -> Iterator[Relation]:
    items = read_outline(sentence, _network(KIND_WEIGHTS))
    pairs = [p for p in features.pairs(items) if any(has_cue(n, items, *p) for n in PREDICATES)]
    if not pairs:
        return
    logits = _network(PAIR_WEIGHTS).logits([features.of_pair(items, *pair) for pair in pairs])
    for pair, (*row, ended) in zip(pairs, sigmoid(logits).tolist(), strict=True):
        subject, target = (named for index in pair if (named := items[index].named))
        for (predicate, kinds), score in zip(PREDICATES.items(), row, strict=True):
            likely = score >= THRESHOLD and has_cue(predicate, items, *pair)
            if likely and _can_be(subject, target, kinds):
                names = _name(subject, kinds[0]), _name(target, kinds[1])
                yield Relation(names[0], predicate, names[1], ended > 0.5)


def _can_be(subject: Named, target: Named, kinds: tuple[EntityKind, EntityKind]) -> bool:
    odds = subject.odds[KINDS.index(kinds[0])], target.odds[KINDS.index(kinds[1])]
    distinct = subject.span.text != target.span.text
    return distinct and min(odds) > LEAST_KIND_ODDS and is_asserted(subject.span, target.span)


def _name(named: Named, kind: EntityKind) -> Name:
    span = named.span
    return Name(" ".join(span.text.split()), span.start_char, span.end_char, kind, named.alias)
