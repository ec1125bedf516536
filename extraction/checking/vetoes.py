"""Exact checks that overrule the judge where such models are weak: figures, codes and names."""

import re
from collections.abc import Iterable, Iterator
from datetime import date

from extraction.candidates import Value, ValueType
from extraction.models.judge.pairs import Label, Pair, Scores
from extraction.values import agrees, comparable, find_values
from extraction.values.amounts import Amount
from extraction.vocabulary.lexicon import pattern

_BOUNDING = pattern("statements", "bounding")
_CODE = re.compile(
    r"""https?://[^\s<>"]*[^\s<>".,;:!?)\]'] | [\w.+-]*[@\#][A-Za-z][\w./-]*\w
    | \b\d+(?:\.\d+){2,}(?:/\d+)? | \b[A-Za-z]+[-_]?\d[\w-]* | \b[A-Za-z]+_\w+""",
    re.VERBOSE,
)
_MOST_RIVALS = 2
_PERIOD = re.compile(r"\b(?:every|each|per|an?) (hour|day|week|month|quarter|year)\b", re.I)
_WAY = re.compile(r"\bfrom ([A-Z]\w+) to ([A-Z]\w+)")
_NAME = re.compile(r"\b[A-Z][a-z][\w'-]*(?: [A-Z][a-z][\w'-]*)+")


def vetoed(pair: Pair, scores: Scores, day: date, day_first: bool) -> Scores:
    """What is taken from SAYS goes to DENIES where the passage has a rival code in its place."""
    if _of_another(pair) or _runs_back(pair):
        return Scores.certain(Label.UNRELATED)
    if scores.says < 0.05:
        return scores
    evidence = f"{pair.earlier} {pair.context}: {pair.passage}"
    if missing := [code for code in _codes(pair.claim) if not _has_code(evidence, code)]:
        if any(_near(code, other) for code in missing for other in _codes(pair.passage)):
            return _moved(scores, Label.SAYS, Label.DENIES)
        return _moved(scores, Label.SAYS, Label.UNRELATED)
    other_figure = _other_figure(pair.claim, evidence, day, day_first)
    if other_figure or _other_period(pair.claim, evidence) or _namesake(pair.claim, evidence):
        return _moved(scores, Label.SAYS, Label.UNRELATED)
    return scores


def _moved(scores: Scores, source: Label, target: Label) -> Scores:
    values = dict(zip(Label, scores.values, strict=True))
    values[target] += values[source]
    values[source] = 0.0
    return Scores(tuple(values.values()))


def _codes(text: str) -> list[str]:
    return _CODE.findall(text)


def _has_code(text: str, code: str) -> bool:
    """Letter case counts only in the path of a URL. "Room12" is "room 12"."""
    if "://" in code and (path := code.partition("://")[2].partition("/")[2].rstrip("/")):
        return code.rstrip("/") in {other.rstrip("/") for other in _codes(text)} and path in text
    parts = re.findall(r"[^\W\d_]+|\d+", re.sub(r"^(?:https?://|v(?=\d))", "", code))
    joined = r"[\W_]{0,3}".join(map(re.escape, parts))
    return bool(re.search(rf"(?<![^\Wv_]){joined}(?![^\W_])", text, re.I))


