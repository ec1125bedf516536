import io
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest

from graph.errors import Conflict
from graph.store import leftovers, workspaces
from memory.access import Caller
from memory.admin import archive, deleting, restoring
from tests.api.service.processes import eventually
from tests.harness import Refused, Space, claim, everything_stored, exported, restored, source

JOB = claim("Mara", "works_at", "Acme")
DELETE = "mutation ($n: String!, $c: String!) { deleteWorkspace(name: $n, confirm: $c) { name } }"


def test_interleaved_writes_to_two_workspaces_stay_apart(url):
    spaces = {"North": Space.new(url), "South": Space.new(url)}

    def write(number, side):
        job = claim(f"Worker {number}", "works_at", "Acme")
        spaces[side].state(job, by=source(author=side), text=f"{side} says so of {number}.")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, [n // 2 for n in range(100)], [*spaces] * 50))

    for side, space in spaces.items():
        found = space.call("""{ entity(name: "Acme") { relationships(first: 200) { nodes {
            subject { name } memory { sources { text } } } } } }""")
        seen = [
            (edge["subject"]["name"], *(each["text"] for each in edge["memory"]["sources"]))
            for edge in found["entity"]["relationships"]["nodes"]
        ]
        assert sorted(seen) == sorted((f"Worker {n}", f"{side} says so of {n}.") for n in range(50))


def test_the_command_makes_and_lists_a_workspace(cli, space):
    name = f"{space.name}-2"
    made = cli("workspaces", "create", name, "--timezone", "America/New_York", "--month-first")
    assert made.exit_code == 0
    assert f"{name}  (America/New_York, empty)" in cli("workspaces", "list").output
    listed = {each["name"]: each for each in json.loads(cli("workspaces", "list", "--json").output)}
    assert listed[name]["dayFirst"] is False
    again = cli("workspaces", "create", name)
    assert again.exit_code == 2 and "exists" in again.output


def test_deleting_asks_first_takes_everything_and_gives_a_receipt(
    cli, space, url, database, keyed_url, keys
):
    other, ann = Space.new(url), Space(keyed_url, space.name, keys.add("ann", "REVIEW"))
    for each in (space, other):
        each.state(JOB)
    ann.state(claim("Ann", "uses", "Quillon"), by=source(visibility="PERSONAL"))
    before, others = (everything_stored(database, each.name) for each in (space, other))
    for role, opens in (("REVIEW", None), ("ADMIN", [other.name])):
        caller = Space(keyed_url, other.name, keys.add("bob", role, opens))
        assert "FORBIDDEN" in str(caller.post(DELETE, n=space.name, c=space.name))
    assert "Nothing was deleted" in cli("workspaces", "delete", space.name, input="yes\n").stderr
    assert everything_stored(database, space.name) == before

    done = cli("workspaces", "delete", space.name, input=f"{space.name}\n").stdout
    assert "1 source, 1 memory and 2 entities" in done and "1 other user" in done
    assert everything_stored(database, space.name) == []
    assert everything_stored(database, other.name) == others
    assert "no workspace" in cli("workspaces", "delete", space.name, "--confirm", space.name).stderr
    assert cli("workspaces", "create", space.name).exit_code == 0
    assert space.verdict(JOB) == "UNSUPPORTED"


def test_the_default_workspace_is_only_emptied(space, monkeypatch):
    monkeypatch.setattr(deleting, "DEFAULT_WORKSPACE", space.name)
    space.state(JOB)
    space.call(DELETE, n=space.name, c=space.name)
    assert space.verdict(JOB) == "UNSUPPORTED"


def test_a_write_that_waited_for_the_deletion_is_refused(space, database):
    waiting = """SHOW TRANSACTIONS YIELD status, parameters
        WHERE status STARTS WITH 'Blocked' AND parameters.name = $name RETURN status"""

    def delete(run):
        locked = workspaces.lock(run, space.name)
        write = pool.submit(space.state, JOB)
        eventually(lambda: database.read(waiting, name=space.name))
        workspaces.delete(run, locked)
        return write

    with ThreadPoolExecutor(1) as pool, pytest.raises(Refused, match="no workspace"):
        database.write(delete).result()
    # As after a kill, nothing has swept it yet.
    with deleting.sweeping(database, alone=False):
        eventually(lambda: everything_stored(database, space.name) == [])


@pytest.mark.parametrize("rival", ["sweep", "restore"])
def test_a_restore_survives_a_sweep_and_yields_to_a_later_one(
    space, url, database, monkeypatch, rival
):
    space.state(JOB)
    content, name, batches = exported(space), f"{space.name}-copy", archive.Reader.batches
    readings = []

    def interrupted(reader):
        readings.append(reader)
        yield from batches(reader)
        if len(readings) == 2 and rival == "sweep":
            leftovers.sweep_silent(database, deleting.SILENCE)
        elif len(readings) == 2:
            restored(url, content, name)

    monkeypatch.setattr(archive.Reader, "batches", interrupted)
    with pytest.raises(Conflict) if rival == "restore" else nullcontext():
        restoring.restore(database, Caller(), io.BytesIO(content), name)
    assert len(everything_stored(database, name)) == len(everything_stored(database, space.name))
    assert Space(url, name).verdict(JOB) == "CURRENT"
