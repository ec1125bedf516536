"""Makes the dashboard's bundle when the package is built, so that an install needs only uv."""

import asyncio
import hashlib
import json
import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SOURCES = ("package.json", "build.mjs", "public", "src")
OLDEST_NODE = 20
MANAGED_NODE = "nodejs 24.*"
STEP_SECONDS = 600
# api/http/dashboard.py reads FAILURE, and shows it at / when there is no bundle.
FINGERPRINT, FAILURE = "fingerprint.txt", "failure.txt"


# Its type parameters differ from one release of hatchling to the next.
class DashboardHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        if failure := ensure_bundle(root / "dashboard", root / "api" / "static"):
            self.app.display_warning(f"The dashboard was left out. {failure}")
        build_data["artifacts"].append("/api/static/")


def ensure_bundle(project: Path, bundle: Path) -> str | None:
    """Brings the bundle up to date. If it cannot, the bundle holds only the reason, returned."""
    wanted = _fingerprint(project)
    if (bundle / FINGERPRINT).exists() and (bundle / FINGERPRINT).read_text() == wanted:
        return None
    shutil.rmtree(bundle, ignore_errors=True)
    try:
        with TemporaryDirectory(prefix="erstwhile-", ignore_cleanup_errors=True) as scratch:
            _build(project, Path(scratch))
            shutil.copytree(Path(scratch, "bundle"), bundle)
    except Exception as error:  # Whatever went wrong, the API must still install.
        bundle.mkdir(parents=True, exist_ok=True)
        (bundle / FAILURE).write_text(str(error), encoding="utf-8")
        return str(error)
    (bundle / FINGERPRINT).write_text(wanted)
    return None


def _files(project: Path) -> list[Path]:
    found = (path for name in SOURCES for path in (project / name, *(project / name).rglob("*")))
    return sorted(path.relative_to(project) for path in found if path.is_file())


def _fingerprint(project: Path) -> str:
    digest = hashlib.sha256()
    for path in _files(project):
        digest.update(path.as_posix().encode() + b"\0" + (project / path).read_bytes())
    return digest.hexdigest()


def _build(project: Path, scratch: Path) -> None:
    # In a copy, so that the checkout gains no node_modules and a developer's own are not pruned.
    copy = scratch / "dashboard"
    for path in _files(project):
        (copy / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(project / path, copy / path)
    # With --omit=dev alone, npm would still look up every test and lint tool.
    package = json.loads((copy / "package.json").read_text())
    package.pop("devDependencies", None)
    (copy / "package.json").write_text(json.dumps(package))

    search = os.environ.get("PATH", "")
    if not _has_node(search):
        search = os.pathsep.join([*map(str, _install_node(scratch)), search])
    _run(["npm", "install", "--ignore-scripts", "--no-audit", "--loglevel=error"], copy, search)
    _run(["node", "build.mjs", "--out", "../bundle"], copy, search)


def _has_node(search: str) -> bool:
    try:
        version = _run(["node", "--version"], None, search)
        _run(["npm", "--version"], None, search)
        return int(version.lstrip("v").split(".")[0]) >= OLDEST_NODE
    except (OSError, RuntimeError, ValueError):
        return False


def _install_node(scratch: Path) -> list[Path]:
    """Returns the folders that may hold its programs: Windows has them at the top."""
    from rattler import Gateway, VirtualPackage, install, solve

    prefix = scratch / "node"

    async def solve_and_install() -> None:
        records = await solve(
            [os.environ.get("ERSTWHILE_CONDA_MIRROR") or "conda-forge"],
            [MANAGED_NODE],
            gateway=Gateway(cache_dir=scratch / "index"),
            virtual_packages=VirtualPackage.detect(),
        )
        await install(records, prefix, cache_dir=scratch / "packages", show_progress=False)

    try:
        asyncio.run(solve_and_install())
    except Exception as error:  # rattler's errors share no base class
        raise RuntimeError(
            f"There is no Node.js {OLDEST_NODE} or later on PATH, and none could be fetched "
            f"from conda-forge: {error}"
        ) from error
    return [prefix / "bin", prefix]


def _run(command: list[str], folder: Path | None, search: str) -> str:
    done = subprocess.run(
        [shutil.which(command[0], path=search) or command[0], *command[1:]],
        cwd=folder,
        env={**os.environ, "PATH": search},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=STEP_SECONDS,
    )
    if done.returncode:
        raise RuntimeError(f"`{' '.join(command[:2])}` failed:\n{done.stderr[-2000:]}")
    return done.stdout
