"""Starts Neo4j on a data folder, keeps it running, and stops it."""

import logging
import os
import secrets
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Self

import filelock
import neo4j
from neo4j.exceptions import AuthError, DriverError, Neo4jError

from graph.errors import Conflict, Unavailable
from graph.local.classes import ClassArchive
from graph.local.config import HOST, Options, jvm_flags, neo4j_conf
from graph.local.jars import fetch_jars, pinned_jars
from graph.local.java import argument_file, inspect_java, managed_java, native
from graph.local.process import Child, end, free_port, processes_with

log = logging.getLogger(__name__)

START_SECONDS = 600  # long enough to recover a large store after a kill
LONGEST_PAUSE_SECONDS = 30
SETTLED_SECONDS = 600  # by when it has loaded the classes that it commonly needs
# Windows can only kill a process outright, so there Neo4j runs under a program that can be asked.
HAS_SIGNALS = os.name != "nt"
_MAIN_CLASS = "org.neo4j.server.Neo4jCommunity"
_STOP_ON_CLOSE = Path(__file__).with_name("StopOnClose.java")


class FolderInUse(Conflict):
    """Another process runs Neo4j on this data folder."""


@dataclass(frozen=True)
class Login:
    uri: str
    password: str = field(repr=False)
    username: str = "neo4j"
    database: str = "neo4j"


def running_login(data_dir: Path) -> Login:
    """How to reach the Neo4j that another process runs on this folder."""
    home = data_dir / "neo4j"
    try:
        return Login((home / "uri").read_text(), (home / "password").read_text())
    except FileNotFoundError:
        raise Unavailable(f"Neo4j is still starting on {data_dir}. Try again shortly.") from None


