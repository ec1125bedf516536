"""What a text can be looked up by: the names that it may hold, and its telling words."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from spacy.lang.en.stop_words import STOP_WORDS

from extraction.text.english import given_names_for, is_ordinary
from graph.claims import name_key
from memory.recall.words import terms_for, words_in

LONGEST_NAME_WORDS = 5
_CAPITALISED = re.compile(r"\b[A-Z]\w+(?: [A-Z]\w+)*")


@dataclass(frozen=True, slots=True)
class SearchTerms:
    """What is left of a text once its known names are taken out."""

    loose: tuple[tuple[str, ...], ...]
    """Capitalised words, each of which may be part of a known name. Those of one name are kept
    together, since "Ada Voss" cannot mean any other Ada."""
    words: dict[str, str]
    """Its other uncommon words, with their terms."""


@dataclass(frozen=True)
class Utterance:
    text: str
    author: str = ""
    """Looked up as a name, but not as words."""

    @cached_property
    def phrases(self) -> list[str]:
        """Every run of words that could be a name's key."""
        return list(dict.fromkeys([*_phrases(self.author), *_phrases(self.text)]))

    def search_terms(self, names: Collection[str], is_common: Callable[[str], bool]) -> SearchTerms:
        """`names` are those of its phrases that are known."""
        spent = {word for name in names for word in name.split()}
        runs = (run.lower().split() for run in _CAPITALISED.findall(f"{self.author}. {self.text}"))
        loose = tuple(dict.fromkeys(piece for run in runs for piece in _pieces(run, spent)))
        spent.update(word for piece in loose if piece[1:] for word in piece)
        terms = terms_for(w for w in words_in(self.text) if w not in spent and w not in STOP_WORDS)
        return SearchTerms(
            loose, {word: term for word, term in terms.items() if not is_common(term)}
        )


def _phrases(text: str) -> Iterator[str]:
    words = name_key(text).split()
    for start, first in enumerate(words):
        for end in range(start, min(start + LONGEST_NAME_WORDS, len(words))):
            if first not in STOP_WORDS or words[end] not in STOP_WORDS:
                yield " ".join(words[start : end + 1])[:500]


def spellings(piece: tuple[str, ...]) -> list[list[str]]:
    """The words that a name must have to be meant by these: one from each list."""
    *before, last = piece
    return [[*before, *given_names_for(before[0])], [last]] if before else [[last]]


def _pieces(run: list[str], spent: set[str]) -> Iterator[tuple[str, ...]]:
    """A dictionary word stands alone, because it may only begin a sentence: "Ask Ada Voss"."""

    def is_strange(word: str) -> bool:
        return word not in spent and not is_ordinary(word)

    for strange, words in groupby(run, is_strange):
        if strange:
            yield tuple(words)
        else:
            yield from ((word,) for word in words if word not in spent and word not in STOP_WORDS)
