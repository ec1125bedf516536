"""Kills and restarts are in tests/service/test_faults.py, with the service on top."""

import socket
import stat
import subprocess
import sys

import neo4j
import psutil
import pytest

from extraction.models.download import cache_dir
from graph.errors import BadInput, Conflict, Unavailable
from graph.local import FolderInUse, LocalNeo4j, Options, running_login
from graph.local.java import inspect_java


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with LocalNeo4j(tmp_path_factory.mktemp("local") / "my dätä", cache_dir()) as running:
        yield running
    assert not psutil.pid_exists(running.pid)


def query(server, cypher, password=None):
    auth = (server.username, password or server.password)
    with neo4j.GraphDatabase.driver(server.uri, auth=auth) as driver, driver.session() as session:
        return session.run(cypher).values()


def test_bolt_on_loopback_is_its_only_socket(server):
    sockets = psutil.Process(server.pid).net_connections("inet")
    assert {(s.type, s.laddr.ip.removeprefix("::ffff:"), s.laddr.port) for s in sockets} == {
        (socket.SOCK_STREAM, "127.0.0.1", int(server.uri.rpartition(":")[2]))
    }


def test_nothing_phones_home(server):
    values = query(
        server,
        "SHOW SETTINGS YIELD name, value "
        "WHERE name =~ '.*((usage_report|telemetry|fleet).*enabled|allow_telemetry)' RETURN value",
    )
    assert values == [["false"]] * 5


def test_the_password_is_private_and_the_default_one_is_refused(server):
    assert stat.S_IMODE((server.home / "password").stat().st_mode) == 0o600
    assert server.password not in " ".join(psutil.Process(server.pid).cmdline())
    with pytest.raises(neo4j.exceptions.AuthError):
        query(server, "RETURN 1", password="neo4j")


def test_load_csv_reads_no_file(server, tmp_path):
    (tmp_path / "rows.csv").write_text("a,b\n")
    with pytest.raises(neo4j.exceptions.ClientError, match="allow_csv_import_from_file_urls"):
        query(server, f"LOAD CSV FROM '{(tmp_path / 'rows.csv').as_uri()}' AS row RETURN row")


def test_a_second_start_on_the_folder_is_refused_and_harms_nothing(server):
    data_dir = server.home.parent
    with pytest.raises(FolderInUse, match="already running"), LocalNeo4j(data_dir, cache_dir()):
        pass
    assert query(running_login(data_dir), "RETURN 1") == [[1]]


@pytest.fixture
def busy_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        yield taken.getsockname()[1]


def test_a_busy_port_is_named(tmp_path, busy_port):
    server = LocalNeo4j(tmp_path, cache_dir(), Options(port=busy_port))
    with pytest.raises(Conflict, match=f"Port {busy_port} is busy"), server:
        pass


def test_a_leftover_on_this_folder_is_stopped_and_no_other(tmp_path):
    def linger(home):
        sleep = "import time; time.sleep(60)"
        return subprocess.Popen([sys.executable, "-c", sleep, f"--home-dir={home}"])

    server = LocalNeo4j(tmp_path, cache_dir(), Options(java="no-such-java"))
    ours, other = linger(server.home), linger(f"{server.home}2")
    try:
        with pytest.raises(BadInput, match="no-such-java is not a Java"), server:
            pass
        assert ours.poll() is not None
        assert other.poll() is None
    finally:
        for process in (ours, other):
            process.kill()
            process.wait()


def test_a_failed_start_gives_neo4js_reason(tmp_path):
    server = LocalNeo4j(tmp_path, cache_dir(), Options(page_cache="9000g"))
    with pytest.raises(Unavailable, match="exceeds physical memory"), server:
        pass


def test_an_old_java_is_refused_by_its_release(tmp_path):
    java = tmp_path / "java"
    java.write_text("#!/bin/sh\necho java.base@17.0.15\n")
    java.chmod(0o755)
    with pytest.raises(BadInput, match="is Java 17"):
        inspect_java(java)
