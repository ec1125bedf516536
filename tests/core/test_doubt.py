"""News that cannot be read keeps a fact from passing, until someone has looked."""

import pytest

from tests.harness import claim, source

SHELF = claim("Tamsin Kit", "storage_location", value="Locker A")


@pytest.fixture
def doubted(space):
    space.state(SHELF, "2026-01-01", source("SYNC", "Stock feed"))
    receipt = space.say("ran out of room so Tamsin Kit lives in Locker C now", "2026-02-01")
    assert (space.verdict(SHELF, "2026-01-15"), space.verdict(SHELF)) == ("CURRENT", "UNSUPPORTED")
    return [item["id"] for item in receipt["held"]]


@pytest.mark.parametrize(("decision", "verdict"), [("approve", "STALE"), ("reject", "CURRENT")])
def test_a_review_decides(space, doubted, decision, verdict):
    space.call(f"mutation ($ids: [ID!]!) {{ {decision}(ids: $ids) {{ duplicates }} }}", ids=doubted)
    assert space.verdict(SHELF) == verdict


def test_a_person_lifts_the_doubt_and_a_feed_does_not(space, doubted):
    space.state(SHELF, "2026-03-01", source("SYNC", "Other feed"))
    assert space.verdict(SHELF) == "UNSUPPORTED"
    space.state(SHELF, "2026-04-01")
    assert space.verdict(SHELF) == "CURRENT"
