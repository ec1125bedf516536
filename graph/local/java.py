"""The Java that runs Neo4j: conda-forge's, installed once, or one that the operator names."""

import asyncio
import locale
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from graph.errors import BadInput, Unavailable
from graph.network import conda_channel

MANAGED_RELEASE = 25
OLDEST_RELEASE = 21
# On Windows, Java reads its arguments in the system's code page, and not as UTF-8.
NATIVE_ENCODING = locale.getencoding() if os.name == "nt" else sys.getfilesystemencoding()


@dataclass(frozen=True)
class Java:
    program: Path
    release: int
    has_vector_module: bool
    has_compiler: bool


def inspect_java(program: str | Path) -> Java:
    try:
        modules = subprocess.run(
            [program, "--list-modules"], capture_output=True, text=True, check=True, timeout=60
        ).stdout
    except (OSError, subprocess.SubprocessError) as error:
        raise BadInput(f"{program} is not a Java that runs here: {error}") from error
    found = re.search(r"^java\.base@(\d+)", modules, re.MULTILINE)
    release = int(found[1]) if found else 0
    if release < OLDEST_RELEASE:
        raise BadInput(
            f"Neo4j needs Java {OLDEST_RELEASE} or {MANAGED_RELEASE}, and {program} is "
            f"{f'Java {release}' if release else 'not Java'}. "
            "Unset ERSTWHILE_JAVA to have one installed."
        )
    path = Path(shutil.which(program) or program)
    return Java(path, release, "jdk.incubator.vector" in modules, "jdk.compiler" in modules)


def argument_file(words: Iterable[str], encoding: str = NATIVE_ENCODING) -> bytes:
    """Java's launcher undoes escapes byte by byte, and in Shift JIS a letter may end in `\\`."""
    encoded = (native(word, encoding) for word in words)
    escaped = (word.replace(b"\\", b"\\\\").replace(b'"', b'\\"') for word in encoded)
    return b"".join(b'"%s"\n' % word for word in escaped)


def native(word: str, encoding: str = NATIVE_ENCODING) -> bytes:
    try:
        return word.encode(encoding, "surrogateescape")
    except UnicodeEncodeError as error:
        raise BadInput(
            f"Java cannot open a path with {word[error.start]!r} in it on this system. Set "
            "ERSTWHILE_DATA_DIR and ERSTWHILE_CACHE_DIR to folders with plainer names."
        ) from None


def managed_java(cache_dir: Path, progress: Callable[[str], None]) -> Java:
    # A conda environment cannot be moved once installed, so a marker says that it is whole.
    prefix = cache_dir / f"openjdk-{MANAGED_RELEASE}"
    marker = prefix / "installed"
    with FileLock(f"{prefix}.lock"):
        if not marker.exists() or _program_in(prefix) is None:
            progress(f"Installing Java {MANAGED_RELEASE} (about 180 MB, once)")
            shutil.rmtree(prefix, ignore_errors=True)
            _install(prefix, cache_dir / "conda")
            marker.touch()
    return inspect_java(_program_in(prefix) or prefix)


def _program_in(prefix: Path) -> Path | None:
    places = ("lib/jvm/bin/java", "Library/lib/jvm/bin/java.exe")
    return next((prefix / place for place in places if (prefix / place).exists()), None)


def _install(prefix: Path, downloads: Path) -> None:
    from rattler import Gateway, VirtualPackage, install, solve

    async def solve_and_install() -> None:
        records = await solve(
            [conda_channel()],
            [f"openjdk {MANAGED_RELEASE}.*"],
            gateway=Gateway(cache_dir=downloads / "index"),
            virtual_packages=VirtualPackage.detect(),
        )
        await install(records, prefix, cache_dir=downloads / "packages", show_progress=False)

    try:
        # In a thread of its own, because the caller's may be running an event loop.
        with ThreadPoolExecutor(1) as pool:
            pool.submit(asyncio.run, solve_and_install()).result()
    except Exception as error:  # rattler's errors share no base class
        raise Unavailable(
            f"Java could not be installed from conda-forge: {error}. Start again to resume, "
            "set ERSTWHILE_CONDA_MIRROR to a mirror, "
            f"or set ERSTWHILE_JAVA to a Java {OLDEST_RELEASE} or {MANAGED_RELEASE}."
        ) from error
    shutil.rmtree(downloads, ignore_errors=True)
