"""Small stories that rules alone get wrong. They are model-written and model-labelled."""

import json
from pathlib import Path

import pytest

STORIES = list(map(json.loads, Path(__file__).with_name("reports.jsonl").read_text().splitlines()))


@pytest.mark.parametrize("story", STORIES, ids=lambda story: story["id"])
def test_a_story_gives_its_verdicts(space, story):
    for message in story["messages"]:
        origin = {key: message[key] for key in ("kind", "author", "system")}
        space.say(message["text"], message["at"], **origin)
    verdicts = [space.verdict(check["statement"], check["asOf"]) for check in story["checks"]]
    assert verdicts == [check["verdict"] for check in story["checks"]]
