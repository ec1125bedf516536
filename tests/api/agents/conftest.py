"""A service with a scripted model behind it, which also lets agents write."""

import pytest

from api.app import create_app
from api.settings import Settings
from memory.access import Caller
from memory.admin import demo
from tests.api.agents.doors import KEY, MODEL
from tests.api.agents.upstream import ScriptedUpstream
from tests.harness import Space, serving


@pytest.fixture(scope="session")
def upstream():
    scripted = ScriptedUpstream()
    with serving(scripted.app) as address:
        scripted.url = f"{address}/v1"
        yield scripted


@pytest.fixture
def model(upstream):
    upstream.reset()
    return upstream


@pytest.fixture(scope="session")
def settings(upstream):
    return Settings(llm_url=upstream.url, llm_model=MODEL, llm_key=KEY, mcp_writes=True)


@pytest.fixture(scope="session")
def agent_url(service, settings):
    with serving(create_app(service, settings)) as address:
        yield address


@pytest.fixture(scope="session")
def keyed_agent_url(service, settings, keys):
    with serving(create_app(service, settings, keys)) as address:
        yield address


@pytest.fixture
def space(agent_url):
    return Space.new(agent_url)


@pytest.fixture(scope="session")
def story(service, agent_url):
    """The demo's half-year. Tests share it, so none may write to it."""
    told = Space.new(agent_url)
    demo.tell(service, Caller(), told.name)
    return told
