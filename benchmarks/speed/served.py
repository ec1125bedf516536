"""Erstwhile as its users run it: `serve` on a data folder, driven through HTTP."""

import json
import os
import subprocess
import sys
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import httpx
import psutil

from benchmarks.speed.history import LATER, Fact

_READY = "Erstwhile is ready at http://"


class Served:
    def __init__(self, address: str, pid: int, workspace: str = "default") -> None:
        self._address, self.pid, self._workspace = address, pid, workspace
        self._local = threading.local()

    def new_workspace(self) -> "Served":
        name = uuid.uuid4().hex
        self.call("mutation ($n: String!) { createWorkspace(name: $n) { name } }", n=name)
        return Served(self._address, self.pid, name)

    def call(self, query: str, /, **variables: Any) -> Any:
        body = json.dumps({"query": query, "variables": variables}, default=datetime.isoformat)
        return self._post("/graphql", body, "application/json")["data"]

    def upload(self, name: str, text: str) -> None:
        report = self._post(f"/import?name={name}", text, "text/plain")
        if not report["added"]:
            raise RuntimeError(f"Nothing was imported: {report}")

    def upload_files(self, files: list[Path]) -> None:
        report = httpx.post(
            f"http://{self._address}/import",
            params={"workspace": self._workspace, "visibility": "shared", "statedAt": LATER},
            files=[("file", (str(file), file.read_bytes())) for file in files],
            timeout=3600,
            trust_env=False,
        ).json()
        if report["problems"] or report["imported"] < len(files):
            raise RuntimeError(f"Not all was imported: {report}")

    def settle(self) -> None:
        while self.call("{ system { backlog } }")["system"]["backlog"]:
            time.sleep(0.25)

    def _post(self, path: str, body: str, kind: str) -> Any:
        """The client is the plainest there is, since it shares the cores with the service."""
        # The service closes a connection that has been idle for a few seconds.
        if time.monotonic() > getattr(self._local, "good_until", 0):
            self._local.connection = HTTPConnection(self._address, timeout=600)
        headers = {"Content-Type": kind, "X-Workspace": self._workspace}
        self._local.connection.request("POST", path, body.encode(), headers)
        answer = json.load(self._local.connection.getresponse())
        self._local.good_until = time.monotonic() + 2
        if "errors" in answer:
            raise RuntimeError(answer["errors"][0]["message"])
        return answer

    def assert_facts(self, facts: list[Fact], recorded_at: datetime | None = None) -> None:
        query = """mutation ($a: [AssertionInput!]!, $t: Moment) {
            assertClaims(assertions: $a, recordedAt: $t) { recordedAt } }"""
        self.call(query, a=list(map(_assertion, facts)), t=recorded_at)

    def ingest(self, texts: list[str]) -> None:
        source = {"kind": "PERSON", "author": "Registrar", "system": "chat"}
        query = "mutation ($m: [MessageInput!]!) { ingest(messages: $m) { recordedAt } }"
        self.call(query, m=[{"text": text, "source": source} for text in texts])

    def processes(self) -> list[psutil.Process]:
        """The service, its worker and its Neo4j."""
        service = psutil.Process(self.pid)
        return [service, *service.children(recursive=True)]

    def gigabytes(self) -> float:
        return sum(process.memory_info().rss for process in self.processes()) / 1e9

    def cpu_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self.processes())

    @contextmanager
    def worker_paused(self) -> Iterator[None]:
        (worker,) = (process for process in self.processes() if "api.worker" in process.cmdline())
        worker.suspend()
        try:
            yield
        finally:
            worker.resume()


def _assertion(fact: Fact) -> dict[str, Any]:
    return {
        "claim": fact.claim,
        "stance": fact.stance,
        "source": {"kind": "PERSON", "author": "Registrar", "system": "hr", "statedAt": fact.at},
    }


@contextmanager
def serving(folder: Path, *, judging: bool = True) -> Iterator[Served]:
    command = [sys.executable, "-m", "api.cli", "serve", "--port", "0", "--data-dir", str(folder)]
    environment = {name: value for name, value in os.environ.items() if "NEO4J_URI" not in name}
    # As the peers are run without a reranker.
    environment.setdefault("ERSTWHILE_RERANKING", "false")
    environment["ERSTWHILE_JUDGING"] = str(judging)
    folder.mkdir(parents=True, exist_ok=True)
    with (
        (folder.parent / f"{folder.name}.log").open("w") as log,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=log, text=True, env=environment
        ) as process,
    ):
        try:
            ready = next((line for line in process.stdout or () if line.startswith(_READY)), None)
            if ready is None:
                raise RuntimeError(f"The service did not start. See {log.name}.")
            yield Served(ready.removeprefix(_READY).strip(), process.pid)
        finally:
            process.terminate()
