import pytest

from memory.judging.working import Judging
from tests.memory.judging.asking import Team


@pytest.fixture
def team(space, service):
    """Only this workspace's sources are judged: other tests leave theirs waiting."""
    return Team(space, service, Judging(service))
