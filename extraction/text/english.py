"""What the pretrained model knows of single words."""

from functools import cache, lru_cache

import numpy as np
import spacy
from nicknames import NickNamer
from numpy.typing import NDArray
from spacy.language import Language

from extraction.models.download import spacy_model
from extraction.models.embedding import embed_afresh
from extraction.vocabulary.lexicon import entries, table
from graph.claims import EntityKind

_LIKENESS = 0.42
_ENDINGS = (
    ("", ""),
    ("s", ""),
    ("es", ""),
    ("ies", "y"),
    ("ed", ""),
    ("ed", "e"),
    ("ied", "y"),
    ("ing", ""),
    ("ing", "e"),
)


@cache
def model() -> Language:
    return spacy.load(spacy_model())


@cache
def _dictionary(part: str) -> frozenset[str]:
    return frozenset(model().get_pipe("lemmatizer").lookups.get_table("lemma_index")[part])  # type: ignore[attr-defined]


@cache
def _irregular(part: str) -> dict[str, list[str]]:
    return dict(model().get_pipe("lemmatizer").lookups.get_table("lemma_exc")[part])  # type: ignore[attr-defined]


@lru_cache(20_000)
def lemma_as(word: str, part: str) -> str | None:
    """The word's lemma if it can be a "noun", "verb", "adj" or "adv"."""
    if part == "verb" and word in _irregular(part):
        return _irregular(part)[word][0]
    endings = _ENDINGS if part == "verb" else _ENDINGS[:4]
    forms = (word.removesuffix(old) + new for old, new in endings if word.endswith(old))
    return next((form for form in forms if form in _dictionary(part)), None)


@lru_cache(20_000)
def is_ordinary(word: str) -> bool:
    """Whether it is in the dictionary, as all the parts of "add-on" are."""
    if "-" in word.strip("-"):
        return all(is_ordinary(part) for part in word.split("-") if len(part) > 2)
    return is_stop_word(word) or any(
        lemma_as(word, part) for part in ("noun", "verb", "adj", "adv")
    )


def is_stop_word(word: str) -> bool:
    return word in model().Defaults.stop_words


def has_vector(word: str) -> bool:
    return bool(model().vocab.has_vector(word))


@cache
def _nicknames() -> NickNamer:
    return NickNamer()


@cache
def _given_names() -> frozenset[str]:
    return frozenset(_nicknames().nickname_lookup)


def is_given_name(word: str) -> bool:
    return word in _given_names()


def given_names_for(short: str) -> list[str]:
    return sorted(_nicknames().canonicals_of(short))


@lru_cache(5_000)
def is_short_for(short: str, given: str) -> bool:
    return short in _nicknames().nicknames_of(given) or (len(short) > 2 and given.startswith(short))


def _vector(word: str) -> NDArray[np.float32]:
    return np.asarray(model().vocab.get_vector(word), np.float32)


@cache
def _centre(kind: str) -> NDArray[np.float32]:
    rows = [_vector(word) for word in entries(table("grammar")["examples"][kind])]
    centre: NDArray[np.float32] = np.mean([row / np.linalg.norm(row) for row in rows], axis=0)
    return centre / np.linalg.norm(centre)


@lru_cache(20_000)
def resembles(word: str) -> EntityKind | None:
    """PLACE or PERSON, if the word's vector lies among those of towns or of given names."""
    if not has_vector(word):
        return None
    vector = _vector(word)
    size = float(np.linalg.norm(vector)) or 1.0
    likeness, kind = max((float(vector @ _centre(k)) / size, k) for k in ("PLACE", "PERSON"))
    return EntityKind(kind) if likeness > _LIKENESS else None


@lru_cache(20_000)
def _meaning(word: str) -> NDArray[np.float32]:
    # One at a time: the quantised model's output shifts with the rest of a batch.
    vector: NDArray[np.float32] = embed_afresh([word])[0]
    return vector


def likeness(one: str, other: str) -> float:
    return float(_meaning(one) @ _meaning(other))


@cache
def _kind_weights() -> tuple[list[str], NDArray[np.float64]]:
    """Ridge regression from a name's embedding to its kind, fitted to the vocabulary's examples."""
    examples = [(name, kind) for kind, text in table("names").items() for name in entries(text)]
    kinds = list(table("names"))
    rows = np.c_[embed_afresh([name for name, _ in examples]), np.ones(len(examples))]
    wanted = np.array([[kind == other for other in kinds] for _, kind in examples], float)
    return kinds, np.linalg.solve(rows.T @ rows + np.eye(rows.shape[1]), rows.T @ wanted)


@lru_cache(20_000)
def sounds_like(name: str) -> tuple[EntityKind, float]:
    """The kind of name that this is most like, and how much: about 0.3 (hardly) to 1."""
    kinds, weights = _kind_weights()
    scores = np.r_[_meaning(name), 1] @ weights
    return EntityKind(kinds[int(scores.argmax())]), float(scores.max())
