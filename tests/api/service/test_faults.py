"""The service as it is run, on a Neo4j of its own: started, shared, killed and stopped."""

import itertools
import json
import random
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import httpx
import pytest

from graph.local import running_login
from graph.store.database import Database
from tests.api.service.processes import Machine, Served, eventually, gone
from tests.harness import (
    Refused,
    Space,
    assert_clean,
    claim,
    exported,
    restored,
    source,
    with_checksum,
)

BATCH = 4


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    return Machine(tmp_path_factory.mktemp("home"), ERSTWHILE_WORKER="true")


@pytest.fixture(scope="module")
def data_dir(machine):
    return machine.home / "my data"


@pytest.fixture(scope="module")
def served(machine, data_dir):
    running = Served(machine, "--data-dir", data_dir)
    yield running
    running.stop()


@pytest.fixture
def neighbour(served, data_dir, tmp_path):
    """Another machine that uses the same Neo4j, through routing as it would a cluster."""
    login = running_login(data_dir)
    uri = login.uri.replace("bolt:", "neo4j:")
    return Machine(tmp_path, NEO4J_URI=uri, NEO4J_PASSWORD=login.password)


def test_commands_find_the_running_service(machine, served):
    found = machine.python("-c", "from api.cli.client import Client; print(Client().url)")
    assert found.stdout.strip() == served.url


def test_a_second_start_says_what_is_in_the_way(machine, served, data_dir):
    def refusal(port):
        result = machine.run("serve", "--port", port, "--data-dir", data_dir)
        assert result.returncode == 2
        return result.stderr

    assert f"already running at {served.url}" in refusal(httpx.URL(served.url).port)
    assert f"already running on {data_dir}" in refusal(0)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is busy. Choose another with --port" in refusal(taken.getsockname()[1])
    assert httpx.get(f"{served.url}/readyz").status_code == 200


def test_it_will_not_listen_beyond_loopback_without_keys(neighbour):
    result = neighbour.run("serve", "--host", "0.0.0.0", "--port", 0)
    assert result.returncode == 2
    assert "will not listen on 0.0.0.0" in result.stderr


def belief(space):
    found = space.call("""{ memories(first: 500) { nodes {
        content validFrom validTo independentSources claim { subject object value } } } }""")
    return sorted(map(json.dumps, found["memories"]["nodes"]))


def test_sixteen_writers_on_two_processes_agree_with_one_writer(served, neighbour):
    chance = random.Random(8)
    assertions = [
        {
            "claim": claim(
                chance.choice(["Mara", "Jon"]), "works_at", f"Firm {chance.randrange(4)}"
            ),
            "stance": chance.choice(["HOLDS", "CHANGES", "CHANGES", "ENDS"]),
            "source": source(
                chance.choice(["PERSON", "SYNC"]),
                f"writer {i % 16}",
                statedAt=f"2026-01-{1 + i // 2:02}T{i % 24:02}:00:00Z",
            ),
        }
        for i in range(48)
    ]
    alone, together = Space.new(served.url), Space.new(served.url)
    alone.assert_claims(assertions)
    neighbour.environment["ERSTWHILE_WARMING"] = "true"
    second = Served(neighbour)
    try:
        doors = [together, Space(second.url, together.name)]
        with ThreadPoolExecutor(16) as pool:
            sent = chance.sample(assertions, len(assertions))
            receipts = list(
                pool.map(lambda d, a: d.assert_claims([a]), itertools.cycle(doors), sent)
            )
        assert belief(doors[0]) == belief(doors[1]) == belief(alone) != []
    finally:
        second.stop()
    assert "Warming up\n" in (log := second.log.read_text()) and "Warming up failed" not in log
    assert len({receipt["recordedAt"] for receipt in receipts}) == len(assertions)
    assert_clean(together)


