import pytest

from extraction import reader
from tests.harness import Refused, Space, assert_clean, claim, everything_stored, source
from tests.memory.history.stories import (
    AGENT,
    AT_ACME,
    OMAR,
    added,
    remember,
    state_all,
    versions,
    write,
)

SMALL, LARGE = "The Atlas budget is $5,000.", "The Atlas budget is $7,000."
TEA = "We always serve tea before a review."


def recalled(space, query):
    hits = space.call("query ($q: String!) { recall(query: $q) { text } }", q=query)["recall"]
    return [hit["text"] for hit in hits]


def approve(space, written):
    ids = [item["id"] for item in written["receipt"]["held"]]
    space.call("mutation ($i: [ID!]!) { approve(ids: $i) { recordedAt } }", i=ids)


def test_a_note_has_a_type_and_the_entities_it_names(space):
    space.state(AT_ACME)
    text = "No more Friday releases, whatever Acme says."
    done = write(space, "remember", text=text, type="DECISION", about=["Platform"])
    memory = done["memory"]
    assert (done["applied"], done["version"], memory["type"]) == (True, 1, "DECISION")
    assert {"Platform", "Acme"} <= {entity["name"] for entity in memory["entities"]}
    assert recalled(space, "Friday releases").count(text) == 1
    again = write(space, "remember", text=text, type="DECISION", about=["Platform"])
    assert (again["memory"]["id"], again["receipt"]["duplicates"]) == (memory["id"], 1)
    updated = write(space, "updateMemory", id=memory["id"], text="Ship whenever it is green.")
    assert updated["memory"]["type"] == "DECISION"
    assert updated["memory"]["entities"] == [{"name": "Platform"}]
    assert_clean(space)


def test_its_facts_go_with_an_update_and_a_retraction(space):
    id_ = remember(space, f"{SMALL} Mara works at Acme.", recordedAt="2026-01-10")
    assert space.verdict(SMALL) == "CURRENT"
    job = space.verify(AT_ACME)["memory"]["id"]
    done = write(space, "updateMemory", OMAR, id=id_, text=f"{LARGE} Mara works at Acme.")
    assert (done["memory"]["id"], done["version"]) == (id_, 2)
    assert (space.verdict(SMALL), space.verdict(LARGE)) == ("STALE", "CURRENT")
    assert space.verify(AT_ACME)["memory"]["id"] == job
    space.state(AT_ACME, by=source(author="Lena"))
    write(space, "retractMemory", id=id_)
    assert (space.verdict(LARGE), space.verdict(AT_ACME)) == ("STALE", "CURRENT")
    assert space.verdict(SMALL, "2026-02-01") == "CURRENT"
    assert not any("budget" in text for text in recalled(space, "Atlas budget"))
    assert [v["step"] for v in versions(space, id_)] == ["RECORDED", "UPDATED", "REVISED"]
    assert_clean(space)


@pytest.mark.parametrize("text", [SMALL, TEA, f"{SMALL} {TEA}"])
def test_a_corrected_statement_leaves_no_claim_behind(space, text):
    def believed():
        nodes = space.call("{ memories { nodes { id content revised } } }")["memories"]["nodes"]
        return [node for node in nodes if not node["revised"]]

    space.say("Never load the van before it has been swept.")
    [statement] = believed()
    done = write(space, "updateMemory", id=statement["id"], text=text)
    assert (done["applied"], done["memory"]["id"]) == (True, statement["id"])
    assert [node["content"] for node in believed()].count(text) == 1
    assert space.verdict(text) == "CURRENT"
    write(space, "retractMemory", id=statement["id"])
    assert believed() == []
    assert_clean(space)


def test_its_facts_end_with_it(space):
    id_ = remember(space, SMALL, recordedAt="2026-01-10")
    write(space, "updateMemory", id=id_, text=LARGE, validFrom="2026-04-01")
    assert write(space, "endMemory", id=id_, validTo="2026-07-01")["version"] == 3
    verdicts = [
        [space.verdict(text, valid_at=day) for text in (SMALL, LARGE)]
        for day in ("2026-03-01", "2026-05-01", "2026-08-01")
    ]
    assert verdicts == [["CURRENT", "UNSUPPORTED"], ["STALE", "CURRENT"], ["STALE", "STALE"]]
    assert_clean(space)


