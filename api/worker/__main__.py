"""The worker itself. Its orders come on its input, and its address goes to its output."""

import gc
import logging
import os
import pickle
import signal
import sys
import threading
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from multiprocessing import AuthenticationError
from multiprocessing.connection import Connection, Listener

from api.logs import configure_logging
from api.models import assistant_for, prepare_judge
from api.worker.background import in_this_process
from extraction import reader
from extraction.context import Context
from extraction.models.embedding import embed_afresh
from graph.errors import ErstwhileError
from memory.admin.operating import connected
from memory.service import Service

log = logging.getLogger(__package__)

NICENESS = 5


def main() -> None:
    # A signal to the whole group is for the service, which first finishes its requests.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    settings, login, key = pickle.load(sys.stdin.buffer)
    configure_logging(settings.log_level)
    gc.set_threshold(20_000)
    reader.read_statement("Ada Byron works at Analytical Engines.", datetime.now(UTC), Context())
    embed_afresh(["warm"])
    prepare_judge(settings)
    gc.freeze()
    # A thread that runs a model waits this long for the interpreter after each text.
    sys.setswitchinterval(0.0005)
    with ExitStack() as stack:
        service = Service(stack.enter_context(connected(login)).database, assistant_for(settings))
        listener = stack.enter_context(Listener(backlog=128, authkey=key))
        woken = threading.Event()
        stack.enter_context(in_this_process(service, settings, woken))
        threading.Thread(target=_accept, args=(listener, service), daemon=True).start()
        print(listener.address, flush=True)
        while sys.stdin.buffer.read(1):
            woken.set()


def _accept(listener: Listener, service: Service) -> None:
    """A thread for each piece of work, so that one workspace's does not wait for another's."""
    with suppress(OSError):  # the listener has closed
        while True:
            with suppress(AuthenticationError, EOFError, ConnectionError):
                given = listener.accept(), service
                threading.Thread(target=_answer, args=given, daemon=True).start()


def _answer(connection: Connection, service: Service) -> None:
    with connection, suppress(OSError, EOFError):
        caller, workspace, work = connection.recv()
        try:
            result = work(service.session(caller, workspace))
        except ErstwhileError as error:
            result = error
        except Exception as error:
            log.error("The worker failed.", exc_info=error)
            # Not every library's exception can be pickled.
            result = RuntimeError(f"{type(error).__name__} in the worker: {error}")
        connection.send(result)


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    main()
