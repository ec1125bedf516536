"""What a value is the value of: the words and names around it, kept with the fact as its gist."""

import json
import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache

from extraction.entities.linking import core
from extraction.vocabulary.lexicon import TITLES, concept, entries, listed, table

_EMPTY = listed("topics", "lists", "empty")
GENERIC, FAINT, MEASURES, SPECIAL = (
    frozenset(map(concept, listed("topics", "lists", key)))
    for key in ("generic", "faint", "measures", "special")
)
CONTRASTS = [frozenset(map(concept, entries(line))) for line in table("topics")["contrasts"]]
_SYNONYMS = frozenset(word for line in table("topics")["synonyms"] for word in entries(line))
Sides = tuple[tuple[str, str], ...]
_GENERAL = GENERIC | FAINT | MEASURES | frozenset().union(*CONTRASTS)


def is_empty(word: str) -> bool:
    return word in _EMPTY


def is_general(word: str) -> bool:
    """Whether it is a word of everyday work, and so unlikely to be a name."""
    return word in _EMPTY or word in _SYNONYMS or word in TITLES or concept(word) in _GENERAL


def weight(idea: str) -> float:
    """How much a concept tells one topic from another."""
    return 0.25 if idea in GENERIC else 0.5 if idea in FAINT else 1.0


@lru_cache(20_000)
def _ideas(word: str) -> tuple[tuple[str, str], ...]:
    whole = word in _SYNONYMS or concept(word) in _GENERAL or re.match("(non|un|ex|add)-", word)
    parts = [word] if whole else [part for part in re.split("[-/ ]", word) if part[1:]]
    return tuple((concept(part), part) for part in parts if part not in _EMPTY)


def ideas(words: Iterable[str]) -> dict[str, str]:
    """Each concept, with a word that expresses it."""
    return {idea: part for word in words for idea, part in _ideas(word)}


@lru_cache(20_000)
def name_ideas(name: str) -> frozenset[str]:
    return frozenset(map(concept, core(name)))


@dataclass(frozen=True)
class Topic:
    names: tuple[str, ...] = ()
    tags: tuple[tuple[str, str], ...] = ()
    """Periods and codes that narrow it, each as written and as a key: the "Q1" of "Q1 churn"."""
    naming: tuple[str, ...] = ()
    """The noun phrase that names the attribute."""
    scope: tuple[str, ...] = ()
    """What it is "for" or "on"."""
    nouns: tuple[str, ...] = ()
    verbs: tuple[str, ...] = ()
    sides: Sides = ()
    """Each axis that its clause has, and the side that it takes: "over" or "under" £50."""
    around: tuple[str, ...] = ()
    """Words from the rest of the message."""
    section: tuple[str, ...] = ()
    """The heading above it, which tells it from its like under other headings."""
    hint: str = ""
    """The name that the message was about, when the clause itself has none."""
    home: str = ""

    @property
    def gist(self) -> str:
        notes = {key: value for key, value in asdict(self).items() if value}
        return json.dumps(notes, ensure_ascii=False, separators=(",", ":")) if notes else ""

    @cached_property
    def key_ideas(self) -> dict[str, str]:
        return ideas(self.naming)

    @cached_property
    def narrow_ideas(self) -> dict[str, str]:
        return ideas(self.naming + self.scope)

    @cached_property
    def own_ideas(self) -> dict[str, str]:
        return ideas(self.naming + self.scope + self.nouns + self.verbs)

    @cached_property
    def section_ideas(self) -> dict[str, str]:
        return ideas(self.section)

    @cached_property
    def named_ideas(self) -> frozenset[str]:
        return frozenset().union(*map(name_ideas, self.names))

    @cached_property
    def around_ideas(self) -> frozenset[str]:
        return frozenset(ideas(self.around)) | (name_ideas(self.hint) if self.hint else frozenset())


@lru_cache(20_000)
def topic_in(gist: str, predicate: str, subject: str) -> Topic:
    """A stored fact's topic. One that was asserted, not read, has only its predicate to go by."""
    notes = _notes(gist)
    if not notes.keys() - {"home"}:
        return Topic(names=(subject,) if subject else (), naming=tuple(predicate.split("_")))
    words = {
        key: tuple(notes.get(key, ()))
        for key in ("naming", "scope", "nouns", "verbs", "around", "section")
    }
    return Topic(
        names=tuple(notes.get("names", ())),
        tags=tuple((tag[0], tag[1]) for tag in notes.get("tags", ())),
        sides=tuple((side[0], side[1]) for side in notes.get("sides", ())),
        hint=str(notes.get("hint", "")),
        home=str(notes.get("home", "")),
        **words,
    )


def home_in(gist: str) -> str:
    """The organisation that a fact's source said it came from."""
    return str(_notes(gist).get("home", "")) if '"home"' in gist else ""


def _notes(gist: str) -> dict[str, list[str]]:
    notes: dict[str, list[str]] = json.loads(gist) if gist.startswith("{") else {}
    return notes
