import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from websockets.sync.client import connect

from tests.harness import claim
from tests.memory.history.stories import (
    AT_ACME,
    AT_BOREALIS,
    OMAR,
    latency,
    state_all,
    three_latencies,
)

CHANGE = "step at memory { content } before { content } replacedBy { content } source { author }"
FEED = f"""query ($after: String, $first: Int, $entity: String, $topic: String, $asOf: Moment) {{
  changes(after: $after, first: $first, entity: $entity, topic: $topic, asOf: $asOf) {{
    nodes {{ {CHANGE} }} pageInfo {{ endCursor hasNextPage }}
  }}
}}"""
DIFF = f"""query ($since: Moment!, $until: Moment, $entity: String, $topic: String) {{
  diff(since: $since, until: $until, entity: $entity, topic: $topic) {{
    changes {{ nodes {{ {CHANGE} }} }}
  }}
}}"""


def told(nodes):
    return [(node["step"], node["memory"]["content"].split(" is ")[-1]) for node in nodes]


def diff(space, since, until=None, **more):
    return space.call(DIFF, since=since, until=until, **more)["diff"]["changes"]["nodes"]


def feed(space, **variables):
    return space.call(FEED, **variables)["changes"]


def test_a_diff_is_the_net_difference(space):
    three_latencies(space)
    assert told(diff(space, "2026-02-01")) == [("REVISED", "200 ms."), ("RECORDED", "100 ms.")]
    revised, recorded = diff(space, "2026-02-01", "2026-03-10")
    assert revised["replacedBy"] == recorded["memory"]
    assert (revised["before"], recorded["before"]) == (revised["memory"], None)
    assert diff(space, "2026-03-11", "2026-05-09") == []


def test_a_diff_has_the_starts_and_ends_that_came_meanwhile(space):
    space.state(AT_ACME, "2026-01-10")
    space.state(AT_BOREALIS, "2026-02-10", validFrom="2026-07-01")
    changes = diff(space, "2026-06-01", "2026-07-31")
    assert told(changes) == [("ENDED", "Mara works at Acme."), ("BEGAN", "Mara works at Borealis.")]
    assert {(c["at"][:10], c["source"]) for c in changes} == {("2026-07-01", None)}


def test_by_entity_and_by_topic(space):
    three_latencies(space)
    state_all(space, [AT_ACME, claim("Acme", "price", value="$5")], "2026-06-01")
    space.state(claim("Nova", "price", value="$9"), "2026-06-02")
    assert len(diff(space, "2026-02-01", entity="Acme")) == 2
    assert told(diff(space, "2026-02-01", topic="pricing")) == [
        ("RECORDED", "$5."),
        ("RECORDED", "$9."),
    ]
    assert told(diff(space, "2026-02-01", topic="pricing", entity="Nova")) == [("RECORDED", "$9.")]
    assert len(feed(space, topic="the search latency")["nodes"]) == 5


@pytest.mark.parametrize("topic", ["/api C++ (v2", "AND", '"', " ".join(map(str, range(500)))])
def test_a_topic_is_text(space, topic):
    space.state(AT_ACME)
    assert feed(space, topic=topic)["nodes"] == []


def test_the_feed_tells_every_step(space):
    space.state(AT_ACME, "2026-01-10")
    space.state(AT_ACME, "2026-01-11", OMAR)
    space.state(AT_ACME, "2026-02-10", OMAR, stance="ENDS")
    space.state(AT_ACME, "2026-02-11", stance="CORRECTS")
    space.state(AT_ACME, "2026-02-12", stance="DENIES")
    nodes = feed(space)["nodes"]
    assert [n["step"] for n in nodes] == ["RECORDED", "ENDED", "RESTORED", "REVISED"]
    assert nodes[1]["source"] == {"author": "Omar"}
    assert len(feed(space, asOf="2026-02-10")["nodes"]) == 2


