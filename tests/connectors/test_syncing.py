"""What holds for every connector, shown with a folder."""

import json
import threading
from itertools import count

import httpx
import pytest

from api.graphql.schema import schema
from connectors.folder import Folder
from connectors.visit import Stopped
from memory.syncing import running, steps
from memory.syncing.registry import Registry
from memory.syncing.scheduling import syncing
from tests.api.service.processes import eventually
from tests.connectors.linking import NOTHING, Link
from tests.connectors.test_folder import FEE, NEW_FEE, fee, save
from tests.harness import Space, assert_clean, claim, everything_stored, exported, restored

STATE = """{ connectors { name type state lastSync nextSync error { code message }
    total { new edited withdrawn } } }"""


class Killed(BaseException):
    """Nothing catches it, so nothing is tidied up."""


def rows(*cells):
    return "Task,Status\n" + "".join(f"{task},{status}\n" for task, status in cells)


@pytest.mark.parametrize("undone", [False, True])
def test_killed_at_any_commit_it_loses_nothing_and_adds_nothing_twice(
    link, space, tmp_path, monkeypatch, undone
):
    """With `undone`, the files change back before the next sync."""
    monkeypatch.setattr(steps, "BATCH_ENTRIES", 2)
    states = [
        {"t.csv": rows(*((task, "Open") for task in "ABC")), "old.md": FEE},
        {"t.csv": rows(*((task, "Done") for task in "BCDE")), "new.md": NEW_FEE},
    ]

    def put(state):
        for path in tmp_path.iterdir():
            path.unlink()
        for name, text in state.items():
            save(tmp_path / name, text)

    folder, expected, record = link(Folder(path=tmp_path)), [], steps._record
    for state in reversed(states):
        put(state)
        folder.sync()
        expected.insert(0, folder.sources())
    for fatal in count():
        commits = count()

        def dying(*given, commits=commits, fatal=fatal):
            record(*given)
            if next(commits) == fatal:
                raise Killed

        put(states[1])
        with monkeypatch.context() as patch:
            patch.setattr(steps, "_record", dying)
            try:
                folder.sync()
                break
            except Killed:
                pass
        if not undone:
            before = folder.report.total
            folder.sync()
            assert folder.sources() == expected[1]
            assert folder.report.total.new - before.new <= 3
        put(states[0])
        folder.sync()
        assert folder.sources() == expected[0]
    assert fatal >= 3
    assert_clean(space)


def test_a_lagging_feed_does_not_revive_what_a_person_ended(link, space, tmp_path):
    job = claim("Mara Lind", "works_at", "Acme")
    save(tmp_path / "staff.md", "Mara Lind works at Acme.", "2026-01-05")
    folder = link(Folder(path=tmp_path))
    folder.sync()
    space.state(job, stance="ENDS")
    save(tmp_path / "staff.md", "Mara Lind works at Acme. Jon Reed works at Acme.")
    assert folder.sync() == (0, 1, 0)
    assert space.verdict(job) == space.verdict("Mara Lind works at Acme.") == "STALE"


def test_review_first_and_a_kind_of_its_own(link, space, tmp_path):
    save(tmp_path / "a.md", f"{FEE} Never deploy on Fridays.")
    folder = link(Folder(path=tmp_path), review_first=True, kind="SYNC")
    folder.sync()
    assert folder.sources("kind") == ["SYNC"]
    assert space.verdict(FEE) == space.verdict("Never deploy on Fridays.") == "UNSUPPORTED"
    waiting = [node["id"] for node in space.call("{ inbox { nodes { id } } }")["inbox"]["nodes"]]
    space.call("mutation ($i: [ID!]!) { approve(ids: $i) { __typename } }", i=waiting)
    assert space.verdict(fee("$5,000")) == "CURRENT"


def test_what_was_imported_or_erased_is_not_taken_again(link, cli, space, database, tmp_path):
    save(tmp_path / "a.md", FEE)
    cli("import", tmp_path)
    folder = link(Folder(path=tmp_path))
    assert folder.sync() == NOTHING
    [id_] = folder.sources("id")
    assert cli("erase", "source", id_, "--yes").exit_code == 0
    (tmp_path / "a.md").touch()
    assert folder.sync(thorough=True) == NOTHING
    assert "5,000" not in str(everything_stored(database, space.name))


def test_a_restored_copy_names_no_folder_but_goes_on_when_connected(
    link, space, url, service, database, tmp_path
):
    save(tmp_path / "a.md", FEE)
    save(tmp_path / "b.md", "Oak uses Atlas.")
    link(Folder(path=tmp_path)).sync()
    copy = restored(url, exported(space))
    assert copy.call(STATE)["connectors"] == []
    (tmp_path / "b.md").unlink()
    again = Link(Registry(service, copy.name), database, Folder(path=tmp_path), {})
    assert again.sync() == (0, 0, 1)
    copy.call(
        "mutation ($n: String!) { deleteWorkspace(name: $n, confirm: $n) { name } }", n=copy.name
    )
    left = "MATCH (c:Connector {workspace_uid: $uid}) RETURN c"
    assert database.read(left, uid=again.registry.workspace.uid) == []
    assert everything_stored(database, copy.name) == []


