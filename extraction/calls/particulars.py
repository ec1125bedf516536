"""The names, codes and figures of a text: the parts of a fact that an argument can carry."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import pairwise

from extraction.candidates import Span, Value, ValueType
from extraction.values import agrees, comparable, find_values, literal, units
from extraction.values.amounts import Amount
from extraction.vocabulary.lexicon import VERBS, listed, pattern

_TITLES, _HUNDREDTHS = listed("calls", "titles"), listed("calls", "hundredths")
_OPENERS = VERBS | listed("calls", "openers") | listed("calls", "acting")
_BEFORE_OLD = pattern("calls", "before_old", r" (?:the |our |an? )?[\"“]?$")
_AFTER_GONE = re.compile(
    r"(?:'s)?(?: [a-z]+){0,3}? " + pattern("calls", "after_gone").pattern, re.IGNORECASE
)
# "Comes from Atlas" tells of no change, where "from Atlas to Nova" does.
_FROM, _ONWARD = re.compile(r"from (?:\w+ )?$", re.I), re.compile(r"[^.;]{0,40}? to \S")
_TAKING_OVER = re.compile(r"\b(?:over|away|down|up|moved|switched|changed|migrated)\b", re.I)
_MARKED = re.compile(r"(?<!\w)#[\w-]+|\b[A-Za-z]+_\w+|(?<=[\"“])\w[^\"“”\n]{1,60}(?=[\"”])")
_NAME = re.compile(r"\b[A-Z][\w-]*(?:(?:['’]s)? (?:& )?[A-Z][\w-]*)*")
_NAME_IN_ED = re.compile(r"(?:^.|[emr])ed$")
_DOTTED = re.compile(r"\d+(?:\.\d+)+")
_STREET = re.compile(r"\b\d+[a-z]?(?: [A-Z][a-z]+){2,}")
_NUMBER = r" (?-i:\d+[A-Za-z]?|[A-Z])\b(?![.,:]\d)"
_CODES = (
    _MARKED,
    pattern("statements", "lettered", _NUMBER),
    re.compile(r"(?=(?-i:[A-Z]))" + pattern("calls", "numbered", _NUMBER).pattern, re.IGNORECASE),
    _STREET,
)
_INTRODUCED = pattern("calls", "before_code", r" (?:is )?(?P<code>\w+(?:-\w+)+)")
_HYPHENATED = re.compile(r"(?<![\w-])[a-z]{3,}(?:-(?!the|and|for)[a-z]{3,}){2,}(?![\w-])")
# "Trials last 14 days" has a length of time, where the date reader would find a past fortnight.
_LASTING = re.compile(r"\b(?:last|next|in|within)(?= \w+ (?:minute|hour|day|week|month|year)s)")
_WHEN_SAID = re.compile(r"to-?day|yesterday|\b(?:this|last|next)\b", re.I)
_STAMP = re.compile(r"(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)[\d:.+Z-]*")
_CRON = re.compile(r"(\d\d?) (\d\d?)(?: [\d*,/?-]+){2} [\w*,/?-]+")
_MEASURES = {*units.DIMENSIONS, *(unit for unit, _ in units.UNITS.values())}


def tokens_of(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", re.sub(r"['’]s\b", "", text.casefold())))


@dataclass(frozen=True, slots=True)
class Particular:
    text: str
    span: Span
    figure: Value | None = None
    """Set for an amount, a date or a time."""
    sure: bool = True
    """A word that opens a sentence may be no name at all."""
    former: bool = False
    """Whether the text speaks of it as what was."""
    gone: bool = False
    """Whether the text says that the thing itself is over."""

    @property
    def tokens(self) -> tuple[str, ...]:
        found = tokens_of(self.text)
        return found[1:] if found[1:] and found[0] in _TITLES else found

    @property
    def own_tokens(self) -> tuple[str, ...]:
        """Without a noun that it counts: "40 guests" is about guests."""
        amount = Amount.of(self.figure.key) if self.figure else None
        counted = amount.unit if amount and amount.unit not in _MEASURES else ""
        return tuple(each for each in self.tokens if not (counted and each.startswith(counted)))

    def is_same(self, other: "Particular") -> bool:
        if self.figure and other.figure:
            return agrees(self.figure, other.figure) or agrees(other.figure, self.figure)
        short, long = sorted((self.tokens, other.tokens), key=len)
        return not (self.figure or other.figure) and _is_an_end_of(short, long)

    def is_rival(self, other: "Particular") -> bool:
        mine, theirs = self.figure, other.figure
        return bool(mine and theirs and comparable(mine, theirs)) and not self.is_same(other)


def particulars(text: str, day: date, day_first: bool) -> list[Particular]:
    """In order."""
    found: list[Particular] = []
    for span, figure, sure in _spans(text, day, day_first):
        if not any(span.start < p.span.end and p.span.start < span.end for p in found):
            gone = not figure and bool(_AFTER_GONE.match(text, span.end))
            former = gone or is_former(text, span)
            found.append(Particular(span.of(text), span, figure, sure, former, gone))
    return sorted((p for p in found if p.tokens), key=lambda particular: particular.span)


def is_former(text: str, span: Span) -> bool:
    before = text[max(0, span.start - 60) : span.start]
    if _FROM.search(before) and (_ONWARD.match(text, span.end) or _TAKING_OVER.search(before)):
        return True
    return bool(_BEFORE_OLD.search(before))


def names(text: str, particular: Particular) -> bool:
    """Whether a text has it, in any case or punctuation, and not as the one that was."""
    between = r"\." if particular.figure else r"[\W_]*(?:['’]s )?"
    joined = between.join(map(re.escape, particular.tokens))
    return any(
        not _AFTER_GONE.match(text, found.end()) and not is_former(text, Span(*found.span()))
        for found in re.finditer(rf"(?<![^\W_]){joined}(?![^\W_])", text, re.IGNORECASE)
    )


def _spans(text: str, day: date, day_first: bool) -> Iterator[tuple[Span, Value | None, bool]]:
    """Where two overlap, the first stands."""
    values = find_values(_LASTING.sub(lambda m: " " * len(m[0]), text), day, day_first)
    dated = {found.span.start for found in values if found.value.type == ValueType.DATE}
    yield from ((found.span, None, True) for found in values if _is_code(found.value))
    yield from ((Span(*found.span("code")), None, True) for found in _INTRODUCED.finditer(text))
    for marked in (found for code in (*_CODES, _HYPHENATED) for found in code.finditer(text)):
        if marked.start() not in dated:
            yield Span(*marked.span()), None, True
    masked = list(text)
    for found in values:
        masked[found.span.start : found.span.end] = "\0" * (found.span.end - found.span.start)
        if not _WHEN_SAID.search(found.value.text):
            yield found.span, found.value, True
    yield from ((span, None, sure) for span, sure in _names("".join(masked)))


def _names(text: str) -> Iterator[tuple[Span, bool]]:
    for name in _NAME.finditer(text):
        opening = not re.search(r"[^\s.!?\"“]\s*$", text[max(0, name.start() - 9) : name.start()])
        first, _, rest = name[0].partition(" ")
        word = first.lower()
        if text[name.end() : name.end() + 1] == ":":
            continue
        past = word.endswith("ed") and not _NAME_IN_ED.search(word)
        verb = word in _OPENERS or past or (word.endswith(("ed", "ing")) and " " in rest)
        if word in _TITLES or (opening and verb):
            if rest:
                yield Span(name.end() - len(rest), name.end()), True
        else:
            yield Span(*name.span()), not opening or bool(rest)


def _is_code(value: Value) -> bool:
    return value.key.startswith("text:")


def _is_an_end_of(short: Sequence[str], long: Sequence[str]) -> bool:
    """People say Stennet for Stennet Grain, and Shaw for Ellery Shaw."""
    return bool(short) and short in (long[: len(short)], long[-len(short) :])


def _unit_in(label: Sequence[str]) -> str | None:
    """`days_valid` and `weight_kg` have one. `day_rate` and `fee_per_day` do not."""
    for before, word in pairwise(("", *label)):
        counts = word.endswith("s") or word == label[-1]
        if counts and before != "per" and word in units.UNITS and len(word) > 1:
            return word
    return None


class Carrier:
    """A value or a sentence of a call, to look for particulars in."""

    def __init__(self, text: str, label: Sequence[str], day: date, day_first: bool) -> None:
        self.text, self.tokens, self._label = text, tokens_of(text), label
        cron = _CRON.fullmatch(text)
        text = f"{cron[2]:0>2}:{cron[1]:0>2}" if cron else _STAMP.sub(r"\1, \2", text)
        self._figures = [found for found in particulars(text, day, day_first) if found.figure]
        whole = literal(text, day, day_first)
        if not _is_code(whole):
            self._figures = [Particular(text, Span(0, len(text)), whole)]
        amount = Amount.of(whole.key)
        self._bare = amount.sizes[0] if amount and not amount.unit else None
        self._in_hundredths = not _HUNDREDTHS.isdisjoint(label)
        unit = _unit_in(label)
        self._measured = literal(f"{text} {unit}", day, day_first) if unit and self._bare else None

    def has(self, particular: Particular) -> bool:
        """Whether it relies on it, which a sentence does not by calling it the old one."""
        if particular.figure:
            # A version or an address may stand inside a longer code, as in python:3.10-slim.
            inside = _DOTTED.fullmatch(particular.text) and names(self.text, particular)
            return bool(inside) or self._has_figure(particular.figure)
        if names(self.text, particular):
            return True
        wanted = particular.tokens
        own = Particular(self.text, particular.span).tokens
        named = particular.text[0].isupper() and particular.text.replace(" ", "").isalpha()
        if "".join(own) == "".join(wanted) or (own == wanted[1:] and wanted[0] in self._label):
            return True
        return named and len(own) < len(wanted) and _is_an_end_of(own, wanted)

    def _has_figure(self, known: Value) -> bool:
        amount = Amount.of(known.key)
        if self._bare is not None and amount:
            if self._in_hundredths:
                return amount.sizes == (self._bare / 100,)
            if amount.unit == "%" and amount.sizes == (self._bare * Decimal(100),):
                return True
            if self._measured and amount.unit in _MEASURES:
                return agrees(self._measured, known)
        given = (found.figure for found in self._figures if found.figure and not found.former)
        return any(agrees(said, known) or agrees(known, said) for said in given)


def displaced(old: Sequence[Particular], news: Sequence[Particular]) -> list[Particular]:
    """Of a statement's particulars, those that the news took away. The rest are its subject."""
    fresh = [n for n in news if not n.former and not any(map(n.is_same, old))]
    told_over = [p for p in old if any(n.former and p.is_same(n) for n in news)]
    unsaid = [p for p in old if not any(map(p.is_same, news))]
    outbid = [p for p in unsaid if any(map(p.is_rival, fresh))]
    if outbid:
        return [*outbid, *(p for p in told_over if p.figure)]
    if told_over:
        return told_over
    # News that repeats every name mostly begins with the one that has gone.
    leading = [p for n in reversed(news) for p in old if p.sure and p.is_same(n)]
    for likely in ([p for p in unsaid if p.sure], leading, old):
        if likely:
            return [likely[-1]]
    return []
