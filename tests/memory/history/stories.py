"""Short histories that several tests read."""

from tests.harness import RECEIPT, claim, source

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


_TYPES = {
    "id": "ID!",
    "ids": "[ID!]!",
    "into": "ID",
    "source": "SourceInput!",
    "text": "String",
    "value": "String",
    "reason": "String",
    "claim": "ClaimInput",
    "type": "MemoryType",
    "about": "[String!]",
    "validFrom": "Moment",
    "validTo": "Moment",
    "recordedAt": "Moment",
    "expectedVersion": "Int",
}
_WRITTEN = f"""applied version receipt {{ {RECEIPT} }} memory {{ id content type revised ended tag
    validFrom validTo independentSources entities {{ name }} sources {{ author }} }}"""


def write(space, mutation, by=None, **given):
    """Calls one of the mutations that return a MemoryWrite."""
    given |= {"source": by or source()}
    types = _TYPES | ({"text": "String!", "type": "MemoryType!"} if mutation == "remember" else {})
    declared = ", ".join(f"${name}: {types[name]}" for name in given)
    passed = ", ".join(f"{name}: ${name}" for name in given)
    document = f"mutation ({declared}) {{ {mutation}({passed}) {{ {_WRITTEN} }} }}"
    return space.call(document, **given)[mutation]


def remember(space, text, by=None, **given):
    return write(space, "remember", by, text=text, **given)["memory"]["id"]


def versions(space, id_, as_of=None, every_state=False):
    document = """query ($id: ID!, $t: Moment, $all: Boolean!) {
      versions(id: $id, asOf: $t, everyState: $all) {
        number step content recordedAt supersededAt validFrom validTo revised
        changedBy { author } memory { id content revised claim { value } }
      }
    }"""
    return space.call(document, id=id_, t=as_of, all=every_state)["versions"]
