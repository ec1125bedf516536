"""Tells a new edition from another document, and finds what became of a statement in it."""

import re
from difflib import SequenceMatcher

from extraction.statements.outline import Statement
from extraction.statements.pages import Page
from extraction.vocabulary.lexicon import listed

ALIKE = 0.5
"""The share of its words that an edited sentence keeps."""
ALIKE_IN_PLACE = 0.25
"""Less will do where the sentence before it, or after it, is the same."""
_SERIES = listed("statements", "series")


def is_edition(old: Page, new: Page) -> bool:
    """Of two documents of one system. Forms share most of their words, so a title decides."""
    if _words(old.title) != _words(new.title):
        return False
    if old.title and _SERIES.isdisjoint(_words(old.title)):
        return True
    kept = {line.text for line in old.statements} & {line.text for line in new.statements}
    return len(kept) >= 3 and 2 * len(kept) >= len(old.statements)


def added(old: Page, new: Page) -> list[Statement]:
    before = {(line.text, line.headings[-1:]) for line in old.statements}
    return [line for line in new.statements if (line.text, line.headings[-1:]) not in before]


def counterpart(line: Statement, old: Page, new: Page) -> Statement | None:
    """The same statement, or its edited form. None if it was taken out."""
    same = [other for other in new.statements if other.text == line.text]
    if here := [other for other in same if other.headings[-1:] == line.headings[-1:]]:
        return max(here, key=lambda other: other.lead == line.lead)
    fresh, words, around = added(old, new), _words(line.text), _neighbours(old).get(line, set())
    places = _neighbours(new)

    def fit(other: Statement) -> float:
        share = SequenceMatcher(None, words, _words(other.text), autojunk=False).ratio()
        in_place = ALIKE - ALIKE_IN_PLACE if around & places[other] else 0
        return share + in_place + 0.1 * (other.headings[-1:] == line.headings[-1:]) - 0.05

    best = max(fresh, key=fit, default=None)
    return best if best and fit(best) >= ALIKE else None


def _neighbours(page: Page) -> dict[Statement, set[tuple[int, str]]]:
    texts = ["", *(line.text for line in page.statements), ""]
    return {line: {(-1, texts[i]), (1, texts[i + 2])} for i, line in enumerate(page.statements)}


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
