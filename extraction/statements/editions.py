"""Tells a new edition from another document, and finds what became of a statement in it."""

import re
from collections import Counter
from difflib import SequenceMatcher
from itertools import pairwise

from extraction.statements.outline import Statement
from extraction.statements.pages import Page
from extraction.vocabulary.lexicon import listed

ALIKE = 0.45
"""The share of its words that an edited sentence keeps."""
ALIKE_IN_PLACE = 0.2
"""Less will do where the sentence before it, or after it, is the same."""
PARTLY_KEPT, MOSTLY_KEPT = 0.15, 0.6
"""Shares of a document's pairs of words."""
_OFTEN = 3
_SERIES = listed("statements", "series")
_MINUTED = listed("statements", "minuted")


def is_edition(old: Page, new: Page, *, same_author: bool) -> bool:
    """Of two documents of one system that have no record id to go by."""
    one, other = set(_words(old.title)), set(_words(new.title))
    kept = _share_kept(old, new)
    dates = _date_lines(old), _date_lines(new)
    redated = all(dates) and dates[0].isdisjoint(dates[1])
    if redated or is_serial(old) or is_serial(new) or (one and not any(map(str.isalpha, one))):
        return one == other and kept >= MOSTLY_KEPT
    if one and one == other:
        return True
    numbers = [set(filter(str.isdigit, title)) for title in (one, other)]
    renumbered = all(numbers) and numbers[0] != numbers[1]
    if are_siblings(old, new) or renumbered or len(old.statements) < 4:
        return False
    return same_author and kept >= PARTLY_KEPT


def are_siblings(old: Page, new: Page) -> bool:
    """ "Order form: Elm" and "Order form: Oak" share most of their words, and are two documents.

    A page that was only renamed speaks, in one edition, of what the other has in its title.
    """
    one, other = set(_words(old.title)), set(_words(new.title))
    renamed = _speaks_of(new, one - other) or _speaks_of(old, other - one)
    return bool(one & other and one - other and other - one) and not renamed


def _speaks_of(page: Page, words: set[str]) -> bool:
    counts = Counter(word for line in page.statements for word in _words(line.text))
    return all(word.isalpha() and counts[word] >= _OFTEN for word in words)


def is_serial(page: Page) -> bool:
    """Minutes and the like, of which each may bring news of the last."""
    headings = (word for line in page.statements for h in line.headings for word in _words(h))
    return not (_SERIES.isdisjoint(_words(page.title)) and _MINUTED.isdisjoint(headings))


def _share_kept(old: Page, new: Page) -> float:
    before, after = (
        {pair for s in p.statements for pair in pairwise(_words(s.text))} for p in (old, new)
    )
    return len(before & after) / max(len(before), 1)


def _date_lines(page: Page) -> set[str]:
    return {line.text for line in page.statements[:8] if line.text.lower().startswith("date:")}


def added(old: Page, new: Page) -> list[Statement]:
    before = {(line.text, line.headings[-1:]) for line in old.statements}
    return [line for line in new.statements if (line.text, line.headings[-1:]) not in before]


def counterpart(line: Statement, old: Page, new: Page) -> Statement | None:
    """The same statement, or its edited form. None if it was taken out."""
    same = [other for other in new.statements if other.text == line.text]
    if here := [other for other in same if other.headings[-1:] == line.headings[-1:]]:
        return max(here, key=lambda other: other.lead == line.lead)
    fresh, words, around = added(old, new), _words(line.text), _neighbours(old).get(line, set())
    namesakes = [other for other in fresh if other.row and _name(other) == _name(line)]
    if line.row and len(namesakes) == 1 == sum(_name(row) == _name(line) for row in old.statements):
        return namesakes[0]
    places = _neighbours(new)
    counts = Counter(word for each in old.statements for word in set(_words(each.text)))

    def fit(other: Statement) -> float:
        theirs = _words(other.text)
        in_order = SequenceMatcher(None, words, theirs, autojunk=False).ratio()
        # Rows of a table share their headers, so the rare words tell which row it is.
        rare = sum(1 / counts[word] for word in set(words) & set(theirs))
        share = (in_order + rare / (sum(1 / counts[word] for word in set(words)) or 1)) / 2
        in_place = ALIKE - ALIKE_IN_PLACE if around & places[other] else 0
        return share + in_place + 0.1 * (other.headings[-1:] == line.headings[-1:]) - 0.05

    best = max(fresh, key=fit, default=None)
    return best if best and fit(best) >= ALIKE else None


def _name(row: Statement) -> tuple[object, ...]:
    """A row is known by its first cell."""
    return row.headings[-1:], row.text.partition("; ")[0]


def _neighbours(page: Page) -> dict[Statement, set[tuple[int, str]]]:
    texts = ["", *(line.text for line in page.statements), ""]
    return {line: {(-1, texts[i]), (1, texts[i + 2])} for i, line in enumerate(page.statements)}


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
