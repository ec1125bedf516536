"""The backlog survives a process's death, and any number of processes share it."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest

from graph.store import queueing
from memory.judging.working import Judging, judging
from tests.harness import source
from tests.memory.judging.test_changes import NEW, OLD


@pytest.fixture(autouse=True)
def alone(database):
    """What other tests left waiting is held back meanwhile."""
    until = datetime.now(UTC) + timedelta(hours=1)
    database.run("MATCH (n:Unjudged) SET n.taken_until = $until", until=until)


def take(database, seconds=60):
    return database.write(partial(queueing.take, lease=timedelta(seconds=seconds)))


def test_a_live_write_goes_before_an_old_import(team, database):
    live = team.space.say(NEW)["sources"][0]["id"]
    old = team.say(OLD, 1)
    assert [take(database)[1].id for _ in range(2)] == [live, old]


def test_no_source_is_taken_twice(team, database):
    texts = [f"Always lock gate {number} at night." for number in range(12)]
    team.space.ingest([{"text": text, "source": source()} for text in texts])

    def take_all(_):
        return list(iter(lambda: take(database), None))

    with ThreadPoolExecutor(4) as pool:
        taken = [waiting.id for each in pool.map(take_all, range(4)) for _, waiting in each]
    taken += [waiting.id for _, waiting in take_all(0)]
    assert len(taken) == len(set(taken)) == 12


def test_what_a_dead_process_had_taken_is_judged_by_another(team, database, service):
    team.say(OLD, 1)
    team.say(NEW, 8)
    assert take(database, seconds=0)
    worker = Judging(service)
    while worker.step():
        pass
    assert (team.backlog, OLD in team.holding()) == (0, False)


def test_two_that_judge_one_source_store_it_once(team):
    team.say(OLD, 1)
    team.say(NEW, 8)
    waiting = team.waiting()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(partial(team.worker.judge, team.space.name), waiting * 2))
    document = "query ($id: ID!) { memory(id: $id) { evidence { rulings { nodes { bearing } } } } }"
    found = team.space.call(document, id=team.memories()[OLD]["id"])["memory"]["evidence"]
    assert [ruling["bearing"] for ruling in found["rulings"]["nodes"]] == ["SUPPORTS", "CLOSES"]


def test_the_running_service_works_off_its_backlog(team, service):
    with judging(service):
        team.say(OLD, 1)
        team.say(NEW, 8)
        deadline = time.monotonic() + 60
        while team.backlog and time.monotonic() < deadline:
            time.sleep(0.05)
    assert OLD not in team.holding()


def test_a_replay_is_judged_as_it_goes_and_can_go_on(team, service):
    with judging(service):
        team.space.say(OLD, at="2026-03-01")
        team.space.say(NEW, at="2026-03-08")
        assert team.backlog == 0
        team.space.say("Always park the trailer behind the north shed.", at="2026-03-09")
    assert [OLD in team.holding(day) for day in ("2026-03-07", "2026-03-08")] == [True, False]
