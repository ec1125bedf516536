"""Reaches the service as agents do."""

import os
from unittest.mock import patch

from api.cli.client import Client

MODEL, KEY = "scripted", "sk-upstream-secret"
ATLAS, NOVA = (f"Use {system} for warehouse operations." for system in ("Atlas", "Nova"))

_RUN = """subscription (
  $task: String!, $useModel: Boolean! = true, $maxCorrections: Int! = 2, $asOf: Moment
) {
  protectedRun(task: $task, useModel: $useModel, maxCorrections: $maxCorrections, asOf: $asOf) {
    number stage summary text model outcome context { text hits { tag } }
    verification { statement verdict memory { source { author } } }
    replacements { stale { content tag } current { content } }
  }
}"""


def key_of(space):
    return space.headers.get("Authorization", "").removeprefix("Bearer ")


def environment(space):
    return {
        "ERSTWHILE_URL": space.url,
        "ERSTWHILE_WORKSPACE": space.name,
        "ERSTWHILE_KEY": key_of(space),
    }


def run_events(space, task, **variables):
    with patch.dict(os.environ, environment(space)):
        client = Client(space.name)
    return (event["protectedRun"] for event in client.subscribe(_RUN, task=task, **variables))


def protected_run(space, task, **variables):
    return list(run_events(space, task, **variables))
