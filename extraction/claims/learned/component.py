"""The spaCy component."""

from dataclasses import dataclass
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, Span

from extraction.claims.learned import checks, features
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
    score: float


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


class LearnedRelations:
    """Sets `doc._.learned_names` and `doc._.learned_relations`."""

    def __init__(self, kinds: Network, pairs: Network) -> None:
        self.kinds, self.pairs = kinds, pairs

    @classmethod
    def load(cls) -> "LearnedRelations":
        return cls(Network.load(KIND_WEIGHTS), Network.load(PAIR_WEIGHTS))

    def __call__(self, doc: Doc) -> Doc:
        outlines = [read_outline(sentence, self.kinds) for sentence in doc.sents]
        named = [item.named for items in outlines for item in items if item.named]
        doc._.learned_names = [_name(name, name.kind) for name in named]
        doc._.learned_relations = [r for items in outlines for r in self._relations(items)]
        return doc

    def _relations(self, items: list[Item]) -> list[Relation]:
        pairs = list(features.pairs(items))
        if not pairs:
            return []
        scores = sigmoid(self.pairs.logits([features.of_pair(items, *pair) for pair in pairs]))
        relations = []
        for pair, (*row, ended) in zip(pairs, scores.tolist(), strict=True):
            subject, target = (named for index in pair if (named := items[index].named))
            for (predicate, kinds), score in zip(PREDICATES.items(), row, strict=True):
                likely = score >= THRESHOLD and checks.has_cue(predicate, items, *pair)
                if likely and _can_be(subject, target, kinds):
                    names = _name(subject, kinds[0]), _name(target, kinds[1])
                    relations.append(Relation(names[0], predicate, names[1], ended > 0.5, score))
        return relations


def _can_be(subject: Named, target: Named, kinds: tuple[EntityKind, EntityKind]) -> bool:
    odds = subject.odds[KINDS.index(kinds[0])], target.odds[KINDS.index(kinds[1])]
    distinct = subject.span.text != target.span.text
    return (
        distinct and min(odds) > LEAST_KIND_ODDS and checks.is_asserted(subject.span, target.span)
    )


def _name(named: Named, kind: EntityKind) -> Name:
    return Name(named.span.start_char, named.span.end_char, kind, named.alias)


Doc.set_extension("learned_names", default=(), force=True)
Doc.set_extension("learned_relations", default=(), force=True)


@Language.factory(
    "learned_relations",
    requires=["token.pos", "token.lemma", "token.dep", "token.ent_type"],
    assigns=["doc._.learned_names", "doc._.learned_relations"],
)
def learned_relations(nlp: Language, name: str) -> LearnedRelations:
    return LearnedRelations.load()
