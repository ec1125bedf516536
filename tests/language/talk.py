"""A conversation with the reader, with the real models and no database."""

from datetime import UTC, datetime, timedelta

from benchmarks.believing import after
from extraction import reader
from extraction.candidates import Message
from extraction.context import Context, Standing
from graph.claims import SourceKind
from graph.policy import Policy

START = datetime(2026, 3, 2, 9, tzinfo=UTC)


class Talk:
    """Messages a day apart, each read in the light of those before."""

    def __init__(self, *texts, policy=None):
        self.context, self.at = Context(policy=policy or Policy()), START
        for text in texts:
            self.say(text)

    def say(self, text, author="Ada Voss", later=timedelta(days=1)):
        self.at += later
        message = Message(text=text, kind=SourceKind.PERSON, author=author, stated_at=self.at)
        candidates = reader.read(message, self.context).candidates
        self.context = after(self.context, message, candidates)
        return candidates

    def reply(self, text):
        return self.say(text, "Bo Tamsin", timedelta(minutes=2))

    def holding(self):
        return [f.content for f in self.context.facts if f.standing == Standing.HOLDS]

    def check(self, text):
        return reader.read_statement(text, self.at, self.context)


def links(candidates):
    return {(c.subject.name, c.predicate, c.object.name) for c in candidates if c.object}


def slot(candidate):
    return Policy().slot(candidate.claim)
