"""A workspace whose backlog the test works off itself."""

from dataclasses import dataclass

from graph.records import Unjudged
from memory.access import Caller
from tests.harness import source

MEMORY = "id content type ended revised trusted validTo replacedBy { content } entities { name }"


@dataclass
class Team:
    space: object
    service: object
    worker: object

    def say(self, text, day, **origin):
        message = {"text": text, "source": source(statedAt=f"2026-03-{day:02}T09:00:00Z", **origin)}
        return self.space.ingest([message])["sources"][0]["id"]

    def remember(self, text, **origin):
        document = """mutation ($t: String!, $s: SourceInput!) {
            remember(text: $t, source: $s) { applied } }"""
        self.space.call(document, t=text, s=source(**origin))

    def file(self, text, day, **origin):
        return self.say(text, day, kind="DOCUMENT", author="Office", system="wiki", **origin)

    @property
    def backlog(self):
        return self.space.call("{ system { backlog } }")["system"]["backlog"]

    def waiting(self):
        snapshot = self.service.session(Caller(), self.space.name).view().snapshot
        return snapshot.latest(Unjudged, 100)

    def judge(self):
        for waiting in self.waiting():
            self.worker.judge(self.space.name, waiting)
        assert self.backlog == 0

    def memories(self, as_of=None):
        document = (
            f"query ($t: Moment) {{ memories(asOf: $t, first: 100) {{ nodes {{ {MEMORY} }} }} }}"
        )
        return {m["content"]: m for m in self.space.call(document, t=as_of)["memories"]["nodes"]}

    def holding(self, as_of=None):
        return {content for content, memory in self.memories(as_of).items() if not memory["ended"]}

    def inbox(self):
        fields = "id content span { text } judged { label score } against { span { text } }"
        return self.space.call(f"{{ inbox {{ nodes {{ {fields} }} }} }}")["inbox"]["nodes"]
