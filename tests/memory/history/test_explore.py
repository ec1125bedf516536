import pytest

from tests.harness import Refused, claim
from tests.memory.history.stories import AT_ACME, AT_BOREALIS, count_queries, state_all

SHAPE = """entities { hops cut entity { name } } truncated notice
    relationships { ended subject { name } object { name } memory { tag } }"""


def explore(space, arguments):
    return space.call(f"{{ explore({arguments}) {{ {SHAPE} }} }}")["explore"]


def reach(found):
    return {n["entity"]["name"]: n["hops"] for n in found["entities"]}


def test_up_to_three_hops_in_either_direction(space):
    state_all(
        space,
        [
            AT_ACME,
            claim("Jon", "works_at", "Acme"),
            claim("Jon", "leads", "Ops"),
            claim("Ops", "uses", "Nova"),
            claim("Mara", "age", value="40"),
        ],
    )
    assert reach(explore(space, 'entity: "mara"')) == {"Mara": 0, "Acme": 1}
    far = explore(space, 'entity: "Mara", hops: 3')
    assert reach(far) == {"Mara": 0, "Acme": 1, "Jon": 2, "Ops": 3}
    assert (len(far["relationships"]), far["truncated"], far["notice"]) == (3, False, None)
    assert "Ops" not in reach(explore(space, 'entity: "Mara", hops: 3, predicates: ["works at"]'))
    with pytest.raises(Refused, match="1 to 3"):
        explore(space, 'entity: "Mara", hops: 4')


def test_the_graph_is_shaped_as_it_was(space):
    space.state(AT_ACME, "2026-01-10")
    space.state(AT_BOREALIS, "2026-06-10", validFrom="2026-05-01")
    assert [*reach(explore(space, 'entity: "Mara"'))] == ["Mara", "Borealis"]
    assert [*reach(explore(space, 'entity: "Mara", asOf: "2026-06-01"'))] == ["Mara", "Acme"]
    assert [*reach(explore(space, 'entity: "Mara", validAt: "2026-04-01"'))] == ["Mara", "Acme"]
    assert explore(space, 'entity: "Borealis", asOf: "2026-06-01"') is None
    edges = explore(space, 'entity: "Mara", includeEnded: true')["relationships"]
    assert {e["object"]["name"]: e["ended"] for e in edges} == {"Acme": True, "Borealis": False}


def test_a_hub_is_cut_and_says_so(space, database, monkeypatch):
    state_all(space, [claim(f"Clerk {n}", "works_at", "Acme") for n in range(120)], "2026-01-10")
    space.state(AT_ACME, "2026-01-11")
    queries = count_queries(monkeypatch, database)
    found = explore(space, 'entity: "Mara", hops: 3, asOf: "2026-02-01"')
    assert len(queries) < 20
    assert len(found["relationships"]) == 51
    assert [n["entity"]["name"] for n in found["entities"] if n["cut"]] == ["Acme"]
    assert found["truncated"] and "Cut at 51" in found["notice"]
    assert len(explore(space, 'entity: "Mara", hops: 2, limit: 7')["relationships"]) == 7
    assert not explore(space, 'entity: "Mara", hops: 2, perEntity: 120')["truncated"]


def test_inside_a_what_if(space):
    space.state(AT_ACME, "2026-01-10")
    document = """query ($claim: ClaimInput!) {
      whatIf(assertions: [{claim: $claim, stance: CHANGES,
                    source: {kind: PERSON, author: "Omar", system: "chat"}}]) {
        branch { explore(entity: "Mara") { entities { hops entity { name } } } }
      }
    }"""
    supposed = space.call(document, claim=AT_BOREALIS)["whatIf"]["branch"]["explore"]
    assert [*reach(supposed)] == ["Mara", "Borealis"]
    assert [*reach(explore(space, 'entity: "Mara"'))] == ["Mara", "Acme"]