def test_a_cursor_never_skips_or_repeats_while_others_write(space):
    space.state(latency("1 ms"))
    cursor, seen = space.call("{ changeCursor }")["changeCursor"], []
    batches = [[claim(f"Team {t}", "uses", f"Tool {n}") for n in range(3)] for t in range(8)]
    with ThreadPoolExecutor(4) as pool:
        writes = [pool.submit(state_all, space, batch) for batch in batches]
        while True:
            done = all(write.done() for write in writes)
            found = feed(space, after=cursor, first=2)
            seen += [node["memory"]["content"] for node in found["nodes"]]
            cursor = found["pageInfo"]["endCursor"]
            if done and not found["nodes"]:
                break
    assert sorted(seen) == [f"Team {t} uses Tool {n}." for t in range(8) for n in range(3)]


@contextmanager
def subscribed(space, **variables):
    query = f"""subscription ($after: String, $entity: String) {{
        changes(after: $after, entity: $entity) {{ cursor node {{ {CHANGE} }} }} }}"""
    address = space.url.replace("http", "ws") + f"/graphql?workspace={space.name}"
    with connect(address, subprotocols=["graphql-transport-ws"]) as socket:
        socket.send(json.dumps({"type": "connection_init"}))
        assert json.loads(socket.recv(10))["type"] == "connection_ack"
        payload = {"query": query, "variables": variables}
        socket.send(json.dumps({"id": "1", "type": "subscribe", "payload": payload}))
        yield lambda: json.loads(socket.recv(30))["payload"]


WRITE_ELSEWHERE = """
import sys
from extraction.documents import Entry, StatedClaim
from graph.claims import SourceKind
from graph.store.database import Database
from memory.access import Caller
from memory.writing.ingest import ingest
from memory.session import Session

claim = StatedClaim(subject="Mara", predicate="leads", object="Ops")
entry = Entry(text="", kind=SourceKind.PERSON, author="Omar", system="chat", claim=claim)
ingest(Session(Database(*sys.stdin.read().split()), Caller(), sys.argv[1]), [entry])
"""


def test_a_subscription_sees_another_process_and_resumes(space, neo4j_server):
    login = neo4j_server
    with subscribed(
        space, after=space.call("{ changeCursor }")["changeCursor"], entity="Mara"
    ) as receive:
        state_all(space, [latency("1 ms"), AT_ACME])
        first = receive()["data"]["changes"]
        subprocess.run(
            [sys.executable, "-c", WRITE_ELSEWHERE, space.name],
            input=f"{login.uri} {login.username} {login.password} {login.database}",
            text=True,
            check=True,
        )
        second = receive()["data"]["changes"]
    assert told([first["node"], second["node"]]) == [
        ("RECORDED", "Mara works at Acme."),
        ("RECORDED", "Mara leads Ops."),
    ]
    with subscribed(space, after=first["cursor"], entity="Mara") as receive:
        assert receive()["data"]["changes"] == second


def test_a_subscription_refuses_a_bad_cursor(space):
    with subscribed(space, after="nonsense") as receive:
        answer = receive()
    errors = answer if isinstance(answer, list) else answer["errors"]
    assert "not a cursor" in errors[0]["message"]


def test_a_diff_dates_an_ending_by_the_day_it_was_learned(demo):
    query = """{ diff(entity: "Joss Pemberton", since: "2026-02-15", until: "2026-04-15") {
        changes { nodes { step at } } } }"""
    found = demo.call(query)["diff"]["changes"]["nodes"]
    assert {(change["step"], change["at"][:10]) for change in found} == {("ENDED", "2026-03-31")}


def test_a_diff_on_the_world_clock_sees_history_that_was_imported_today(space):
    space.state(AT_ACME, validFrom="2020-01-01", validTo="2024-07-01")
    space.state(latency("200 ms"), validFrom="2099-01-01")

    def steps(clock, since, until):
        query = """query ($c: Clock!, $s: Moment!, $u: Moment) {
            diff(since: $s, until: $u, clock: $c) { changes { nodes { step } } } }"""
        found = space.call(query, c=clock, s=since, u=until)["diff"]["changes"]["nodes"]
        return [change["step"] for change in found]

    assert steps("BELIEF", "2024-06-01", "2024-08-01") == []
    assert steps("WORLD", "2024-06-01", "2024-08-01") == ["ENDED"]
    assert steps("WORLD", "2024-08-01", None) == []
    assert steps("WORLD", "2024-08-01", "2099-02-01") == ["BEGAN"]