class Writers:
    """Write numbered batches from several threads until the service fails them, or `join`."""

    def __init__(self, space):
        self.space, self.acknowledged, self.failed = space, set(), set()
        self._numbers, self._stopping = itertools.count(), threading.Event()
        self._threads = [threading.Thread(target=self._write, daemon=True) for _ in range(4)]
        for thread in self._threads:
            thread.start()
        eventually(lambda: len(self.acknowledged) >= 6)

    def send(self, number):
        origin = source(thread=str(number), statedAt="2026-01-01")
        claims = [claim(f"Team {number}", "uses", f"Tool {i}") for i in range(BATCH)]
        return self.space.assert_claims([{"claim": c, "source": origin} for c in claims])

    def attempt(self):
        number = next(self._numbers)
        try:
            self.send(number)
        except (Refused, httpx.TransportError):
            self.failed.add(number)
            return False
        self.acknowledged.add(number)
        return True

    def _write(self):
        while self.attempt() and not self._stopping.is_set():
            pass

    def join(self):
        """A write that the driver retries can outlast a quick restart, and so never fail."""
        self._stopping.set()
        for thread in self._threads:
            thread.join()

    def assert_whole_or_absent(self):
        """Sends everything again. What was stored is then counted as duplicates."""
        assert self.failed
        stored = {n: self.send(n)["duplicates"] for n in self.acknowledged | self.failed}
        assert {stored[number] for number in self.acknowledged} == {BATCH}
        assert {stored[number] for number in self.failed} <= {0, BATCH}
        assert len(belief(self.space)) == BATCH * len(stored)


def test_writes_survive_the_killing_of_neo4j(served):
    space = Space.new(served.url)
    writers = Writers(space)
    neo4j = served.neo4j()
    neo4j.kill()
    eventually(lambda: gone(neo4j))

    assert not writers.attempt()
    answer = space.post('{ verify(statement: "Team 0 uses Tool 0.") { verdict } }')
    assert not (answer["data"] or {}).get("verify")
    assert answer["errors"][0]["extensions"]["code"] == "UNAVAILABLE"
    assert "Neo4j does not answer" in answer["errors"][0]["message"]
    assert httpx.get(f"{served.url}/healthz").status_code == 200
    assert httpx.get(f"{served.url}/readyz").status_code == 503
    assert space.call("{ system { status { ok } } }")["system"]["status"] == {"ok": False}

    writers.join()
    eventually(lambda: httpx.get(f"{served.url}/readyz", timeout=30).is_success)
    writers.assert_whole_or_absent()
    assert_clean(space)


def restore_until_killed(url, content):
    with suppress(httpx.TransportError):
        restored(url, content, "half")


def stored_under(data_dir, name):
    login = running_login(data_dir)
    with closing(Database(login.uri, login.username, login.password)) as database:
        return database.read("MATCH (n {workspace: $name}) RETURN count(n)", name=name)[0][0]


def long_export(space):
    """With many batches of entities, which are quick to make and to sweep."""
    header = json.loads(exported(space).splitlines()[0])
    entity = {"record": "Entity", "scope": "shared", "name": "A", "kind": "THING"}
    rows = (entity | {"id": str(n), "recorded_at": "2026-01-01T00:00:00Z"} for n in range(20_000))
    return with_checksum([header, *rows])


def test_writes_survive_the_killing_of_the_service_and_half_a_restore_does_not(served, data_dir):
    content = long_export(Space.new(served.url))
    writers, neo4j = Writers(Space.new(served.url)), served.neo4j()
    threading.Thread(target=restore_until_killed, args=(served.url, content)).start()
    eventually(lambda: stored_under(data_dir, "half") > 1)
    served.process.kill()
    served.process.wait()
    writers.join()
    eventually(lambda: gone(neo4j))

    served.start()
    eventually(lambda: stored_under(data_dir, "half") == 0)
    assert "NOT_FOUND" in str(Space(served.url, "half").post("{ workspace { name } }"))
    writers.space = Space(served.url, writers.space.name)
    writers.assert_whole_or_absent()
    assert_clean(writers.space)


