"""A service and its Neo4j, each a process that can be killed without the other."""

import multiprocessing
import os
import re
import sys
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

from graph.local import LocalNeo4j
from tests.api.service.processes import Machine, eventually, gone

PATIENCE_SECONDS = 900


class Victims:
    def __init__(self, neo4j: LocalNeo4j, home: Path) -> None:
        self._neo4j, self._log = neo4j, home / "serve.log"
        login = {"NEO4J_URI": neo4j.uri, "NEO4J_PASSWORD": neo4j.password}
        self._machine = Machine(home, ERSTWHILE_RERANKING="false", **login)
        self._forks = multiprocessing.get_context("forkserver")
        self._forks.set_forkserver_preload(["benchmarks.soak.preloading"])
        self._service: multiprocessing.process.BaseProcess | None = None
        self._http, self.url = httpx.Client(timeout=30), ""

    def revive(self) -> None:
        """Waits until the service is ready. Neo4j is started again by its own watcher."""
        eventually(self._neo4j.answers, PATIENCE_SECONDS, every=0.5)
        if not self._service:
            self._log.touch()
            known = self._log.stat().st_size
            self._service = self._forks.Process(target=_serve, args=(self._machine, self._log))
            self._service.start()
            self.url = eventually(lambda: self._address(known), PATIENCE_SECONDS)
        eventually(self._is_ready, PATIENCE_SECONDS, every=0.5)

    def kill_service(self) -> None:
        if self._service:
            self._service.kill()
            self._service.join()
            self._service = None

    def kill_neo4j(self) -> None:
        process = psutil.Process(self._neo4j.pid)
        process.kill()
        eventually(lambda: gone(process))

    def _address(self, known: int) -> str | None:
        printed = self._log.read_bytes()[known:].decode(errors="replace")
        if not self._service or not self._service.is_alive():
            raise RuntimeError(f"The service did not start:\n{printed}")
        found = re.search(r"ready at (\S+)\n", printed)
        return found[1] if found else None

    def _is_ready(self) -> bool:
        with suppress(httpx.TransportError):
            return self._http.get(f"{self.url}/readyz").is_success
        return False


def _serve(machine: Machine, log: Path) -> None:
    from api.cli import main

    os.environ.clear()
    os.environ.update(machine.environment, TOKENIZERS_PARALLELISM="false")
    os.chdir(machine.home)
    with log.open("a") as output:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(output.fileno(), stream.fileno())
    main(["serve", "--port", "0"])
