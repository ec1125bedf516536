"""A sentence cut down to its names, titles and the words that tie them together."""

import re
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Span, Token

from extraction.claims.learned.words import CLASSES, NAMES, TITLES
from graph.claims import EntityKind

KINDS = (EntityKind.PERSON, EntityKind.ORGANISATION, EntityKind.PLACE, EntityKind.THING)
_PLACE = KINDS.index(EntityKind.PLACE)
_MARKS = {",": ",", "(": "(", ")": ")", ";": ";", ":": ":", "-": "-", "–": "-", "—": "-", "|": ","}
_PRONOUNS = {
    **dict.fromkeys(("he", "she"), "he"),
    **dict.fromkeys(("his", "her"), "his"),
    **dict.fromkeys(("i", "we", "they", "it"), "we"),
    **dict.fromkeys(("my", "our", "their"), "our"),
}
_POSTS = ("CHIEF", "ROLE", "MEMBER", "FOUNDER")


@dataclass(frozen=True, slots=True)
class Named:
    span: Span
    odds: NDArray[np.float32]
    """How likely it is to be each of `KINDS`."""
    alias: str | None = None

    @property
    def kind(self) -> EntityKind:
        return KINDS[int(self.odds.argmax())]


@dataclass(frozen=True, slots=True)
class Item:
    label: str
    start: int
    end: int
    named: Named | None = None


def with_whole_places(names: list[Named]) -> list[Named]:
    """Makes one place of "Tulsa, Oklahoma", but not of "Tulsa, Boise and Omaha"."""
    chains: list[list[Named]] = []
    for name in names:
        last = chains[-1][-1] if chains else None
        if last and _are_places(last, name) and _gap(last, name) in (",", ", the"):
            chains[-1].append(name)
        else:
            chains.append([name])
    whole = []
    for index, chain in enumerate(chains):
        after = chains[index + 1] if index + 1 < len(chains) else []
        listed = len(after) == 1 and _are_places(chain[-1], after[0])
        listed = listed or (len(chain) > 2 and bool(after) and after[0].odds[_PLACE] > 0.1)
        if len(chain) > 3 or (listed and _gap(chain[-1], after[0]) in ("and", ", and", "and the")):
            whole += chain
        else:
            span = chain[0].span.doc[chain[0].span.start : chain[-1].span.end]
            whole.append(replace(max(chain, key=lambda n: float(n.odds[_PLACE])), span=span))
    return whole


def with_aliases(names: list[Named]) -> list[Named]:
    """Makes the initials in "Harbour Trust Bank (HTB)" another name of the same thing."""
    kept: list[Named] = []
    for name in names:
        full, short = kept[-1].span if kept else None, name.span
        opened = bool(kept) and re.fullmatch(r'\( ?["“]?', _gap(kept[-1], name))
        closed = short.doc[short.end : short.end + 1].text in (")", '"', "”")
        if full and opened and closed and _abbreviates(short.text, full.text):
            kept[-1] = replace(kept[-1], alias=short.text)
        else:
            kept.append(name)
    return kept


def _abbreviates(short: str, full: str) -> bool:
    letters = iter(full.lower())
    in_order = all(letter in letters for letter in short.lower() if letter.isalpha())
    return in_order and short[0] == full[0] and sum(map(str.isupper, short)) > 1


def _are_places(first: Named, second: Named) -> bool:
    odds = float(first.odds[_PLACE]), float(second.odds[_PLACE])
    return min(odds) > 0.2 and sum(odds) > 1


def _gap(first: Named, second: Named) -> str:
    return " ".join(token.lower_ for token in first.span.doc[first.span.end : second.span.start])


def title_label(title: Span) -> str:
    words = [token.lower_ for token in title]
    spelled = " ".join(words).endswith(("chief executive", "chief executive officer"))
    if (spelled or TITLES["chiefs"] & set(words)) and not {"deputy", "assistant"} & set(words):
        return "CHIEF"
    if "account" in words:
        return "SELLER"  # The account manager for a company does not work there.
    if words[-1] in TITLES["founders"]:
        return "FOUNDER"
    return "MEMBER" if words[-1] in TITLES["members"] else "ROLE"


def word_label(token: Token) -> str:
    lemma = token.lemma_.lower()
    return _PRONOUNS.get(token.lower_) or CLASSES.get(token.lower_) or CLASSES.get(lemma, lemma)


def outline(sentence: Span, names: list[Named], titles: list[Span]) -> list[Item]:
    starts = {t.start: Item(title_label(t), t.start, t.end) for t in titles}
    starts |= {n.span.start: Item(n.kind.value, n.span.start, n.span.end, n) for n in names}
    items: list[Item] = []
    at = sentence.start
    while at < sentence.end:
        token = sentence.doc[at]
        item = starts.get(at) or Item(_label(token), at, at + 1)
        if item.label == "DATE":
            while items and items[-1].label in ("in", "on", "from", "to", "for", "between", "DATE"):
                items.pop()
        if item.label:
            items.append(item)
            _fold(items)
        at = item.end
    return [item for item in items if item.label != "DATE"]


def _label(token: Token) -> str:
    """Empty for a word that only decorates."""
    label = word_label(token)
    if token.text in _MARKS:
        return "" if token.text == "-" and not token.whitespace_ else _MARKS[token.text]
    if token.tag_ == "POS":
        return "'s"
    if (token.lower_ in NAMES["calendar"] and token.is_title) or token.shape_ == "dddd":
        return "DATE"
    if token.lower_ in ("years", "year", "months", "decade", "decades"):
        return "DATE"
    if token.lower_ in ("and", "&", "/"):
        return "and"
    if (label == "LEAD" and token.lower_ == "leading") or (label == "own" and token.dep_ == "amod"):
        return ""
    if label in ("FIRM", "SITE", "LEAD", "POST") and token.dep_ in ("compound", "amod", "nmod"):
        return ""
    if label.isupper() or token.lower_ in _PRONOUNS or label in ("own", "part", "its", "whose"):
        return label
    if token.pos_ in ("DET", "ADJ", "ADV", "NUM", "PUNCT", "SYM", "SPACE", "X", "PROPN"):
        return ""
    return "" if token.dep_ in ("compound", "amod", "nmod", "aux", "npadvmod") else label


def _fold(items: list[Item]) -> None:
    """Makes one item of "President and CEO", and of "Director of Sales"; drops empty brackets."""
    labels = [item.label for item in items[-4:]]
    if labels[-1] == ")":
        opening = next((i for i in reversed(range(len(items))) if items[i].label == "("), None)
        inside = {item.label for item in items[opening:]} if opening is not None else {"ROLE"}
        if not inside & {"ROLE", "CHIEF", "SUBSIDIARY", *KINDS}:
            del items[opening:]
        elif labels[-4:] == ["CHIEF", "(", "CHIEF", ")"]:
            del items[-3:]
    elif labels[-1] in _POSTS:
        for size in (2, 3, 4):
            run = labels[-size:]
            if len(run) == size and run[0] in _POSTS and set(run[1:-1]) <= {",", "and"}:
                highest = min(run[0], run[-1], key=_POSTS.index)
                items[-size:] = [Item(highest, items[-size].start, items[-1].end)]
                break
    elif labels[-3:-1] in (["ROLE", "of"], ["CHIEF", "of"]) and labels[-1] == "BOARD":
        items[-3:] = [replace(items[-3], end=items[-1].end)]
    elif labels[-2:] in (["SUBSIDIARY", "FIRM"], ["PARENT", "FIRM"], [",", ","]):
        items[-2:] = [replace(items[-2], end=items[-1].end)]
