"""The known attributes, each with its wordings and the values that it has had."""

from dataclasses import dataclass, field
from functools import cached_property

from extraction.candidates import Mention, Value, ValueType
from extraction.context import KnownFact, Standing
from extraction.entities.linking import core
from extraction.entities.reading_state import US, ReadingState
from extraction.entities.topics import Sides, Topic, topic_in
from extraction.values import agrees
from extraction.values.amounts import Amount
from extraction.values.finder import text_key
from extraction.vocabulary.lexicon import concept, word_list
from graph.policy import NOTE

_MONEY = frozenset(map(concept, word_list("money")))


@dataclass(eq=False)
class Slot:
    """One attribute of one subject, with every value that it has had."""

    subject: Mention
    predicate: str
    facts: list[KnownFact] = field(default_factory=list)

    @cached_property
    def topics(self) -> list[Topic]:
        name = "" if self.subject.id == US.id else self.subject.name
        return [topic_in(fact.gist, self.predicate, name) for fact in self.facts]

    @property
    def topic(self) -> Topic:
        """The first wording says what it is. Later ones only add ways to refer to it."""
        return self.topics[0]

    @cached_property
    def words(self) -> dict[str, str]:
        return {idea: word for topic in self.topics for idea, word in topic.own_ideas.items()}

    @cached_property
    def named(self) -> frozenset[str]:
        return frozenset().union(*(topic.named_ideas for topic in self.topics))

    @cached_property
    def around(self) -> frozenset[str]:
        return frozenset().union(*(topic.around_ideas for topic in self.topics))

    def sides(self, value: Value) -> Sides:
        """As the wording that gave this value has them, or else the first to take a side."""
        own = self.with_value(value)
        topics = [*self.topics[::-1], *([self.topics[self.facts.index(own)]] if own else [])]
        return tuple({axis: side for topic in topics for axis, side in topic.sides}.items())

    @property
    def holding(self) -> list[KnownFact]:
        return [fact for fact in self.facts if fact.standing == Standing.HOLDS]

    @property
    def value(self) -> Value:
        latest = (self.holding or self.facts)[-1].value
        assert latest
        return latest

    def with_value(self, value: Value, thing: Mention | None = None) -> KnownFact | None:
        """The fact that has this value: one that holds, if any does."""
        facts = [*reversed(self.holding), *reversed(self.facts)]
        if thing:
            return next((fact for fact in facts if is_valued(fact, thing)), None)
        exact = (fact for fact in facts if fact.value and fact.value.key == value.key)
        loose = (fact for fact in facts if fact.value and self._agrees(value, fact.value))
        found = [next(exact, None), next(loose, None)]
        return min(filter(None, found), key=lambda f: f.standing != Standing.HOLDS, default=None)

    def _agrees(self, said: Value, known: Value) -> bool:
        new, old = Amount.of(said.key), Amount.of(known.key)
        if not new or not old:
            # "Market day is Sunday" means on Sundays.
            weekly = said.key == f"weekly:{known.text[:3].lower()}" and known.text.isalpha()
            return weekly or agrees(said, known)
        # A rate may be carried by the attribute: a "day rate" of £650 is £650 a day.
        implied = {per for per in new.per if concept(per) in self.words.keys() | self.named}
        if not old.per & _PERIOD_NAMES:
            implied |= {per for per in new.per if concept(per) in self.around}
        if not old.per:
            # A ticket costs £9 a person, but a licence need not cost £900 a user.
            implied |= new.per & _APIECE
        priced = said.type == ValueType.MONEY and not _MONEY.isdisjoint(self.words)
        bare = not old.unit and new.sizes == old.sizes and (said.type == ValueType.NUMBER or priced)
        less = Amount(new.sizes, "" if bare else new.unit, new.per - (implied - old.per))
        return agrees(Value(said.text, less.key), known)


_PERIOD_NAMES = word_list("periods")
_APIECE = word_list("apiece")


def is_valued(fact: KnownFact, thing: Mention) -> bool:
    """Whether a fact's value is this entity, by whichever of its names."""
    if not fact.value or not fact.value.key.startswith("text:"):
        return False
    words = core(fact.value.text)
    if any(about.id == thing.id for about in fact.about):
        return any(set(words) <= set(core(name)) for name in (thing.name, *thing.aliases))
    return words == core(thing.name) and not any(core(m.name) == words for m in fact.about)


def slots_of(state: ReadingState) -> list[Slot]:
    slots: dict[tuple[str, str], Slot] = {}
    for fact in state.facts:
        if fact.value and fact.predicate != NOTE:
            key = (fact.subject.id, fact.predicate)
            if key not in slots:
                slots[key] = Slot(fact.subject, fact.predicate)
            slots[key].facts.append(fact)
    return list(slots.values())


def slot_of(state: ReadingState, fact: KnownFact) -> Slot:
    key = (fact.subject.id, fact.predicate)
    facts = [f for f in state.facts if f.value and (f.subject.id, f.predicate) == key]
    return Slot(fact.subject, fact.predicate, facts)


def is_polar(value: Value) -> bool:
    """A stored yes or no is rival to no name."""
    return value.key in (text_key("yes"), text_key("no"))
