"""The statements that hold what an argument carries, and are about what its call does."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from extraction.calls.arguments import Argument, Call
from extraction.calls.particulars import Carrier, Particular, is_former
from extraction.candidates import Span
from extraction.models.embedding import embed
from graph.clocks import day_of
from memory.guard.calls.lines import Line, Lines, topics_of
from memory.view import View

ALIKE = 0.3
"""How like a statement a call must be, their shared value aside, to be about it."""
NEARLY_ALIKE = 0.2
_A_NAME = re.compile(r"[A-Z][a-z]+(?: [A-Z]\w*| \d+[a-z]?$)*")
_WORDS = re.compile(r"[^\W\d_]+(?: [^\W\d_]+)*")
_LONGEST_CONTEXT = 300
_MOST_BESIDE = 20


@dataclass(frozen=True, slots=True)
class Ground:
    line: Line
    value: Particular
    """What the argument has of it."""
    shared: int
    """How many other topics the call shares with it."""
    likeness: float
    of_another: bool
    """Whether it is about something named, and the call names only other things."""

    @property
    def is_about(self) -> bool:
        """A figure recurs by chance far more often than a name does."""
        bars = (1.0, ALIKE, NEARLY_ALIKE) if self.value.figure else (ALIKE, NEARLY_ALIKE, 0.0)
        return not self.of_another and self.likeness >= bars[min(self.shared, 2)]


class Grounds:
    def __init__(self, view: View, lines: Lines, call: Call) -> None:
        self._view, self._lines, self._call = view, lines, call

    def of(self, argument: Argument, text: str) -> list[Ground]:
        """For an argument's value or one of its sentences, the likeliest first."""
        carrier, purpose = self._carrier(argument, text), self._purpose(argument, text)
        lines = self._lines.near(text, purpose)
        found = [(line, value) for line in lines for value in _carried(carrier, line)]
        if not found:
            return []
        # Without the value itself, which would make any two uses of a name alike.
        pairs = [_without(_with_neighbours(v, line), purpose, line.whole) for line, v in found]
        vectors = embed([text for pair in pairs for text in pair])
        alike, others = (vectors[::2] * vectors[1::2]).sum(axis=1), self.beside(argument)
        grounds = [
            Ground(
                line,
                value,
                len(topics_of(ours) & topics_of(theirs)),
                float(likeness),
                _of_another(line, value, [carrier, *others], lines)
                or self._of_another_kind(argument, value, ours, theirs),
            )
            for (line, value), (ours, theirs), likeness in zip(found, pairs, alike, strict=True)
        ]
        return sorted(grounds, key=lambda ground: -ground.likeness)

    def _of_another_kind(
        self, argument: Argument, value: Particular, purpose: str, statement: str
    ) -> bool:
        """Whether the call names its product or team, say, and the statement is of another."""
        told = topics_of(statement)
        worded = [other for other in self._others(argument) if _WORDS.fullmatch(other.value)]
        kinds = [other.label[-1] for other in worded if other.is_subject]
        if argument.is_prose or not kinds or any(told & topics_of(o.value) for o in worded):
            return False
        # A statement with no subject of its own holds for every one. One word may be just its verb.
        one_will_do = value.figure or told & topics_of(" ".join(kinds))
        return len(told - topics_of(purpose)) >= (1 if one_will_do else 2)

    def beside(self, argument: Argument) -> list[Carrier]:
        return [self._carrier(other, other.value) for other in self._others(argument)]

    def _others(self, argument: Argument) -> list[Argument]:
        others = self._call.beside(argument)
        return [other for other in others if len(other.value) <= _LONGEST_CONTEXT][:_MOST_BESIDE]

    def _carrier(self, argument: Argument, text: str) -> Carrier:
        day = day_of(self._view.valid_at, self._view.zone)
        return Carrier(text, argument.label, day, self._view.workspace.day_first)

    def _purpose(self, argument: Argument, text: str) -> str:
        """The call in plain words, with this argument first."""
        told = ", ".join(f"{' '.join(o.label[-2:])} {o.value}" for o in self._others(argument))
        summary = self._call.description.strip().partition("\n")[0]
        does = f"{' '.join(self._call.name)}. {summary}"
        own = text if argument.is_prose else f"{' '.join(argument.label)} {text}"
        return f"{own}. {does[:_LONGEST_CONTEXT]}. {told[:_LONGEST_CONTEXT]}"


def _with_neighbours(value: Particular, line: Line) -> list[str]:
    """A make and its model number are one name."""
    gaps = (
        (p, max(p.span.start - value.span.end, value.span.start - p.span.end))
        for p in line.particulars
    )
    beside = [p for p, gap in gaps if gap == 1 and p.sure and not (p.figure or value.figure)]
    return [token for each in (value, *beside) for token in each.own_tokens]


def _without(tokens: Sequence[str], *texts: str) -> list[str]:
    words = re.compile(rf"(?<![^\W_])(?:{'|'.join(map(re.escape, tokens))})(?![^\W_])", re.I)
    return [" ".join(words.sub("", text).split()) for text in texts]


def _carried(carrier: Carrier, line: Line) -> Iterator[Particular]:
    """Failing a name or a figure, the statement's last words may be its value: "is blue"."""
    held = [each for each in line.particulars if not each.former and carrier.has(each)]
    yield from held
    if not held and carrier.tokens and not any(each.sure for each in line.particulars):
        last = re.search(rf"\b{re.escape(carrier.text)}(?=\W*$)", line.text, re.IGNORECASE)
        if last and not is_former(line.text, span := Span(*last.span())):
            yield Particular(last[0], span, sure=False)


def _of_another(
    line: Line, value: Particular, call: Sequence[Carrier], lines: Sequence[Line]
) -> bool:
    """`call` is the argument and then the others. To excuse a name, the other must be known."""
    # A word that opens the statement is a name if another statement has it as one.
    named = {p.tokens for each in lines for p in each.particulars if p.sure and not p.figure}
    subjects = [p for p in line.particulars if p.tokens in named and p != value]
    if not subjects or any(_mentions(carrier, p) for p in subjects for carrier in call):
        return False
    others = [each for each in call[1:] if _A_NAME.fullmatch(each.text)]
    if value.figure:
        return bool(others)
    return any(len(other.tokens) > 1 and other.tokens in named for other in others)


def _mentions(carrier: Carrier, name: Particular) -> bool:
    """A name's first word will do, unless only a number or a letter tells it from others."""
    numbered = len(name.tokens[-1]) == 1 or name.tokens[-1][0].isdigit()
    return carrier.has(name) if numbered else name.tokens[0] in carrier.tokens
