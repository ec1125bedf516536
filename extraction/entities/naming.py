"""Whether a new name is good enough to found an entity."""

import re

from extraction.candidates import Mention
from extraction.entities.linking import marked_kind
from extraction.text import english
from extraction.vocabulary.lexicon import ACTS, TITLES, word_list
from graph.claims import EntityKind

_SHAPE = re.compile(r"[^\W_][\w&.,'’+/-]*(?: [\w&.,'’\"()+-]+){0,7}")
_PERSON, _SURE = EntityKind.PERSON, 0.6
_NO_ENTITY = word_list("no_entity")


def is_name(mention: Mention) -> bool:
    """Neither a piece of a sentence nor a job title."""
    words = mention.name.split()
    lower = [word.lower() for word in words]
    if not _SHAPE.fullmatch(mention.name) or len(mention.name) < 2:
        return False
    if marked_kind(mention.name) or _is_personal(words):
        return True
    ends = words[-1:] if words[1:] and words[0] != "Please" else words
    glued = any(w.istitle() and w[1:] and english.is_stop_word(w.lower()) for w in ends)
    titled = lower[-1].removesuffix("s") in TITLES or re.fullmatch("[A-Z]+s", words[-1])
    if glued or titled or (words[2:] and lower[0] in ACTS):
        return False
    return mention.kind != EntityKind.PERSON or not _is_ordinary(lower) or not words[1:]


def is_paper(mention: Mention) -> bool:
    """Someone may own one, but it is party to nothing else."""
    return mention.name.split()[-1].lower() in _NO_ENTITY


def is_distinctive(mention: Mention) -> bool:
    """Whether it is a name even where every phrase has capitals, as in a heading or a table."""
    words = mention.name.split()
    if mention.kind == EntityKind.PERSON:
        return _is_personal(words) or (len(words) < 4 and _is_coined(words[0]))
    marked = marked_kind(mention.name) is not None and not mention.name.islower()
    return marked or any(map(_is_coined, words))


def _is_coined(word: str) -> bool:
    return word[0].isupper() and not word.isupper() and not _is_ordinary([word.lower()])


def _is_personal(words: list[str]) -> bool:
    if len(words) > 3 or not words[0].istitle() or words[-1].lower().removesuffix("s") in TITLES:
        return False
    kind, sureness = english.sounds_like(" ".join(words))
    given = english.is_given_name(words[0].lower()) or english.resembles(words[0]) == _PERSON
    return given or (len(words) > 1 and kind == _PERSON and sureness > _SURE)


def _is_ordinary(words: list[str]) -> bool:
    return all(english.is_ordinary(word) or not word.replace("-", "").isalpha() for word in words)
