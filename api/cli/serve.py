"""`erstwhile serve`."""

import errno
import gc
import signal
import socket
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from pathlib import Path

import click

from api.cli.discovery import Running, announced, running_services
from api.cli.options import data_dir_option, say
from api.cli.startup import data_dir_of, opened_database, progress
from api.logs import configure_logging
from api.models import assistant_for, prepare_judge
from api.settings import Settings, load_settings
from extraction.models import download
from graph.errors import BadInput, Conflict, Forbidden, Unavailable
from graph.network import is_loopback
from memory.admin.keys import Keys
from memory.alerts.destinations import load_destinations

DRAIN_SECONDS = 20


@click.command()
@click.option("--host", help="The address to listen on; 127.0.0.1 unless set. Others need keys.")
@click.option("--port", type=click.IntRange(0, 65535), help="8765 unless set; 0 for any free one.")
@data_dir_option
@click.option("--demo", is_flag=True, help="Load a small company's half-year as workspace `demo`.")
@click.option("--mcp-writes", is_flag=True, help="Let MCP clients remember and update, as agents.")
def serve(
    host: str | None, port: int | None, data_dir: Path | None, demo: bool, mcp_writes: bool
) -> None:
    """Run the service, setting up whatever it needs on the first start."""
    settings = load_settings(host=host, port=port, data_dir=data_dir, mcp_writes=mcp_writes or None)
    if data_dir and settings.neo4j_uri:
        raise BadInput("--data-dir is for the managed Neo4j, but NEO4J_URI names another.")
    load_destinations(settings.alerts_file)  # so that a fault in it is told before any download
    configure_logging(settings.log_level)
    # A request to stop unwinds as Ctrl-C does, which stops Neo4j too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        # The port comes first, so that a busy one is reported before any download.
        listener = stack.enter_context(_bound(settings))
        _fetch_models()
        _run(settings, listener, stack, demo=demo)


def _run(settings: Settings, listener: socket.socket, stack: ExitStack, *, demo: bool) -> None:
    gc.set_threshold(20_000)
    loading = ThreadPoolExecutor(1)  # while Java starts; what follows reports any failure
    try:
        loading.submit(_load_models)
        loading.submit(_prepare_judge, settings)
        loading.submit(_prepare_reranker, settings)
        loading.submit(import_module, "api.app")
        operator = stack.enter_context(opened_database(settings))
        database = operator.database
        keyed = Keys(database).required()
        if not keyed and not is_loopback(listener.getsockname()[0]):
            raise Forbidden(
                f"There are no keys, so the service will not listen on {settings.host}. First run "
                "`erstwhile keys create --user NAME --role admin --all-workspaces`."
            )
        operator.migrate()
        loading.shutdown()
    finally:
        loading.shutdown(wait=False, cancel_futures=True)

    # These take seconds to import, which `--help` and a refused start should not wait for.
    import uvicorn

    from api.access.size import LARGEST_REQUEST
    from api.app import create_app
    from api.warming import warm
    from api.worker.background import background
    from memory.admin.deleting import sweeping
    from memory.service import Service

    service = Service(database, assistant_for(settings))
    service.start()
    stack.enter_context(background(service, settings, operator.login))
    if settings.warming:
        progress("Warming up")
        warm(service)
    if demo:
        from memory.admin.demo import load

        progress("Loading the demo")
        load(service)
    config = uvicorn.Config(
        create_app(service, settings),
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=DRAIN_SECONDS,
        # Longer than clients and proxies keep an idle connection, so that they close it first.
        timeout_keep_alive=75,
        ws_max_size=LARGEST_REQUEST,
    )
    with _naming_a_busy_port(settings):
        listener.listen(config.backlog)
    folder = None if settings.neo4j_uri else str(data_dir_of(settings))
    running = Running(_url_of(listener), folder)
    stack.enter_context(announced(running))
    stack.enter_context(sweeping(database, alone=folder is not None))
    _show(running, keyed=keyed, demo=demo)
    # The models are millions of objects that live for good; a full collection would walk them all.
    gc.freeze()
    # Beside a bulk write, a read waits this long for the interpreter after each query.
    sys.setswitchinterval(0.0005)
    uvicorn.Server(config).run([listener])


def _fetch_models() -> None:
    for name, fetch in (
        ("language", download.spacy_model),
        ("embedding", download.embedding_model),
    ):
        progress(f"Preparing the {name} model")
        try:
            fetch()
        except Exception as error:  # the two clients' errors share no base class
            raise Unavailable(
                f"The {name} model could not be put in {download.cache_dir()}: {error}. "
                "The first start needs the network; start again to resume."
            ) from error


def _prepare_judge(settings: Settings) -> None:
    progress("Preparing the judge")
    if error := prepare_judge(settings):
        progress(f"{error} Until the next start, no sentence will be verified as CURRENT")


def _prepare_reranker(settings: Settings) -> None:
    from extraction.models import reranking

    if not settings.reranking:
        reranking.switch_off()
        return
    progress("Preparing the reranker")
    try:
        reranking.reranker()
    except Unavailable as error:
        progress(f"{error} Until the next start, recall will do without it")


def _load_models() -> None:
    from extraction import reader

    reader.warm()


@contextmanager
def _bound(settings: Settings) -> Iterator[socket.socket]:
    """Not yet listening, so that clients are refused until there is something to answer them."""
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    with socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP) as listener:
        if not hasattr(socket, "SO_EXCLUSIVEADDRUSE"):  # on Windows this would share the port
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        with _naming_a_busy_port(settings):
            listener.bind((settings.host, settings.port))
        yield listener


@contextmanager
def _naming_a_busy_port(settings: Settings) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            cause = f"Cannot listen on {settings.host}:{settings.port}: {error.strerror}."
            raise BadInput(cause) from None
        for other in running_services():
            if other.url.endswith(f":{settings.port}"):
                raise Conflict(f"Erstwhile is already running at {other.url}.") from None
        raise Conflict(f"Port {settings.port} is busy. Choose another with --port.") from None


def _url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _show(running: Running, *, keyed: bool, demo: bool) -> None:
    url = running.url
    say(f"Erstwhile is ready at {url}")
    say(f"  Dashboard  {url}/{'?workspace=demo' if demo else ''}")
    say(f"  GraphQL    {url}/graphql")
    say(f"  MCP        {url}/mcp")
    say(f"  Chat       {url}/v1")
    say(f"  Data       {running.data_dir or 'the Neo4j at NEO4J_URI'}")
    say(f"  Access     {'by key' if keyed else 'this machine only, with no key'}")
