import hashlib

from tests.harness import claim, source
from tests.memory.history.stories import AGENT, AT_ACME, AT_BOREALIS, FEED, OMAR, added

RULING = """rule reason bearing repeats against { source { author } }
    assertion { stance span { start end text } source { author sha256 system externalId url } }"""
FEEDS = """query ($t: Moment) { staleFeeds(asOf: $t) {
  author times claimCount lastStatedAt claims { times memory { content } } } }"""


def evidence(space, id_, as_of=None):
    document = f"""query ($id: ID!, $t: Moment) {{ evidence(id: $id, asOf: $t) {{
        origins {{ author assertions }} rulings {{ nodes {{ {RULING} }} }} }} }}"""
    return space.call(document, id=id_, t=as_of)["evidence"]


def told(found):
    return [
        (r["assertion"]["source"]["author"], r["rule"], r["bearing"], r["repeats"])
        for r in found["rulings"]["nodes"]
    ]


def sync(space, what, days, at):
    feeds = [FEED | {"statedAt": day} for day in days]
    return space.assert_claims([{"claim": what, "source": feed} for feed in feeds], at)


def test_the_original_words_and_where_they_came_from(space):
    text = "Thanks all. The Atlas budget is $5,000."
    id_ = added(space.say(text, externalId="m-1", url="https://chat.example/1"))
    (ruling,) = evidence(space, id_)["rulings"]["nodes"]
    span, origin = ruling["assertion"]["span"], ruling["assertion"]["source"]
    assert text[span["start"] : span["end"]] == span["text"] and "$5,000" in span["text"]
    assert origin["sha256"] == hashlib.sha256(text.encode()).hexdigest()
    assert (origin["externalId"], origin["url"]) == ("m-1", "https://chat.example/1")


def test_every_assertion_has_its_rule_and_repeats_are_counted(space):
    id_ = added(sync(space, AT_ACME, [f"2026-01-{day:02}" for day in range(1, 21)], "2026-01-20"))
    space.state(AT_ACME, "2026-02-01")
    space.state(AT_BOREALIS, "2026-02-02", AGENT)
    space.state(AT_ACME, "2026-03-01", OMAR, stance="ENDS")
    space.state(AT_ACME, "2026-04-01", source("DOCUMENT", "Old slides"))
    found = evidence(space, id_)
    assert told(found) == [
        ("HR feed", "NEW", "SUPPORTS", 0),
        ("HR feed", "REPEAT", "NONE", 18),
        ("Dana", "CONFIRM", "SUPPORTS", 0),
        ("Helper", "HOLD", "OPPOSES", 0),
        ("Omar", "END", "CLOSES", 0),
        ("Old slides", "OVERRULE", "NONE", 0),
    ]
    assert found["rulings"]["nodes"][-1]["against"] == {"source": {"author": "Omar"}}
    assert [origin["author"] for origin in found["origins"]] == ["HR feed", "Dana"]
    assert told(evidence(space, id_, "2026-02-01")) == told(found)[:3]
    assert evidence(space, id_, "2026-01-01") is None


def test_a_ruling_is_as_it_was_before_a_late_arrival(space):
    id_ = added(sync(space, AT_ACME, ["2026-03-01"], "2026-03-01"))
    sync(space, AT_ACME, ["2026-01-01"], "2026-04-01")
    assert told(evidence(space, id_, "2026-03-15")) == [("HR feed", "NEW", "SUPPORTS", 0)]
    assert [rule for _, rule, _, _ in told(evidence(space, id_))] == ["NEW", "REPEAT"]


def test_a_role_is_closed_by_the_job_that_ended(space):
    space.state(AT_ACME, "2026-01-10")
    role = added(space.state(claim("Mara", "leads", "Ops"), "2026-01-11"))
    left = space.state(AT_ACME, "2026-03-01", OMAR, stance="ENDS")["sources"][0]["id"]
    assert told(evidence(space, role)) == [
        ("Dana", "NEW", "SUPPORTS", 0),
        ("Omar", "END", "CLOSES", 0),
    ]
    assert dependents(space, left) == [
        ("Mara works at Acme.", "CLOSES", False),
        ("Mara leads Ops.", "CLOSES", False),
    ]


def dependents(space, id_, as_of=None):
    document = """query ($id: ID!, $t: Moment) {
      source(id: $id, asOf: $t) { dependents { nodes { bearing sole memory { content } } } } }"""
    nodes = space.call(document, id=id_, t=as_of)["source"]["dependents"]["nodes"]
    return [(node["memory"]["content"], node["bearing"], node["sole"]) for node in nodes]


def test_what_rests_on_a_source(space):
    id_ = space.state(AT_ACME, "2026-01-10")["sources"][0]["id"]
    space.state(AT_ACME, "2026-02-10", OMAR)
    assert dependents(space, id_, "2026-01-31") == [("Mara works at Acme.", "SUPPORTS", True)]
    assert dependents(space, id_) == [("Mara works at Acme.", "SUPPORTS", False)]


def test_an_edited_sources_assertions_no_longer_count(space):
    first = space.say("The Atlas budget is $5,000.", "2026-01-10", externalId="plan")
    space.say("The Atlas budget is $7,000.", "2026-02-10", externalId="plan")
    document = """query ($id: ID!) { source(id: $id) {
      now: rulings { nodes { rule } } then: rulings(asOf: "2026-01-31") { nodes { rule } } } }"""
    found = space.call(document, id=first["sources"][0]["id"])["source"]
    assert found == {"now": {"nodes": [{"rule": None}]}, "then": {"nodes": [{"rule": "NEW"}]}}
    assert told(evidence(space, added(first))) == [("Dana", None, "NONE", 0)]


def test_feeds_that_keep_asserting_what_is_over(space):
    sync(space, AT_ACME, ["2026-01-01", "2026-01-02", "2026-01-03"], "2026-01-03")
    sync(space, claim("Jon", "works_at", "Acme"), ["2026-01-01", "2026-01-04"], "2026-01-04")
    space.state(AT_ACME, "2026-03-01", stance="ENDS")
    assert space.call(FEEDS)["staleFeeds"] == []
    sync(space, AT_ACME, ["2026-03-02", "2026-03-03", "2026-03-04"], "2026-03-04")
    space.state(AT_ACME, "2026-04-01", source("DOCUMENT", "Old slides"))
    feeds = space.call(FEEDS)["staleFeeds"]
    assert [(f["author"], f["times"], f["lastStatedAt"][:10]) for f in feeds] == [
        ("HR feed", 3, "2026-03-04"),
        ("Old slides", 1, "2026-04-01"),
    ]
    assert feeds[0]["claims"] == [{"times": 3, "memory": {"content": "Mara works at Acme."}}]
    sync(space, AT_BOREALIS, ["2026-05-01"], "2026-05-01")
    assert [feed["author"] for feed in space.call(FEEDS)["staleFeeds"]] == ["Old slides"]
    assert space.call(FEEDS, t="2026-04-15")["staleFeeds"] == feeds
