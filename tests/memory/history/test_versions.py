from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness import Refused, assert_clean, claim, source
from tests.memory.history.stories import (
    AGENT,
    AT_ACME,
    AT_BOREALIS,
    OMAR,
    added,
    days,
    latency,
    three_latencies,
    versions,
    write,
)

ATLAS, NOVA = claim("Ops", "uses", "Atlas"), claim("Ops", "uses", "Nova")


def told(space, id_, **more):
    return [
        (v["number"], v["step"], v["content"].split()[-1]) for v in versions(space, id_, **more)
    ]


def test_replacements_read_as_numbered_versions(space):
    ids = three_latencies(space)
    listed = versions(space, ids[0])
    assert [(v["number"], v["memory"]["claim"]["value"]) for v in listed] == [
        (1, "200 ms"),
        (2, "150 ms"),
        (3, "100 ms"),
    ]
    assert days(listed, "supersededAt") == ["2026-03-10", "2026-05-10", None]
    assert not any(v["memory"]["revised"] for v in listed)
    assert versions(space, ids[2]) == listed
    assert days(versions(space, ids[0], "2026-04-01"), "supersededAt") == ["2026-03-10", None]
    assert versions(space, ids[2], "2026-04-01") == []


def test_confirming_is_no_version_and_being_replaced_shares_its_number(space):
    acme = added(space.state(AT_ACME, "2026-01-10"))
    space.state(AT_ACME, "2026-01-11", OMAR)
    space.state(AT_BOREALIS, "2026-03-10", stance="CHANGES")
    assert told(space, acme) == [(1, "RECORDED", "Acme."), (2, "RECORDED", "Borealis.")]
    states = versions(space, acme, every_state=True)
    assert [(s["number"], s["step"]) for s in states] == [
        (1, "RECORDED"),
        (1, "ENDED"),
        (2, "RECORDED"),
    ]
    assert days(states, "validTo") == [None, "2026-03-10", None]


def test_an_edited_record_is_the_next_version(space):
    def edition(value, day):
        text = f"The Atlas budget is {value}."
        return added(space.say(text, day, kind="DOCUMENT", externalId="plan"))

    first, _ = edition("$5,000", "2026-01-10"), edition("$7,000", "2026-02-10")
    assert told(space, first) == [(1, "RECORDED", "$5,000."), (2, "RECORDED", "$7,000.")]


def test_an_update_keeps_the_id_through_there_and_back(space):
    id_ = added(space.state(latency("200 ms"), "2026-01-10"))
    for number, value in enumerate(["150 ms", "200 ms", "150 ms"], 2):
        day = f"2026-0{number}-10"
        done = write(
            space,
            "updateMemory",
            OMAR,
            id=id_,
            value=value,
            expectedVersion=number - 1,
            recordedAt=day,
        )
        assert (done["applied"], done["version"], done["memory"]["id"]) == (True, number, id_)
    listed = versions(space, id_)
    assert [v["memory"]["claim"]["value"][:3] for v in listed] == ["200", "150", "200", "150"]
    assert {v["memory"]["id"] for v in listed} == {id_}
    assert [v["step"] for v in listed] == ["RECORDED", "UPDATED", "UPDATED", "UPDATED"]
    then = space.call(f'{{ memory(id: "{id_}") {{ content(asOf: "2026-01-31") latestVersion }} }}')
    assert then["memory"] == {"content": listed[0]["content"], "latestVersion": 4}
    assert space.verify(latency("200 ms"))["replacement"]["id"] == id_
    history = space.call("""{
      timeline { counts { recorded withdrawn } entries { nodes { id standing replacedBy { id } } } }
      changes { nodes { step } }
      diff(since: "2026-02-01") { changes { nodes { step before { id } } } }
    }""")
    entries = history["timeline"]["entries"]["nodes"]
    assert [e["standing"] for e in entries] == ["REVISED"] * 3 + ["BELIEVED"]
    assert [e["replacedBy"]["id"] for e in entries[:3]] == [e["id"] for e in entries[1:]]
    assert history["timeline"]["counts"] == {"recorded": 4, "withdrawn": 3}
    assert [c["step"] for c in history["changes"]["nodes"]] == [v["step"] for v in listed]
    assert history["diff"]["changes"]["nodes"] == [{"step": "UPDATED", "before": {"id": id_}}]
    assert_clean(space)


