"""Spells out for the judge what it cannot work out: an acronym, a rule, the day of "tomorrow"."""

import re
from dataclasses import replace
from datetime import date

from extraction.dates import Precision, find_dates
from extraction.models.judge.pairs import Pair

_ACRONYM = re.compile(r"\b[A-Z]{2,6}\b")
_RULE = re.compile(r"(?:always|never)\b", re.I)


def glossed(pair: Pair, day: date, day_first: bool) -> Pair:
    passage = _with_acronyms(pair.passage, pair.claim)
    # The judge takes an order for one action, and a standing rule is more than that.
    claim = f"The rule is: {pair.claim}" if _RULE.match(pair.claim) else pair.claim
    return replace(pair, passage=_with_days(passage, pair.claim, day, day_first), claim=claim)


def _with_days(passage: str, claim: str, day: date, day_first: bool) -> str:
    """With the claim's words for a day after the passage's, where they mean the same one."""
    claimed = {
        w.start: w.span.of(claim)
        for w in find_dates(claim, day, day_first)
        if w.precision == Precision.DAY and re.search(r"\d", w.span.of(claim))
    }
    for when in reversed(find_dates(passage, day, day_first) if claimed else []):
        words = claimed.get(when.start) if when.precision == Precision.DAY else None
        if words and words not in passage:
            passage = f"{passage[: when.span.end]} ({words}){passage[when.span.end :]}"
    return passage


def _with_acronyms(passage: str, claim: str) -> str:
    """With the claim's form of each name in brackets after its own."""
    ours, theirs = (set(_ACRONYM.findall(text)) for text in (passage, claim))
    for acronym in sorted(theirs - ours):
        passage = _spelled_out(acronym).sub(rf"\g<0> ({acronym})", passage, count=1)
    for acronym in sorted(ours - theirs):
        if (name := _spelled_out(acronym).search(claim)) and name[0] not in passage:
            passage = re.sub(rf"\b{acronym}\b", f"{name[0]} ({acronym})", passage, count=1)
    return passage


def _spelled_out(acronym: str) -> re.Pattern[str]:
    words = (f"{letter}[a-z]+" for letter in acronym)
    return re.compile(r"\b" + "[ -](?:(?:of|and|for|the|&) )*".join(words) + r"\b")
