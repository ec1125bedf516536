"""The real Neo4j that tests run against, chosen with --neo4j."""

import os
from contextlib import contextmanager

import pytest

from extraction.models.download import cache_dir
from graph.local import NEO4J_VERSION, LocalNeo4j, Login, Options

BRIEF = Options(brief=True)


def pytest_addoption(parser):
    parser.addoption(
        "--neo4j",
        choices=["managed", "container", "external"],
        default="managed",
        help="managed: started from its jars, as `erstwhile serve` does (default); "
        "container: the official image, which needs Docker; external: the server at NEO4J_URI",
    )


@pytest.fixture(scope="session")
def neo4j_server(request, tmp_path_factory):
    """Has `uri`, `username`, `password` and `database`."""
    match request.config.getoption("--neo4j"):
        case "managed":
            with LocalNeo4j(tmp_path_factory.mktemp("neo4j"), cache_dir(), BRIEF) as server:
                yield server.login
        case "container":
            with _container() as login:
                yield login
        case "external":
            yield _external()


@contextmanager
def _container():
    from testcontainers.community.neo4j import Neo4jContainer

    container = (
        Neo4jContainer(f"neo4j:{NEO4J_VERSION}-community")
        .with_env("NEO4J_dbms_usage__report_enabled", "false")
        .with_env("NEO4J_dbms_fleet__manager_enabled", "false")
        .with_env("NEO4J_server_fleet__discovery_enabled", "false")
        .with_env("NEO4J_db_query_default__language", "CYPHER_25")
    )
    with container:
        yield Login(container.get_connection_url(), container.password, container.username)


def _external():
    if not {"NEO4J_URI", "NEO4J_PASSWORD"} <= os.environ.keys():
        pytest.exit("--neo4j=external needs NEO4J_URI and NEO4J_PASSWORD.", returncode=4)
    return Login(
        uri=os.environ["NEO4J_URI"],
        password=os.environ["NEO4J_PASSWORD"],
        username=os.environ.get("NEO4J_USERNAME", "neo4j"),
        database=os.environ.get("NEO4J_DATABASE", "neo4j"),
    )
