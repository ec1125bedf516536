"""Child processes that do not outlive this one, and the ending of any that did."""

import contextlib
import os
import socket
import subprocess
import sys
from pathlib import Path
from typing import IO

import psutil

from graph.local.config import HOST

# Neo4j writes a checkpoint on the way down. If it is killed instead, the next start recovers.
STOP_SECONDS = 60

# Its input closes when the parent dies, however that happens.
_KEEPER = "import os, signal, sys; sys.stdin.read(); os.kill(int(sys.argv[1]), signal.SIGTERM)"


class Child:
    """Asked to stop by a signal or, with `by_input`, by the closing of its standard input."""

    def __init__(self, command: list[str], folder: Path, log: Path, *, by_input: bool) -> None:
        with log.open("wb") as output:
            stdin = subprocess.PIPE if by_input else subprocess.DEVNULL
            self.process = _apart(command, stdin, output, folder)
        keep = [sys.executable, "-I", "-S", "-c", _KEEPER, str(self.process.pid)]
        self._keeper = None if by_input else _apart(keep, subprocess.PIPE, subprocess.DEVNULL)

    @property
    def alive(self) -> bool:
        return self.process.poll() is None

    def stop(self) -> None:
        if self.process.stdin:
            self.process.stdin.close()
        else:
            self.process.terminate()
        try:
            self.process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
        if self._keeper:
            with self._keeper:
                self._keeper.kill()


def _apart(
    command: list[str], stdin: int, output: IO[bytes] | int, folder: Path | None = None
) -> subprocess.Popen[bytes]:
    """Out of the reach of Ctrl-C, so that the service can finish its writes first."""
    return subprocess.Popen(
        command,
        cwd=folder,
        stdin=stdin,
        stdout=output,
        stderr=subprocess.STDOUT,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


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
