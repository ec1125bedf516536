"""Installs the peers in an environment of their own, and runs each in its own process."""

import asyncio
import json
import os
import subprocess
from pathlib import Path

from rattler import VirtualPackage, install, solve

from benchmarks.speed.timing import Figures
from extraction.models.download import cache_dir
from extraction.models.embedding import DIMENSIONS
from graph.local import LocalNeo4j

PEERS = ("graphiti", "memvara")
_PACKAGES = ("graphiti-core==0.31.2", "memvara==0.21.0", "httpx")
_OUR_EMBEDDER = ("onnxruntime", "tokenizers<1", "cachetools", "filelock", "platformdirs")


def environment(prefix: Path) -> Path:
    """Python comes from conda-forge, as memvara needs a newer SQLite than many systems have."""

    async def make() -> None:
        records = await solve(
            ["conda-forge"], ["python 3.11.*"], virtual_packages=VirtualPackage.detect()
        )
        await install(records, prefix, show_progress=False)

    python = prefix / "bin" / "python"
    if not python.exists():
        asyncio.run(make())
    command = ["uv", "pip", "install", "--quiet", "--python", python, *_PACKAGES, *_OUR_EMBEDDER]
    subprocess.run(command, check=True)
    return python


def run(python: Path, peer: str, step: str, folder: Path, size: int) -> Figures:
    if peer == "memvara":
        return _process([python, "-m", "benchmarks.speed.peer_memvara", step, folder, str(size)])
    # The same Neo4j with the same settings, but a store of its own: both use the label Entity.
    with LocalNeo4j(folder, cache_dir()) as server:
        return _process(
            [python, "-m", "benchmarks.speed.peer_graphiti", step, str(size)],
            NEO4J_URI=server.uri,
            NEO4J_USERNAME=server.username,
            NEO4J_PASSWORD=server.password,
            GRAPHITI_TELEMETRY_ENABLED="false",
            EMBEDDING_DIM=str(DIMENSIONS),
        )


def _process(command: list[str | Path], **settings: str) -> Figures:
    output = subprocess.check_output(command, env=os.environ | settings, text=True)
    return json.loads(output.splitlines()[-1])