def _near(code: str, other: str) -> bool:
    """Of one shape, and mostly the same."""
    differing = sum(a != b for a, b in zip(code, other, strict=False))
    return code != other and differing + abs(len(code) - len(other)) <= max(1, len(code) // 6)


def _of_another(pair: Pair) -> bool:
    """A look-alike code beside another name is another thing, not a rival value."""
    mine, theirs = _codes(pair.claim), _codes(pair.passage)
    lookalike = any(_near(a, b) for a in mine if a not in theirs for b in theirs)
    names, others = (set(_NAME.findall(text)) for text in (pair.claim, pair.passage))
    return lookalike and bool(names and others) and names.isdisjoint(others)


def _runs_back(pair: Pair) -> bool:
    """The way back is another thing."""
    ways = set(_WAY.findall(pair.passage))
    return any((b, a) in ways and (a, b) not in ways for a, b in _WAY.findall(pair.claim))


def _other_figure(claim: str, evidence: str, day: date, day_first: bool) -> bool:
    """A figure that the passage does not give, where no bound could make it right all the same."""
    given = list(_figures(evidence, day, day_first))
    missing = [
        said
        for said in _figures(claim, day, day_first)
        if not any(_fits(said, known) for known in given)
    ]
    if not missing or _BOUNDING.search(claim) or _BOUNDING.search(evidence):
        return False
    claimed = list(_figures(claim, day, day_first))
    spare = [known for known in given if not any(_fits(said, known) for said in claimed)]
    return any(
        said.type in (ValueType.MONEY, ValueType.PERCENTAGE)
        or any(comparable(said, known) for known in spare)
        for said in missing
    )


def _other_period(claim: str, evidence: str) -> bool:
    """The same figure once a day is not that figure every hour."""
    ours, theirs = ({found.lower() for found in _PERIOD.findall(t)} for t in (claim, evidence))
    named = any(re.search(rf"\b{period[:2]}\w*ly\b|{period}", evidence, re.I) for period in ours)
    same_figure = bool(_digits(claim)) and _digits(claim) <= _digits(evidence)
    return bool(ours and theirs) and not named and same_figure


def with_rival_figures(claim: str, passage: str, day: date, day_first: bool) -> list[str]:
    """The claim with each figure of the passage in place of one that the passage lacks."""
    claimed, given = (list(find_values(text, day, day_first)) for text in (claim, passage))
    spare = [g.value for g in given if not any(_fits(c.value, g.value) for c in claimed)]
    return [
        claim[: said.span.start] + rival.text + claim[said.span.end :]
        for said in claimed
        if not any(_fits(said.value, g.value) for g in given)
        for rival in spare
        if comparable(said.value, rival)
    ][:_MOST_RIVALS]


def lost_figure(claim: str, old: str, new: str, day: date, day_first: bool) -> bool:
    """Whether an edit took out a figure that the claim names."""
    before, after = (list(_figures(text, day, day_first)) for text in (old, new))
    return any(
        any(_fits(said, known) for known in before)
        and not any(_fits(said, known) for known in after)
        for said in _figures(claim, day, day_first)
        if re.search(r"\d", said.text)
    )


def _figures(text: str, day: date, day_first: bool) -> Iterator[Value]:
    for found in find_values(text, day, day_first):
        if re.search(r"\d", found.value.text) or Amount.of(found.value.key):
            yield found.value


def _fits(said: Value, known: Value) -> bool:
    """People drop units and thousands: "3.5" may be £3,500. Two stated units must agree."""
    if agrees(said, known) or agrees(known, said):
        return True
    one, other = Amount.of(said.key), Amount.of(known.key)
    if not one or not other:
        return _digits(said.text) <= _digits(known.text) and said.type != known.type
    if one.unit and other.unit and one.unit != other.unit and said.type == known.type:
        return said.type == ValueType.NUMBER and _digits(said.text) == _digits(known.text)
    factors = (1,) if one.unit and other.unit else (1, 1_000, 1_000_000)
    return any(a in (b * f, b / f) for a in one.sizes for b in other.sizes for f in factors)


def _digits(text: str) -> set[str]:
    return {number.lstrip("0") for number in re.findall(r"\d+", text)}


def is_ambiguous(claim: str, text: str, others: Iterable[str]) -> bool:
    """Whether the text has only the first name of someone in the claim, and others share it."""
    names = (name.removesuffix("'s").split()[-2:] for name in _NAME.findall(claim))
    bare = [(first, last) for first, last in names if first in text and last not in text]
    known = " ".join(others) if bare else ""
    return any(
        f"{first} {last}" in known and re.search(rf"\b{first} (?!{last})[A-Z][a-z]", known)
        for first, last in bare
    )


def _namesake(claim: str, evidence: str) -> bool:
    """Two names of two words that share just one: another person, or another firm."""
    words = set(re.findall(r"[\w-]+", evidence.lower()))
    theirs = [name.removesuffix("'s").split() for name in _NAME.findall(evidence)]
    for name in (name.removesuffix("'s").split() for name in _NAME.findall(claim)):
        for other in (other for other in theirs if len(other) == len(name) == 2):
            (mine, rival), *rest = [p for p in zip(name, other, strict=True) if p[0] != p[1]] or [
                ("", "")
            ]
            if mine and not rest and mine.lower() not in words and mine[:3] == rival[:3]:
                return not (mine.startswith(rival) or rival.startswith(mine))
    return False
