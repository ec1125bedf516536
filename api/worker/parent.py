"""The service's side: starts the worker, starts it again if it dies, and hands it work."""

import logging
import pickle
import secrets
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Client
from typing import TypeVar

from api.settings import Settings
from graph.errors import Unavailable
from graph.local import Login
from memory.session import Session

log = logging.getLogger(__name__)

T = TypeVar("T")
LOOK_SECONDS = 0.5
STOP_SECONDS = 12
LONGEST_PAUSE_SECONDS = 60
_LOST = (
    "The worker process ended during this, perhaps for lack of memory. A write is either whole or "
    "absent. Send it again: that adds no duplicate."
)


class Worker:
    """Its input carries a byte for each wake. It stops when that closes, as it does on a kill."""

    def __init__(self, settings: Settings, login: Login) -> None:
        self._key = secrets.token_bytes(32)
        self._orders = pickle.dumps((settings, login, self._key))
        self._address = ""
        self._process: subprocess.Popen[bytes] | None = None
        self._stopping = threading.Event()
        self.woken = threading.Event()
        """Set it to have the backlog looked at now."""

    def __call__(self, session: Session, work: Callable[[Session], T]) -> T:
        """While there is no worker, the work is done here."""
        try:
            connection = Client(self._address, authkey=self._key) if self._address else None
        except (OSError, EOFError):
            connection = None
        if connection is None:
            return work(session)
        try:
            with connection:
                connection.send((session.caller, session.name, work))
                result: T | Exception = connection.recv()
        except (OSError, EOFError):
            raise Unavailable(_LOST) from None
        if isinstance(result, Exception):
            raise result
        return result

    def supervise(self) -> None:
        pause = LOOK_SECONDS
        while not self._stopping.is_set():
            # -P keeps the working folder's modules from standing in for ours.
            command = [sys.executable, "-P", "-m", "api.worker"]
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            with suppress(OSError, ValueError):
                self._attend(self._process)
            if self._stopping.is_set():
                return
            pause = LOOK_SECONDS if self._address else min(2 * pause, LONGEST_PAUSE_SECONDS)
            self._address = ""
            log.warning("The worker ended with %s, and starts again", self._process.wait())
            self._stopping.wait(pause)

    def _attend(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin
        assert process.stdout
        with process.stdin, process.stdout:
            process.stdin.write(self._orders)
            process.stdin.flush()
            self._address = process.stdout.readline().decode().strip()
            while process.poll() is None and not self._stopping.is_set():
                if self.woken.wait(LOOK_SECONDS):
                    self.woken.clear()
                    process.stdin.write(b".")
                    process.stdin.flush()

    def stop(self) -> None:
        self._stopping.set()
        self.woken.set()
        if process := self._process:
            # One that is still loading has begun nothing.
            with suppress(subprocess.TimeoutExpired):
                process.wait(STOP_SECONDS if self._address else 0)
            process.kill()
            process.wait()


@contextmanager
def working(settings: Settings, login: Login) -> Iterator[Worker]:
    worker = Worker(settings, login)
    threading.Thread(target=worker.supervise, name="worker", daemon=True).start()
    try:
        yield worker
    finally:
        worker.stop()
