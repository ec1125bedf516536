"""Kills and restarts are in tests/api/service/test_faults.py, with the service on top."""

import os
import socket
import stat
import subprocess
import sys
import threading
from contextlib import ExitStack
from unittest.mock import patch

import neo4j
import psutil
import pytest

from extraction.models.download import cache_dir
from graph.errors import BadInput, Conflict, Unavailable
from graph.local import FolderInUse, LocalNeo4j, Options, running_login
from graph.local.classes import ClassArchive
from graph.local.java import argument_file, inspect_java, managed_java
from tests.neo4j_server import BRIEF


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Started and stopped as on Windows. Every other server of the tests gets a signal."""
    with ExitStack() as stack:
        with patch("graph.local.server.HAS_SIGNALS", False):
            folder = tmp_path_factory.mktemp("local") / "my dätä"
            running = stack.enter_context(LocalNeo4j(folder, cache_dir(), BRIEF))
        assert "StopOnClose" in (running.home / "conf" / "java.args").read_text()
        yield running
    assert not psutil.pid_exists(running.pid)
    assert "Stopped." in (running.home / "console.log").read_text()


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
    server = LocalNeo4j(tmp_path, cache_dir(), Options(page_cache="9000g", brief=True))
    with pytest.raises(Unavailable, match="exceeds physical memory"), server:
        pass


def test_an_archive_of_classes_is_used_once_it_is_whole_and_until_a_jar_changes(tmp_path):
    def made(*more):
        archive = ClassArchive(tmp_path, home, [jar])
        archive.make(lambda *flags: [java, *more, *flags], threading.Event())
        return archive.flag()

    java, home = managed_java(cache_dir(), print).program, tmp_path / "home"
    (jar := tmp_path / "a.jar").touch()
    home.mkdir()
    (home / "classes.txt").write_text("java/lang/Object id: 0\n@lambda-pro")
    assert made("-XX:NoSuchFlag").startswith("-XX:DumpLoadedClassList")
    subprocess.run([java, "-Xshare:on", made(), "-version"], check=True, capture_output=True)
    [first] = tmp_path.glob("*.jsa")
    os.utime(jar, (1, 1))
    assert str(first) not in made() and len(list(tmp_path.glob("*.jsa"))) == 1


def test_an_old_java_is_refused_by_its_release(tmp_path):
    java = tmp_path / "java"
    java.write_text("#!/bin/sh\necho java.base@17.0.15\n")
    java.chmod(0o755)
    with pytest.raises(BadInput, match="is Java 17"):
        inspect_java(java)


def test_arguments_are_written_in_the_systems_code_page():
    assert argument_file(["C:\\José"], "cp1252") == b'"C:\\\\Jos\xe9"\n'
    assert argument_file(["表"], "cp932") == b'"\x95\\\\"\n'
    with pytest.raises(BadInput, match=r"'表' in it.*ERSTWHILE_DATA_DIR"):
        argument_file(["表"], "cp1252")