class LocalNeo4j:
    """`with LocalNeo4j(data_dir, cache_dir) as server:` answers queries at `server.uri`."""

    username = Login.username
    database = Login.database

    def __init__(
        self,
        data_dir: Path,
        cache_dir: Path,
        options: Options | None = None,
        *,
        progress: Callable[[str], None] = log.info,
    ) -> None:
        self.home = data_dir.resolve() / "neo4j"
        self._cache_dir = cache_dir.resolve()
        self._options = options or Options()
        self._progress = progress
        self._stopping = threading.Event()

    @property
    def uri(self) -> str:
        return f"bolt://{HOST}:{self._port}"

    @property
    def pid(self) -> int:
        return self._child.process.pid

    @property
    def login(self) -> Login:
        return Login(self.uri, self.password)

    def __enter__(self) -> Self:
        self._stopping.clear()
        with ExitStack() as stack:
            stack.callback(self._lock_folder().release)
            (self.home / "uri").unlink(missing_ok=True)
            self._end_leftovers()
            self._install()
            self._progress("Starting Neo4j")
            self.password = self._ensure_password()
            self._start_on_some_port()
            stack.callback(lambda: self._child.stop())
            (self.home / "uri").write_text(self.uri)
            for work in (self._watch, self._archive_classes):
                thread = threading.Thread(target=work, name="neo4j", daemon=True)
                thread.start()
                stack.callback(thread.join)
            stack.callback(self._stopping.set)
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def _lock_folder(self) -> filelock.BaseFileLock:
        (self.home / "conf").mkdir(parents=True, exist_ok=True)
        self.home.chmod(0o700)
        lock = filelock.FileLock(self.home / "lock", thread_local=False)
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            raise FolderInUse(
                f"Erstwhile is already running on {self.home.parent}. "
                "Use that one, stop it, or choose another folder with --data-dir."
            ) from None
        return lock

    def _end_leftovers(self) -> None:
        # We hold the folder's lock, so any Neo4j still on it has lost the process that ran it.
        for leftover in processes_with(f"--home-dir={self.home}"):
            self._progress("Stopping the Neo4j that an earlier run left behind")
            end(leftover)

    def _install(self) -> None:
        for folder in (self.home, self._cache_dir):
            native(str(folder))  # refused by name, and before any download
        self._cache_dir.mkdir(parents=True, exist_ok=True)
        chosen, mirror = self._options.java, self._options.maven_mirror
        self._java = (
            inspect_java(chosen) if chosen else managed_java(self._cache_dir, self._progress)
        )
        jars = fetch_jars(pinned_jars(), self._cache_dir / "jars", self._progress, mirror)
        self._class_path = os.pathsep.join(map(str, jars))
        self._classes = ClassArchive(self._cache_dir, self.home, [self._java.program, *jars])

    def _ensure_password(self) -> str:
        """Set before Neo4j first listens, so that the well-known default never works."""
        file = self.home / "password"
        if file.exists():
            return file.read_text()
        if (self.home / "data" / "databases" / "system").exists():
            raise Unavailable(f"{file} is missing. Restore it from a backup of the data folder.")
        password = secrets.token_hex(24)
        (self.home / "conf" / "neo4j.conf").write_text("")
        command = self._command("org.neo4j.cli.AdminTool", "dbms", "set-initial-password", password)
        folders = {"NEO4J_HOME": str(self.home), "NEO4J_CONF": str(self.home / "conf")}
        done = subprocess.run(command, env=os.environ | folders, capture_output=True, text=True)
        if done.returncode:
            raise Unavailable(f"Neo4j's password could not be set:\n{done.stdout}{done.stderr}")
        _write_private(file, password.encode())
        return password

    def _command(self, *arguments: str, name: str = "java.args") -> list[str]:
        """In an argument file, which keeps the password and 225 paths off the process list."""
        words = [*jvm_flags(self._java, self._options), "-cp", self._class_path, *arguments]
        file = self.home / "conf" / name
        _write_private(file, argument_file(words))
        return [str(self._java.program), f"@{file}"]

    def _start_on_some_port(self) -> None:
        while True:
            port = free_port(self._options.port)
            if port is None:
                raise Conflict(
                    f"Port {self._options.port} is busy, so Neo4j cannot listen there. "
                    "Unset ERSTWHILE_NEO4J_PORT to use any free port."
                )
            self._port = port
            try:
                return self._start()
            except Unavailable:
                if free_port(port):  # otherwise it was taken while Neo4j was starting
                    raise

    def _start(self) -> None:
        conf = self.home / "conf"
        (conf / "neo4j.conf").write_text(neo4j_conf(self._options, self._port))
        by_input = not HAS_SIGNALS and self._java.has_compiler
        main = str(_STOP_ON_CLOSE) if by_input else _MAIN_CLASS
        command = self._command(self._classes.flag(), main)
        command += [f"--home-dir={self.home}", f"--config-dir={conf}", "--console-mode"]
        self._child = Child(command, self.home, self.home / "console.log", by_input=by_input)
        try:
            self._wait_until_ready()
        except BaseException:
            self._child.stop()
            raise

    def _wait_until_ready(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while self._child.alive and time.monotonic() < deadline:
            if self.answers() or self._stopping.wait(0.2):
                return
        output = (self.home / "console.log").read_text(errors="replace").splitlines()
        causes = [line for line in output if not line.startswith("\t")][-8:]  # no stack frames
        raise Unavailable(
            "\n".join([f"Neo4j did not start. Its logs are in {self.home}.", *causes])
        )

    def answers(self) -> bool:
        # An open port is not enough: only the system database is checked before it opens.
        auth = (self.username, self.password)
        try:
            with (
                neo4j.GraphDatabase.driver(self.uri, auth=auth, telemetry_disabled=True) as driver,
                driver.session(database=self.database) as session,
            ):
                session.run("RETURN 1").consume()
        except AuthError:
            raise Unavailable(f"Neo4j refuses the password in {self.home / 'password'}.") from None
        except (DriverError, Neo4jError):
            return False
        return True

    def _archive_classes(self) -> None:
        if not self._options.brief and not self._stopping.wait(SETTLED_SECONDS):
            with suppress(OSError):  # it only saves time, and a later start tries again
                self._classes.make(partial(self._command, name="classes.args"), self._stopping)

    def _watch(self) -> None:
        """Starts Neo4j again when it dies, on the same port, so that drivers find it again."""
        pause = 0.2
        while not self._stopping.wait(pause):
            if self._child.alive:
                continue
            log.warning("Neo4j ended with code %s. Restarting it.", self._child.process.returncode)
            self._child.stop()
            try:
                self._start()
                pause = 0.2
            except (Unavailable, OSError) as error:
                log.error("%s", error)
                pause = min(pause * 4, LONGEST_PAUSE_SECONDS)


def _write_private(file: Path, content: bytes) -> None:
    """Whole or absent after a crash, and never readable by other users."""
    unfinished = file.with_suffix(".partial")
    unfinished.touch(0o600)
    with unfinished.open("wb") as output:
        output.write(content)
        output.flush()
        os.fsync(output.fileno())
    unfinished.replace(file)
