import pytest

from tests.harness import Refused, claim, source
from tests.memory.history.stories import (
    AT_ACME,
    AT_BOREALIS,
    OMAR,
    count_queries,
    days,
    latency,
    state_all,
    three_latencies,
)

TIMELINE = """query ($entity: String, $since: Moment, $until: Moment, $asOf: Moment, $first: Int,
    $after: String) {
  timeline(entity: $entity, since: $since, until: $until, asOf: $asOf) {
    counts { recorded withdrawn finished }
    entries(first: $first, after: $after) {
      pageInfo { hasNextPage endCursor }
      nodes {
        id at content standing recordedAt validTo endedAt revisedAt replacedAt
        replacedBy { id content inWindow } replaces { id } changedBy { author } source { author }
        memory { id tag claim { subject value } validTo source { author } }
        chain { id size startsBeforeWindow continuesAfterWindow }
      }
    }
  }
}"""


def read(space, **variables):
    found = space.call(TIMELINE, **variables)["timeline"]
    return found["entries"]["nodes"], tuple(found["counts"].values())


def test_a_chain_of_corrections_is_linked_and_counted(space):
    three_latencies(space)
    entries, counts = read(space)
    assert [e["memory"]["claim"]["value"] for e in entries] == ["200 ms", "150 ms", "100 ms"]
    assert [e["standing"] for e in entries] == ["REVISED", "REVISED", "BELIEVED"]
    assert days(entries, "replacedAt") == ["2026-03-10", "2026-05-10", None]
    assert [e["replacedBy"]["id"] for e in entries[:2]] == [e["id"] for e in entries[1:]]
    assert entries[1]["replaces"] == [{"id": entries[0]["id"]}]
    whole = {"id": entries[0]["id"], "size": 3}
    ends = {"startsBeforeWindow": False, "continuesAfterWindow": False}
    assert [e["chain"] for e in entries] == [whole | ends] * 3
    assert counts == (3, 2, 0)


def test_a_chain_says_when_it_runs_past_the_window(space):
    three_latencies(space)
    entries, counts = read(space, since="2026-03-01", until="2026-03-10")
    assert days(entries, "recordedAt") == ["2026-01-10", "2026-03-10"]
    assert days(entries, "at") == ["2026-03-10", "2026-03-10"]
    assert entries[1]["chain"]["startsBeforeWindow"] and entries[1]["chain"]["continuesAfterWindow"]
    assert entries[1]["replacedBy"]["inWindow"] is False
    assert counts == (1, 1, 0)


def test_as_of_shows_nothing_learned_later(space):
    three_latencies(space)
    entries, counts = read(space, asOf="2026-04-01", until="2026-06-01")
    last = entries[-1]
    assert (last["standing"], last["replacedBy"], last["revisedAt"]) == ("BELIEVED", None, None)
    assert (last["chain"]["size"], last["chain"]["continuesAfterWindow"]) == (2, False)
    assert counts == (2, 1, 0)
    assert space.call(TIMELINE, entity="Search API", asOf="2026-01-01")["timeline"] is None


def test_learning_an_ending_is_no_revision(space):
    space.state(AT_ACME, "2026-01-10")
    space.state(AT_ACME, "2026-07-05", OMAR, stance="ENDS", validTo="2026-07-01")
    (entry,), counts = read(space)
    assert (entry["standing"], entry["revisedAt"]) == ("ENDED", None)
    assert (entry["endedAt"][:10], entry["validTo"][:10]) == ("2026-07-05", "2026-07-01")
    assert (entry["source"]["author"], entry["changedBy"]["author"]) == ("Dana", "Omar")
    assert entry["memory"]["validTo"] is None
    assert counts == (1, 0, 1)
    (entry,), _ = read(space, until="2026-02-01")
    assert entry["chain"]["continuesAfterWindow"]


def test_one_entity_in_either_direction(space):
    space.state(AT_ACME, "2026-01-10")
    space.state(latency("200 ms"), "2026-01-11")
    space.state(AT_BOREALIS, "2026-02-10")
    entries, counts = read(space, entity="acme")
    assert [(e["content"], e["replacedBy"]["content"]) for e in entries] == [
        ("Mara works at Acme.", "Mara works at Borealis.")
    ]
    assert counts == (1, 0, 1)
    assert len(read(space, entity="Mara")[0]) == 2


def test_pages_give_each_statement_once(space):
    uses = [claim("Ops", "uses", f"Tool {n}") for n in range(12)]
    state_all(space, uses[:6], "2026-01-10")
    state_all(space, uses[6:], "2026-02-10")
    state_all(space, uses[::2], "2026-02-11", stance="ENDS")
    state_all(space, uses[::4], "2026-02-12", stance="DENIES")
    seen, info = [], {"hasNextPage": True, "endCursor": None}
    while info["hasNextPage"]:
        found = space.call(TIMELINE, since="2026-02-01", first=2, after=info["endCursor"])
        seen += found["timeline"]["entries"]["nodes"]
        info = found["timeline"]["entries"]["pageInfo"]
    assert sorted(e["content"] for e in seen) == sorted(
        f"Ops uses Tool {n}." for n in (0, 2, 4, 6, 7, 8, 9, 10, 11)
    )
    assert days(seen, "at") == ["2026-02-10"] * 6 + ["2026-02-11"] * 3


def test_nested_reads_do_not_grow_with_the_page(space, database, monkeypatch):
    for n in range(24):
        space.state(claim(f"Plan {n // 3}", "price", value=f"${n + 1}"), f"2026-01-{n + 1:02}")
    queries = count_queries(monkeypatch, database)
    assert len(read(space)[0]) == 24
    assert len(queries) < 24


def test_personal_statements_are_on_their_owners_timeline(space):
    space.state(AT_ACME, by=source(visibility="PERSONAL"))
    (entry,), _ = read(space, entity="Mara")
    assert "personal" in entry["memory"]["tag"]


@pytest.mark.parametrize(
    ("variables", "argument"),
    [
        ({"since": "2026-03-01", "until": "2026-02-01"}, "until"),
        ({"since": "2026-03-01T09:00"}, "since"),
        ({"after": "MjAyNi0wMS0wMVQwMDowMDowMCswMDowMCB4"}, "after"),
        ({"first": 501}, "first"),
    ],
)
def test_bad_arguments_are_named(space, variables, argument):
    with pytest.raises(Refused) as refusal:
        read(space, **variables)
    assert refusal.value.argument == argument
