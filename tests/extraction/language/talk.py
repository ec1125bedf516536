"""A conversation with the reader, with the real models and no database."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from extraction import reader
from extraction.candidates import Message
from extraction.context import RECENT_MESSAGES, Context, Standing, expected_fact
from graph.claims import SourceKind
from graph.policy import Policy
from memory.reading.sayings import Sayings

START = datetime(2026, 3, 2, 9, tzinfo=UTC)


class Talk:
    """Messages a day apart, each read in the light of those before."""

    def __init__(self, *texts, policy=None):
        self.context, self.at = Context(policy=policy or Policy()), START
        self._sayings = Sayings(self.context.policy)
        for text in texts:
            self.say(text)

    def say(self, text, author="Ada Voss", later=timedelta(days=1)):
        self.at += later
        message = Message(text=text, kind=SourceKind.PERSON, author=author, stated_at=self.at)
        candidates = reader.read(message, self.context).candidates
        self._learn(message, [c for c in candidates if not c.doubt])
        return candidates

    def _learn(self, message, sure):
        entities = {mention.id: mention for mention in self.context.entities}
        facts = {fact.claim: fact for fact in self.context.facts}
        for candidate in sure:
            for mention in filter(None, (candidate.subject, candidate.object, *candidate.about)):
                entities.setdefault(mention.id, replace(mention, known_id=mention.id))
            facts.pop(candidate.claim, None)
            facts[candidate.claim] = expected_fact(message, candidate)
            self._sayings.add(message, candidate)
        self.context = replace(
            self.context,
            entities=tuple(entities.values()),
            facts=tuple(map(self._sayings.as_it_stands, facts.values())),
            earlier=(*self.context.earlier, message)[-RECENT_MESSAGES:],
        )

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
