"""Verdicts on plain faults, what comes beside a verdict, and the log of verdicts."""

import pytest

from tests.harness import Refused, Space, claim, everything_stored, source
from tests.memory.recall.asking import chatter, facts, texts


def test_a_new_fact_leaves_unrelated_ones_alone(space):
    space.say("Mara works at Acme.")
    space.say("Mara mentors Jon.")
    assert space.verdict("Mara works at Acme.") == space.verdict("Mara mentors Jon.") == "CURRENT"


def test_any_relation_can_be_replaced(space):
    space.say("Jon is assigned to Atlas.", "2026-01-05")
    space.say("Jon moved from Atlas to Nova.", "2026-02-05")
    result = space.verify("Jon is assigned to Atlas.")
    assert result["verdict"] == "STALE" and "Nova" in result["replacement"]["content"]


def test_a_contradiction_keeps_the_first_fact_readable(space):
    space.say("Mara likes tea.", "2026-01-05")
    space.say("Mara no longer likes tea.", "2026-02-05")
    assert space.verdict("Mara likes tea.") == "STALE"
    assert space.verdict("Mara likes tea.", "2026-01-31") == "CURRENT"
    assert texts(space, "tea", asOf="2026-01-31") == ["Mara likes tea."]


def test_the_last_import_does_not_win(space):
    space.say("Mara works at Borealis.", statedAt="2026-01-05")
    space.say("Mara works at Acme.", statedAt="2024-01-05")
    assert space.verdict("Mara works at Borealis.") == "CURRENT"
    assert space.verdict("Mara works at Acme.") == "STALE"
    assert texts(space, "Where does Mara work?", 1) == ["Mara works at Borealis."]


def test_an_untrusted_claim_is_not_served_as_trusted(space):
    space.say("The limit is 5k.", kind="DOCUMENT", author="Contract")
    space.say("The limit is 50k.", kind="AGENT", author="Bot")
    assert space.verdict("The limit is 5k.") == "CURRENT"
    assert space.verdict("The limit is 50k.") == "UNSUPPORTED"
    assert len(space.call("{ inbox { nodes { id } } }")["inbox"]["nodes"]) == 1
    assert texts(space, "Is the limit 50k?") == ["The limit is 5k."]


def test_a_verdict_brings_related_evidence_and_only_safe_context(space):
    facts(space, ("Elm", "price", "=7"), ("Elm", "colour", "=red"), author="Ann")
    facts(space, ("Elm", "price", "=9"), author="Ann")
    facts(space, ("Elm", "colour", "=blue"), author="Bob")
    facts(space, ("Elm", "list_price", "=1"), kind="AGENT")
    chatter(space, "Is the price of Elm too high?")
    document = """query ($c: ClaimInput) {
      verify(claim: $c) { verdict related { text } safeContext { text hits { text } } } }"""
    stale = space.call(document, c=claim("Elm", "price", value="7"))["verify"]
    assert {"text": "Is the price of Elm too high?"} in stale["related"]
    assert stale["safeContext"]["hits"] == [{"text": "The price of Elm is 9."}]
    disputed = space.call(document, c=claim("Elm", "colour", value="red"))["verify"]
    assert disputed["related"][0] == {"text": "The colour of Elm is blue."}
    assert "colour" not in disputed["safeContext"]["text"]


def log(space, agent, what, fields="verdict"):
    document = f"""mutation ($a: String!, $s: String, $c: ClaimInput) {{
      verifyAndLog(agent: $a, statement: $s, claim: $c) {{ {fields} }} }}"""
    given = {"s" if isinstance(what, str) else "c": what}
    return space.call(document, a=agent, **given)["verifyAndLog"]


def cleared(space, arguments="first: 50", fields="agent outcome heldThen replacement { content }"):
    found = space.call(f"{{ clearances({arguments}) {{ nodes {{ {fields} }} }} }}")
    return found["clearances"]["nodes"]


