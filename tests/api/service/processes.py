"""`erstwhile serve` and other commands as real processes, apart from the user's own."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

import psutil

from extraction.models.download import cache_dir
from graph.local.config import BRIEF_FLAGS

ROOT = Path(__file__).parents[3]
# The suite points these at a closed port of its own.
KEPT = ("ERSTWHILE_LLM_URL", "ERSTWHILE_ASSIST_URL")


def eventually(condition, seconds=120, every=0.05):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(every)
    return result


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Machine:
    """A home folder and an environment of its own, sharing only the download cache."""

    def __init__(self, home, **settings):
        self.home = home
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("ERSTWHILE_", "NEO4J_", "XDG_")) or name in KEPT
        }
        own = {"HOME": home, "PYTHONPATH": ROOT, "ERSTWHILE_CACHE_DIR": cache_dir()}
        # Each of these adds as much to a start as the service itself takes.
        own |= {"ERSTWHILE_WARMING": "false", "ERSTWHILE_WORKER": "false", **settings}
        own["JAVA_TOOL_OPTIONS"] = " ".join(BRIEF_FLAGS)
        self.environment = inherited | {name: str(value) for name, value in own.items()}

    def run(self, *arguments, **settings):
        return self.python("-m", "api.cli", *arguments, **settings)

    def python(self, *arguments, **settings):
        return subprocess.run(
            [sys.executable, *map(str, arguments)],
            env=self.environment | settings,
            cwd=self.home,
            capture_output=True,
            text=True,
            timeout=300,
        )


class Served:
    def __init__(self, machine, *arguments):
        self.machine, self.arguments = machine, [*map(str, arguments)]
        self.log = machine.home / "serve.log"
        self.start()

    def start(self):
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "api.cli", "serve", "--port", "0", *self.arguments],
                env=self.machine.environment,
                cwd=self.machine.home,
                stdout=log,
                stderr=log,
            )
        try:
            self.url = eventually(self._address, 900)  # the first start downloads Neo4j
        except BaseException:
            self.process.kill()
            raise

    def _address(self):
        assert self.process.poll() is None, self.log.read_text()
        found = re.search(r"ready at (\S+)\n", self.log.read_text())
        return found and found[1]

    def neo4j(self):
        children = psutil.Process(self.process.pid).children()
        return next(child for child in children if child.name() == "java")

    def stop(self):
        self.process.terminate()
        return self.process.wait(120)
