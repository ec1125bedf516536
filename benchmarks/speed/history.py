"""A seeded history of jobs, places, prices and one hub, with changes and endings."""

import random
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import product

START = datetime(2025, 1, 1, tzinfo=UTC)
YEAR = timedelta(days=365)
MIDDLE = START + YEAR / 2
LATER = (START + YEAR * 1.1).date()
"""When a file that has no date is taken to be stated."""
HUB = "Harbour Guild"
BATCH = 500
WARM_UP = 5000
TIMED = 5000
"""Claims written on top of the loaded store, first to warm up and then to be timed."""

_SYLLABLES = "ba da fen gar hol ka lin mar nor pe ro sa tam vi wen zel".split()  # noqa: SIM905
_WORDS = ["".join(parts).title() for n in (2, 3) for parts in product(_SYLLABLES, repeat=n)]
_TRADES = ("Freight", "Labs", "Foods", "Systems", "Textiles", "Bank", "Motors", "Health")
_PLANS = ("plan", "licence", "bundle", "contract")
_PHRASES = {"works_at": "works at", "based_in": "is based in", "member_of": "is a member of"}
_QUESTIONS = {
    "works_at": "Where does {} work?",
    "based_in": "Which town is {} based in?",
    "price": "How much does the {} cost?",
}


@dataclass(frozen=True, slots=True)
class Fact:
    subject: str
    predicate: str
    object: str
    stance: str
    at: datetime

    @property
    def literal(self) -> bool:
        return self.predicate == "price"

    @property
    def claim(self) -> dict[str, str]:
        other = "value" if self.literal else "object"
        return {"subject": self.subject, "predicate": self.predicate, other: self.object}

    @property
    def sentence(self) -> str:
        if self.literal:
            return f"The price of {self.subject} is {self.object}."
        if self.stance == "ENDS":
            return f"{self.subject} has left {self.object}."
        return f"{self.subject} {_PHRASES[self.predicate]} {self.object}."


class History:
    """Each person brings four facts: a job, a town, an edge to the hub, and one piece of news.

    The first `size` facts are stated over one year. `more` goes on from there.
    """

    def __init__(self, size: int) -> None:
        self.size, self._random = size, random.Random(1)
        self._jobs: dict[str, str] = {}
        self._people: list[str] = []
        self._plans: list[str] = []
        self._count = 0
        self.facts = self.more(size)

    def more(self, count: int) -> list[Fact]:
        facts = []
        while len(facts) < count:
            for subject, predicate, other, stance in self._one_person():
                at = START + YEAR * min(self._count / self.size, 1) + timedelta(seconds=self._count)
                facts.append(Fact(subject, predicate, other, stance, at.replace(microsecond=0)))
                self._count += 1
        return facts

    def _one_person(self) -> list[tuple[str, str, str, str]]:
        person = self._new_name(self._jobs)
        self._jobs[person] = self._firm()
        self._people.append(person)
        return [
            (person, "works_at", self._jobs[person], "HOLDS"),
            (person, "based_in", self._town(), "HOLDS"),
            (person, "member_of", HUB, "HOLDS"),
            self._news(),
        ]

    def _news(self) -> tuple[str, str, str, str]:
        roll, person = self._random.random(), self._random.choice(self._people)
        price = f"${self._random.randrange(10, 9000):,}"
        if roll < 0.25 or not self._plans:
            self._plans.append(f"{self._new_name({})} {self._random.choice(_PLANS)}")
            return self._plans[-1], "price", price, "HOLDS"
        if roll < 0.5:
            return self._random.choice(self._plans), "price", price, "CHANGES"
        if roll < 0.7:
            self._jobs[person] = self._firm()
            return person, "works_at", self._jobs[person], "CHANGES"
        if roll < 0.85:
            return person, "based_in", self._town(), "CHANGES"
        return person, "works_at", self._jobs[person], "ENDS"

    def _new_name(self, taken: dict[str, str]) -> str:
        while True:
            name = f"{self._random.choice(_WORDS[:256])} {self._random.choice(_WORDS[256:])}"
            if name not in taken:
                return name

    def _firm(self) -> str:
        number = self._random.randrange(max(self.size // 100, 8))
        return f"{_WORDS[256 + number * 37 % 4096]} {_TRADES[number % len(_TRADES)]}"

    def _town(self) -> str:
        return f"{self._random.choice(_WORDS[:200])}ton"

    def sample(self, count: int, seed: int) -> list[Fact]:
        """Facts to ask about, all of them known by the middle of the year."""
        known = [f for f in self.facts[: self.size // 2 - BATCH] if f.predicate in _QUESTIONS]
        return random.Random(seed).choices([f for f in known if f.stance == "HOLDS"], k=count)

    def questions(self, count: int, seed: int) -> list[str]:
        return [_QUESTIONS[f.predicate].format(f.subject) for f in self.sample(count, seed)]


def batches(facts: list[Fact], size: int = BATCH) -> list[list[Fact]]:
    return [facts[start : start + size] for start in range(0, len(facts), size)]