def test_deletions_can_be_ignored(link, tmp_path):
    save(tmp_path / "a.md", FEE)
    folder = link(Folder(path=tmp_path), keep_removed=True)
    folder.sync()
    (tmp_path / "a.md").unlink()
    assert (folder.sync(), folder.sources()) == (NOTHING, [FEE])


def test_a_sync_that_has_lost_its_claim_writes_nothing(link, service, space, database, tmp_path):
    save(tmp_path / "a.md", FEE)
    folder = link(Folder(path=tmp_path))
    claimed = running.claim(database, folder.stored.id, only_if_due=True)
    assert running.claim(database, claimed.id, only_if_due=True) is None
    folder.registry.pause(folder.name)
    with pytest.raises(Stopped):
        running.sync(service, space.name, claimed, thorough=False)
    assert folder.sources() == []


def test_the_service_keeps_each_in_sync_whatever_the_others_do(
    link, service, space, tmp_path, monkeypatch, caplog
):
    for name in ("broken", "good", "paused", "stuck"):
        (tmp_path / name).mkdir()
        save(tmp_path / name / "a.md", f"The fee of {name} is $1.")
        last = link(Folder(path=tmp_path / name), name=name, every=1)
    last.registry.pause("paused")
    pages, release = Folder.pages, threading.Event()

    def faulty(folder, visit):
        if folder.path.name == "broken":
            raise ValueError("a private word")
        if folder.path.name == "stuck":
            release.wait(60)
            return iter(())
        return pages(folder, visit)

    monkeypatch.setattr(Folder, "pages", faulty)
    with syncing(service, 0.05):
        eventually(last.sources)
        save(tmp_path / "good/b.md", FEE)
        eventually(lambda: FEE in last.sources())
        seen = {each["name"]: each for each in space.call(STATE)["connectors"]}
        release.set()
    assert last.sources() == [FEE, "The fee of good is $1."]
    assert seen["broken"]["error"] == {"code": "INTERNAL", "message": "It failed with ValueError."}
    assert [seen[name]["state"] for name in ("paused", "stuck")] == ["PAUSED", "SYNCING"]
    assert seen["good"]["total"] == {"new": 2, "edited": 0, "withdrawn": 0}
    assert seen["good"]["lastSync"] and not seen["broken"]["lastSync"]
    assert not any("private word" in record.getMessage() for record in caplog.records)


def test_no_key_can_connect_or_see_anothers_connector(link, space, keyed_url, keys, tmp_path):
    link(Folder(path=tmp_path), user="ann", personal=True)
    for user, names in (("ann", ["folder"]), ("bo", [])):
        door = Space(keyed_url, space.name, keys.add(user, "ADMIN"))
        assert [each["name"] for each in door.call(STATE)["connectors"]] == names
    mutations = schema._schema.mutation_type.fields
    assert [name for name in mutations if "connect" in name.lower() or "sync" in name] == []
    assert httpx.post(f"{keyed_url}/connect", headers=door.headers).status_code in (404, 405)


def test_the_commands(cli, operator, registry, space, database, tmp_path):
    save(tmp_path / "a.md", FEE)
    before = everything_stored(database, space.name)
    shown = cli("connect", "folder", tmp_path, input="n\n")
    assert FEE in shown.stdout and "+ " in shown.stdout and "Nothing was written" in shown.stdout
    assert (registry.every(), everything_stored(database, space.name)) == ([], before)
    assert "Connected folder" in cli("connect", "folder", tmp_path, "--kind", "sync", "-y").stdout
    assert "already" in cli("connect", "folder", tmp_path, "-y").stderr
    assert cli("connectors").stdout.startswith("folder  waiting")
    assert "1 new, 0 edited" in cli("connectors", "sync").stdout
    [listed] = json.loads(cli("connectors", "--json").stdout)
    assert (listed["state"], listed["kind"], listed["total"]["new"]) == ("OK", "SYNC", 1)
    assert "paused" in cli("connectors", "pause", "folder").stdout
    assert "  ok  " in cli("connectors", "resume", "folder").stdout
    away = tmp_path.rename(tmp_path.with_name("away"))
    failed = cli("connectors", "sync", "folder")
    assert failed.exit_code == 1 and "There is no folder" in failed.stdout
    away.rename(tmp_path)
    assert "Withdrew 1 source" in cli("connectors", "remove", "folder", "--withdraw").stdout
    assert space.verdict(fee("$5,000")) == "STALE"
    assert "no connector 'folder'" in cli("connectors", "pause", "folder").stderr


@pytest.mark.parametrize(
    ("given", "says"),
    [
        ("folder /nowhere/at/all", "There is no folder"),
        ("folder . --personal", "--user"),
        ("folder . --name a/b", "cannot name a connector"),
        ("slack general --token-env xoxb-hunter2", "--token-env"),
        ("slack general --token-env NOT_SET_ANYWHERE", "NOT_SET_ANYWHERE is not set"),
        ("github a/b --api-url http://api.example", "https://"),
        ("github ../user", "REPOSITORY"),
        ("git https://me:hunter2@git.example/a", "no user, password"),
        ("imap mail.example me --security none", "on this machine"),
        ("discord general", "CHANNELS"),
    ],
)
def test_bad_settings_are_refused_by_name(cli, operator, registry, given, says):
    result = cli("connect", *given.split(), "--yes")
    assert (result.exit_code, registry.every()) == (2, [])
    assert says in result.stderr and "hunter2" not in result.output
