"""Whether a statement goes on holding, or tells only of its own occasion.

One meeting's attendance is not contradicted by the next one's, however alike the two lines are.
"""

import re
from collections.abc import Sequence

from extraction.text import english
from extraction.text.units import Class, Unit
from extraction.vocabulary.lexicon import pattern

_OCCASIONAL = pattern("statements", "occasional")
_SETTLING = pattern("statements", "settling", then="")
_REFERENCE = re.compile(r"://|#\d|\d\d:\d\d:\d\d")


def is_lasting(text: str, units: Sequence[Unit]) -> bool:
    """A decision, a sentence in the present tense, an order, or a figure with its label."""
    if not units or _OCCASIONAL.search(text) or _REFERENCE.search(text):
        return False
    if first := next((unit for unit in units if unit.tensed), None):
        return first.tag != "VBD" or bool(_SETTLING.search(text))
    opening = next((u.word for u in units if u.cls not in (Class.ADV, Class.NEG)), "")
    return english.lemma_as(opening, "verb") == opening or bool(re.search(r"\d", text))
