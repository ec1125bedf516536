"""A call's arguments, flattened, each with the words that tell what it is for."""

import html
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from extraction.vocabulary.lexicon import listed, table
from graph.errors import BadInput

_LOOKING, _ACTING, _UNDOING, _FORMER, _STEERING = (
    listed("calls", name) for name in ("looking", "acting", "undoing", "former", "steering")
)
_SUBJECTS = listed("calls", "subjects")
_ORIGINS = [pair.split() for pair in table("calls")["origins"]]
_PROSE_WORDS = 4
_BREAK = re.compile(r"</?(?:p|div|br|li|tr|h\d)\b[^<>]*>", re.I)
_INLINE = re.compile(r"</?(?:a|b|i|u|em|strong|span|ul|ol|td|th|table|body|html)\b[^<>@]*>", re.I)
_SLOT = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")


def words_of(identifier: str) -> list[str]:
    """`createPurchaseOrder` and `create_purchase_order` alike."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", identifier).lower())


@dataclass(frozen=True, slots=True)
class Argument:
    steps: tuple[str | int, ...]
    value: str
    """A number is as it was written."""

    @property
    def path(self) -> str:
        parts = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.steps)
        return "".join(parts).removeprefix(".")

    @property
    def label(self) -> list[str]:
        return [word for step in self.steps if isinstance(step, str) for word in words_of(step)]

    @property
    def is_subject(self) -> bool:
        """Whether it says what the values beside it are of."""
        return not _SUBJECTS.isdisjoint([word for word in self.label if word != "name"][-1:])

    @property
    def is_prose(self) -> bool:
        return len(self.value.split(maxsplit=_PROSE_WORDS)) >= _PROSE_WORDS

    @property
    def text(self) -> str:
        """Without the tags of an HTML mail."""
        plain = _INLINE.sub("", _BREAK.sub("\n\n", self.value))
        return html.unescape(plain) if plain != self.value else plain


@dataclass(frozen=True, slots=True)
class Call:
    tool: str
    description: str
    arguments: tuple[Argument, ...]

    @property
    def name(self) -> list[str]:
        """Without the server's name, which MCP clients put before it."""
        return words_of(self.tool.rpartition("__")[2] or self.tool)

    @property
    def only_looks(self) -> bool:
        return not _LOOKING.isdisjoint(self.name[:2]) and _ACTING.isdisjoint(self.name)

    @property
    def undoes(self) -> bool:
        return not _UNDOING.isdisjoint(self.name) and "and" not in self.name

    def is_aside(self, argument: Argument) -> bool:
        """Whether it only steers the tool, or names what the call moves away from."""
        own = set(argument.label)
        if own & _FORMER or (own & _STEERING and argument.value.isdecimal()):
            return True
        # A mail's sender and a payment's account are relied on, even with a "to" beside them.
        sends = "@" in argument.value or not {"send", "pay", "transfer"}.isdisjoint(self.name)
        labels = {word for other in self.arguments for word in other.label}
        return not sends and any(start in own and end in labels for start, end in _ORIGINS)

    def beside(self, argument: Argument) -> list[Argument]:
        """The others, except those in another item of a list that it is in."""
        return [
            other
            for other in self.arguments
            if other is not argument and not _in_another_item(argument, other)
        ]


def _in_another_item(one: Argument, other: Argument) -> bool:
    parting = (a for a, b in zip(one.steps, other.steps, strict=False) if a != b)
    return isinstance(next(parting, None), int)


def read_call(tool: str, description: str, arguments: str) -> Call:
    """True, false and null are left out, since no fact is told by them alone."""
    try:
        given = json.loads(
            arguments.strip() or "{}", parse_int=str, parse_float=str, object_pairs_hook=_once_each
        )
        found = tuple(_flattened(given, ()))
    except (ValueError, RecursionError) as error:
        raise BadInput(f"It is not JSON: {error}.", argument="arguments") from None
    if not isinstance(given, dict):
        raise BadInput('Give a JSON object, such as {"system": "Nova"}.', argument="arguments")
    return Call(tool, description, found)


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Otherwise the tool might act on the value that was not checked."""
    if len(found := dict(pairs)) < len(pairs):
        raise BadInput("An object has the same key twice.", argument="arguments")
    return found


def _flattened(value: Any, steps: tuple[str | int, ...]) -> Iterator[Argument]:
    if isinstance(value, dict | list):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _flattened(inner, (*steps, step))
    elif isinstance(value, str) and value.strip():
        yield Argument(steps, value)


def filled(template: str, call: Call) -> tuple[str, list[Argument]]:
    """The template with each `{path}` put in, and the arguments that it took."""
    used: list[Argument] = []

    def put(slot: re.Match[str]) -> str:
        if slot[1] is None:
            return slot[0][0]
        named = re.compile(rf"{re.escape(slot[1].strip())}(?:\[\d+\])?")
        if not (found := [each for each in call.arguments if named.fullmatch(each.path)]):
            raise BadInput(f"The call has no text or number at {slot[0]:.80}.", argument="template")
        used.extend(found)
        return " and ".join(each.value for each in found)

    return _SLOT.sub(put, template), list(dict.fromkeys(used))
