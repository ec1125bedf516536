import pytest

from tests.harness import Refused, assert_clean, claim, source

MERGE = "mutation ($a: ID!, $b: ID!, $ok: Boolean! = false) {"
MERGE += "mergeEntities(id: $a, into: $b, approve: $ok) { recordedAt } }"
UPDATE = """mutation ($id: ID!, $name: String, $aliases: [String!], $ids: [String!],
    $x: [String!]) {
  updateEntity(id: $id, name: $name, addAliases: $aliases, addIdentifiers: $ids, remove: $x) {
    name aliases identifiers
  }
}"""


def entity(space, name, fields="id", as_of=None):
    query = f"query ($n: String, $t: Moment) {{ entity(name: $n, asOf: $t) {{ {fields} }} }}"
    return space.call(query, n=name, t=as_of)["entity"]


@pytest.fixture
def twins(space):
    space.state(claim("Rob Hale", "works_at", "Elm"), "2026-01-01")
    space.state(claim("Robert Hale", "works_at", "Oak"), "2026-02-01")
    space.state(claim("Rob Hale", "uses", "Vim"), "2026-02-02", source(visibility="PERSONAL"))
    return {"a": entity(space, "Rob Hale")["id"], "b": entity(space, "Robert Hale")["id"]}


def test_names_and_aliases_are_versioned(space):
    space.state(claim("Acme", "based_in", "Leeds"), "2026-01-01")
    acme = entity(space, "ACME")["id"]
    changed = space.call(UPDATE, id=acme, name="Apex", aliases=["APX"], ids=["apex.example"])
    assert changed["updateEntity"] == {
        "name": "Apex",
        "aliases": ["Acme", "APX"],
        "identifiers": ["apex.example"],
    }
    assert space.verdict(claim("apx", "based_in", "Leeds")) == "CURRENT"
    assert entity(space, "apex.example", 'id name(asOf: "2026-06-01")') == {
        "id": acme,
        "name": "Acme",
    }
    assert entity(space, "Apex", as_of="2026-06-01") is None
    assert space.call(UPDATE, id=acme, x=["apx"])["updateEntity"]["aliases"] == ["Acme"]
    like = space.call('{ entitiesLike(text: "ap") { name } }')["entitiesLike"]
    assert like == [{"name": "Apex"}]


def test_a_merge_needs_a_shared_identifier_or_approval(space, twins):
    with pytest.raises(Refused, match="share no identifier"):
        space.call(MERGE, **twins)
    for id_ in twins.values():
        space.call(UPDATE, id=id_, ids=["rob@hale.example"])
    space.call(MERGE, **twins)
    assert entity(space, "Rob Hale")["id"] == twins["b"]


def test_a_merged_entity_is_one_in_every_reading(space, twins):
    space.call(MERGE, **twins, ok=True)
    for name in ("Rob Hale", "Robert Hale"):
        assert (
            space.verify(claim(name, "works_at", "Elm"))["replacement"]["claim"]["object"] == "Oak"
        )
        assert space.verdict(claim(name, "works_at", "Elm"), "2026-01-15") == "CURRENT"
        assert space.verdict(claim(name, "uses", "Vim")) == "CURRENT"
        assert entity(space, name, "name mergedFrom { name }") == {
            "name": "Robert Hale",
            "mergedFrom": [{"name": "Rob Hale"}],
        }
    assert space.edge(claim("Robert Hale", "works_at", "Elm"), "2026-01-15") == "LIVE"
    names = [
        node["name"] for node in space.call("{ entities { nodes { name } } }")["entities"]["nodes"]
    ]
    assert sorted(names) == ["Elm", "Oak", "Robert Hale", "Vim"]
    assert_clean(space)


def test_a_wrong_merge_is_undone(space, twins):
    merged_at = space.call(MERGE, **twins, ok=True)["mergeEntities"]["recordedAt"]
    space.state(claim("Rob Hale", "based_in", "York"))
    space.call("mutation ($id: ID!) { unmergeEntity(id: $id) { recordedAt } }", id=twins["a"])
    assert space.verdict(claim("Rob Hale", "works_at", "Elm")) == "CURRENT"
    assert space.verdict(claim("Robert Hale", "works_at", "Elm")) == "UNSUPPORTED"
    assert space.verdict(claim("Robert Hale", "works_at", "Oak"), merged_at) == "CURRENT"
    assert space.verdict(claim("Rob Hale", "based_in", "York")) == "CURRENT"
    assert space.verdict(claim("Robert Hale", "based_in", "York")) == "UNSUPPORTED"
    assert_clean(space)


def test_likely_duplicates_are_suggested_until_they_are_merged(space):
    names = ["Tidewater Foods", "Tidewater", "Globex", "Globex Ltd", "Katherine Oduya"]
    names += ["Katharine Oduya", "Loading dock 1", "Loading dock 2", "Elm", "Elm Bank", "Elm Farm"]
    for name in names:
        space.state(claim(name, "code", value="x"))
    query = "{ likelyDuplicates { entity { id name } into { id name } } }"
    found = space.call(query)["likelyDuplicates"]
    assert [(pair["entity"]["name"], pair["into"]["name"]) for pair in found] == [
        ("Globex", "Globex Ltd"),
        ("Katharine Oduya", "Katherine Oduya"),
        ("Tidewater", "Tidewater Foods"),
    ]
    merge = (
        "mutation ($a: ID!, $b: ID!) {mergeEntities(id: $a, into: $b, approve: true) {duplicates}}"
    )
    space.call(merge, a=found[0]["entity"]["id"], b=found[0]["into"]["id"])
    assert space.call(query)["likelyDuplicates"] == found[1:]
