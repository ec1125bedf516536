"""A reviewer's reading of a passage takes the judge's place, for one statement, on the record."""

import pytest

from tests.harness import Refused, Space, assert_clean, everything_stored

RULE, LIFTED = "Never ship orders on a Monday.", "From now on it is fine to ship orders on Mondays."
JUDGEMENT = "label score statement span { start end } source { id } overrule { reviewer }"
WHY = f"""query ($s: String) {{ verify(statement: $s) {{ verdict
  support {{ {JUDGEMENT} }} opposition {{ {JUDGEMENT} }}
  overrules {{ statement review {{ id label content }} }} }} }}"""
OVERRULE = """mutation ($source: ID!, $start: Int!, $end: Int!, $s: String!, $label: Label!) {
  overrule(source: $source, start: $start, end: $end, statement: $s, label: $label) {
    id recordedAt } }"""
REOPEN = "mutation ($id: ID!) { reopen(ids: [$id]) { duplicates } }"


def why(space, statement):
    return space.call(WHY, s=statement)["verify"]


def overrule(space, judgement, label):
    passage = {"source": judgement["source"]["id"], **judgement["span"]}
    return space.call(OVERRULE, **passage, s=judgement["statement"], label=label)["overrule"]


def passage(receipt, text, statement, start=0):
    span = {"start": start, "end": start + len(text)}
    return {"source": receipt["sources"][0], "span": span, "statement": statement}


def test_a_change_that_the_judge_saw_is_overruled_and_the_past_stays(space):
    space.say(RULE, "2026-01-05")
    space.say(LIFTED, "2026-02-05")
    opposition = why(space, RULE)["opposition"]
    review = overrule(space, opposition, "UNRELATED")
    assert overrule(space, opposition, "UNRELATED") == review

    found = why(space, RULE)
    assert found["verdict"] == space.verdict("never ship  orders on a Monday") == "CURRENT"
    assert found["overrules"] == [
        {"statement": RULE, "review": {"id": review["id"], "label": "UNRELATED", "content": LIFTED}}
    ]
    assert space.verdict(RULE, "2026-03-01") == "STALE"
    assert space.verdict("Never ship orders on Mondays.") == "STALE"

    space.call(REOPEN, id=review["id"])
    assert (space.verdict(RULE), space.verdict(RULE, review["recordedAt"])) == ("STALE", "CURRENT")
    record = space.call("{ reviews { nodes { outcome content } } }")["reviews"]["nodes"]
    assert record == [{"outcome": o, "content": LIFTED} for o in ("UNDONE", "OVERRULED")]
    assert_clean(space)


def test_a_memory_lists_the_overrules_on_its_words(space):
    rule, other = "Never load the van before it has been swept.", "Always lock the yard at night."
    space.say(rule, "2026-01-05")
    review = overrule(space, passage(space.say(other, "2026-02-05"), other, rule), "UNRELATED")

    listed = space.call("{ memories { nodes { wording overrules { review { id } } } } }")
    assert {m["wording"]: m["overrules"] for m in listed["memories"]["nodes"]} == {
        rule: [{"review": {"id": review["id"]}}],
        other: [],
    }


def test_support_is_taken_away_and_a_doubt_is_made_firm(space):
    space.say(RULE, "2026-01-05")
    support = why(space, RULE)["support"]
    overrule(space, support, "UNRELATED")
    assert space.verdict(RULE) == "UNSUPPORTED"
    overrule(space, support, "SAYS")
    assert why(space, RULE)["support"]["overrule"] == {"reviewer": "local"}

    hint = "The carrier has changed its days for orders."
    said = space.say(hint, author="Bo")
    assert space.verdict(RULE) != "STALE"
    overrule(space, passage(said, hint, RULE), "ENDS")
    assert space.verdict(RULE) == "STALE"


def test_it_lends_a_passage_no_rank(space):
    said = space.say(RULE, kind="AGENT", author="Bot")
    overrule(space, passage(said, RULE, RULE), "SAYS")
    assert space.verdict(RULE) == "UNSUPPORTED"


def test_it_follows_its_passage_through_editions_until_that_changes(space):
    line, statement = "Orders leave on the usual days.", "Ship orders on Tuesdays."

    def publish(text):
        return space.say(text, kind="DOCUMENT", author="Wiki", externalId="shipping")

    first = publish(f"{line}\n\nAprons are in the hall.")
    assert space.verdict(statement) == "UNSUPPORTED"
    review = overrule(space, passage(first, line, statement), "SAYS")
    publish(f"Aprons are in the shed.\n\n{line}")
    assert space.verdict(statement) == "CURRENT"
    publish("Aprons are in the shed.\n\nOrders leave on the new days.")
    assert space.verdict(statement) == "STALE"
    space.call(REOPEN, id=review["id"])
    assert why(space, statement)["overrules"] == []


def test_only_a_person_who_reviews_may_and_only_on_a_passage(keyed_url, keys, space):
    whole = passage(space.say(RULE), RULE, RULE)
    for key in (keys.add("bo", "WRITE"), keys.add("bot", "REVIEW", highest_kind="AGENT")):
        with pytest.raises(Refused) as refused:
            overrule(Space(keyed_url, space.name, key), whole, "SAYS")
        assert refused.value.code == "FORBIDDEN"
    for start, end in ((3, 9), (-1, len(RULE)), (0, 999), (len(RULE), 0)):
        with pytest.raises(Refused, match="No whole sentence"):
            overrule(space, whole | {"span": {"start": start, "end": end}}, "SAYS")
    with pytest.raises(Refused, match="no source"):
        overrule(space, whole | {"source": {"id": "absent"}}, "SAYS")


def test_the_statement_is_not_kept_and_the_review_goes_with_its_source(space, database):
    said = space.say(RULE)
    review = overrule(space, passage(said, RULE, "Quillon ships on Fridays."), "SAYS")
    assert "Quillon" not in str(everything_stored(database, space.name))
    space.call("mutation ($id: ID!) { eraseSource(id: $id) { id } }", id=said["sources"][0]["id"])
    assert review["id"] not in str(everything_stored(database, space.name))
