"""Receipts, duplicates, edits, scopes and what a write leaves in the graph."""

import pytest
from neomodel import DateTimeNeo4jFormatProperty

from graph.store import migrations
from graph.store.tables import TABLES
from tests.harness import Refused, assert_clean, claim, everything_stored, source

JOB = claim("Mara Lind", "works_at", "Acme")
FEED = {"kind": "SYNC", "author": "HR feed", "system": "hr"}


def price(value):
    return claim("Basic plan", "price", value=value)


def contents(receipt, part):
    return [memory["content"] for memory in receipt[part]]


def test_the_receipt_says_what_happened(space):
    assert contents(space.state(JOB, "2026-01-01"), "added") == ["Mara Lind works at Acme."]
    assert len(space.state(JOB, "2026-01-02", FEED)["confirmed"]) == 1
    assert len(space.state(JOB, "2026-01-03", FEED)["repeated"]) == 1
    assert len(space.state(JOB, "2026-01-04", source("AGENT"), stance="DENIES")["held"]) == 1
    assert len(space.state(JOB, "2026-01-05", stance="ENDS")["ended"]) == 1
    assert len(space.state(JOB, "2026-01-06", source("DOCUMENT", "Old list"))["overruled"]) == 1
    space.state(price("$10"), "2026-01-07")
    assert contents(space.state(price("$12"), "2026-01-08"), "revised") == [
        "The price of Basic plan is $10."
    ]
    assert len(space.state(price("$15"), "2026-01-09", source(author="Omar"))["contested"]) == 2
    assert len(space.call("{ inbox { nodes { id } } }")["inbox"]["nodes"]) == 1


def test_a_duplicate_adds_nothing_and_takes_no_stamp(space, database):
    dated = source(statedAt="2026-01-05")
    first = space.state(JOB, by=dated)
    space.state(price("$10"))
    before = everything_stored(database, space.name)
    again = space.state(JOB, by=dated)
    assert (again["duplicates"], again["sources"]) == (1, first["sources"])
    assert everything_stored(database, space.name) == before
    assert space.state(JOB, by=dated, validFrom="2025-01-01")["duplicates"] == 0


def test_undated_words_said_again_after_a_change_are_a_new_statement(space):
    for value in ("$10", "$12", "$10"):
        assert space.state(price(value))["duplicates"] == 0
    space.state(JOB)
    assert space.state(price("$10"))["duplicates"] == 1
    assert (space.verdict(price("$10")), space.verdict(price("$12"))) == ("CURRENT", "STALE")


def test_a_repeat_adds_no_version_and_no_passage(space, database):
    count = "MATCH (n:Searchable {workspace: $name}) RETURN count(n)"
    space.say("Mara Lind works at Acme.", "2026-01-01", **FEED)
    before = database.read(count, name=space.name)
    for day in range(2, 6):
        assert space.say("Mara Lind works at Acme.", f"2026-01-0{day}", **FEED)["repeated"]
    assert database.read(count, name=space.name) == before


def test_a_late_arrival_wakes_the_repeats_stated_after_it(space):
    for day in ("01", "20"):
        space.state(JOB, by=FEED | {"statedAt": f"2026-01-{day}"})
    space.state(JOB, by=FEED | {"statedAt": "2026-01-10"}, stance="ENDS")
    assert space.verdict(JOB) == "CURRENT"
    assert space.verdict(JOB, valid_at="2026-01-15") == "STALE"
    assert_clean(space)


def test_an_edited_record_supersedes_the_old_one(space):
    page = {"kind": "DOCUMENT", "author": "Staff list", "system": "wiki", "externalId": "7"}
    old = space.say("Mara Lind works at Acme.", "2026-01-01", **page)["sources"][0]["id"]
    space.say("Jon Ash works at Acme.", "2026-02-01", **page)
    assert space.verdict(JOB) == "STALE"
    assert space.verdict(JOB, "2026-01-15") == "CURRENT"
    query = """query ($id: ID!) {
      source(id: $id) { supersededAt then: supersededAt(asOf: "2026-01-15") }
    }"""
    assert space.call(query, id=old)["source"] == {
        "supersededAt": "2026-02-01T00:00:00Z",
        "then": None,
    }
    assert_clean(space)


def test_an_agent_cannot_edit_a_persons_record(space):
    space.say("Mara Lind works at Acme.", externalId="7")
    space.say("Jon Ash works at Acme.", kind="AGENT", externalId="7")
    assert space.verdict(JOB) == "CURRENT"


def test_personal_evidence_never_closes_a_shared_version(space):
    space.state(price("$10"))
    space.state(price("$12"), by=source(visibility="PERSONAL"), stance="CORRECTS")
    nodes = space.call("{ memories { nodes { visibility claim { value } } } }")["memories"]["nodes"]
    assert nodes == [
        {"visibility": "PERSONAL", "claim": {"value": "$12"}},
        {"visibility": "SHARED", "claim": {"value": "$10"}},
    ]
    assert len(space.call("{ entities { nodes { id } } }")["entities"]["nodes"]) == 1