@pytest.mark.parametrize(("old", "new"), [(AT_ACME, AT_BOREALIS), (ATLAS, NOVA)])
@pytest.mark.parametrize(("start", "before"), [(None, "STALE"), ("2026-06-01", "CURRENT")])
def test_a_correction_revises_and_a_change_ends(space, old, new, start, before):
    id_ = added(space.state(old, "2026-01-10", validFrom="2026-01-01"))
    done = write(space, "updateMemory", OMAR, id=id_, value=new["object"], validFrom=start)
    assert (done["applied"], done["version"], done["memory"]["id"]) == (True, 2, id_)
    assert done["memory"]["validFrom"][:10] == (start or "2026-01-01")
    assert space.verify(old)["replacement"]["id"] == id_
    assert (space.verdict(old, valid_at="2026-03-01"), space.verdict(new)) == (before, "CURRENT")
    assert_clean(space)


def test_a_version_that_was_left_behind_can_be_updated_in_turn(space):
    id_ = added(space.state(latency("200 ms"), "2026-01-10"))
    write(space, "updateMemory", id=id_, value="150 ms", validFrom="2026-06-01")
    former = space.verify(latency("200 ms"))["memory"]["id"]
    assert write(space, "updateMemory", id=former, value="210 ms")["applied"]
    entries = space.call("{ timeline { entries { nodes { content standing } } } }")
    assert [
        (e["content"][-7:], e["standing"]) for e in entries["timeline"]["entries"]["nodes"]
    ] == [
        ("200 ms.", "REVISED"),
        ("150 ms.", "BELIEVED"),
        ("210 ms.", "ENDED"),
    ]


def test_an_update_by_text_reads_the_claim_from_it(space):
    id_ = added(space.say("The Atlas budget is $5,000."))
    done = write(space, "updateMemory", OMAR, id=id_, text="The Atlas budget is $7,000.")
    assert (done["applied"], done["memory"]["id"]) == (True, id_)
    assert space.verify("The Atlas budget is $7,000.")["memory"]["id"] == id_
    done = write(space, "updateMemory", OMAR, id=id_, text="Ask finance, it depends.")
    assert (done["version"], done["memory"]["content"]) == (3, "Ask finance, it depends.")
    assert space.verdict("The Atlas budget is $7,000.") == "STALE"


def test_correcting_a_finished_term_leaves_the_present_alone(space):
    id_ = added(space.state(AT_ACME, "2026-01-10", validFrom="2025-01-01"))
    space.state(AT_BOREALIS, "2026-02-10", validFrom="2026-02-01")
    done = write(space, "updateMemory", id=id_, value="Acorn")
    assert (done["applied"], done["memory"]["id"], done["memory"]["ended"]) == (True, id_, True)
    assert space.verdict(claim("Mara", "works_at", "Acorn"), valid_at="2025-06-01") == "CURRENT"
    assert space.verdict(AT_ACME, valid_at="2025-06-01") == "STALE"
    assert space.verdict(AT_BOREALIS) == "CURRENT"


def test_retracting_one_term_leaves_the_other(space):
    space.state(AT_ACME, "2026-01-10", validFrom="2024-01-01")
    space.state(AT_BOREALIS, "2026-01-11", validFrom="2025-01-01")
    again = added(space.state(AT_ACME, "2026-01-12", validFrom="2026-01-01"))
    assert write(space, "retractMemory", id=again)["applied"]
    assert space.verdict(AT_ACME, valid_at="2024-06-01") == "CURRENT"
    assert space.verdict(AT_BOREALIS) == "CURRENT"


