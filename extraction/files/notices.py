"""What an import drops, guesses or withdraws, to be told in its preview and its receipt."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

MOST_EXAMPLES = 10
_LONGEST_EXAMPLE = 200


class Code(StrEnum):
    PERSONAL = "PERSONAL"
    LEFT_OUT = "LEFT_OUT"
    GUESSED = "GUESSED"
    UNDATED = "UNDATED"
    WITHDRAWN = "WITHDRAWN"
    KEPT = "KEPT"


@dataclass(slots=True)
class Notice:
    file: str
    code: Code
    message: str
    """The same for every file that it applies to, so that equals can be added up."""
    count: int = 0
    examples: list[str] = field(default_factory=list)


class Notices:
    """Those of one file. Equal ones are counted, not repeated."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._found: dict[str, Notice] = {}

    def add(self, code: Code, message: str, examples: Iterable[str] = (), count: int = 1) -> None:
        if not count:
            return
        notice = self._found.setdefault(message, Notice(self._file, code, message))
        notice.count += count
        for example in examples:
            short = " ".join(example.split())[:_LONGEST_EXAMPLE]
            if len(notice.examples) < MOST_EXAMPLES and short not in notice.examples:
                notice.examples.append(short)

    def left_out(self, what: str, examples: Iterable[str] = (), count: int = 1) -> None:
        self.add(Code.LEFT_OUT, f"Left out: {what}.", examples, count)

    def personal(self, what: str, examples: Iterable[str] = (), count: int = 1) -> None:
        self.add(Code.PERSONAL, f"Kept for you alone: {what}.", examples, count)

    def guessed(self, what: str, *examples: str) -> None:
        self.add(Code.GUESSED, f"Assumed: {what}.", examples)

    def all(self) -> list[Notice]:
        return list(self._found.values())