def test_one_query_lists_who_was_cleared_on_what_changed_since(space):
    price, job = claim("Elm", "price", value="7"), claim("Jon", "works_at", "Acme")
    facts(space, ("Elm", "price", "=7"), ("Jon", "works_at", "Acme"), ("Oak", "price", "=8"))
    stamp = space.call("{ workspace { lastWrite } }")
    memory = log(space, "biller", price, "memory { id }")["memory"]["id"]
    log(space, "mailer", job)
    log(space, "quoter", claim("Oak", "price", value="8"))
    assert cleared(space) == [] and space.call("{ workspace { lastWrite } }") == stamp
    fixed = space.state(claim("Elm", "price", value="9"), stance="CORRECTS")["recordedAt"]
    space.state(job, stance="ENDS")
    assert log(space, "late", price) == {"verdict": "STALE"}
    assert cleared(space) == [
        {"agent": "mailer", "outcome": "ENDED", "heldThen": True, "replacement": None},
        {
            "agent": "biller",
            "outcome": "REVISED",
            "heldThen": False,
            "replacement": {"content": "The price of Elm is 9."},
        },
    ]
    (one,) = cleared(space, f'memory: "{memory}"', "clearedAt overtakenAt memory { content }")
    assert one["clearedAt"] < one["overtakenAt"] == fixed
    assert one["memory"]["content"] == "The price of Elm is 7."
    assert cleared(space, f'asOf: "{fixed}"', "agent") == [{"agent": "biller"}]
    assert cleared(space, 'overtaken: false, agent: "quoter"', "outcome") == [{"outcome": "STANDS"}]


def test_a_clearance_follows_an_update_by_id_and_a_return(space):
    memory = facts(space, ("Elm", "price", "=7"))["added"][0]["id"]
    space.say("Mara works at Acme.", statedAt="2026-01-05")
    space.say("Mara has left Acme.", statedAt="2026-02-05")
    log(space, "biller", claim("Elm", "price", value="7"))
    assert log(space, "mailer", "Mara has left Acme.") == {"verdict": "CURRENT"}
    assert cleared(space) == []
    update = """mutation ($id: ID!, $s: SourceInput!) {
      updateMemory(id: $id, source: $s, value: "9") { applied } }"""
    space.call(update, id=memory, s=source())
    space.state(claim("Mara", "works_at", "Acme"))
    assert [(row["outcome"], row["replacement"]["content"]) for row in cleared(space)] == [
        ("RESUMED", "Mara works at Acme."),
        ("REVISED", "The price of Elm is 9."),
    ]


def test_asking_for_another_moment_logs_no_more(space):
    facts(space, ("Elm", "price", "=7"), at="2026-01-05")
    log(space, "biller", claim("Elm", "price", value="7"), 'verdict(asOf: "2026-02-01")')
    assert len(cleared(space, "overtaken: false")) == 1


def test_a_verdict_on_a_personal_memory_is_logged_for_its_owner_alone(keyed_url, keys, space):
    ann, bob = (
        Space(keyed_url, space.name, keys.add(name, role, [space.name]))
        for name, role in [("ann", "WRITE"), ("bob", "READ")]
    )
    facts(ann, ("Ann", "salary", "=7"), visibility="PERSONAL")
    log(ann, "planner", claim("Ann", "salary", value="7"))
    assert cleared(ann, "overtaken: false", "user") == [{"user": "ann"}]
    assert cleared(bob, "overtaken: false") == []
    with pytest.raises(Refused, match="write role"):
        log(bob, "planner", claim("Ann", "salary", value="7"))


def test_erasure_takes_the_logged_words_and_the_use_counts(space, database):
    from memory.recall import uses

    receipt = facts(space, ("Vault", "code", "=ZEBRA77"))
    log(space, "opener", claim("Vault", "code", value="ZEBRA77"))
    texts(space, "Vault")
    uses.flush()
    kinds = ("['LoggedVerdict']", "['Use']")
    assert all(kind in str(everything_stored(database, space.name)) for kind in kinds)
    space.call(
        "mutation ($id: ID!) { eraseSource(id: $id) { id } }", id=receipt["sources"][0]["id"]
    )
    left = str(everything_stored(database, space.name))
    assert not any(trace in left for trace in (*kinds, "ZEBRA77", "zebra77"))


def test_is_now_gives_a_start_so_the_old_value_held_until_then(space):
    space.say("The budget is now $55,000.", "2026-02-10")
    space.say("The budget is now $61,000.", "2026-06-22")
    assert space.verdict("The budget is $55,000.", None, "2026-03-01") == "CURRENT"
    assert space.verdict("The budget is $55,000.") == "STALE"


def test_a_prohibition_is_remembered_in_its_own_words(space):
    space.say("Mara works at Borealis. Never load the van before it has been swept.")
    space.say("Never ship orders on a Monday.")
    assert {
        m["content"] for m in space.call("{ memories { nodes { content } } }")["memories"]["nodes"]
    } == {
        "Mara works at Borealis.",
        "Never load the van before it has been swept.",
        "Never ship orders on a Monday.",
    }
