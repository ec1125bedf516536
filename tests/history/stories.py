"""Short histories that several tests read."""

from tests.harness import claim, source

AT_ACME = claim("Mara", "works_at", "Acme")
AT_BOREALIS = claim("Mara", "works_at", "Borealis")
FEED = source("SYNC", "HR feed", "hr")
AGENT = source("AGENT", "Helper", "agent")
OMAR = source(author="Omar")


def latency(value):
    return claim("Search API", "latency", value=value)


def added(receipt):
    return receipt["added"][0]["id"]


def three_latencies(space):
    """200, 150 and 100 ms, in January, March and May. Returns their memories' ids."""
    steps = [("200 ms", "2026-01-10"), ("150 ms", "2026-03-10"), ("100 ms", "2026-05-10")]
    return [added(space.state(latency(value), day)) for value, day in steps]


def state_all(space, claims, at=None, **fields):
    return space.assert_claims([{"claim": c, "source": source(), **fields} for c in claims], at)


def days(nodes, field):
    return [node[field] and node[field][:10] for node in nodes]


def count_queries(monkeypatch, database):
    """A list that grows by one for each read."""
    queries, read = [], database.read
    monkeypatch.setattr(database, "read", lambda c, /, **p: queries.append(c) or read(c, **p))
    return queries
