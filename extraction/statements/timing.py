"""When a statement takes effect, and when it stops, by the dates in it."""

import re
from dataclasses import dataclass
from datetime import date

from extraction.dates import Cue, Precision, Tense, When, find_dates
from extraction.dates.finder import MOVED_FROM
from extraction.vocabulary.lexicon import pattern

_TURNING = pattern("statements", "turning", then="")
_STARTING = pattern("statements", "starting")
_PAST = re.compile(r"\b(?:was|were|had|left|took|became|began|back|ago|since|\w{3,}ed)\b", re.I)
_MOVED_FROM = re.compile(MOVED_FROM + r"(?: the)? *$", re.I)
_AHEAD = re.compile(r"\b(?:will|'ll|from|effective|starting|until)\b", re.I)


@dataclass(frozen=True, slots=True)
class Days:
    start: date | None = None
    end: date | None = None
    """The first day on which it no longer holds."""


def days_of(
    text: str, claim: str, day: date, day_first: bool, *, ending: bool, event: bool
) -> Days:
    """A date that the claim is about is a value, and says nothing of when the claim holds.

    Only an `event` takes its start from a plain "on Monday".
    """
    tense = Tense.PAST if _PAST.search(text) and not _AHEAD.search(text) else None
    claimed = find_dates(claim, day, day_first)
    start = end = None
    for when in find_dates(text, day, day_first, tense):
        if _is_value(when, claimed, text):
            continue
        if when.ranged and when.parts and not claimed:
            start, end = when.start, when.end
        elif when.cue == Cue.FROM:
            start = start or when.start
        elif when.cue in (Cue.UNTIL, Cue.THROUGH) and not claimed:
            end = when.end
        elif event and not claimed and when.cue in (Cue.ON, None) and _TURNING.search(text):
            # "Leaves on Friday" keeps Friday in.
            start = start or (
                when.end if ending and not when.start <= day < when.end else when.start
            )
    start = start or (day if _STARTING.search(text) else None)
    return Days(start, end if not start or not end or start < end else None)


def _is_value(when: When, claimed: list[When], text: str) -> bool:
    same = any(other.start < when.end and when.start < other.end for other in claimed)
    vague = when.precision in (Precision.YEAR, Precision.ROUGH) and when.cue != Cue.FROM
    moved = bool(claimed) and bool(_MOVED_FROM.search(text[: when.span.start]))
    return same or vague or moved
