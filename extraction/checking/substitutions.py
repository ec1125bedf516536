"""A statement that copies its source but for one word means something by that word.

A true paraphrase tends to be built differently, or to use a listed synonym.
"""

from difflib import SequenceMatcher

from extraction.claims.slots import Slot
from extraction.entities.topics import GENERIC, is_empty, same_root
from extraction.text import english
from extraction.text.clauses import Clause, Form
from extraction.text.units import Class
from extraction.vocabulary.lexicon import BARRING, concept, listed
from graph.claims import name_key

_TURNING = listed("sides", "words", "turning")
_CONTENT = (Class.NOUN, Class.ADJ, Class.VERB)
_MOST_WORDS = 2
_LEAST_KEPT = 0.6


def substituted(clause: Clause, slot: Slot) -> str:
    """The word that the clause has in place of another, if no wording of the slot has it."""
    spoken = {_idea(word) for fact in slot.facts for word in name_key(fact.wording).split()}
    # An order's own verb says what to do about the fact, and is no part of it.
    units = [u for u in clause.units[clause.form == Form.COMMAND :] if u.cls != Class.FILLER]
    said = [(word, unit) for unit in units for word in name_key(unit.text).split()]
    for fact in slot.facts:
        known = name_key(fact.content).split()
        matcher = SequenceMatcher(None, [_idea(w) for w, _ in said], list(map(_idea, known)))
        swaps = [step[1:] for step in matcher.get_opcodes() if step[0] == "replace"]
        if len(swaps) != 1 or matcher.ratio() < _LEAST_KEPT:
            continue
        start, end, known_start, known_end = swaps[0]
        new = [w for w, unit in said[start:end] if unit.cls in _CONTENT or w in _TURNING]
        new = [word for word in new if _is_telling(word) and _idea(word) not in spoken]
        old = list(filter(_is_telling, known[known_start:known_end]))
        short = max(end - start, known_end - known_start) <= _MOST_WORDS
        if short and new and old and not any(same_root(a, b) for a in new for b in old):
            return new[0]
    return ""


def _idea(word: str) -> str:
    return concept(english.lemma_as(word, "verb") or word)


def _is_telling(word: str) -> bool:
    if word in _TURNING:
        return True
    lemma = english.lemma_as(word, "verb") or word
    plain = is_empty(lemma) or lemma in BARRING or english.is_stop_word(word) or not word.isalpha()
    return not plain and concept(lemma) not in GENERIC
