"""A second service process on the tests' Neo4j, killed in the middle of its background work."""

# ruff: noqa: F811

from datetime import UTC, datetime, timedelta

from connectors.folder import Folder
from graph.store import workspaces
from memory.alerts.delivery import Courier, delivering
from memory.alerts.destinations import load_destinations
from memory.judging.working import Judging, judging
from memory.syncing import running
from memory.syncing.scheduling import syncing
from tests.api.service.processes import Machine, Served, eventually
from tests.connectors.conftest import link, registry  # noqa: F401
from tests.harness import Space, assert_clean, claim
from tests.memory.alerts.conftest import alerts_file, receiver  # noqa: F401
from tests.memory.judging.asking import Team
from tests.memory.judging.test_changes import NEW, OLD

PRICE, FEE = claim("Atlas", "price", value="5k"), "The Acme fee is $500."
TAKEN = "MATCH (n:Unjudged {workspace: $name}) WHERE n.taken_until IS NOT NULL"
RULINGS = "query ($id: ID!) { memory(id: $id) { evidence { rulings { nodes { bearing } } } } }"


def let_leases_run_out(database, workspace):
    given = {"name": workspace.name, "uid": workspace.uid, "t": datetime(2000, 1, 1, tzinfo=UTC)}
    database.run(f"{TAKEN} SET n.taken_until = $t", **given)
    database.run("MATCH (c:Connector {workspace_uid: $uid}) SET c.seen_at = $t", **given)
    database.run("MATCH (o:Outbox {uid: $uid}) SET o.held_until = $t", **given)


def test_one_process_leaves_anothers_work_alone_and_finishes_it_once_after_a_kill(
    neo4j_server, service, database, space, link, receiver, alerts_file, tmp_path
):
    # What other tests left waiting is held back.
    later = datetime.now(UTC) + timedelta(hours=1)
    database.run("MATCH (n:Unjudged) SET n.taken_until = $later", later=later)
    alerts = alerts_file(url=receiver.url, workspaces=[space.name], watch=["Atlas"])
    (courier := Courier(service, *load_destinations(alerts))).open()
    receiver.answers.append((None, {}))
    team = Team(space, service, Judging(service))
    team.say(OLD, 1)
    team.say(NEW, 8)
    space.state(PRICE)
    (tmp_path / "files").mkdir()
    (tmp_path / "files" / "fees.md").write_text(FEE)
    folder = link(Folder(path=tmp_path / "files"))
    login = {
        f"NEO4J_{name.upper()}": getattr(neo4j_server, name)
        for name in ("uri", "username", "password", "database")
    }

    def kill_it_at_work(run):
        workspaces.lock(run, space.name)  # so that it can take work, but finish none
        other = Served(Machine(tmp_path, ERSTWHILE_ALERTS_FILE=alerts, **login))
        try:
            eventually(lambda: receiver.attempts)
            courier.sweep()
            assert len(receiver.attempts) == 1
            eventually(lambda: database.read(f"{TAKEN} RETURN 1", name=space.name))
            eventually(lambda: folder.stored.claim)
            assert running.claim(database, folder.stored.id, only_if_due=True) is None
            assert Space(other.url, space.name).verdict(PRICE) == "CURRENT"
        finally:
            other.process.kill()
            other.process.wait()

    database.write(kill_it_at_work)
    assert FEE not in folder.sources() and OLD in team.holding()
    let_leases_run_out(database, folder.registry.workspace)
    with judging(service), syncing(service, 0.05), delivering(service, load_destinations(alerts)):
        eventually(lambda: folder.stored.synced_at and receiver.received and not team.backlog)

    assert folder.sources().count(FEE) == folder.report.total.new == 1
    rulings = space.call(RULINGS, id=team.memories()[OLD]["id"])["memory"]["evidence"]["rulings"]
    assert [ruling["bearing"] for ruling in rulings["nodes"]] == ["SUPPORTS", "CLOSES"]
    assert len(receiver.received) == len({a.headers["webhook-id"] for a in receiver.attempts}) == 1
    assert_clean(space)
