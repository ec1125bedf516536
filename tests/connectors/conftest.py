from contextlib import ExitStack

import pytest

from connectors.visit import Visit
from memory.syncing.registry import Registry
from tests.connectors.linking import Link
from tests.connectors.stand_ins import TOKEN, served


@pytest.fixture
def registry(service, space):
    yield (found := Registry(service, space.name))
    # Or another test's scheduler would sync them.
    for each in found.every():
        found.remove(each.name)


@pytest.fixture
def link(registry, database):
    """Connects the test's workspace. The keywords are the operator's choices."""
    return lambda connector, **choices: Link(registry, database, connector, choices)


@pytest.fixture
def waits(monkeypatch):
    """The whole seconds of each wait that a sync asks for. None of them is sat out."""
    asked, real = [], Visit.wait

    def wait(visit, seconds=0):
        if seconds > 0.5:
            asked.append(round(seconds))
        real(visit, seconds if seconds > 300 else 0)

    monkeypatch.setattr(Visit, "wait", wait)
    return asked


@pytest.fixture
def stand_in(monkeypatch):
    """Serves one, and sets its token."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ExitStack() as stack:

        def serve(service):
            monkeypatch.setenv(f"ERSTWHILE_{type(service).__name__.upper()}_TOKEN", TOKEN)
            return stack.enter_context(served(service))

        yield serve
