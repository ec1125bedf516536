"""Trains the classifiers of `extraction.claims.learned`, and writes their weights beside it.

python -m training.relations
"""

import math
from collections.abc import Iterator
from random import Random

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from extraction.claims.learned import features
from extraction.claims.learned.names import find_names, find_titles
from extraction.claims.learned.network import Network, sigmoid, softmax
from extraction.claims.learned.outline import KINDS
from extraction.claims.learned.relations import KIND_WEIGHTS, PAIR_WEIGHTS, PREDICATES, read_outline
from extraction.models.download import spacy_model
from training import corpus
from training.corpus import Sentence
from training.fitting import Lesson, fit

SEED = 7
COPIES = 14
"""How many times each sentence is written out, with other names and words."""

Parsed = list[tuple[Sentence, Doc]]


def parse(nlp: Language, sentences: list[Sentence]) -> Parsed:
    docs = [nlp.make_doc(sentence.text) for sentence in sentences]
    for doc in docs:
        for token in doc:
            token.is_sent_start = token.i == 0
    return list(zip(sentences, nlp.pipe(docs), strict=True))


def kind_lessons(parsed: Parsed) -> Iterator[Lesson]:
    for sentence, doc in parsed:
        for name in find_names(doc[:], find_titles(doc[:])):
            placeholder = sentence.placeholder(name.start_char, name.end_char)
            # A birthplace is filled in as wording, so it has no placeholder.
            if placeholder or name.root.ent_type_ != "GPE":
                answer = [float(kind is corpus.kind_of(placeholder)) for kind in KINDS]
                yield Lesson(features.of_name(name, doc[:]), answer, sentence.template.text)


def pair_lessons(parsed: Parsed, kinds: Network) -> Iterator[Lesson]:
    for sentence, doc in parsed:
        items = read_outline(doc[:], kinds)
        for pair in features.pairs(items):
            spans = [doc[items[index].start : items[index].end] for index in pair]
            subject, target = (sentence.placeholder(s.start_char, s.end_char) for s in spans)
            predicates, ended = sentence.template.facts.get((subject or "", target or ""), ((), 0))
            answer = [float(predicate in predicates) for predicate in PREDICATES]
            answer.append(float(ended) if predicates else math.nan)
            yield Lesson(features.of_pair(items, *pair), answer, sentence.template.text)


def train(parsed: Parsed, seed: int = SEED) -> tuple[Network, Network]:
    # The kinds are learned from half of the text, so that the pair classifier meets their mistakes.
    kinds = fit(list(kind_lessons(parsed[::2])), softmax, width=24, epochs=3, seed=seed)
    return kinds, fit(list(pair_lessons(parsed, kinds)), sigmoid, width=48, epochs=6, seed=seed)


def main() -> None:
    random, templates = Random(SEED), corpus.templates()
    sentences = [corpus.write(template, random) for template in templates for _ in range(COPIES)]
    kinds, pairs = train(parse(spacy.load(spacy_model()), sentences))
    kinds.save(KIND_WEIGHTS)
    pairs.save(PAIR_WEIGHTS)
    print(f"Trained on {len(sentences)} sentences from {len(templates)} templates.")


if __name__ == "__main__":
    main()
