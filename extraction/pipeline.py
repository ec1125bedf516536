"""The two halves of the spaCy pipeline: what needs only the text, and what needs its context."""

import threading
from collections.abc import Iterable
from functools import cache

from spacy.language import Language
from spacy.tokens import Doc

from extraction import dispatch
from extraction.claims import prose
from extraction.clauses import mood, splitting
from extraction.entities import names, tags
from extraction.entities.reading_state import ReadingState
from extraction.text import english, layout, units, wrapping

# Importing a module registers its component with spaCy.
_MODULES = (layout, units, names, tags, splitting, mood, dispatch, prose)
INTERPRETING = ("names_and_values", "word_classes", "clauses", "mood", "claims", "prose")

# spaCy's vocabulary grows as it reads, and is not safe to share between threads meanwhile.
_lock = threading.Lock()


@cache
def _parser() -> Language:
    nlp = english.model()
    nlp.add_pipe("sentence_starts", before="parser")
    nlp.add_pipe("units")
    return nlp


@cache
def _interpreter() -> Language:
    nlp = Language(_parser().vocab)
    for name in INTERPRETING:
        nlp.add_pipe(name)
    return nlp


def load() -> None:
    with _lock:
        _interpreter()


def parse(texts: Iterable[str]) -> list[Doc]:
    with _lock:
        _interpreter()
        own = (wrapping.unwrapped(layout.own_words(text), text) for text in texts)
        return list(_parser().pipe(own))


def interpret(doc: Doc, state: ReadingState) -> Doc:
    doc.user_data["state"] = state
    return _interpreter()(doc)
