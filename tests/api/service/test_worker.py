"""Heavy writes in a second process, which may die."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import httpx
import psutil
import pytest

from api.app import create_app
from api.settings import Settings
from api.worker.background import background
from graph.errors import Unavailable
from memory.access import Caller
from memory.service import Service
from tests.api.service.processes import eventually, gone
from tests.harness import Refused, Space, assert_clean, claim, serving, source


def pid(_):
    return os.getpid()


def die(_):
    os.kill(os.getpid(), signal.SIGKILL)


def meet(own, other, _):
    own.touch()
    return eventually(other.exists, 30)


def fail(_):
    raise KeyError("the reason")


def worker_of(service):
    session = service.session(Caller())
    eventually(lambda: session.aside(pid) != os.getpid())
    return psutil.Process(session.aside(pid))


@pytest.fixture(scope="module")
def split(service, neo4j_server):
    own = Service(service.database)
    with background(own, Settings(judging=False), neo4j_server):
        worker_of(own)
        yield own
    assert not [p for p in psutil.Process().children() if "api.worker" in p.cmdline()]


@pytest.fixture(scope="module")
def split_url(split):
    with serving(create_app(split)) as address:
        yield address


def write_much(space):
    batch = [claim(f"Team {n}", "uses", f"Tool {n}") for n in range(12)]
    receipt = space.assert_claims([{"claim": each, "source": source()} for each in batch])
    files = [
        ("f", ("fees.md", "The hire fee is $40.\n\nNever lend the van.")),
        ("f", ("a.pdf", "x")),
    ]
    reports = [
        httpx.post(
            f"{space.url}/import?{how}", files=files, headers=space.headers, timeout=120
        ).json()
        for how in ("preview=true&statedAt=2026-01-05", "statedAt=2026-01-05")
    ]
    return [memory["content"] for memory in receipt["added"]], reports[0], reports[1]["added"]


def test_heavy_writes_give_the_same_there_and_are_not_read_here(split_url, space, monkeypatch):
    expected = write_much(space)
    assert (len(expected[0]), len(expected[1]["problems"]), expected[2]) == (12, 1, 2)
    for heavy in ("memory.writing.ingest.prepare", "memory.writing.uploads.read_file"):
        monkeypatch.setattr(heavy, None)
    other = Space.new(split_url)
    assert write_much(other) == expected
    assert_clean(other)


def test_a_refusal_keeps_its_code_and_argument(split_url):
    with pytest.raises(Refused) as refused:
        Space.new(split_url).ingest([{"text": t, "source": source()} for t in ["Hi."] * 11 + [" "]])
    assert (refused.value.code, refused.value.argument) == ("BAD_INPUT", "messages[11].text")


def test_a_fault_there_is_told_here(split):
    with pytest.raises(RuntimeError, match="KeyError in the worker: 'the reason'"):
        split.session(Caller()).aside(fail)


def test_one_piece_of_work_does_not_wait_for_another(split, tmp_path):
    a, b = tmp_path / "a", tmp_path / "b"
    with ThreadPoolExecutor(2) as pool:
        both = [partial(meet, a, b), partial(meet, b, a)]
        assert list(pool.map(split.session(Caller()).aside, both)) == [True, True]


def test_its_death_fails_only_the_work_in_hand(split, split_url):
    first = worker_of(split)
    with pytest.raises(Unavailable, match="whole or absent"):
        split.session(Caller()).aside(die)
    eventually(lambda: gone(first))
    assert write_much(Space.new(split_url))[2] == 2
    assert worker_of(split) != first
