"""Opens the database that the settings name: an existing Neo4j, or the managed one."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click

from api.cli.options import say
from api.settings import Settings
from extraction.models import cache_dir
from graph.local import FolderInUse, LocalNeo4j, Login, Options, running_login
from graph.store.database import Database
from graph.store.health import require_recent_server

data_dir_option = click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the managed Neo4j keeps its data. By default your user's data folder.",
)


def progress(line: str) -> None:
    say(line, err=True)


def data_dir_of(settings: Settings) -> Path:
    return settings.data_dir.expanduser().resolve()


@contextmanager
def opened_database(settings: Settings, *, share: bool = False) -> Iterator[Database]:
    """With `share`, a managed Neo4j that another process already runs will do."""
    with ExitStack() as stack:
        try:
            login = _external(settings) or stack.enter_context(_managed(settings)).login
        except FolderInUse:
            if not share:
                raise
            login = running_login(data_dir_of(settings))
        database = Database(login.uri, login.username, login.password, login.database)
        stack.callback(database.close)
        require_recent_server(database)
        yield database


def _external(settings: Settings) -> Login | None:
    if settings.neo4j_uri is None:
        return None
    password = settings.neo4j_password.get_secret_value()
    return Login(settings.neo4j_uri, password, settings.neo4j_username, settings.neo4j_database)


def _managed(settings: Settings) -> LocalNeo4j:
    options = Options(
        heap=settings.neo4j_heap,
        page_cache=settings.neo4j_page_cache,
        port=settings.neo4j_port,
        java=settings.java,
        maven_mirror=settings.maven_mirror,
    )
    return LocalNeo4j(data_dir_of(settings), cache_dir(), options, progress=progress)
