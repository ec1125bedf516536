"""Any sentence of a source can be verified, under the same authority, clocks and scopes."""

import pytest

from extraction.models.judge import running
from tests.harness import Space, claim, everything_stored, source

HANDBOOK = """# Studio handbook

## Kilns

Never open a kiln while its lamp is red. Members may book a kiln for up to {hours} hours at a time.

## Glazes

{glazes}
"""
FIRST = HANDBOOK.format(hours=6, glazes="Wear a mask when you mix glazes. Aprons are in the hall.")
SECOND = HANDBOOK.format(hours=4, glazes="A mask must be worn whenever glazes are being mixed.")
SIX = "Tell the new member that the longest kiln booking is 6 hours."
RULE, LIFTED = "Never ship orders on a Monday.", "From now on it is fine to ship orders on Mondays."
PROOF = """query ($s: String) { verify(statement: $s) { verdict reader
  support { label score model span { start end text } source { text } }
  opposition { label span { text } }
  memory { stored tag independentSources latestVersion versions { number } entities { name }
    claim { subject } closedBy { span { text } } evidence { origins { author } } }
  replacement { content } safeContext { text } } }"""


def publish(space, text, at, **origin):
    return space.say(
        text, at, **{"kind": "DOCUMENT", "author": "Studio", "system": "wiki", **origin}
    )


@pytest.fixture(params=["whole", "by index"])
def shortlisted(request, monkeypatch):
    if request.param == "by index":
        monkeypatch.setattr("memory.guard.shortlist.FEW_SOURCES", 0)


@pytest.mark.parametrize("record", [{}, {"externalId": "studio.md"}], ids=["titled", "with an id"])
def test_a_new_edition_is_compared_with_the_last(space, shortlisted, record):
    publish(space, FIRST, "2026-01-05", **record)
    publish(space, SECOND, "2026-03-05", **record)
    assert space.verdict("Never open a kiln while its lamp is red.") == "CURRENT"
    assert space.verdict("Put on a mask before mixing the glaze.") == "CURRENT"
    assert space.verdict("The aprons are in the hall.") == "STALE"
    assert (
        space.verdict("Tell the new member that the longest kiln booking is 9 hours.")
        == "UNSUPPORTED"
    )
    assert space.verdict(SIX, "2026-02-01") == space.verdict(SIX, None, "2026-02-01") == "CURRENT"
    stale = space.verify(SIX)
    assert stale["verdict"] == "STALE" and "up to 4 hours" in stale["replacement"]["content"]


def test_what_changes_from_now_on_was_true_until_then(space):
    old = "Members may book a kiln for up to 6 hours at a time."
    publish(space, FIRST, "2026-01-05")
    space.say(f"From now on {old.lower().replace('6', '4')}", "2026-03-05")
    assert [space.verdict(old, None, day) for day in (None, "2026-02-01")] == ["STALE", "CURRENT"]


def test_a_verdict_shows_its_reader_and_both_passages(space):
    publish(space, FIRST, "2026-01-05")
    publish(space, SECOND, "2026-03-05")
    found = space.call(PROOF, s=SIX)["verify"]
    support, span = found["support"], found["support"]["span"]
    assert (found["reader"], support["label"], support["model"]) == (
        "JUDGE",
        "SAYS",
        running.judge().name,
    )
    assert 0.5 < support["score"] <= 1
    assert FIRST[span["start"] : span["end"]] == span["text"] and "6 hours" in span["text"]
    assert found["opposition"]["span"] == found["memory"]["closedBy"]["span"]
    assert "4 hours" in found["opposition"]["span"]["text"]
    assert found["memory"]["stored"] is False and found["memory"]["independentSources"] == 1
    assert (
        "4 hours" in found["safeContext"]["text"] and "6 hours" not in found["safeContext"]["text"]
    )


@pytest.mark.parametrize(
    ("status", "verdict"),
    [
        ("Accepted", "CURRENT"),
        ("Superseded by 7", "STALE"),
        ("Proposed", "UNSUPPORTED"),
        ("Rejected", "UNSUPPORTED"),
    ],
)
def test_a_records_status_decides_whether_it_holds(space, status, verdict):
    publish(
        space,
        f"# 4. Glaze log\n\nStatus: {status}\n\n## Decision\n\nWe keep the glaze log on paper.",
        "2026-01-05",
    )
    assert space.verdict("Keep the glaze log on paper.") == verdict


def test_a_status_in_the_title_counts_too(space):
    publish(space, "# [Superseded] Glaze log\n\nWe keep the glaze log on paper.", "2026-01-05")
    assert space.verdict("Keep the glaze log on paper.") == "STALE"


