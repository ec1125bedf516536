"""Each of the soak's checks passes on a sound service, and fails on the fault that it is for."""

from dataclasses import replace

import pytest

from benchmarks.soak.histories import faults_in_histories
from benchmarks.soak.ledger import Ledger
from benchmarks.soak.writes import generated
from graph.rules import resolve
from tests.graph.rules import test_properties

WRITES = [generated(0, number) for number in range(20)]
TYPED, TEXT = ([write for write in WRITES if write.typed == typed] for typed in (True, False))


def test_rules_that_go_by_the_order_of_arrival_are_found_out(monkeypatch):
    assert list(faults_in_histories(5, seed=0)) == []
    monkeypatch.setattr(test_properties, "resolve", lambda said, policy: resolve(said[1:], policy))
    assert "the order of arrival does not matter" in str(list(faults_in_histories(5, seed=0)))


@pytest.fixture
def ledger(space):
    ledger = Ledger(space)
    ledger.acknowledged.append((TYPED[0], TYPED[0].send(space)))
    ledger.note_answer()
    return ledger


def test_an_unanswered_write_may_be_whole_or_absent_but_not_in_part(ledger, space):
    ledger.unanswered += TYPED[1:3]
    TYPED[1].send(space)
    assert [*ledger.faults_after_kill(), *ledger.faults_at_end()] == []
    assert (len(ledger.acknowledged), ledger.found_whole) == (3, 1)
    ledger.unanswered.append(cut := TYPED[3])
    replace(cut, parts=cut.parts[:1]).send(space)
    assert list(ledger.faults_after_kill()) == [f"Only part of the write {cut.mark} is stored."]


@pytest.mark.parametrize(
    ("damage", "faults"),
    [
        ("(n:Source {workspace: $w}) WITH n LIMIT 1 DETACH DELETE n", ["is lost"]),
        ("(n:Memory {workspace: $w}) DETACH DELETE n", ["Recall does not find"]),
        ("(n:Memory {workspace: $w}) SET n.trusted = NOT n.trusted", ["has changed", "integrity"]),
    ],
)
def test_damage_to_the_store_is_found(ledger, database, damage, faults):
    database.run(f"MATCH {damage}", w=ledger.space.name)
    found = ""
    for fault in ledger.faults_at_end():
        found += fault
        if all(each in found for each in faults):
            return
    pytest.fail(found or "nothing was found")


def test_a_source_stored_twice_or_never_judged_is_found(ledger, space):
    TEXT[0].send(space)
    space.say("The spare key is in the shed.", thread=TYPED[0].mark)
    found = str(list(ledger.faults_at_end()))
    assert "not stored exactly once" in found and "never read or judged" in found