def test_a_key_from_its_making_to_its_revoking(machine, served):
    def keys(*arguments):
        result = machine.run("keys", *arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def refusal(space):
        return space.post("{ workspace { name } }").get("errors", [{}])[0].get("message", "")

    stranger = Space.new(served.url)
    secret = keys("create", "--user", "ann", "--role", "write", "-w", stranger.name).strip()
    try:
        ann = Space(served.url, stranger.name, secret)
        eventually(lambda: "needs a key" in refusal(stranger), 10)
        ann.say("The door code is ZEBRA77.", kind="AGENT")
        with pytest.raises(Refused, match="may speak as AGENT at most"):
            ann.say("The door code is ZEBRA77.")
        ann.post('{ ZEBRA77: recall(query: "ZEBRA77", asOf: "ZEBRA77") { ZEBRA77 } }')
        httpx.get(f"{served.url}/ZEBRA77?key={secret}", headers={"X-Workspace": "ZEBRA77"})

        [listed] = json.loads(keys("list", "--json"))
        assert (listed["user"], listed["workspaces"]) == ("ann", [stranger.name])
        keys("revoke", listed["id"])
        eventually(lambda: "was revoked" in refusal(ann), 10)
        assert "needs a key" in refusal(stranger)
    finally:
        keys("reset", "--yes")
    eventually(lambda: not refusal(stranger), 10)

    log = served.log.read_text()
    assert "zebra77" not in log.lower()
    lines = [json.loads(line) for line in log.splitlines() if line.startswith("{")]
    assert any(line.get("key_id") == listed["id"] and "FORBIDDEN" in str(line) for line in lines)
    files = (file for file in machine.home.rglob("*") if file.is_file())
    assert not [file for file in files if secret[-48:].encode() in file.read_bytes()]


def test_an_admin_makes_and_revokes_keys_but_gains_nothing_by_it(machine, served):
    local = Space.new(served.url)

    def make(maker, user, rest="allWorkspaces: true"):
        asked = f'mutation {{ createKey(user: "{user}", {rest}) {{ secret key {{ id }} }} }}'
        made = maker.call(asked)["createKey"]
        return Space(served.url, local.name, made["secret"]), made["key"]["id"]

    def revoke(admin, id_):
        admin.call(f'mutation {{ revokeKey(id: "{id_}") {{ revokedAt }} }}')

    def refused(cause, action, *arguments):
        with pytest.raises(Refused, match=cause):
            action(*arguments)

    admin, here = "role: ADMIN, allWorkspaces: true", f'workspaces: ["{local.name}"]'
    try:
        refused("must be an admin's", make, local, "dana")
        refused("must be an admin's", make, local, "dana", f"role: ADMIN, {here}")
        # Both halves of one request pass the gate while the service is still open.
        twice = f'a: createKey(user: "dana", {admin}) {{ secret }} b: createKey(user: "x", {admin})'
        refused("needs a key", local.call, f"mutation {{ {twice} {{ secret }} }}")
        refused("needs a key", local.call, "{ __typename }")
        machine.run("keys", "reset", "--yes")
        eventually(lambda: "errors" not in local.post("{ __typename }"), 10)

        dana, danas = make(local, "dana", admin)
        ann, anns = make(dana, "ann", f"role: ADMIN, {here}")
        bot, bots = make(dana, "bot", "role: REVIEW, allWorkspaces: true")
        for lesser in (ann, bot):
            refused("admin key for all workspaces", make, lesser, "eli", here)
            refused("admin key for all workspaces", revoke, lesser, bots)
        refused("Name some workspaces", make, dana, "eli", "workspaces: []")
        refused("last admin key", revoke, dana, danas)

        refused("has a key already", make, dana, " bot ")
        revoke(dana, bots)
        refused("was revoked", bot.call, "{ __typename }")
        make(dana, "bot")
        ann.say("The door code is 1234.", visibility="PERSONAL")
        revoke(dana, anns)
        refused("has personal memories", make, dana, "ann")

        humbler, _ = make(dana, "dana", f"{admin}, highestKind: SYNC")
        refused("SYNC at most", make, humbler, "eli", admin)
        revoke(dana, danas)
        refused("was revoked", make, dana, "eli")
    finally:
        machine.run("keys", "reset", "--yes")
    eventually(lambda: "errors" not in local.post("{ __typename }"), 10)
    assert "erst_" not in served.log.read_text()


def test_stopping_the_service_stops_neo4j(machine, served):
    neo4j = served.neo4j()
    assert served.stop() == 0
    assert gone(neo4j)
    assert not list(machine.home.rglob("running/*"))
