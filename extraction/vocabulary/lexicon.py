"""The vocabulary files, as look-up tables."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, Generic, Protocol, TypeVar

from Stemmer import Stemmer

Meaning = TypeVar("Meaning")


class Worded(Protocol):
    word: str
    lemma: str


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / f"{name}.toml").read_text("utf-8"))


def entries(text: str) -> list[str]:
    return [" ".join(entry.split()) for entry in text.split(",") if entry.strip()]


def listed(name: str, *keys: str) -> frozenset[str]:
    found: Any = table(name)
    for key in keys:
        found = found[key]
    return frozenset(entries(found))


def pattern(name: str, key: str, then: str = r"\b") -> re.Pattern[str]:
    """Finds any entry of a list at the start of a word, in any letter case."""
    return re.compile(rf"\b(?:{'|'.join(sorted(listed(name, key)))}){then}", re.IGNORECASE)


class Phrasebook(Generic[Meaning]):
    """Expressions of one or more words, each matched as written or by its lemma."""

    def __init__(self, pairs: Iterable[tuple[str, Meaning]]) -> None:
        self._by_first: dict[str, list[tuple[list[str], Meaning]]] = {}
        for expression, meaning in pairs:
            words = expression.split()
            self._by_first.setdefault(words[0], []).append((words, meaning))

    def starting(self, unit: Worded) -> list[tuple[list[str], Meaning]]:
        found = self._by_first.get(unit.word, [])
        return found if unit.lemma == unit.word else found + self._by_first.get(unit.lemma, [])

    def at(self, units: Sequence[Worded], start: int) -> list[tuple[int, Meaning]]:
        """The length and meaning of each expression that begins there, longest first."""
        found = [
            (len(words), meaning)
            for words, meaning in self.starting(units[start])
            if len(words) == 1 or _spells(words, units, start)
        ]
        return sorted(found, key=lambda match: -match[0]) if found[1:] else found

    def within(self, units: Sequence[Worded]) -> Iterator[tuple[int, int, Meaning]]:
        for start, unit in enumerate(units):
            if unit.word in self._by_first or unit.lemma in self._by_first:
                for length, meaning in self.at(units, start):
                    yield start, start + length, meaning


def _spells(words: list[str], units: Sequence[Worded], start: int) -> bool:
    if start + len(words) > len(units):
        return False
    for place in range(1, len(words)):
        if words[place] not in (units[start + place].word, units[start + place].lemma):
            return False
    return True


CUES = Phrasebook((entry, cue) for cue, text in table("cues").items() for entry in entries(text))
ACTS = listed("cues", "acts")
REPORTING = listed("cues", "reporting") | listed("cues", "unreal")
AUDIENCE = listed("cues", "audience")
NEWCOMERS = listed("cues", "newcomers")
IDENTITY_KEYS = listed("grammar", "lists", "identities")
LABELS = listed("grammar", "lists", "labels")
TITLES = listed("grammar", "lists", "titles")
KIND_WORDS = {kind: frozenset(entries(text)) for kind, text in table("grammar")["kinds"].items()}


@cache
def word_list(name: str) -> frozenset[str]:
    return listed("words", name)


def event_words(name: str) -> frozenset[str]:
    return listed("relations", "events", name)


@lru_cache(20_000)
def stem(word: str) -> str:
    # A stemmer keeps state, so threads cannot share one.
    return str(Stemmer("english", 0).stemWord(word))


_CONCEPTS = {
    stem(word): stem(entries(line)[0])
    for line in reversed(table("topics")["synonyms"])
    for word in entries(line)
}


def concept(word: str) -> str:
    """What a word shares with its inflections and its synonyms."""
    root = stem(word)
    return _CONCEPTS.get(root, root)


_NOUN_LISTS = ("ties", "services", "people", "last_day", "leading", "charges")


def _known_verbs() -> frozenset[str]:
    wordings = [
        entry
        for name, section in table("relations").items()
        for key, text in section.items()
        if name != "outright" and "roles" not in key and key not in _NOUN_LISTS
        for entry in entries(text)
    ]
    wordings += entries(table("cues")["change_verbs"])
    return frozenset(entry.split()[0] for entry in wordings) | word_list("measuring")


VERBS = _known_verbs()
"""Verbs that matter here, for when the tagger takes one for a noun."""
