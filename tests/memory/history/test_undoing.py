"""Changes by id and to the policy are previewed, and changes by id are undone."""

import pytest

from tests.harness import (
    Refused,
    Space,
    assert_clean,
    claim,
    everything_stored,
    exported,
    restored,
    source,
)
from tests.memory.history.stories import (
    AGENT,
    AT_ACME,
    OMAR,
    added,
    latency,
    remember,
    versions,
    write,
)

LEADS = claim("Mara", "leads", "Ops")
PREVIEW = "applied differences { before { content } after { content } verdictBefore verdictAfter }"


@pytest.fixture(autouse=True)
def belief_still_follows_from_the_evidence(space):
    yield
    assert_clean(space)


def preview(space, field, id_, more="", by=OMAR):
    document = f"""query ($id: ID!, $by: SourceInput!) {{
        {field}(id: $id, source: $by {more}) {{ {PREVIEW} }} }}"""
    return space.call(document, id=id_, by=by)[field]


def verdicts(previewed):
    return {
        (d["before"] or d["after"])["content"]: (d["verdictBefore"], d["verdictAfter"])
        for d in previewed["differences"]
    }


def undo(space, written):
    document = "mutation ($s: ID!) { undoChange(source: $s) { sources { author system } } }"
    return space.call(document, s=written["receipt"]["sources"][0]["id"])["undoChange"]


def test_a_preview_follows_each_statement_and_stores_nothing(space, database):
    fast, job = added(space.state(latency("200 ms"))), added(space.state(AT_ACME))
    space.state(LEADS)
    before = everything_stored(database, space.name)
    assert verdicts(preview(space, "updatePreview", fast, 'value: "90 ms"')) == {
        "The latency of Search API is 200 ms.": ("CURRENT", "STALE"),
        "The latency of Search API is 90 ms.": ("UNSUPPORTED", "CURRENT"),
    }
    assert list(verdicts(preview(space, "endPreview", job)).values()) == [("CURRENT", "STALE")] * 2
    assert preview(space, "retractPreview", fast)["applied"]
    assert not preview(space, "retractPreview", fast, by=AGENT)["applied"]
    assert everything_stored(database, space.name) == before


def test_a_policy_is_previewed(space, database):
    space.state(latency("200 ms"), by=AGENT)
    before = everything_stored(database, space.name)
    found = space.call(f"{{ policyPreview(ranks: [{{rank: 3, kind: AGENT}}]) {{ {PREVIEW} }} }}")
    assert list(verdicts(found["policyPreview"]).values()) == [("UNSUPPORTED", "CURRENT")]
    assert everything_stored(database, space.name) == before


@pytest.mark.parametrize(
    ("mutation", "given"),
    [("updateMemory", {"value": "Borealis"}), ("endMemory", {}), ("retractMemory", {})],
)
def test_an_undoing_restores_belief_and_is_recorded(space, mutation, given):
    job = added(space.state(AT_ACME, "2026-01-10"))
    space.state(LEADS, "2026-01-11")
    written = write(space, mutation, OMAR, id=job, recordedAt="2026-02-01", **given)
    assert undo(space, written)["sources"] == [{"author": "local", "system": "erstwhile"}]
    assert [space.verdict(AT_ACME), space.verdict(LEADS)] == ["CURRENT", "CURRENT"]
    assert space.verdict(claim("Mara", "works_at", "Borealis")) != "CURRENT"
    assert space.verdict(AT_ACME, "2026-02-02") == "STALE"
    back = space.verify(AT_ACME)["memory"]["id"]
    steps = {version["step"]: version["changedBy"] for version in versions(space, back)}
    assert steps["RESTORED"] == {"author": "local"}
    with pytest.raises(Refused, match="undone already"):
        undo(space, written)
    again = write(space, mutation, OMAR, id=back, **given)
    assert again["applied"] and space.verdict(AT_ACME) == "STALE"


@pytest.mark.parametrize(
    ("mutation", "given"), [("retractMemory", {}), ("updateMemory", {"text": "Nothing to say."})]
)
def test_a_note_comes_back_with_its_facts(space, mutation, given):
    written = write(space, mutation, id=remember(space, "Mara works at Acme."), **given)
    assert space.verdict(AT_ACME) == "STALE"
    undo(space, written)
    assert space.verdict(AT_ACME) == "CURRENT"


def test_only_a_change_is_undone_and_only_by_its_maker_or_a_reviewer(space, keyed_url, keys):
    def user(name, role="WRITE", kind="PERSON"):
        return Space(keyed_url, space.name, keys.add(name, role, [space.name], kind))

    stated = space.state(AT_ACME)
    with pytest.raises(Refused, match="no change"):
        undo(space, {"receipt": stated})
    written = write(user("ann"), "endMemory", source(), id=added(stated))
    for other in (user("bob"), user("ann", kind="AGENT"), user("ann", "READ")):
        with pytest.raises(Refused) as refusal:
            undo(other, written)
        assert refusal.value.code == "FORBIDDEN"
    undo(user("cy", "REVIEW"), written)
    assert space.verdict(AT_ACME) == "CURRENT"


def test_what_was_brought_back_is_exported_and_erased_like_the_rest(space, url, database):
    note = write(space, "remember", text="Mara works at Acme. HERON12 says so.")
    undo(space, write(space, "retractMemory", id=note["memory"]["id"]))
    copy = restored(url, exported(space))
    assert_clean(copy)
    assert copy.verdict(AT_ACME) == "CURRENT"
    erase = "mutation ($id: ID!) { eraseSource(id: $id) { id } }"
    space.call(erase, id=note["receipt"]["sources"][0]["id"])
    stored = str(everything_stored(database, space.name))
    assert "HERON12" not in stored and "Acme" not in stored
