"""What the rules will make of claims that have been read, but are not stored yet."""

from collections import defaultdict, deque
from dataclasses import replace
from functools import cache

from extraction.candidates import Candidate, Message
from extraction.context import KnownFact, Standing
from graph.claims import Assertion, Claim, Verdict
from graph.policy import Policy
from graph.rules import judge, resolve

_LAST = 8
"""Of each slot, so that a long batch on one thing costs no more for each message."""


class Sayings:
    def __init__(self, policy: Policy) -> None:
        self._policy, self._slot = policy, cache(policy.slot)
        self._by_slot: dict[str, deque[Assertion]] = defaultdict(lambda: deque(maxlen=_LAST))
        self._count = 0
        self._ended = cache(self._is_ended)

    def add(self, message: Message, candidate: Candidate) -> None:
        self._count += 1
        assertion = Assertion(
            id=f"{self._count:09}",
            claim=candidate.claim,
            stance=candidate.stance,
            kind=message.kind,
            author=message.author,
            system="",
            stated_at=message.stated_at,
            valid_from=candidate.valid_from,
            valid_to=candidate.valid_to,
        )
        self._by_slot[self._slot(candidate.claim)].append(assertion)

    def beside(self, claim: Claim) -> tuple[Assertion, ...]:
        """The last in its slot."""
        return tuple(self._by_slot.get(self._slot(claim), ()))

    def as_it_stands(self, fact: KnownFact) -> KnownFact:
        said = self.beside(fact.claim)
        if fact.standing != Standing.HOLDS or all(each.claim == fact.claim for each in said):
            return fact
        own = Assertion(
            id="",
            claim=fact.claim,
            kind=fact.kind,
            author=fact.author,
            system="",
            stated_at=fact.stated_at,
        )
        return replace(fact, standing=Standing.ENDED) if self._ended(own, said) else fact

    def _is_ended(self, own: Assertion, said: tuple[Assertion, ...]) -> bool:
        periods = resolve([own, *said], self._policy).periods
        now = max(each.stated_at for each in (own, *said))
        return judge([p for p in periods if p.claim == own.claim], now)[0] == Verdict.STALE
