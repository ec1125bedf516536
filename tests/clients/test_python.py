import inspect
from datetime import UTC, date, datetime

import erstwhile_client as client
import pytest
from anyio.from_thread import start_blocking_portal
from erstwhile_client import AsyncErstwhile, Erstwhile, protocol

from clients.generate import generated
from tests.harness import closed_port

JOB = "Noor Haddad works at Acme."


class Awaited:
    def __init__(self, portal, inner):
        self._portal, self._inner = portal, inner

    def __getattr__(self, name):
        method = getattr(self._inner, name)
        return lambda *args, **options: self._portal.call(lambda: method(*args, **options))


@pytest.fixture(params=["sync", "async"])
def connect(request, monkeypatch):
    monkeypatch.setattr(protocol, "FIRST_WAIT_SECONDS", 0)
    if request.param == "sync":
        yield Erstwhile
        return
    with start_blocking_portal() as portal:
        yield lambda *args, **options: Awaited(portal, AsyncErstwhile(*args, **options))


def test_what_is_generated_is_up_to_date():
    """To mend a failure, run `python -m clients.generate`."""
    assert [path for path, text in generated().items() if path.read_text("utf-8") != text] == []


def test_both_clients_take_the_same_arguments():
    for name, method in inspect.getmembers(Erstwhile, inspect.isfunction):
        if name[0] != "_" and name not in ("close", "stream"):
            twin = getattr(AsyncErstwhile, name)
            assert str(inspect.signature(twin)) == str(inspect.signature(method))


def test_each_method_takes_a_moment(connect, space, tmp_path):
    memory = connect(space.url, workspace=space.name)
    (file := tmp_path / "note.txt").write_text("The Acme fee is $500.")
    report = memory.import_files(file, kind="PERSON", as_of=datetime(2025, 1, 6, tzinfo=UTC))
    assert (report["imported"], report["recordedAt"][:10]) == (1, "2025-01-06")
    kept = memory.remember(JOB, kind="PERSON", author="Dana", as_of=date(2025, 2, 3))
    assert kept["memory"]["source"]["author"] == "Dana"
    assert not memory.remember("Try the blue logo first.")["memory"]["trusted"]

    assert memory.verify(JOB, agent="bot")["verdict"] == "CURRENT"
    assert memory.verify(JOB, as_of="2025-01-31")["verdict"] == "UNSUPPORTED"
    assert "$500" in memory.recall("Acme fee", as_of="2025-01-31", first=1)[0]["text"]
    assert memory.timeline(as_of="2025-01-31")["counts"]["recorded"] == 1
    assert memory.timeline("Nobody") is None
    before = memory.changes(as_of="2025-01-31")
    later = memory.changes(after=before["pageInfo"]["endCursor"])
    assert "$500" in str(before) and "$500" not in str(later) and "Noor" in str(later)


def test_errors_are_typed(connect, url, keyed_url, keys, space):
    memory = connect(url, workspace=space.name)
    with pytest.raises(client.BadInput) as bad:
        memory.verify(JOB, as_of="soon")
    assert (bad.value.code, bad.value.argument) == ("BAD_MOMENT", "asOf")
    reader = connect(keyed_url, key=keys.add("bo", "READ"), workspace=space.name)
    for kind, call in [
        (client.LimitExceeded, lambda: memory.recall("fee", first=501)),
        (client.BadInput, lambda: memory.verify(JOB, agent="bot", as_of="2025-01-01")),
        (client.BadInput, lambda: memory.import_files("no such file")),
        (client.BadInput, lambda: memory.import_files(("a.pdf", b"not a PDF"))),
        (client.BadInput, lambda: connect("localhost:8765")),
        (client.NotFound, lambda: connect(url, workspace="nowhere").verify(JOB)),
        (client.Unauthenticated, lambda: connect(keyed_url).verify(JOB)),
        (client.Forbidden, lambda: reader.remember(JOB)),
    ]:
        with pytest.raises(kind):
            call()
    with closed_port() as address, pytest.raises(client.Unavailable) as down:
        connect(address).remember(JOB)
    assert down.value.undone


def test_it_tries_again_only_where_that_is_safe(connect, faulty):
    for fault, (kind, *expected) in faulty.attempts.items():
        memory = connect(faulty.url, key=fault, retries=1, timeout=0.3 if fault == "silent" else 30)
        for call, attempts in zip((memory.verify, memory.remember), expected, strict=True):
            faulty.heard.clear()
            with pytest.raises(getattr(client, kind)):
                call(JOB)
            assert len(faulty.heard) == attempts, fault


def test_the_manuals_example(example):
    exec(example("Python"), names := {})
    assert names["check"]["verdict"] == "CURRENT" and "Wren" in str(names["hits"])
    assert "12%" in str(names["page"]["nodes"])
