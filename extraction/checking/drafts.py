"""Cuts a draft into sentences, with nothing left out, and tells those that claim nothing."""

import re
from dataclasses import dataclass

from extraction.candidates import Span
from extraction.statements.markup import plain
from extraction.statements.sentences import sentences
from extraction.vocabulary.lexicon import listed

_GREETINGS = listed("statements", "greetings")
_ACTS = listed("cues", "acts")
_PLEASANTRIES = _GREETINGS | listed("statements", "pleasantries")
_COURTESY = _PLEASANTRIES | listed("statements", "courtesy")
# Only marks that hold no words: whatever a reader of the draft could act on is judged.
_MARKS = re.compile(r"^[ \t>]*(?:(?:[-*+•–·▪]|\d{1,2}[.)]|#{1,6})[ \t]+)*|```\w*$|[*`]+|~~", re.M)
_ITEM = re.compile(r"\n(?=[ \t>]*(?:[-*+•–·▪]|\d{1,2}[.)]|#{1,6})[ \t])|\n(?=[ \t]*(?:>|```))")
_NAME = re.compile(r"(?:[A-Z][\w'’.-]*,? ?){1,3}[,.!:]?")
_OPENING = re.compile(
    r"(?:[Hh]i|[Hh]ello|[Hh]ey|[Dd]ear|[Tt]hanks)(?: [A-Z][\w'.-]*){0,3} ?[,:–—-] +"
)
_PRONOUN = re.compile(r"\b(?:he|she|it|they|his|her|its|their|him|them)\b", re.I)


@dataclass(frozen=True, slots=True)
class Sentence:
    span: Span
    text: str
    claims_nothing: bool

    @property
    def pronoun(self) -> re.Match[str] | None:
        return _PRONOUN.search(self.text)


def sentences_of(draft: str) -> list[Sentence]:
    text = _MARKS.sub(lambda mark: "\0" * len(mark[0]), draft)
    cuts = [0, *(item.end() for item in _ITEM.finditer(draft)), len(draft)]
    found: list[Sentence] = []
    for block in map(Span, cuts, cuts[1:]):
        for part in sentences(block.of(text)):
            span = Span(block.start + part.start, block.start + part.end)
            words = plain(span.of(text))
            idle = _is_courtesy(words) or _is_plain_question(words) or _signs(words, found)
            opening = None if idle else _OPENING.match(words)
            found.append(Sentence(span, words[opening.end() if opening else 0 :], idle))
    return found


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text)


def _is_courtesy(text: str) -> bool:
    words = _words(text)
    lower = [word.lower() for word in words]
    others = [word for word in words if word.lower() not in _COURTESY]
    if not others:
        return not _PLEASANTRIES.isdisjoint(lower)
    greeted = not _GREETINGS.isdisjoint(lower[:2]) and len(words) <= 5
    return greeted and words[-len(others) :] == others and all(map(str.istitle, others))


def _is_plain_question(text: str) -> bool:
    """One with a name or a figure may take it for granted."""
    return text.endswith("?") and not re.search(r"\d|\s(?!I\b)[A-Z]", text)


def _signs(text: str, before: list[Sentence]) -> bool:
    """A bare name under a sign-off."""
    if not before or not before[-1].claims_nothing or text.endswith("."):
        return False
    if len(words := _words(text)) > 1 and words[0].lower() in _ACTS:
        return False
    return bool(_NAME.fullmatch(text)) and not _GREETINGS.isdisjoint(
        _words(before[-1].text.lower())
    )