def test_ending_and_retracting_are_versions(space):
    id_ = added(space.state(AT_ACME, "2026-01-10"))
    ended = write(space, "endMemory", id=id_, validTo="2026-07-01", expectedVersion=1)
    assert (ended["applied"], ended["version"]) == (True, 2)
    assert "ENDED 2026-06-30" in ended["memory"]["tag"] and not ended["receipt"]["revised"]
    with pytest.raises(Refused, match="ended already"):
        write(space, "endMemory", id=id_)
    gone = write(space, "retractMemory", OMAR, id=id_, reason="Wrong Mara.", expectedVersion=2)
    assert (gone["applied"], gone["memory"]["revised"]) == (True, True)
    assert [step for _, step, _ in told(space, id_)] == ["RECORDED", "ENDED", "REVISED"]
    assert space.verdict(AT_ACME, "2026-02-01") == "CURRENT"
    with pytest.raises(Refused, match="has been revised"):
        write(space, "updateMemory", id=id_, value="Borealis")
    assert_clean(space)


def test_of_racing_updates_one_wins(space):
    id_ = added(space.state(latency("200 ms")))

    def attempt(number):
        try:
            return write(space, "updateMemory", id=id_, value=f"{number} ms", expectedVersion=1)
        except Refused as refusal:
            return refusal.code, refusal.argument

    with ThreadPoolExecutor(4) as pool:
        outcomes = list(pool.map(attempt, range(1, 5)))
    assert outcomes.count(("CONFLICT", "expectedVersion")) == 3
    assert len(versions(space, id_)) == 2


def test_a_replacement_by_another_source_is_a_lost_update_too(space):
    first, *_ = three_latencies(space)
    with pytest.raises(Refused, match="at version 3, not 1"):
        write(space, "endMemory", id=first, expectedVersion=1)


def test_a_retry_is_harmless(space):
    id_ = added(space.state(latency("200 ms")))
    write(space, "updateMemory", id=id_, value="150 ms", expectedVersion=1)
    again = write(space, "updateMemory", id=id_, value="150 ms", expectedVersion=1)
    assert (again["applied"], again["version"], again["receipt"]["duplicates"]) == (True, 2, 1)


def test_updates_dated_the_same_day_keep_their_order(space):
    that_day = source(statedAt="2026-03-01")
    id_ = added(space.state(latency("200 ms"), by=that_day, stance="CORRECTS"))
    for value in ("150 ms", "100 ms"):
        assert write(space, "updateMemory", that_day, id=id_, value=value)["applied"]
    assert space.verdict(latency("100 ms")) == "CURRENT"


@pytest.mark.parametrize(
    ("mutation", "given"),
    [("updateMemory", {"value": "Borealis"}), ("endMemory", {}), ("retractMemory", {})],
)
def test_an_agent_cannot_change_a_persons_memory(space, mutation, given):
    id_ = added(space.state(AT_ACME))
    done = write(space, mutation, AGENT, id=id_, **given)
    assert (done["applied"], done["version"], len(done["receipt"]["held"])) == (False, 1, 1)
    assert space.verdict(AT_ACME) == "CURRENT"


@pytest.mark.parametrize(
    ("mutation", "given", "argument"),
    [
        ("updateMemory", {}, "text"),
        ("updateMemory", {"value": "x", "claim": AT_BOREALIS}, "value"),
        ("updateMemory", {"value": "x", "id": "nothing"}, "id"),
        ("updateMemory", {"value": "x", "by": source(author=" ")}, "source.author"),
        ("endMemory", {"validTo": "2025-01-01"}, "validTo"),
        ("endMemory", {"by": source(statedAt="2025-01-01")}, "source.statedAt"),
        ("retractMemory", {"by": source(visibility="PERSONAL")}, "source.visibility"),
    ],
)
def test_bad_arguments_are_named(space, mutation, given, argument):
    id_ = added(space.state(AT_ACME, validFrom="2026-01-01"))
    with pytest.raises(Refused) as refusal:
        write(space, mutation, **{"id": id_} | given)
    assert refusal.value.argument == argument


def test_what_an_update_leaves_behind_is_revised_by_the_updater(space):
    memory = added(space.state(latency("200 ms")))
    write(space, "updateMemory", OMAR, id=memory, value="90 ms")
    states = versions(space, memory, every_state=True)
    assert [(state["step"], state["changedBy"]["author"]) for state in states] == [
        ("RECORDED", "Dana"),
        ("REVISED", "Omar"),
        ("UPDATED", "Omar"),
    ]
