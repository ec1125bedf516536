"""The same questions get the same answers through every door."""

import pytest

from tests.api.agents.doors import ATLAS, NOVA, chat, mcp_tools


class GraphQL:
    def __init__(self, space):
        self.space = space

    def verify(self, statement, **moments):
        found = self.space.verify(statement, **moments)
        return found["verdict"], found["action"], (found["replacement"] or {}).get("content")

    def recall(self, query, as_of=None):
        document = "query ($q: String!, $t: Moment) { recall(query: $q, asOf: $t) { text tag } }"
        return self.space.call(document, q=query, t=as_of)["recall"]


def _verdict(found):
    return found["verdict"], found["action"], found.get("replacement", {}).get("text")


class Mcp:
    def __init__(self, tools):
        self.tools = tools

    def verify(self, statement, **moments):
        return _verdict(self.tools("verify", statement=statement, **moments))

    def recall(self, query, **moments):
        return self.tools("recall", query=query, **moments)["memories"]


class Chat:
    def __init__(self, space, model):
        self.space, self.model = space, model

    def verify(self, statement, **moments):
        self.model.say(statement)
        answer = chat(self.space, "Go on.", {"verify": True, "learn": False, **moments})
        return _verdict(answer.erstwhile["verification"])

    def recall(self, query, **moments):
        self.model.say("Fine.")
        memories = chat(self.space, query, {"learn": False, **moments}).erstwhile["memories"]
        assert all(memory["text"] in self.model.prompt for memory in memories)
        return memories


@pytest.fixture(
    scope="module", params=["graphql", "chat", "http", "http legacy", "stdio", "stdio legacy"]
)
def door(request, story, upstream):
    upstream.reset()
    if request.param == "graphql":
        yield GraphQL(story)
    elif request.param == "chat":
        yield Chat(story, upstream)
    else:
        with mcp_tools(story, *request.param.split()) as tools:
            yield Mcp(tools)


def test_a_stale_task_is_blocked_with_its_replacement(door):
    verdict, action, replacement = door.verify(ATLAS)
    assert (verdict, action) == ("STALE", "BLOCK") and "Nova" in replacement
    assert door.verify(NOVA) == ("CURRENT", "ALLOW", None)


def test_doubt_goes_to_review(door):
    assert door.verify("The Tidewater Foods discount is 12%.") == ("CONFLICTED", "REVIEW", None)
    by_an_agent = "The Tidewater Foods credit limit is €50,000."
    assert door.verify(by_an_agent) == ("UNSUPPORTED", "REVIEW", None)


def test_both_clocks_move_a_verdict(door):
    assert door.verify(ATLAS, as_of="2026-03-01")[0] == "CURRENT"
    job = "Joss Pemberton works at Larkspur Logistics."
    assert door.verify(job, valid_at="2026-04-15")[0] == "STALE"
    assert door.verify(job, as_of="2026-03-01", valid_at="2026-04-15")[0] == "CURRENT"


def test_the_past_is_recalled_with_nothing_learned_later(door):
    assert "100 ms" in door.recall("tracking API latency")[0]["text"]
    then = door.recall("tracking API latency", as_of="2026-03-01")
    assert "150 ms" in then[0]["text"] and "revised 2026-04-21" in then[0]["tag"]
    assert "100 ms" not in str(then)
    assert door.recall("tracking API latency", as_of="2025-12-31") == []
