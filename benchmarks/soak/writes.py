"""Generated writes, made to collide: typed claims and text about the same few things."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from random import Random

from tests.harness import Space, claim, source

PEOPLE, FIRMS = ("Ada Voss", "Bo Lind", "Cy Dunn"), ("Elmgate", "Oakfield", "Ashworth")
CLAIMS = [claim(person, "works_at", firm) for person in PEOPLE for firm in FIRMS]
STANCES = ["HOLDS"] * 3 + ["CHANGES", "CHANGES", "CORRECTS", "ENDS", "DENIES"]
SENTENCES = (
    "{person} works at {firm}.",
    "{person} has left {firm}.",
    "The {firm} fee is now ${figure}00.",
    # No rule reads these, so only the judge can set one against another.
    "Always lock the north gate by {figure} pm.",
    "From now on, lock the north gate by {figure} pm instead.",
)
ORIGINS = [("PERSON", "Dana"), ("PERSON", "Eli"), ("SYNC", "Payroll"), ("AGENT", "Planner")]
FIRST_DAY = datetime(2025, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Write:
    mark: str
    """The thread of its sources, and a word that no other write has."""
    typed: bool
    parts: list[dict]

    def send(self, space: Space) -> dict:
        return space.assert_claims(self.parts) if self.typed else space.ingest(self.parts)


def generated(seed: int, number: int) -> Write:
    rng, mark = Random(f"{seed} {number}"), f"K{number}X"

    def origin() -> dict:
        stated = FIRST_DAY + timedelta(seconds=rng.randrange(300 * 86_400))
        return source(*rng.choice(ORIGINS), thread=mark, statedAt=stated.isoformat())

    if rng.random() < 0.3:
        return Write(mark, False, [{"text": _sentence(rng), "source": origin()} for _ in range(2)])
    parts = [
        {"claim": each, "stance": rng.choice(STANCES), "source": origin()}
        for each in rng.sample(CLAIMS, 2)
    ]
    own = claim(f"Crate {number}", "serial", value=mark)
    by_person = origin() | {"kind": "PERSON", "author": "Dana"}
    return Write(mark, True, [*parts, {"claim": own, "source": by_person}])


def _sentence(rng: Random) -> str:
    words = {"person": rng.choice(PEOPLE), "firm": rng.choice(FIRMS), "figure": rng.randint(6, 9)}
    return rng.choice(SENTENCES).format(**words)
