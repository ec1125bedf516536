import pytest

from tests.harness import Refused, assert_clean, claim, source

SET = """mutation ($p: [PredicateInput!], $r: [RankInput!], $t: Moment) {
  setPolicy(predicates: $p, ranks: $r, recordedAt: $t) { recordedAt revised { content } }
}"""


def terms(days):
    return claim("Acme", "payment_terms", value=f"{days} days")


def test_a_rank_settles_a_contest_from_now_on_and_rewrites_no_past_answer(space):
    space.state(terms(60), "2026-01-01", source(author="Sam", system="sales"))
    space.state(terms(30), "2026-01-02", source(author="Fay", system="finance"))
    rank = {"rank": 5, "system": "Finance", "predicate": "payment terms"}
    receipt = space.call(SET, r=[rank], t="2026-02-01")["setPolicy"]
    assert receipt["revised"] == [{"content": "The payment terms of Acme is 60 days."}]
    assert [space.verdict(terms(n)) for n in (30, 60)] == ["CURRENT", "STALE"]
    assert [space.verdict(terms(n), "2026-01-15") for n in (30, 60)] == ["CONFLICTED"] * 2
    found = space.call('{ policy { ranks { rank } then: ranks(asOf: "2026-01-15") { rank } } }')
    assert found["policy"] == {"ranks": [{"rank": 5}], "then": []}
    assert_clean(space)


def test_ranking_an_agent_higher_makes_its_word_count_and_empties_the_inbox(space):
    space.state(terms(30), by=source("AGENT", "Clerk"))
    assert space.verdict(terms(30)) == "UNSUPPORTED"
    space.call(SET, r=[{"rank": 2, "kind": "AGENT", "author": "clerk"}])
    assert space.verdict(terms(30)) == "CURRENT"
    assert space.call("{ inbox { nodes { id } } }")["inbox"]["nodes"] == []


def test_a_new_predicate_makes_claims_compete_and_types_their_edges(space, database):
    first, second = (claim("Acme", "audited_by", firm) for firm in ("Elm", "Oak"))
    space.state(first, "2026-01-01")
    space.state(second, "2026-02-01")
    space.call(SET, p=[{"name": "audited by", "cardinality": "ONE_PER_SUBJECT"}], t="2026-03-01")
    assert space.verify(first)["replacement"]["claim"]["object"] == "Oak"
    assert space.verdict(first, "2026-02-15") == "CURRENT"
    edges = "MATCH (:Entity {workspace: $name})-[r:AUDITED_BY]->() RETURN count(r)"
    assert database.read(edges, name=space.name) == [[2]]
    space.call(SET, p=[])
    assert space.verdict(first) == "CURRENT"
    assert_clean(space)


def test_an_unchanged_policy_takes_no_stamp(space):
    stamp = space.state(terms(30))["recordedAt"]
    assert space.call(SET, r=[])["setPolicy"]["recordedAt"] == stamp


@pytest.mark.parametrize(
    ("given", "argument"),
    [
        ({"r": [{"rank": 3}]}, "ranks[0]"),
        ({"r": [{"rank": -1, "system": "x"}]}, "ranks[0].rank"),
        ({"p": [{"name": "3 größe", "cardinality": "MANY"}]}, "predicates[0].name"),
    ],
)
def test_a_bad_policy_is_refused(space, given, argument):
    with pytest.raises(Refused) as refusal:
        space.call(SET, **given)
    assert refusal.value.argument == argument
