"""Opens the database that the settings name: an existing Neo4j, or the managed one."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path

from api.cli.discovery import the_running_service
from api.cli.options import say
from api.settings import Settings, load_settings
from extraction.models.download import cache_dir
from graph.errors import BadInput
from graph.local import FolderInUse, LocalNeo4j, Login, Options, running_login
from memory.admin.operating import Operator, connected


def progress(line: str) -> None:
    say(line, err=True)


def data_dir_of(settings: Settings) -> Path:
    return settings.data_dir.expanduser().resolve()


def operators_settings(data_dir: Path | None) -> Settings:
    """For a command that goes straight to the database: by default, the running service's."""
    settings = load_settings(data_dir=data_dir)
    if data_dir and settings.neo4j_uri:
        raise BadInput("--data-dir is for the managed Neo4j, but NEO4J_URI names another.")
    told = data_dir or settings.neo4j_uri
    if not told and (running := the_running_service("--data-dir")):
        if running.data_dir is None:
            raise BadInput(
                f"The service at {running.url} uses an existing Neo4j. Give this command the same "
                "NEO4J_URI and NEO4J_PASSWORD."
            )
        settings = load_settings(data_dir=running.data_dir)
    return settings


@contextmanager
def opened_database(settings: Settings, *, share: bool = False) -> Iterator[Operator]:
    """With `share`, a managed Neo4j that another process already runs will do."""
    with ExitStack() as stack:
        try:
            login = _external(settings) or stack.enter_context(_managed(settings)).login
        except FolderInUse:
            if not share:
                raise
            login = running_login(data_dir_of(settings))
        yield stack.enter_context(connected(login))


def as_operator(data_dir: Path | None) -> AbstractContextManager[Operator]:
    return opened_database(operators_settings(data_dir), share=True)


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