@pytest.mark.parametrize(
    ("bad", "argument"),
    [
        ({"claim": claim("Mara", "works_at")}, "assertions[1].claim"),
        ({"claim": claim(" ", "works_at", "Acme")}, "assertions[1].claim.subject"),
        ({"claim": claim("Mara", "?", "Acme")}, "assertions[1].claim.predicate"),
        ({"validFrom": "2026-02-01", "validTo": "2026-01-01"}, "assertions[1].validTo"),
        ({"source": source(author="")}, "assertions[1].source.author"),
    ],
)
def test_one_bad_item_is_named_and_nothing_is_written(space, bad, argument):
    good = {"claim": JOB, "source": source()}
    with pytest.raises(Refused) as refusal:
        space.assert_claims([good, good | bad])
    assert (refusal.value.code, refusal.value.argument) == ("BAD_INPUT", argument)
    assert space.verdict(JOB) == "UNSUPPORTED"


def test_names_and_predicates_stay_text(space, database):
    odd = claim("O'Neil`}) DETACH DELETE n //", "x`]->() DELETE r //", 'The "$spaces" Co')
    space.state(odd)
    assert space.verdict(odd) == "CURRENT"
    edges = "MATCH (:Entity {workspace: $name})-[r]->() RETURN type(r), r.predicate"
    assert database.read(edges, name=space.name) == [["RELATED_TO", "x_delete_r"]]


def test_a_list_is_paged_without_gaps_while_it_grows(space):
    members = [f"Member {n}" for n in range(7)]
    space.assert_claims(
        [{"claim": claim(m, "member_of", "Choir"), "source": source()} for m in members]
    )
    query = """query ($after: String) { entity(name: "choir") {
      relationships(first: 3, after: $after) {
        nodes { subject { name } } pageInfo { hasNextPage endCursor } } } }"""
    seen, info = [], {"hasNextPage": True, "endCursor": None}
    while info["hasNextPage"]:
        page = space.call(query, after=info["endCursor"])["entity"]["relationships"]
        seen += [node["subject"]["name"] for node in page["nodes"]]
        info = page["pageInfo"]
        space.state(claim(f"Newcomer {len(seen)}", "member_of", "Choir"))
    assert sorted(seen) == members


def test_nested_reads_are_batched(space, database, monkeypatch):
    jobs = [claim(f"Person {n}", "works_at", f"Firm {n}") for n in range(30)]
    space.assert_claims([{"claim": job, "source": source()} for job in jobs])
    queries, read = [], database.read
    monkeypatch.setattr(database, "read", lambda q, **given: queries.append(q) or read(q, **given))
    found = space.call(
        """{ memories { nodes { tag claim { subject } sources { author } entities { name } } }
        entities(first: 60) { nodes { relationships { nodes { object { name } } } } } }"""
    )
    assert (len(found["memories"]["nodes"]), len(found["entities"]["nodes"])) == (30, 60)
    assert 0 < len(queries) < 15


def test_every_stored_node_fits_its_neomodel_declaration(space, database):
    space.say("Mara Lind works at Acme.", "2026-01-01")
    space.state(JOB, "2026-02-01", stance="DENIES")
    space.state(price("$10"), "2026-03-01", source("AGENT"))
    checked = set()
    for table in TABLES.values():
        declared = table.model.defined_properties(aliases=False, rels=False)
        stored_as = {p.get_db_property_name(name): p for name, p in declared.items()}
        query = f"MATCH (n:{table.label} {{workspace: $name}}) RETURN n"
        for (node,) in database.read(query, name=space.name):
            assert {n for n, p in stored_as.items() if p.required} <= set(node) <= set(stored_as)
            assert table.model.inflate(node).workspace == space.name
            times = (n for n in node if isinstance(stored_as[n], DateTimeNeo4jFormatProperty))
            assert all(node[name].utcoffset().total_seconds() == 0 for name in times)
            checked.add(table.label)
    assert checked >= {"Source", "Passage", "Assertion", "Version", "Entity", "Name", "Flag"}


def test_every_index_that_queries_rely_on_exists(service, database):
    rows = database.read("SHOW RANGE INDEXES YIELD labelsOrTypes, properties")
    present = {(labels[0], ", ".join(properties[1:])) for labels, properties in rows}
    assert {(t.label, index) for t in TABLES.values() for index in t.indexes} <= present


def test_migrations_run_once_and_a_later_format_is_refused(service, database, monkeypatch):
    assert migrations.migrate(database) == []
    monkeypatch.setattr(migrations, "MIGRATIONS", {0: []})
    with pytest.raises(Exception, match="from a later Erstwhile"):
        migrations.migrate(database)


def test_a_message_that_only_quotes_is_read_and_asserts_nothing(space):
    receipt = space.say("> Mara works at Globex.")
    assert (receipt["added"], receipt["pending"]) == ([], [])
