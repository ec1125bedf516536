"""How commands find the service that this user runs on this machine."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import platformdirs
from filelock import FileLock, Timeout

from graph.errors import Conflict


@dataclass(frozen=True)
class Running:
    url: str
    data_dir: str | None
    """None if it uses the Neo4j at NEO4J_URI."""


def _folder() -> Path:
    return platformdirs.user_state_path("erstwhile") / "running"


@contextmanager
def announced(service: Running) -> Iterator[None]:
    """The lock shows that the note is live: it is released however the process ends."""
    note = _folder() / f"{os.getpid()}.json"
    lock = FileLock(note.with_suffix(".lock"))
    with suppress(OSError):  # with a read-only home it can still serve, if not be found
        lock.acquire()
        note.write_text(json.dumps(asdict(service)))
    try:
        yield
    finally:
        _forget(note)
        lock.release()


def running_services() -> list[Running]:
    found = []
    for note in sorted(_folder().glob("*.json")):
        try:
            FileLock(note.with_suffix(".lock")).acquire(blocking=False).lock.release()
            _forget(note)
        except Timeout:
            with suppress(OSError, ValueError):  # it is just starting or stopping
                found.append(Running(**json.loads(note.read_text())))
    return found


def the_running_service(choose_by: str) -> Running | None:
    """With several to choose from it does not guess, since a write would go to the wrong one."""
    found = running_services()
    if wanted := os.environ.get("ERSTWHILE_DATA_DIR"):
        folder = str(Path(wanted).expanduser().resolve())
        found = [service for service in found if service.data_dir in (folder, None)]
    if len(found) > 1:
        urls = ", ".join(service.url for service in found)
        raise Conflict(f"Several services are running: {urls}. Choose one with {choose_by}.")
    return found[0] if found else None


def _forget(note: Path) -> None:
    with suppress(OSError):
        note.unlink()
        note.with_suffix(".lock").unlink()
