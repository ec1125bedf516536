"""Sentences that give no claim are memories in their own words."""

from tests.harness import assert_clean, everything_stored

ERASE = "mutation ($id: ID!) { erase%s(id: $id) { id } }"
KILN = "Never open the kiln while its red lamp is on."
APRONS = "Wash your apron at the end of each week, and hang it by the sink to dry."
HANDBOOK = f"""# Studio handbook

## Safety

{KILN} {APRONS}

Should we buy a second kiln?

Before you leave:

- switch off the wheels
- lock the glaze cupboard

## Rejected

We will move the evening class to the yard.
"""


def test_rules_and_items_are_kept_and_questions_and_rejected_options_are_not(team):
    team.file(HANDBOOK, 1)
    assert team.holding() == {
        KILN,
        APRONS,
        "Before you leave: switch off the wheels",
        "Before you leave: lock the glaze cupboard",
    }
    assert_clean(team.space)


def test_a_record_that_was_not_adopted_gives_none(team):
    team.file(f"# 7. Kiln rules\n\nStatus: proposed\n\n{KILN} Tove Aas works at Fjord Clay.", 1)
    assert team.holding() == set()


def test_a_sentence_that_gave_a_claim_is_not_kept_twice(team):
    team.say("Tove Aas works at Fjord Clay.", 1)
    assert team.holding() == {"Tove Aas works at Fjord Clay."}


def test_small_talk_is_not_kept(team):
    team.say("Morning all! I had such a lovely weekend. Hope you are all well.", 1)
    assert team.holding() == set()


def test_it_is_typed_and_tied_to_the_known_entities_that_it_names(team):
    team.say("Tove Aas works at Fjord Clay.", 1)
    decided = "After a long talk about the leaks, we decided to leave the roof to Fjord Clay."
    team.file(f"{HANDBOOK}\n## Building\n\n{decided}", 2)
    memory = team.memories()[decided]
    assert (memory["type"], memory["entities"]) == ("DECISION", [{"name": "Fjord Clay"}])


def test_an_edit_carries_on_what_is_unchanged_and_replaces_what_is_changed(team):
    team.file(HANDBOOK, 1, externalId="handbook")
    before, daily = team.memories(), APRONS.replace("each week", "each day")
    team.file(HANDBOOK.replace(APRONS, daily), 9, externalId="handbook")
    assert team.memories()[KILN]["id"] == before[KILN]["id"]
    assert APRONS not in team.holding()
    document = "query ($id: ID!) { memory(id: $id) { replacedBy { content } } }"
    old = team.space.call(document, id=before[APRONS]["id"])["memory"]
    assert old["replacedBy"] == {"content": daily}
    assert_clean(team.space)


def test_ending_one_by_id_stops_it_and_leaves_its_neighbours(team):
    team.file(HANDBOOK, 1)
    document = """mutation ($id: ID!) {
      endMemory(id: $id, source: {kind: PERSON, author: "Tove", system: "app"}) { applied } }"""
    team.space.call(document, id=team.memories()[KILN]["id"])
    assert [team.space.verdict(each) for each in (KILN, APRONS)] == ["STALE", "CURRENT"]


def test_erasing_one_takes_its_words_and_leaves_its_neighbours(team, database):
    team.file(HANDBOOK, 1)
    team.space.call(ERASE % "Memory", id=team.memories()[KILN]["id"])
    assert "red lamp" not in str(everything_stored(database, team.space.name))
    assert APRONS in team.holding()
    assert_clean(team.space)


def test_erasing_an_entity_takes_the_items_that_read_on_from_its_name(team, database):
    team.say("Tove Aas works at Fjord Clay.", 1)
    team.file(HANDBOOK.replace("Before you leave:", "Before you see Tove Aas:"), 2)
    entity = team.space.call('{ entity(name: "Tove Aas") { id } }')["entity"]
    team.space.call(ERASE % "Entity", id=entity["id"])
    assert "Tove" not in str(everything_stored(database, team.space.name))
    assert KILN in team.holding()


def test_long_prose_gives_plain_claims_and_no_others(team):
    team.file(
        f"""{HANDBOOK}
## People

Tove Aas works at Fjord Clay. Firing happens overnight, which is why the shelves fill up by
Thursday, and the glaze room tends to get crowded in the two hours before a class.
""",
        1,
    )
    names = team.space.call("{ entities { nodes { name } } }")["entities"]["nodes"]
    assert {entity["name"] for entity in names} == {"Tove Aas", "Fjord Clay"}
