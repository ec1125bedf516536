"""What the earlier messages of a batch have said, which the later are read by."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from extraction.candidates import Candidate, Mention, Message
from extraction.context import Context, KnownFact, expected_fact
from graph.claims import Claim, name_key
from graph.policy import Policy
from memory.reading.context_lookup import (
    LATEST,
    LIKE_NAMES,
    LIKE_WORDS,
    MOST_ENTITIES,
    PER_ENTITY,
    SMALL_WORKSPACE,
    Bearing,
)
from memory.reading.sayings import Sayings
from memory.recall.words import terms_in

_PER_TERM = 50


class BatchContext:
    """Selects as the store would, so that a message costs the same however long its batch is."""

    def __init__(self, policy: Policy) -> None:
        self._sayings = Sayings(policy)
        self._facts: list[KnownFact] = []
        self._place: dict[Claim, int] = {}
        """Of each claim's last saying."""
        self._as_subject: dict[str, list[int]] = defaultdict(list)
        self._as_other: dict[str, list[int]] = defaultdict(list)
        self._by_term: dict[str, list[int]] = defaultdict(list)
        self._entities: dict[str, Mention] = {}
        self._by_name: dict[str, dict[str, None]] = defaultdict(dict)
        self._by_word: dict[str, dict[str, None]] = defaultdict(dict)

    def learn(self, message: Message, candidates: Iterable[Candidate]) -> None:
        """A doubtful candidate waits in the inbox, where no later message would see it."""
        for candidate in (c for c in candidates if not c.doubt):
            fact = expected_fact(message, candidate)
            if not self._confirms(fact):
                self._file(fact)
            self._sayings.add(message, candidate)

    def _confirms(self, fact: KnownFact) -> bool:
        """A memory keeps the words that first stated it."""
        place = self._place.get(fact.claim)
        if place is None:
            return False
        return self._sayings.as_it_stands(self._facts[place]).standing == fact.standing

    def _file(self, fact: KnownFact) -> None:
        place = self._place[fact.claim] = len(self._facts)
        self._facts.append(fact)
        self._as_subject[self._enter(fact.subject)].append(place)
        for other in filter(None, (fact.object, *fact.about)):
            self._as_other[self._enter(other)].append(place)
        for term in terms_in(f"{fact.content} {fact.wording}"):
            self._by_term[term].append(place)

    def _enter(self, mention: Mention) -> str:
        id_ = mention.id
        self._entities[id_] = replace(mention, known_id=id_)
        for key in map(name_key, (mention.name, *mention.aliases, *mention.identifiers)):
            self._by_name[key][id_] = None
            for word in key.split():
                self._by_word[word][id_] = None
        return id_

    def over(self, stored: Context, bearing: Bearing, *, whole: bool) -> Context:
        """The stored context as it will be. With `whole`, that has all of a small workspace."""
        if not self._facts:
            return stored
        named = self._named(bearing)
        if whole and len(self._place) <= SMALL_WORKSPACE:
            places = set(self._place.values())
        else:
            places = self._bearing_on(bearing, [*named, *bearing.named])
        # A stored fact that has been restated or displaced must not be shown without its sequel.
        places.update(place for fact in stored.facts for place in self._sequels(fact))
        fresh = [self._facts[p] for p in sorted(places) if self._place[self._facts[p].claim] == p]
        kept = [fact for fact in stored.facts if fact.claim not in self._place]
        named += (m.id for f in fresh for m in (f.subject, f.object, *f.about) if m)
        entities = {mention.id: mention for mention in stored.entities}
        return replace(
            stored,
            entities=tuple((entities | {id_: self._entities[id_] for id_ in named}).values()),
            facts=tuple(map(self._sayings.as_it_stands, (*kept, *fresh))),
        )

    def _named(self, bearing: Bearing) -> list[str]:
        named = [id_ for key in bearing.said.phrases for id_ in self._by_name.get(key, ())]
        for piece in bearing.search_terms.loose:
            named += islice(reversed(self._by_word.get(piece[-1], {})), LIKE_NAMES)
        return list(dict.fromkeys(named))[:MOST_ENTITIES]

    def _bearing_on(self, bearing: Bearing, named: list[str]) -> set[int]:
        places = set(range(len(self._facts))[-LATEST:])
        for id_ in named:
            places.update(self._as_subject.get(id_, [])[-PER_ENTITY:])
            places.update(self._as_other.get(id_, [])[-PER_ENTITY // 2 :])
        terms = dict.fromkeys(bearing.search_terms.words.values())
        shared = Counter(p for term in terms for p in self._by_term.get(term, [])[-_PER_TERM:])
        return places | set(sorted(shared, key=lambda p: (shared[p], p))[-LIKE_WORDS:])

    def _sequels(self, fact: KnownFact) -> Iterator[int]:
        for claim in (fact.claim, *(said.claim for said in self._sayings.beside(fact.claim))):
            if claim in self._place:
                yield self._place[claim]
