"""Sentences as flat lists of units: words, names and values, each with a word class."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

from spacy.language import Language
from spacy.tokens import Doc, Token

from extraction.candidates import Mention, Span, Value, ValueType
from extraction.vocabulary.lexicon import LABELS, Phrasebook, entries, table


class Class(StrEnum):
    NAME = auto()
    VALUE = auto()
    NOUN = auto()
    ADJ = auto()
    PRON = auto()
    DET = auto()
    POSS = auto()
    GENITIVE = auto()
    VERB = auto()
    ADV = auto()
    NEG = auto()
    PREP = auto()
    CONJ = auto()
    SUB = auto()
    WH = auto()
    MARK = auto()
    FILLER = auto()


OPEN = frozenset({Class.NOUN, Class.ADJ, Class.VERB, Class.ADV})
NOMINAL = frozenset({Class.NAME, Class.VALUE, Class.NOUN, Class.PRON})
IN_PHRASE = NOMINAL | {Class.ADJ, Class.DET, Class.POSS, Class.GENITIVE}
AUXILIARIES = frozenset({"be", "have", "do", "get"})
TENSED = frozenset({"VBZ", "VBP", "VBD", "MD"})

_CLASSES = {
    word: Class[name]
    for name, text in table("grammar")["classes"].items()
    for word in entries(text)
}
_SPELLINGS: dict[str, str] = table("grammar")["spellings"]
_EXPRESSIONS = Phrasebook(
    (entry, meaning.partition(" "))
    for meaning, text in table("grammar")["expressions"].items()
    for entry in entries(text)
)
_BY_TAG = {
    "NN": Class.NOUN,
    "JJ": Class.ADJ,
    "VB": Class.VERB,
    "MD": Class.VERB,
    "RB": Class.ADV,
    "IN": Class.PREP,
    "TO": Class.PREP,
    "RP": Class.PREP,
    "CC": Class.CONJ,
    "DT": Class.DET,
    "PD": Class.DET,
    "WD": Class.WH,
    "WP": Class.WH,
    "WR": Class.WH,
    "PO": Class.GENITIVE,
    "PR": Class.PRON,
    "EX": Class.PRON,
}
_DOERS = (Class.NOUN, Class.PRON, Class.WH, Class.ADV, Class.CONJ)
_CLIPPED = re.compile(r"[A-Za-z]\.")
_LETTERED = re.compile(r"\d*[A-Z]\.")
_MARKS = frozenset(",;:()[]|=—–-/·•")


@dataclass(slots=True, eq=False)
class Unit:
    text: str
    start: int
    end: int
    word: str
    """In lower case, and written out if it was a contraction."""
    lemma: str
    cls: Class
    tag: str = ""
    dep: str = ""
    label: str = ""
    """The statistical model's guess at a name's type."""
    subject_start: int | None = None
    """For a verb, where the parse has its subject begin."""
    things: tuple[Mention, ...] = ()
    """What a name or pronoun stands for; several for a list of names."""
    rivals: tuple[Mention, ...] = ()
    """The known entities that an ambiguous name could mean."""
    value: Value | None = None
    used: bool = False
    """Whether a claim accounts for this value."""

    @property
    def is_date(self) -> bool:
        return self.value is not None and self.value.type == ValueType.DATE

    @property
    def tensed(self) -> bool:
        return self.cls == Class.VERB and self.tag in TENSED

    def __repr__(self) -> str:
        return f"{self.text}/{self.cls}"


def made_up(word: str, cls: Class, at: int, tag: str = "") -> Unit:
    """A word that is understood though not written, such as the verb of "Owner: Ada"."""
    return Unit("", at, at, word, word, cls, tag)


def joined(units: Sequence[Unit], text: str, cls: Class) -> Unit:
    first, last = units[0], units[-1]
    written = text[first.start : last.end]
    word = " ".join(written.lower().split())
    label = next((unit.label for unit in units if unit.label), "")
    return Unit(written, first.start, last.end, word, word, cls, last.tag, last.dep, label)


def extent(units: Sequence[Unit]) -> Span:
    return Span(min(unit.start for unit in units), max(unit.end for unit in units))


@Language.component("units", requires=["token.tag", "token.dep", "token.lemma"])
def find_units(doc: Doc) -> Doc:
    """Sets `doc.user_data["sentences"]`, which later components refine."""
    text = doc.text
    sentences = (
        [u for t in sentence if not t.is_space for u in _split(_unit(t))] for sentence in doc.sents
    )
    doc.user_data["text"] = text
    doc.user_data["sentences"] = [
        _hyphenated(_expressions(units, text), text) for units in sentences if units
    ]
    return doc


def _unit(token: Token) -> Unit:
    text, tag = token.text, token.tag_
    last = token.i + 1 == len(token.doc)
    if (last and _CLIPPED.fullmatch(text)) or (
        _LETTERED.fullmatch(text) and token.i and (text[2:] or token.nbor(-1).lower_ in LABELS)
    ):
        # The full stop of "Gate B." ends the sentence.
        text = text[:-1]
    word = text.lower()
    lemma = token.lemma_.lower()
    if word in _SPELLINGS and not text.isupper() and not (text.istitle() and token.pos_ == "PROPN"):
        word = _SPELLINGS[word]
        lemma = "be" if word in ("are", "am") else "go" if word == "going" else word
    cls = _CLASSES.get(word) or _BY_TAG.get(tag[:2], Class.NOUN)
    if text in ("IT", "US") and token.i:
        cls = Class.NOUN
    elif tag == "PRP$":
        cls = Class.POSS
    elif word in ("'s", "'") and tag[:2] != "VB":
        cls = Class.GENITIVE if word == "'s" or tag == "POS" else Class.FILLER
    elif word not in _CLASSES and not any(map(str.isalnum, word)):
        cls = Class.MARK if set(word) <= _MARKS or word in ("...", "…") else Class.FILLER
    elif word == "no":
        cls = Class.DET
    elif word == "so" or (cls == Class.PREP and token.dep_ == "mark" and word not in _CLASSES):
        cls = Class.SUB
    elif tag == "UH" and token.is_stop:
        cls = _CLASSES.get(word, Class.FILLER)
    start = token.idx
    unit = Unit(text, start, start + len(text), word, lemma, cls, tag, token.dep_, token.ent_type_)
    if cls == Class.VERB:
        verb = token.head if token.dep_ in ("aux", "auxpass") else token
        subjects = (child for child in verb.lefts if child.dep_ in ("nsubj", "nsubjpass", "expl"))
        unit.subject_start = next((subject.left_edge.idx for subject in subjects), None)
    return unit


def _split(unit: Unit) -> list[Unit]:
    """The tokenizer leaves "owner=Ada" whole."""
    key, mark, value = unit.text.partition("=")
    if not (key.isalpha() and value) or "://" in value:
        return [unit]
    parts, start = [], unit.start
    for text, cls in ((key, Class.NOUN), (mark, Class.MARK), (value, Class.NOUN)):
        parts.append(Unit(text, start, start + len(text), text.lower(), text.lower(), cls, "NNP"))
        start += len(text)
    return parts


def _expressions(units: list[Unit], text: str) -> list[Unit]:
    result, i = [], 0
    while i < len(units):
        matches = _EXPRESSIONS.at(units, i)
        # "Ada heads up Sales" is no warning.
        if not matches or (units[i].word == "heads" and i and units[i - 1].cls in _DOERS):
            result.append(units[i])
            i += 1
            continue
        length, (name, _, word) = matches[0]
        unit = joined(units[i : i + length], text, Class[name])
        unit.word = unit.lemma = word or unit.word
        result.append(unit)
        i += length
    return result


def _hyphenated(units: list[Unit], text: str) -> list[Unit]:
    """ "add-on" is one noun, whatever the tagger made of its parts."""
    result: list[Unit] = []
    for unit in units:
        tight = result[1:] and result[-2].end + 1 == unit.start and result[-1].text == "-"
        if tight and unit.word == "based" and result[2:] and result[-3].lemma == "be":
            # "Is York-based" is read as "is based in York".
            place = result[-2]
            at = place.start
            verb = Unit("based", at, at, "based", "based", Class.VERB, "VBN")
            result[-2:] = [verb, Unit("in", at, at, "in", "in", Class.PREP), place]
        elif tight and unit.text[0].isalpha() and result[-2].text[-1].isalpha():
            whole = joined([result[-2], unit], text, Class.NOUN)
            whole.lemma = f"{result[-2].word}-{unit.lemma}"
            if unit.tag in ("VBZ", "VBD") or (unit.cls == Class.VERB and result[-2].word == "re"):
                whole.cls = Class.VERB
            else:
                whole.tag = "NNS" if unit.tag == "NNS" else "NN"
            result[-2:] = [whole]
        else:
            result.append(unit)
    return result