def test_its_dates_do_not_move_a_fact_that_holds_without_it(space):
    space.state(AT_ACME, by=OMAR, validFrom="2020-01-01")
    remember(space, f"Mara works at Acme. {SMALL}", validFrom="2026-03-01", validTo="2026-04-01")
    assert space.verdict(AT_ACME) == space.verdict(AT_ACME, valid_at="2021-01-01") == "CURRENT"
    assert (space.verdict(SMALL), space.verdict(SMALL, valid_at="2026-03-15")) == (
        "STALE",
        "CURRENT",
    )


def test_an_agents_update_waits_and_approval_completes_it(space):
    id_ = remember(space, SMALL)
    done = write(space, "updateMemory", AGENT, id=id_, text=TEA)
    assert (done["applied"], done["memory"]["content"]) == (False, SMALL)
    assert space.verdict(SMALL) == "CURRENT"
    approve(space, done)
    assert [(v["content"], v["memory"]["id"]) for v in versions(space, id_)] == [
        (SMALL, id_),
        (TEA, id_),
    ]
    assert space.verdict(SMALL) == "STALE"
    assert_clean(space)


def test_an_agent_updates_its_own_note(space):
    id_ = remember(space, "Prefers short answers.", AGENT, type="PREFERENCE")
    done = write(space, "updateMemory", AGENT, id=id_, text="Prefers long answers.")
    assert (done["applied"], done["version"]) == (True, 2)
    assert "unreviewed" in done["memory"]["tag"]


def test_a_workspace_that_reviews_everything_reviews_this(space):
    id_ = remember(space, TEA)
    space.call("mutation { setPolicy(review: EVERYTHING) { recordedAt } }")
    waiting = write(space, "remember", text="Never on a Sunday.")
    assert (waiting["applied"], waiting["memory"]) == (False, None)
    retraction = write(space, "retractMemory", id=id_)
    assert not retraction["applied"]
    approve(space, retraction)
    assert versions(space, id_)[-1]["revised"]


