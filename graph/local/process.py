"""Child processes that do not outlive this one, and the ending of any that did."""

import contextlib
import os
import socket
import subprocess
import sys
from pathlib import Path

import psutil

from graph.local.config import HOST

# Neo4j writes a checkpoint on the way down. If it is killed instead, the next start recovers.
STOP_SECONDS = 60

# Its input closes when the parent dies, however that happens.
_KEEPER = "import os, signal, sys; sys.stdin.read(); os.kill(int(sys.argv[1]), signal.SIGTERM)"


class Child:
    def __init__(self, command: list[str], folder: Path, log: Path) -> None:
        # Both get sessions of their own, so that Ctrl-C lets the service finish its writes first.
        with log.open("wb") as output:
            self.process = subprocess.Popen(
                command,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        self._keeper = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _KEEPER, str(self.process.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    @property
    def alive(self) -> bool:
        return self.process.poll() is None

    def stop(self) -> None:
        self.process.terminate()
        try:
            self.process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
        with self._keeper:
            self._keeper.kill()


def processes_with(argument: str) -> list[psutil.Process]:
    found = psutil.process_iter(["cmdline"])
    return [process for process in found if argument in (process.info["cmdline"] or ())]


def end(process: psutil.Process) -> None:
    """Ends a process that is not our child, so cannot be waited for in the usual way."""
    with contextlib.suppress(psutil.NoSuchProcess):
        process.terminate()
        for _ in range(STOP_SECONDS * 10):
            with contextlib.suppress(psutil.TimeoutExpired):
                process.wait(0.1)
            if process.status() == psutil.STATUS_ZOMBIE:
                return
        process.kill()


def free_port(wanted: int | None = None) -> int | None:
    """`wanted` if it is free, else None. With nothing wanted, any free port."""
    with socket.socket() as probe:
        if os.name == "posix":  # as the JVM does, so that closing connections do not count
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((HOST, wanted or 0))
        except OSError:
            return None
        return int(probe.getsockname()[1])
