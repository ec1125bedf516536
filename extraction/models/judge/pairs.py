"""What the judge is asked, what it answers, and how a question is put into words for it."""

from dataclasses import dataclass
from enum import StrEnum


class Label(StrEnum):
    """In the order of the network's outputs."""

    SAYS = "SAYS"
    REPLACES = "REPLACES"
    ENDS = "ENDS"
    DENIES = "DENIES"
    UNRELATED = "UNRELATED"


AGAINST = (Label.REPLACES, Label.ENDS, Label.DENIES)


@dataclass(frozen=True, slots=True)
class Pair:
    context: str
    """A document's title, headings and lead-in, or a message's author."""
    passage: str
    claim: str
    earlier: str = ""
    """What the passage answers. It helps to read the passage, and is no evidence itself."""

    @property
    def texts(self) -> tuple[str, str]:
        reply = f'(In reply to: "{self.earlier}") ' if self.earlier else ""
        context = f"{self.context}: " if self.context else ""
        stop = "" if self.claim.endswith((".", "?", "!")) else "."
        return f"{reply}{context}{self.passage}", self.claim + stop


@dataclass(frozen=True, slots=True)
class Scores:
    """The probability of each label, in `Label`'s order."""

    values: tuple[float, ...]

    @classmethod
    def certain(cls, label: Label) -> "Scores":
        return cls(tuple(float(each == label) for each in Label))

    def of(self, label: Label) -> float:
        return self.values[list(Label).index(label)]

    def raised(self, against: float) -> "Scores":
        """With at least that much against the claim, shared out as it was."""
        against, had = max(against, self.against), self.against or 1
        shares = {label: against * self.of(label) / had for label in AGAINST}
        return Scores(
            tuple({**dict.fromkeys(Label, 0.0), **shares, Label.UNRELATED: 1 - against}.values())
        )

    def tilted(self, factor: float) -> "Scores":
        """With the odds of SAYS multiplied, at the cost of UNRELATED alone or to its gain."""
        room = 1 - self.against
        says = min(self.says * factor / (self.says * factor + 1 - self.says), room)
        return Scores((says, *map(self.of, AGAINST), room - says))

    @property
    def says(self) -> float:
        return self.of(Label.SAYS)

    @property
    def against(self) -> float:
        return sum(map(self.of, AGAINST))

    @property
    def change(self) -> float:
        return self.of(Label.REPLACES) + self.of(Label.ENDS)
