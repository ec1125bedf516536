"""Neo4j's jars, fetched by their Maven coordinates and checked against jars.txt.

They are GPL-3.0, so they are downloaded on the first start and never shipped.
To move to another Neo4j, change NEO4J_VERSION and run `python -m graph.local.pin`.
"""

import hashlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from graph.errors import Unavailable

NEO4J_VERSION = "2026.08.1"
PINS = Path(__file__).with_name("jars.txt")
PARALLEL_DOWNLOADS = 6


@dataclass(frozen=True)
class Jar:
    sha256: str
    group: str
    artifact: str
    version: str
    classifier: str = ""

    @property
    def path(self) -> Path:
        """Its place in a Maven repository."""
        name = "-".join(filter(None, (self.artifact, self.version, self.classifier)))
        return Path(*self.group.split("."), self.artifact, self.version, f"{name}.jar")

    @property
    def coordinates(self) -> str:
        return ":".join(filter(None, (self.group, self.artifact, self.version, self.classifier)))


def pinned_jars() -> list[Jar]:
    rows = (line.split() for line in PINS.read_text().splitlines())
    return [Jar(sha256, *coordinates.split(":")) for sha256, coordinates in rows]


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def fetch_jars(
    jars: Sequence[Jar], folder: Path, progress: Callable[[str], None], mirror: str | None = None
) -> list[Path]:
    """Every jar is checked on every start, so a cut or damaged one is simply fetched again."""
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        missing = [jar for jar in jars if not _intact(jar, folder)]
        if missing:
            _download_all(missing, folder, progress, mirror)
    return [folder / jar.path for jar in jars]


def _intact(jar: Jar, folder: Path) -> bool:
    path = folder / jar.path
    return path.is_file() and sha256_of(path) == jar.sha256


def _download_all(
    jars: list[Jar], folder: Path, progress: Callable[[str], None], mirror: str | None
) -> None:
    progress(f"Downloading Neo4j {NEO4J_VERSION}: 0 of {len(jars)} files")
    pool = ThreadPoolExecutor(PARALLEL_DOWNLOADS)
    try:
        downloads = pool.map(lambda jar: _download(jar, folder, mirror), jars)
        for done, _ in enumerate(downloads, start=1):
            if done % 50 == 0 or done == len(jars):
                progress(f"Downloading Neo4j {NEO4J_VERSION}: {done} of {len(jars)} files")
    finally:
        pool.shutdown(cancel_futures=True)


def _download(jar: Jar, folder: Path, mirror: str | None) -> None:
    from jgo.maven import MavenContext

    maven = MavenContext(
        repo_cache=folder,
        local_repos=[],
        remote_repos={"mirror": mirror.rstrip("/")} if mirror else None,
        timeout=120,
    )
    release = maven.project(jar.group, jar.artifact).at_version(jar.version)
    (folder / jar.path).unlink(missing_ok=True)
    try:
        release.artifact(classifier=jar.classifier).resolve()
    except (OSError, RuntimeError) as error:
        raise Unavailable(
            f"{jar.coordinates} could not be downloaded: {error}. Start again to resume."
        ) from error
    if not _intact(jar, folder):
        (folder / jar.path).unlink()
        raise Unavailable(
            f"{jar.coordinates} arrived with the wrong sha256 and was discarded. "
            "Start again to retry; if it recurs, something on the way alters downloads."
        )
