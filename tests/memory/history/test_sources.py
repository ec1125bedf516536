"""Finding a source, its editions, and what became of its statements."""

from tests.harness import source
from tests.memory.history.stories import AT_ACME, latency


def test_sources_are_found_by_words_in_their_text_or_origin(space):
    space.say("Pallets go in bay nine.", author="Édith", system="wiki")
    space.say("Pallets are late.", author="Omar")

    def authors(words):
        query = "query ($w: String) { sources(matching: $w) { nodes { author } } }"
        return [node["author"] for node in space.call(query, w=words)["sources"]["nodes"]]

    assert authors("PALLET") == authors(" ") == ["Omar", "Édith"]
    assert authors("édith bay") == authors("wiki") == ["Édith"]
    assert authors("omar bay") == []


def test_an_edition_lists_the_others_and_what_became_of_its_claims(space):
    page = source("DOCUMENT", externalId="page-1")
    old = space.state(latency("200 ms"), "2026-01-10", page)["sources"][0]["id"]
    new = space.state(latency("90 ms"), "2026-02-10", page)["sources"][0]["id"]
    query = """query ($id: ID!) { source(id: $id) { editions { id } early: editions(
        asOf: "2026-01-20") { id } rulings { nodes { assertion { memory {
        revised replacedBy { claim { value } } } } } } } }"""
    found = space.call(query, id=old)["source"]
    assert (found["editions"], found["early"]) == ([{"id": new}, {"id": old}], [{"id": old}])
    memory = found["rulings"]["nodes"][0]["assertion"]["memory"]
    assert memory == {"revised": True, "replacedBy": {"claim": {"value": "90 ms"}}}


def test_an_assertion_leads_to_its_own_period(space):
    space.state(AT_ACME, "2026-01-10")
    space.state(AT_ACME, "2026-02-10", stance="ENDS")
    space.state(AT_ACME, "2026-03-10")
    query = "{ sources { nodes { rulings { nodes { assertion { memory { ended } } } } } } }"
    rulings = [node["rulings"]["nodes"][0] for node in space.call(query)["sources"]["nodes"]]
    assert [ruling["assertion"]["memory"]["ended"] for ruling in rulings] == [False, True, True]
