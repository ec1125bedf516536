"""Java's archive of the classes that Neo4j loads, which makes later starts quicker."""

import hashlib
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from filelock import FileLock

from graph.local.process import Child


class ClassArchive:
    """Made by a Java of its own, from a list. One that archives as it runs is much slower."""

    def __init__(self, cache_dir: Path, home: Path, made_from: Sequence[Path]) -> None:
        # Java passes over an archive if a jar has been touched since.
        state = repr([(str(path), path.stat().st_mtime_ns) for path in made_from]).encode()
        self._file = cache_dir / f"neo4j-{hashlib.sha256(state).hexdigest()[:12]}.jsa"
        self._listed = home / "classes.txt"

    def flag(self) -> str:
        if self._file.exists():
            return f"-XX:SharedArchiveFile={self._file}"
        return f"-XX:DumpLoadedClassList={self._listed}"

    def make(self, java_with: Callable[..., list[str]], stopping: threading.Event) -> None:
        """Of what the running Neo4j has loaded so far. Raises if another process is at it."""
        partial, names = (self._file.with_name(f"classes.{end}") for end in ("partial", "txt"))
        with FileLock(partial.with_suffix(".lock"), blocking=False):
            if self._file.exists():
                return
            names.write_bytes(self._listed.read_bytes().rpartition(b"\n")[0] + b"\n")
            files = f"-XX:SharedClassListFile={names}", f"-XX:SharedArchiveFile={partial}"
            command, log = java_with("-Xshare:dump", *files), self._listed.with_suffix(".log")
            dump = Child(command, log.parent, log, by_input=False)
            while dump.alive and not stopping.wait(0.2):
                pass
            dump.process.kill()
            dump.stop()
            if dump.process.returncode == 0:
                for old in self._file.parent.glob("neo4j-*.jsa"):
                    old.unlink()
                partial.replace(self._file)
