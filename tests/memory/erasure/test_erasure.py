import json

import pytest

from tests.harness import Refused, assert_clean, claim, everything_stored, exported, source

JOB, NEXT_JOB = (claim("Mara Lind", "works_at", firm) for firm in ("Acme", "Borealis"))
RECEIPT = "target erasedBy sources redactedSources assertions memories entities"


def erase(space, target, id_):
    mutation = f"mutation ($id: ID!) {{ done: erase{target}(id: $id) {{ {RECEIPT} }} }}"
    receipt = space.call(mutation, id=id_)["done"]
    assert_clean(space)
    return receipt


def source_id(receipt):
    return receipt["sources"][0]["id"]


def entity_id(space, name):
    found = space.call("query ($n: String) { entity(name: $n) { id } }", n=name)["entity"]
    return found and found["id"]


def traces(space, database, word):
    """Wherever a word is still to be found."""
    places = [*everything_stored(database, space.name), *exported(space).decode().splitlines()]
    for moment in (None, "2026-01-15", "2026-02-15"):
        query = "query ($q: String!, $t: Moment) { recall(query: $q, asOf: $t) { text } }"
        places += [hit["text"] for hit in space.call(query, q=word, t=moment)["recall"]]
    return [place for place in places if word.lower() in place.lower()]


def test_erased_text_survives_nowhere(space, database, caplog):
    space.state(JOB, "2026-01-01")
    note = space.say("The door code is ZEBRA77. Mara Lind uses ZEBRA77 daily.", "2026-01-10")
    space.say("The door code is now HERON12.", "2026-02-01")
    assert traces(space, database, "ZEBRA77")
    assert erase(space, "Source", source_id(note))["sources"] == 1
    assert traces(space, database, "ZEBRA77") == []
    assert "ZEBRA77" not in caplog.text
    assert space.verdict("The door code is HERON12.") == "CURRENT"


def test_a_fact_survives_on_its_other_sources_from_when_they_arrived(space):
    first = space.state(JOB, "2026-01-01")
    space.state(JOB, "2026-02-01", source(author="Omar"))
    receipt = erase(space, "Source", source_id(first))
    assert (receipt["assertions"], receipt["memories"], receipt["entities"]) == (1, 0, 0)
    memory = space.verify(JOB)["memory"]
    assert (memory["id"], memory["independentSources"]) == (first["added"][0]["id"], 1)
    assert space.verdict(JOB, "2026-01-15") == "UNSUPPORTED"
    assert space.call('{ entity(name: "Acme", asOf: "2026-01-15") { id } }')["entity"] is None
    assert space.edge(JOB, "2026-02-15") == "LIVE"


def test_the_preview_lists_what_would_be_current_again_and_writes_nothing(space, database):
    lead = claim("Mara Lind", "leads", "Ops")
    space.state(JOB, "2026-01-01")
    space.state(lead, "2026-01-02")
    move = source_id(space.state(NEXT_JOB, "2026-02-01", stance="CHANGES"))
    before = everything_stored(database, space.name)
    preview = space.call(
        """query ($id: ID) { erasurePreview(source: $id) {
          sources { id } entities memories { content } currentAgain { content }
        } }""",
        id=move,
    )["erasurePreview"]
    assert everything_stored(database, space.name) == before
    assert (preview["sources"], preview["entities"]) == ([{"id": move}], 1)
    assert preview["memories"] == [{"content": "Mara Lind works at Borealis."}]
    assert sorted(m["content"] for m in preview["currentAgain"]) == [
        "Mara Lind leads Ops.",
        "Mara Lind works at Acme.",
    ]
    erase(space, "Source", move)
    for moment in (None, "2026-02-15"):
        assert [space.verdict(c, moment) for c in (JOB, lead)] == ["CURRENT", "CURRENT"]
    assert traces(space, database, "Borealis") == []


