"""Past a certain size, a text is read by a selection of what is known. It must be the right one."""

import pytest

from memory.reading.context_lookup import LATEST, PER_ENTITY, SMALL_WORKSPACE
from tests.harness import claim, source

KNOWN = [
    "Robert Okonjo works at Quillon Freight.",
    "Ines Halloran leads Project Heron.",
    "Marit Solberg is based in Bergen.",
    "The loading dock code is 4471.",
    "The cancellation fee for Velmar Foods is $900.",
    "The price of Kestrel is $40.",
]
NEWS = [
    "Bob Okonjo has left Quillon.",
    "Tomas Reyl took over Heron.",
    "Marit has moved to Oslo.",
    "The loading dock code is now 5582.",
    "What is the cancellation fee for Velmar Foods?",
    "It is now $1,200.",
    "The price of Kestrel is now $55.",
]
VERDICTS = {
    "Robert Okonjo works at Quillon Freight.": "STALE",
    "Ines Halloran leads Project Heron.": "STALE",
    "Tomas Reyl leads Project Heron.": "CURRENT",
    "Marit Solberg is based in Bergen.": "STALE",
    "Marit Solberg is based in Oslo.": "CURRENT",
    "The loading dock code is 4471.": "STALE",
    "The cancellation fee for Velmar Foods is $900.": "STALE",
    "The price of Kestrel is $40.": "STALE",
    "The price of Kestrel is $55.": "CURRENT",
}


def crowd(size):
    """Enough to push all else out of the latest, and Kestrel's price out of Kestrel's latest."""
    people = [f"Clerk {n} works at Depot {n}." for n in range(size)]
    return people + [f"Kestrel uses Tool {n}." for n in range(PER_ENTITY + LATEST)]


def messages(texts):
    return [{"text": text, "source": source()} for text in texts]


def verdicts(space):
    return {statement: space.verdict(statement) for statement in VERDICTS}


@pytest.mark.parametrize("together", [True, False])
def test_news_finds_what_it_changes_among_many_stored_facts(space, together):
    space.ingest(messages(KNOWN))
    others = [claim(f"Clerk {n}", "works_at", f"Depot {n}") for n in range(SMALL_WORKSPACE)]
    others += [claim("Kestrel", "uses", f"Tool {n}") for n in range(PER_ENTITY + LATEST)]
    space.assert_claims([{"claim": other, "source": source()} for other in others])
    for batch in [NEWS] if together else [[text] for text in NEWS]:
        space.ingest(messages(batch))
    assert verdicts(space) == VERDICTS


def test_news_finds_what_it_changes_far_back_in_its_own_batch(space):
    space.ingest(messages([*KNOWN, *crowd(SMALL_WORKSPACE), *NEWS]))
    assert verdicts(space) == VERDICTS