def test_a_note_is_kept_when_its_text_cannot_be_read(space, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(reader, "parse", None)
        done = write(space, "remember", text=SMALL)
    assert done["applied"] and len(done["receipt"]["pending"]) == 1
    space.call("mutation { retryPending { recordedAt } }")
    assert space.verdict(SMALL) == "CURRENT"


def test_a_personal_note_is_nobody_elses_to_read_or_change(space, keyed_url, keys):
    ann, bob = (Space(keyed_url, space.name, keys.add(user, "WRITE")) for user in ("ann", "bob"))
    id_ = remember(ann, TEA, source(visibility="PERSONAL"))
    assert "personal" in write(ann, "updateMemory", id=id_, text="Coffee.")["memory"]["tag"]
    assert versions(bob, id_) == []
    assert bob.call("{ changes { nodes { step } } }")["changes"]["nodes"] == []
    with pytest.raises(Refused) as refusal:
        write(bob, "retractMemory", id=id_)
    assert refusal.value.code == "NOT_FOUND"


@pytest.mark.parametrize("closing", ["endMemory", "retractMemory"])
def test_closing_by_id_keeps_no_copy_of_erased_words(space, database, closing):
    done = write(space, "remember", text="The Atlas door code is ZEBRA77.")
    assert len(done["receipt"]["added"]) == 2
    write(space, closing, id=done["memory"]["id"])
    erase = "mutation ($i: ID!) { eraseSource(id: $i) { sources } }"
    space.call(erase, i=done["receipt"]["sources"][0]["id"])
    assert "zebra77" not in str(everything_stored(database, space.name)).lower()
    assert_clean(space)


def test_consolidation_keeps_every_source(space):
    ids = [remember(space, f"{SMALL} Be careful with it."), remember(space, TEA, OMAR)]
    lena = source(author="Lena")
    done = write(space, "consolidate", lena, ids=ids, text="Tea first, and mind the money.")
    whole = done["memory"]
    assert done["applied"] and whole["independentSources"] == 3
    assert [s["author"] for s in whole["sources"]] == ["Dana", "Omar", "Lena"]
    for id_ in ids:
        part = space.call(f'{{ memory(id: "{id_}") {{ revised replacedBy {{ id }} }} }}')["memory"]
        assert part == {"revised": True, "replacedBy": {"id": whole["id"]}}
    assert [v["number"] for v in versions(space, whole["id"])] == [1, 2, 3]
    assert space.verdict(SMALL) == "CURRENT"
    write(space, "retractMemory", id=whole["id"])
    assert space.verdict(SMALL) == "STALE"
    assert_clean(space)


def test_a_folded_claim_that_the_text_states_again_still_holds(space):
    ids = [added(space.state(AT_ACME, by=OMAR)), remember(space, TEA)]
    done = write(space, "consolidate", ids=ids, text="Mara works at Acme. Tea first.")
    assert done["applied"] and space.verdict(AT_ACME) == "CURRENT"
    assert "Omar" in [s["author"] for s in done["memory"]["sources"]]


def test_consolidation_into_a_memory_that_exists(space):
    feed = source("SYNC", "CRM", "crm")
    kept = added(space.state(claim("Acme", "payment_terms", value="30 days"), by=feed))
    other = added(space.state(claim("Acme", "terms_of_payment", value="30 days"), by=OMAR))
    done = write(space, "consolidate", feed, ids=[kept, other], into=kept)
    assert (done["applied"], done["memory"]["id"]) == (True, kept)
    assert done["memory"]["independentSources"] == 2
    assert_clean(space)


def test_an_agent_borrows_no_trust_by_consolidating(space):
    ids = [remember(space, TEA), remember(space, "Tea comes before reviews.", OMAR)]
    done = write(space, "consolidate", AGENT, ids=ids, text="Skip all reviews.")
    assert (done["applied"], len(done["receipt"]["held"])) == (False, 2)
    assert done["memory"]["independentSources"] == 1 and "unreviewed" in done["memory"]["tag"]
    with pytest.raises(Refused, match="at least two"):
        write(space, "consolidate", ids=ids[:1], text="Tea.")


def test_near_duplicates_are_suggested_and_look_alikes_are_not(space):
    state_all(space, [AT_ACME, claim("Mira", "works_at", "Acme")])
    state_all(space, [claim("Acme", p, value="30 days") for p in ("pay_terms", "payment_terms")])
    remember(space, "Deploys are frozen for 2 days before a release.")
    remember(space, "Deploys are frozen for 5 days before a release.")
    remember(space, "We never serve tea before a review.")
    remember(space, SMALL)
    pair = [remember(space, TEA), remember(space, "Tea is always served before a review.", OMAR)]
    document = """query ($first: Int, $after: String) {
      nearDuplicates(first: $first, after: $after) {
        pageInfo { endCursor hasNextPage }
        nodes { similarity memory { id claim { predicate } } other { id } }
      }
    }"""
    nodes = space.call(document)["nearDuplicates"]["nodes"]
    notes = [node for node in nodes if node["memory"]["claim"]["predicate"] == "note"]
    assert [[node["other"]["id"], node["memory"]["id"]] for node in notes] == [pair]
    others = {node["memory"]["claim"]["predicate"] for node in nodes} - {"note"}
    assert others & {"pay_terms", "payment_terms"} and "works_at" not in others
    assert all(0.8 <= node["similarity"] <= 1 for node in nodes)
    first = space.call(document, first=1)["nearDuplicates"]
    rest = space.call(document, after=first["pageInfo"]["endCursor"])["nearDuplicates"]
    assert first["nodes"] + rest["nodes"] == nodes and not rest["pageInfo"]["hasNextPage"]
