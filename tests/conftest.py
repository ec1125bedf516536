"""One real service on one real Neo4j, and a new workspace for each test."""

import gc
from functools import cache

import pytest
from httpx import create_ssl_context
from hypothesis import HealthCheck, settings

from tests.harness import GivenKeys, Space, closed_port, serving

pytest_plugins = ["tests.neo4j_server"]

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def no_model():
    """No service that a test starts can reach a language model that happens to be running."""
    with closed_port() as address, pytest.MonkeyPatch.context() as patch:
        for use in ("LLM", "ASSIST", "JUDGE"):
            patch.setenv(f"ERSTWHILE_{use}_URL", f"{address}/v1")
            patch.delenv(f"ERSTWHILE_{use}_MODEL", raising=False)
            patch.delenv(f"ERSTWHILE_{use}_KEY", raising=False)
        yield f"{address}/v1"


@pytest.fixture(scope="session", autouse=True)
def certificates_read_once():
    """httpx reads them for each client, in 40 ms, and the tests make hundreds."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("httpx._transports.default.create_ssl_context", cache(create_ssl_context))
        yield


@pytest.fixture(scope="session")
def database(neo4j_server):
    from graph.store.database import Database

    login = neo4j_server
    connection = Database(login.uri, login.username, login.password, login.database)
    yield connection
    connection.close()


@pytest.fixture(scope="session")
def service(database):
    from memory.service import Service

    started = Service(database)
    started.start()
    # As `serve` does: each full collection would walk the models and every test.
    gc.freeze()
    gc.set_threshold(20_000)
    return started


@pytest.fixture(scope="session")
def url(service):
    """Where the service listens, without keys."""
    from api.app import create_app

    with serving(create_app(service)) as address:
        yield address


@pytest.fixture(scope="session")
def keys():
    return GivenKeys()


@pytest.fixture(scope="session")
def keyed_url(service, keys):
    """The same memory behind a second door, which takes only the secrets from `keys.add`."""
    from api.app import create_app

    with serving(create_app(service, keys=keys)) as address:
        yield address


@pytest.fixture
def space(url):
    return Space.new(url)


@pytest.fixture
def cli(url, space):
    """Runs a command against the test's workspace."""
    from click.testing import CliRunner

    from api.cli import main

    environment = {"ERSTWHILE_URL": url, "ERSTWHILE_WORKSPACE": space.name}
    return lambda *args, **options: CliRunner().invoke(
        main, list(map(str, args)), env=environment, catch_exceptions=False, **options
    )


@pytest.fixture(scope="session")
def demo(service, url):
    """The demo's story in a workspace of its own. Tests that use it only read."""
    from memory.access import Caller
    from memory.admin import demo

    space = Space.new(url)
    demo.tell(service, Caller(), space.name)
    return space


@pytest.fixture
def operator(neo4j_server, monkeypatch):
    """Points the commands that go straight to the database at the tests' Neo4j."""
    for name in ("uri", "username", "password", "database"):
        monkeypatch.setenv(f"NEO4J_{name.upper()}", getattr(neo4j_server, name))