def test_a_record_is_superseded_by_one_that_says_so(space):
    publish(
        space,
        "# 4. Glaze log\n\n## Decision\n\nWe will number each page of the glaze log.",
        "2026-01-05",
    )
    publish(
        space,
        "# 7. Tablets\n\nSupersedes ADR 4.\n\n## Decision\n\nWe will buy two tablets.",
        "2026-02-05",
    )
    assert space.verdict("Number each page of the glaze log.") == "STALE"


def test_authority_applies_to_passages(space, shortlisted):
    space.say(RULE, "2026-01-05")
    space.say(LIFTED, "2026-02-05", kind="AGENT", author="Bot")
    assert (space.verdict(RULE), space.verdict("It is fine to ship on Mondays.")) == (
        "CURRENT",
        "UNSUPPORTED",
    )
    space.say(LIFTED, "2026-03-05", author="Bo")
    space.say(RULE, "2026-04-05", kind="SYNC", author="Feed")
    assert (space.verdict(RULE), space.verdict("It is fine to ship on Mondays.")) == (
        "STALE",
        "CURRENT",
    )


def test_the_order_of_arrival_does_not_matter(space):
    space.say("They talked us down to £3,500.", statedAt="2026-01-06")
    space.say("The retainer is £4,000.", statedAt="2026-01-05")
    assert space.verdict("The retainer is £4,000.") == "STALE"


def test_a_personal_passage_is_its_owners_and_closes_nothing_shared(keyed_url, keys, space):
    ann, bob = (
        Space(keyed_url, space.name, keys.add(n, "WRITE", [space.name])) for n in ("ann", "bob")
    )
    bob.say(RULE, statedAt="2026-01-05")
    ann.say(LIFTED, statedAt="2026-02-05", visibility="PERSONAL")
    assert (
        ann.verdict(RULE)
        == bob.verdict(RULE)
        == ann.verdict("It is fine to ship on Mondays.")
        == "CURRENT"
    )
    assert bob.verdict("It is fine to ship on Mondays.") == "UNSUPPORTED"


def test_what_a_person_retracts_is_not_read_back_in(space):
    memory = space.say("The Elm retainer is £4,000 a month.", "2026-01-05")["added"][0]["id"]
    reworded = "Each month Elm has a retainer of £4,000 to pay."
    assert space.verdict(reworded) == "CURRENT"
    retract = (
        "mutation ($id: ID!, $s: SourceInput!) { retractMemory(id: $id, source: $s) { applied } }"
    )
    space.call(retract, id=memory, s=source())
    assert space.verdict(reworded) == "STALE"


def test_a_typed_claim_is_overtaken_by_news_in_words(space, shortlisted):
    rent = claim("Elm Studio", "rent", value="£900")
    space.state(rent, "2026-01-05")
    space.say("Bad news, the landlord has put Elm Studio's rent up by a tenth.", "2026-02-05")
    assert space.verdict(rent, "2026-01-31") == "CURRENT"
    assert space.verdict(rent) in ("STALE", "UNSUPPORTED")


def test_forwarded_news_holds_a_fact_back_until_it_is_said_again(space):
    job = "Mara Lind works at Acme."
    space.say(job, "2026-01-05")
    space.say(
        "FYI\n\n---------- Forwarded message ----------\nMara Lind is no longer with Acme.",
        "2026-02-05",
    )
    assert space.verdict(job) == "UNSUPPORTED"
    space.say(job, "2026-03-05")
    assert space.verdict(job) == "CURRENT"


def test_a_clearance_on_a_passage_is_followed_and_erased_with_it(space, database):
    first = space.say(RULE, "2026-01-05")["sources"][0]["id"]
    space.call(
        'mutation ($s: String) { verifyAndLog(agent: "packer", statement: $s) { verdict } }', s=RULE
    )
    cleared = "{ clearances { nodes { agent memory { content } replacement { content } } } }"
    assert space.call(cleared)["clearances"]["nodes"] == []
    space.say(LIFTED)
    assert space.call(cleared)["clearances"]["nodes"] == [
        {"agent": "packer", "memory": {"content": RULE}, "replacement": {"content": LIFTED}}
    ]
    space.call("mutation ($id: ID!) { eraseSource(id: $id) { id } }", id=first)
    assert "Never ship" not in str(everything_stored(database, space.name))


def test_without_the_judge_no_sentence_passes_and_the_status_says_so(space, monkeypatch):
    space.say("Mara Lind works at Acme.")
    space.state(typed := claim("Elm", "price", value="7"))
    monkeypatch.setattr(running.built_in, "failure", "The judge could not be loaded.")
    found = space.verify("Mara Lind works at Acme.")
    assert found["verdict"] == "UNSUPPORTED" and "judge is not available" in found["reason"]
    assert space.verdict(typed) == "CURRENT"
    checks = space.call("{ system { status { checks { name state } } } }")["system"]["status"][
        "checks"
    ]
    assert {"name": "judge", "state": "FAILING"} in checks
