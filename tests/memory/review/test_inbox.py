import json

import pytest

from graph.claims import SourceKind
from graph.errors import Forbidden, NotFound
from memory.access import Caller, Role
from memory.review import reviews
from tests.harness import RECEIPT, Refused, assert_clean, claim, everything_stored, source

GLOBEX = claim("Mara", "works_at", "Globex")
LOW, HIGH = claim("Globex", "limit", value="5k"), claim("Globex", "limit", value="50k")
AGENT = source("AGENT", "Bot")


@pytest.fixture(autouse=True)
def belief_still_follows_from_the_evidence(space):
    yield
    assert_clean(space)


def inbox(space, as_of=None):
    query = """query ($t: Moment) { inboxCount(asOf: $t) inbox(asOf: $t) {
      nodes { id kind content against { claim { value } } } } }"""
    found = space.call(query, t=as_of)
    assert found["inboxCount"] == len(found["inbox"]["nodes"])
    return found["inbox"]["nodes"]


def waiting(space):
    return [item["id"] for item in inbox(space)]


def approve(space, ids, **edit):
    query = (
        f"mutation ($i: [ID!]!, $e: InboxEditInput) {{approve(ids: $i, edit: $e) {{{RECEIPT}}}}}"
    )
    return space.call(query, i=ids, e=edit or None)["approve"]


def reject(space, ids):
    return space.call(f"mutation ($i: [ID!]!) {{reject(ids: $i) {{{RECEIPT}}}}}", i=ids)["reject"]


def history(space):
    query = """{ reviews { nodes { outcome reviewer content
      assertion { content reviewer validFrom validTo span { text } source { author } } } } }"""
    return space.call(query)["reviews"]["nodes"]


@pytest.fixture
def strict(space):
    space.call(
        'mutation { setPolicy(review: EVERYTHING, recordedAt: "2025-01-01") { recordedAt } }'
    )
    return space


def test_a_candidate_supports_nothing_until_it_is_approved(strict):
    before = strict.say("Mara works at Globex.")["recordedAt"]
    [item] = inbox(strict)
    assert (item["kind"], strict.verdict(GLOBEX)) == ("DOUBTFUL", "UNSUPPORTED")
    assert len(approve(strict, [item["id"]])["added"]) == 1
    assert (strict.verdict(GLOBEX), inbox(strict)) == ("CURRENT", [])
    assert (strict.verdict(GLOBEX, before), inbox(strict, before)) == ("UNSUPPORTED", [item])
    [review] = history(strict)
    assert (review["outcome"], review["reviewer"]) == ("APPROVED", "local")
    assert review["assertion"]["reviewer"] == "local"
    assert review["assertion"]["source"]["author"] == "Dana"


def test_approving_keeps_each_authors_rank_and_time(strict):
    strict.state(LOW, "2025-02-01")
    strict.state(HIGH, "2025-03-01", source("SYNC", "CRM"))
    strict.state(claim("Globex", "limit", value="9k"), "2025-04-01", source(author="Jon"))
    approve(strict, waiting(strict))
    assert strict.verdict(LOW) == "CONFLICTED"


def test_a_rejected_candidate_is_gone_and_its_source_stays(strict):
    [kept] = strict.say("Mara works at Globex.")["sources"]
    reject(strict, waiting(strict))
    assert (strict.verdict(GLOBEX), inbox(strict)) == ("UNSUPPORTED", [])
    assert strict.call("query ($i: ID!) { source(id: $i) { id } }", i=kept["id"])["source"] == kept
    assert [(r["outcome"], r["assertion"]) for r in history(strict)] == [("REJECTED", None)]


def test_an_edit_changes_what_it_names_and_keeps_the_sources_words(strict):
    strict.state(GLOBEX, validFrom="2024-01-01", validTo="2024-06-01", text="she is at acme")
    approve(strict, waiting(strict), object="Borealis", validTo=None)
    assert strict.verdict(claim("Mara", "works_at", "Borealis")) == "CURRENT"
    assert strict.verdict(GLOBEX) == "UNSUPPORTED"
    [review] = history(strict)
    made = review["assertion"]
    assert (review["outcome"], review["content"]) == ("EDITED", "Mara works at Globex.")
    assert (made["content"], made["span"]["text"]) == ("Mara works at Borealis.", "she is at acme")
    assert (made["validFrom"], made["validTo"]) == ("2024-01-01T00:00:00Z", None)


