"""What a question asks for, as far as its wording tells."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum, auto
from itertools import pairwise

from extraction.candidates import Span
from extraction.dates import Cue, Tense, When, find_dates
from graph.claims import name_key
from graph.clocks import BEGINNING, FOREVER, Interval, day_of, start_of
from graph.store.search import MOST_TERMS
from memory.recall.words import FUNCTION_WORDS, terms_for, terms_in, words_in
from memory.view import View

LONGEST_READ = 1_000
"""Dates and names are looked for in this many characters."""
LONGEST_NAME_WORDS = 4
MOST_NAME_KEYS = 80
# Words that only say when are worth less than those that say what.
TIME_WORD = 0.35


class Form(Enum):
    WHO = auto()
    WHEN = auto()
    WHERE = auto()
    AMOUNT = auto()


_FORMS = {
    Form.WHEN: r"when\b|(?:(?:in|on|by) )?(?:what|which) (?:year|month|day|date|time)\b",
    Form.WHO: r"who(?:m|se)?\b",
    Form.WHERE: r"where\b",
    Form.AMOUNT: r"how (?:much|many|long|big|large|high|old|often)\b",
}
TELLS_WHEN = re.compile(
    r"\b(?:yesterday|today|tomorrow|tonight|ago|recently|(?:last|next|this|past) \w+|\d{4}|\d+[ap]m"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|\w+uary|march|april|ju(?:ne|ly)|august|\w+[mo]ber)\b",
    re.IGNORECASE,
)
_TELLS_AMOUNT = re.compile(
    r"\d|\b(?:one|fortnight|two|three|four|five|six|seven|eight|nine|ten|twelve|\w+(?:teen|ty)|half"
    r"|double\w*|free|(?:dai|week|month|quarter|year)ly)\b",
    re.IGNORECASE,
)
_FORMER = re.compile(
    r"\b(?:used to|formerly|former|previous(?:ly)?|originally|no longer|ex-"
    r"|when did\b.*\b(?:leave|end|stop|quit))"
)
_EVENT = re.compile(r"\b(before|prior to|until|after|since|following|during) +([^,;:?!.]{3,80})")
_EVENT_CUES = {"before": Cue.BEFORE, "prior to": Cue.BEFORE, "until": Cue.BEFORE, "during": Cue.ON}


@dataclass(frozen=True, slots=True)
class Event:
    """A moment named by what happened then: "before the migration"."""

    cue: Cue
    span: Span
    terms: dict[str, str]


@dataclass(slots=True)
class Question:
    text: str
    terms: dict[str, str]
    """By each word that carries meaning."""
    emphasis: dict[str, float]
    """By term."""
    name_keys: list[str]
    form: Form | None
    open: bool
    """Whether it starts with a question word."""
    former: bool
    """Whether it asks for what is over."""
    past: bool
    """Whether it is in the past tense."""
    dates: list[When]
    windows: list[Interval]
    event: Event | None

    def date_by_event(self, view: View, happened: Interval) -> None:
        assert self.event
        span = self.event.span
        # "Q3" in "the Q3 decision" is part of its name.
        self.dates = [when for when in self.dates if not span.start <= when.span.start < span.end]
        self.windows = [_window(view, when) for when in self.dates]
        self.windows.append(_around(happened, self.event.cue))
        self.play_down(span)

    def may_be_answered_by(self, text: str) -> bool:
        """Not by a further question, nor without a figure or a time where one is asked for."""
        if text.rstrip().endswith("?") or self._names_another(text):
            return False
        if self.form == Form.WHEN:
            return bool(TELLS_WHEN.search(text) or re.search(r"\d", text))
        return self.form != Form.AMOUNT or bool(_TELLS_AMOUNT.search(text))

    def _names_another(self, text: str) -> bool:
        """ "The night ferry" is not "the morning ferry"."""
        asked, said = _compounds(self.text[:LONGEST_READ]), _compounds(text)
        unsaid = self.emphasis.keys() - terms_in(text)
        things = {thing for kind, thing in asked if kind in unsaid}
        return any(thing in things and kind not in (*self.emphasis, "new") for kind, thing in said)

    def play_down(self, span: Span) -> None:
        elsewhere = words_in(f"{self.text[: span.start]} {self.text[span.end :]}")
        for term in self.emphasis.keys() - set(map(self.terms.get, elsewhere)):
            self.emphasis[term] = TIME_WORD


def read_question(view: View, text: str) -> Question:
    terms = dict(list(terms_for(words_in(text)).items())[:MOST_TERMS])
    head = text[:LONGEST_READ]
    # Lower case of the same length, so that spans stay true.
    plain = "".join(letter.lower()[0] for letter in head)
    tense = Tense.PAST if re.search(r"\b(?:did|was|were|had|\w{3,}ed)\b", plain) else None
    dates = find_dates(head, day_of(view.valid_at, view.zone), view.workspace.day_first, tense)
    question = Question(
        text=text,
        terms=terms,
        emphasis=dict.fromkeys(terms.values(), 1.0),
        name_keys=_name_keys(head),
        form=next((form for form, start in _FORMS.items() if re.match(start, plain.strip())), None),
        open=bool(re.match(r"\W*(?:wh(?:at|en|ere|ich|o|om|ose|y)|how)\b", plain)),
        former=bool(_FORMER.search(plain)),
        past=bool(re.search(r"\b(?:did|was|were|had)\b", plain)),
        dates=dates,
        windows=[_window(view, when) for when in dates],
        event=_event(plain, dates),
    )
    for when in dates:
        question.play_down(when.span)
    return question


def _compounds(text: str) -> list[tuple[str, str]]:
    """The terms of each two words in a row that both carry meaning."""
    terms = terms_for(words := words_in(text))
    return [(terms[a], terms[b]) for a, b in pairwise(words) if a in terms and b in terms]


def _name_keys(text: str) -> list[str]:
    """Every run of words that could be a name, the longest first."""
    words = name_key(text).split()
    runs = (
        words[start : start + length]
        for length in range(LONGEST_NAME_WORDS, 0, -1)
        for start in range(len(words) - length + 1)
    )
    keys = (" ".join(run)[:500] for run in runs if FUNCTION_WORDS.isdisjoint((run[0], run[-1])))
    return list(dict.fromkeys(keys))[-MOST_NAME_KEYS:]


def _event(text: str, dates: list[When]) -> Event | None:
    if not (match := _EVENT.search(text)):
        return None
    span = Span(*match.span(2))
    terms = terms_for(words_in(match[2]))
    dated = {word for when in dates for word in words_in(when.span.of(text))}
    return (
        Event(_EVENT_CUES.get(match[1], Cue.AFTER), span, terms) if terms.keys() - dated else None
    )


def _window(view: View, when: When) -> Interval:
    days = Interval(start_of(when.start, view.zone), start_of(when.end, view.zone))
    return days if when.ranged else _around(days, when.cue)


def _around(days: Interval, cue: Cue | None) -> Interval:
    if cue in (Cue.BEFORE, Cue.UNTIL):
        return Interval(BEGINNING, days.start)
    if cue in (Cue.BY, Cue.THROUGH):
        return Interval(BEGINNING, days.end)
    return Interval(days.start, FOREVER) if cue in (Cue.AFTER, Cue.FROM) else days


def days_between(moment: datetime, window: Interval) -> float:
    """Negative before the window, 0 within it."""
    if moment < window.start:
        return (moment - window.start) / timedelta(days=1)
    return max((moment - window.end) / timedelta(days=1), 0)