def test_a_dormant_repeat_takes_over(space):
    feed = source("SYNC", "HR feed")
    first = space.state(JOB, "2026-01-01", feed)
    for day in ("2026-01-02", "2026-01-03"):
        space.state(JOB, day, feed)
    erase(space, "Source", source_id(first))
    assert [space.verdict(JOB, day) for day in ("2026-01-01", "2026-01-02")] == [
        "UNSUPPORTED",
        "CURRENT",
    ]


def test_erasing_a_memory_keeps_the_other_facts_of_its_sources(space, database):
    space.say("Mara Lind works at Quillon. Jon Ash works at Acme.", "2026-01-01")
    space.say("Mara Lind works at Quillon.", "2026-02-01", author="Omar")
    memory = space.verify(claim("Mara Lind", "works_at", "Quillon"))["memory"]["id"]
    receipt = erase(space, "Memory", memory)
    assert (receipt["sources"], receipt["redactedSources"], receipt["memories"]) == (1, 1, 1)
    assert traces(space, database, "Quillon") == []
    assert space.verdict(claim("Jon Ash", "works_at", "Acme"), "2026-01-15") == "CURRENT"


def test_erasing_an_entity_takes_its_name_from_text_authors_and_ranks(space, database):
    space.say("Ysolde Quarrie leads Ops. Jon Ash works at Acme.", "2026-01-01")
    space.say("What a week! Has anyone seen ysolde quarrie?", "2026-01-05")
    space.say("Acme is based in Leeds.", "2026-01-10", author="Ysolde Quarrie")
    space.call(
        'mutation { setPolicy(ranks: [{rank: 5, author: "Ysolde Quarrie"}]) { duplicates } }'
    )
    receipt = erase(space, "Entity", entity_id(space, "Ysolde Quarrie"))
    assert (receipt["target"], receipt["erasedBy"]) == ("ENTITY", "local")
    assert traces(space, database, "Quarrie") == []
    for kept in (claim("Jon Ash", "works_at", "Acme"), claim("Acme", "based_in", "Leeds")):
        assert space.verdict(kept, "2026-01-15") == "CURRENT"
    assert traces(space, database, "What a week")


def test_an_alias_goes_with_its_source_and_one_set_by_hand_stays(space, database):
    first = space.state(JOB, "2026-01-01")
    space.state(claim("Mara Lind", "based_in", "York"), "2026-02-01")
    mara = entity_id(space, "Mara Lind")
    space.call('mutation ($id: ID!) { updateEntity(id: $id, addAliases: ["ML"]) { id } }', id=mara)
    erase(space, "Source", source_id(first))
    assert (entity_id(space, "ML"), entity_id(space, "Acme")) == (mara, None)


def test_a_merge_goes_with_an_entity_that_only_the_erased_source_knew(space, database):
    first = space.state(claim("Robert Quarrie", "works_at", "Elm"), "2026-01-01")
    space.state(claim("Rob", "works_at", "Oak"), "2026-02-01")
    ids = {"a": entity_id(space, "Rob"), "b": entity_id(space, "Robert Quarrie")}
    space.call(
        "mutation ($a: ID!, $b: ID!) {mergeEntities(id: $a, into: $b, approve: true) {duplicates}}",
        **ids,
    )
    erase(space, "Source", source_id(first))
    assert traces(space, database, "Quarrie") == []
    assert space.edge(claim("Rob", "works_at", "Oak")) == "LIVE"


def test_an_unknown_id_is_refused(space):
    with pytest.raises(Refused) as refusal:
        erase(space, "Source", "nothing")
    assert refusal.value.code == "NOT_FOUND"


def test_the_command_previews_asks_and_erases(space, cli):
    space.state(JOB)
    assert "Removes: Mara Lind works at Acme." in cli("erase", "entity", "Acme", "--preview").output
    assert cli("erase", "entity", "Acme", input="n\n").exit_code == 1
    assert space.verdict(JOB) == "CURRENT"
    assert json.loads(cli("erase", "entity", "Acme", "--yes", "--json").stdout)["memories"] == 1
    assert space.verdict(JOB) == "UNSUPPORTED"
    assert len(space.call("{ erasures { nodes { id } } }")["erasures"]["nodes"]) == 1