@pytest.mark.parametrize(
    "edit",
    [
        {"object": "A", "value": "5"},
        {"subject": " "},
        {"validTo": "2023-01-01"},
        {"validTo": "soon"},
    ],
)
def test_a_bad_edit_decides_nothing(strict, edit):
    strict.state(GLOBEX, validFrom="2024-01-01")
    with pytest.raises(Refused, match=r"^edit"):
        approve(strict, waiting(strict), **edit)
    assert len(inbox(strict)) == 1


@pytest.mark.parametrize("kind", ["PERSON", "DOCUMENT"])
def test_approving_a_held_claim_replaces_what_it_clashed_with(space, kind):
    space.state(LOW, "2025-01-01", source(kind))
    space.state(HIGH, "2025-02-01", AGENT)
    space.state(HIGH, "2025-03-01", AGENT)
    [item] = inbox(space)
    assert (item["kind"], item["against"]["claim"]["value"]) == ("HELD", "5k")
    approve(space, [item["id"]])
    assert (space.verdict(LOW), space.verdict(HIGH), inbox(space)) == ("STALE", "CURRENT", [])


def test_rejecting_a_held_claim_takes_its_repeats_too(space):
    space.state(LOW, "2025-01-01")
    for day in ("2025-02-01", "2025-03-01"):
        space.state(HIGH, day, AGENT)
    reject(space, waiting(space))
    assert (space.verdict(LOW), space.verdict(HIGH), inbox(space)) == ("CURRENT", "UNSUPPORTED", [])


def test_an_approved_ending_dates_from_when_it_was_said(space):
    space.state(GLOBEX, "2025-01-01")
    space.state(GLOBEX, "2025-03-01", AGENT, stance="ENDS")
    approve(space, waiting(space))
    assert [space.verdict(GLOBEX, valid_at=day) for day in ("2025-02-01", "2025-04-01")] == [
        "CURRENT",
        "STALE",
    ]


@pytest.mark.parametrize(("decide", "verdict"), [(approve, "CURRENT"), (reject, "UNSUPPORTED")])
def test_what_only_agents_say_waits_for_a_person(space, decide, verdict):
    space.state(GLOBEX, "2025-01-01", AGENT)
    space.state(GLOBEX, "2025-02-01", source("AGENT", "Other bot"))
    [item] = inbox(space)
    assert (item["kind"], space.verdict(GLOBEX)) == ("UNREVIEWED", "UNSUPPORTED")
    decide(space, [item["id"]])
    assert (space.verdict(GLOBEX), inbox(space)) == (verdict, [])


def test_approving_an_old_claim_does_not_revive_it(space):
    space.state(GLOBEX, "2025-01-01", AGENT)
    space.state(claim("Mara", "works_at", "Borealis"), "2025-02-01", stance="CHANGES")
    approve(space, waiting(space))
    assert space.verdict(GLOBEX) == "STALE"
    assert space.verdict(claim("Mara", "works_at", "Borealis")) == "CURRENT"


def test_a_decision_is_whole_safe_to_repeat_and_final(strict):
    strict.state(GLOBEX)
    ids = waiting(strict)
    with pytest.raises(Refused, match="'nothing' waits"):
        approve(strict, [*ids, "nothing"])
    assert waiting(strict) == ids
    assert [approve(strict, ids)["duplicates"] for _ in range(2)] == [0, 1]
    with pytest.raises(Refused, match="already approved by local"):
        reject(strict, ids)
    assert len(history(strict)) == 1


def test_only_a_reviewer_who_can_see_it_decides(service, space):
    def approving(ids, **caller):
        reviews.approve(service.session(Caller(**caller), space.name), ids)

    space.state(LOW, by=AGENT | {"visibility": "PERSONAL"})
    with pytest.raises(NotFound):
        approving(waiting(space), user="other")
    shared = [item["id"] for item in space.state(GLOBEX, by=AGENT) and inbox(space)[:1]]
    with pytest.raises(Forbidden, match="review role"):
        approving(shared, role=Role.WRITE)
    with pytest.raises(Forbidden, match="AGENT at most"):
        approving(shared, highest_kind=SourceKind.AGENT)
    approving(shared, user="kim", role=Role.REVIEW)
    assert history(space)[0]["reviewer"] == "kim"


