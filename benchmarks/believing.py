"""Carries a context from one message to the next, for reading without a database."""

from dataclasses import replace

from extraction.candidates import Candidate, Message
from extraction.context import RECENT_MESSAGES, Context, KnownFact, Standing, expected_fact
from graph.policy import Policy


def after(context: Context, message: Message, candidates: tuple[Candidate, ...]) -> Context:
    """The context for the next message, if every sure candidate is believed."""
    entities = {mention.id: mention for mention in context.entities}
    facts = list(context.facts)
    for candidate in (c for c in candidates if not c.doubt):
        for mention in filter(None, (candidate.subject, candidate.object, *candidate.about)):
            entities.setdefault(mention.id, replace(mention, known_id=mention.id))
        fact = expected_fact(message, candidate)
        facts = [_beside(old, fact, context.policy) for old in facts if old.claim != fact.claim]
        facts.append(fact)
    return replace(
        context,
        entities=tuple(entities.values()),
        facts=tuple(facts),
        earlier=(*context.earlier, message)[-RECENT_MESSAGES:],
    )


def _beside(old: KnownFact, new: KnownFact, policy: Policy) -> KnownFact:
    displaced = (
        old.predicate == new.predicate
        and old.standing == new.standing == Standing.HOLDS
        and policy.slot(old.claim) == policy.slot(new.claim)
    )
    return replace(old, standing=Standing.ENDED) if displaced else old
