"""The search by meaning, which in a large workspace first tries without its condition."""

import pytest
from neo4j.vector import Vector

from extraction.models.embedding import embed
from graph.clocks import parse_moment
from graph.store import search
from graph.store.snapshot import BELIEVED
from memory.access import Caller
from tests.harness import Space, claim, source

QUESTION = "The price of Zeppelin ride 7 is 7."


def rides(space, numbers, at):
    claims = (claim(f"Zeppelin ride {n}", "price", value=str(n)) for n in numbers)
    space.assert_claims([{"claim": each, "source": source()} for each in claims], at)


@pytest.fixture(scope="module")
def fair(url):
    space = Space.new(url)
    rides(space, [7], "2026-01-05")
    space.say("The canteen closes at noon.", "2026-01-06")
    rides(space, range(8, 30), "2026-02-05")
    rides(Space.new(url), [7], "2026-01-05")
    return space


@pytest.mark.parametrize("as_of", [None, "2026-01-20"], ids=["enough pass", "too few pass"])
def test_both_ways_give_the_nearest_that_meet_the_condition(service, fair, as_of):
    snapshot = service.session(Caller(), fair.name).view(as_of and parse_moment(as_of, "")).snapshot
    cypher = search.nearest(f"n.space IN $spaces AND {BELIEVED}", "2")
    quick, careful = (
        snapshot.query(
            f"{cypher} RETURN n.workspace, n.search_text, 2 * score - 1",
            vector=Vector(embed([QUESTION])[0]),
            large=large,
            breadth=20,
        )
        for large in (True, False)
    )
    assert quick == careful
    (own, text, cosine), (other, second, _) = quick
    assert (own, other, text.split("\n")[0]) == (fair.name, fair.name, QUESTION)
    assert cosine == pytest.approx(1, abs=0.002)
    assert ("canteen" in second) == bool(as_of)
