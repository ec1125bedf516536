"""The words of a text, reduced to the terms by which questions and answers meet."""

import re
import threading
from collections.abc import Iterable

import Stemmer

from graph.store.search import UNSPACED

_WORD = re.compile(r"\w+(?:[.,]\d+)*")
_FUNCTION_WORDS = """
a an the and or but if of at by for with about to from in on into over under as is are was were be
been being am do does did doing done have has had having i me my we us our you your he him his she
her it its they them their this that these those what which who whom whose when where why how will
would can could should may might must shall not no so than then there here s t d ll re ve m any
some many much kind sort likely also both other now currently current still
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())

# Forms that no stemmer brings together.
_FAMILIES = """go went gone|buy bought|make made|take took taken|meet met|run ran|give gave given
|get got|see saw seen|win won|write wrote written|begin began begun|find found|lose lost|feel felt
|teach taught|think thought|draw drew drawn|eat ate|drive drove driven|fly flew flown|tell told
|speak spoke spoken|say said|leave left|lead led|pay paid|sell sold|send sent|build built|hold held
|choose chose chosen|bring brought|grow grew grown|child children kid|break broke broken|keep kept
|spend spent|come came|hear heard|know knew known|rise rose risen|fall fell|sing sang|catch caught
|person people|decide decision|own owner"""
FORMS = {word: family for family in map(str.split, _FAMILIES.split("|")) for word in family}
_BASE = {word: family[0] for word, family in FORMS.items()}
_local = threading.local()


def words_in(text: str) -> list[str]:
    """Where a script does not set words apart, each two letters in a row stand in for one."""
    text = text.lower()
    if text.isascii():
        return _WORD.findall(text)
    runs = UNSPACED.findall(text)
    pairs = [run[start : start + 2] for run in runs for start in range(len(run) - 1 or 1)]
    return _WORD.findall(UNSPACED.sub(" ", text)) + pairs


def terms_for(words: Iterable[str]) -> dict[str, str]:
    """The term of each word that carries meaning."""
    if not hasattr(_local, "stemmer"):
        # Without its cache, which would keep words past their erasure.
        _local.stemmer = Stemmer.Stemmer("english", 0)
    kept = [word for word in dict.fromkeys(words) if word not in FUNCTION_WORDS]
    stems = _local.stemmer.stemWords(kept)
    return {
        w: _BASE_TERMS.get(w) or _BASE_TERMS.get(s, s) for w, s in zip(kept, stems, strict=True)
    }


def terms_in(text: str) -> frozenset[str]:
    return frozenset(terms_for(words_in(text)).values())


_stem = Stemmer.Stemmer("english").stemWord
_BASE_TERMS = {word: _stem(base) for word, base in _BASE.items()}