def test_the_command_line(cli, space, monkeypatch):
    monkeypatch.setattr("api.cli.inbox._PAGE", 2)
    assert cli("inbox", "mode", "everything").stdout == "everything\n"
    names = ["Ada", "Bo", "Cy", "Di", "Ed"]
    space.assert_claims([{"claim": claim(n, "age", value="30"), "source": source()} for n in names])
    assert "Ada | age | 30" in cli("inbox").stdout
    ids = {i["claim"]["subject"]: i["id"] for i in json.loads(cli("inbox", "--json").stdout)}
    assert cli("inbox", "reject", ids["Ada"]).stdout == "Rejected 1.\n"
    assert "The age of Bo is 31." in cli("inbox", "edit", ids["Bo"], "--value", "31").stdout
    assert cli("inbox", "approve").exit_code == 2
    assert json.loads(cli("inbox", "--json", "approve", "--all").stdout)["decided"] == 3
    assert cli("inbox").stdout == "Nothing waits for review.\n"
    assert "REJECTED by local: The age of Ada is 30." in cli("inbox", "history").stdout
    assert cli("inbox", "mode", "nothing").exit_code == 0
    assert len(space.state(GLOBEX)["added"]) == 1


def test_by_default_only_the_doubtful_waits_and_an_edit_says_who_is_meant(space):
    for address, company in (("sam@a.example", "Globex"), ("sam@b.example", "Borealis")):
        space.say(f"I work at {company}.", author=f"Sam Lee <{address}>")
    assert inbox(space) == []
    space.state(claim("Sam Lee", "leads", "Atlas"))
    with pytest.raises(Refused, match="Several entities are called Sam Lee"):
        approve(space, waiting(space), subject="Sam Lee")
    approve(space, waiting(space), subject="sam@b.example")
    verdicts = [space.verdict(claim(f"sam@{x}.example", "leads", "Atlas")) for x in "ab"]
    assert verdicts == ["UNSUPPORTED", "CURRENT"]


def test_erasing_a_source_takes_its_approval_along(space, database):
    [said] = space.state(claim("Mara", "code", value="ZEBRA77"), by=AGENT)["sources"]
    approve(space, waiting(space), value="ZEBRA78")
    space.call("mutation ($i: ID!) { eraseSource(id: $i) { id } }", i=said["id"])
    assert history(space) == []
    assert "zebra" not in str(everything_stored(database, space.name)).lower()


def reopen(space, ids):
    return space.call("mutation ($i: [ID!]!) {reopen(ids: $i) {duplicates}}", i=ids)["reopen"]


@pytest.mark.parametrize("decide", [approve, reject])
@pytest.mark.parametrize("kind", ["HELD", "UNREVIEWED", "DOUBTFUL"])
def test_a_decision_is_undone_and_can_be_made_again(space, kind, decide):
    if kind == "HELD":
        space.state(LOW)
    if kind == "DOUBTFUL":
        space.call("mutation { setPolicy(review: EVERYTHING) { duplicates } }")
    space.state(HIGH, by=source() if kind == "DOUBTFUL" else AGENT)
    before, ids = space.verdict(LOW), waiting(space)
    decide(space, ids)
    assert [reopen(space, ids)["duplicates"] for _ in range(2)] == [0, 1]
    assert space.verdict(LOW) == before and space.verdict(HIGH) != "CURRENT"
    assert [item["kind"] for item in inbox(space)] == [kind]
    assert history(space)[0]["outcome"] == "UNDONE" and len(history(space)) == 2
    approve(space, waiting(space))
    assert (space.verdict(HIGH), inbox(space)) == ("CURRENT", [])


def test_the_words_of_a_reopened_claim_are_found_again(space):
    space.call("mutation { setPolicy(review: EVERYTHING) { duplicates } }")
    space.say("Mara works at Globex. Ivo works at Initech.")
    items = {item["content"][:3]: item["id"] for item in inbox(space)}
    approve(space, list(items.values()))
    reopen(space, [items["Ivo"]])
    hits = space.call('{ recall(query: "works") { text memory { id } } }')["recall"]
    assert [hit["memory"] for hit in hits if "Ivo works at Initech." in hit["text"]] == [None]
