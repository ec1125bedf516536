"""Finds the known attribute that a clause speaks of. Words find the slot, and never the value."""

from collections.abc import Iterator
from dataclasses import dataclass

from extraction.candidates import Mention, Value, ValueType
from extraction.claims.sides import are_opposed
from extraction.claims.slots import Slot, is_polar, slots_of
from extraction.entities.reading_state import ReadingState
from extraction.entities.topics import (
    CONTRASTS,
    GENERIC,
    MEASURES,
    SPECIAL,
    Topic,
    name_ideas,
    topic_in,
    weight,
)
from extraction.values import agrees, comparable
from extraction.values.amounts import Amount
from extraction.vocabulary.lexicon import concept
from graph.claims import EntityKind

ENOUGH = 1.4
"""The least score at which two wordings are taken for one attribute."""
_PERIODS = frozenset(map(concept, ("hour", "day", "week", "month", "quarter", "annual")))
_LIMIT, _TARGET = concept("limit"), concept("target")
_AIMS = frozenset(map(concept, ("target", "minimum", "capacity")))
_NEAR_IN_SIZE = 4


@dataclass(frozen=True, kw_only=True)
class Said:
    """A value as a clause gives it."""

    topic: Topic
    value: Value
    thing: Mention | None = None
    """The entity that the value names."""
    old: tuple[Value, ...] = ()
    """Values that it says are being replaced."""
    quoted: tuple[Value, ...] = ()
    news: bool = False


@dataclass(frozen=True, slots=True)
class Match:
    slot: Slot
    score: float
    shared: float
    """How much of the topic's own wording the slot has."""
    extra: dict[str, str]
    """Concepts said that the slot knows nothing of."""
    missing: dict[str, str]
    aliens: tuple[str, ...]
    """Names said that the slot knows nothing of."""


def matches(state: ReadingState, said: Said) -> list[Match]:
    """Every slot that the clause could speak of, the likeliest first."""
    found = (_Comparison(state, said, slot).match() for slot in _near(state, said))
    return sorted(filter(None, found), key=lambda match: -match.score)


def _near(state: ReadingState, said: Said) -> Iterator[Slot]:
    topic = said.topic
    words = topic.own_ideas.keys() | topic.named_ideas
    slots = slots_of(state)
    for i, slot in enumerate(reversed(slots)):
        first = slot.topic
        related = not (
            words.isdisjoint(first.own_ideas)
            and words.isdisjoint(first.named_ideas)
            and words.isdisjoint(first.around_ideas)
        )
        if not (related or (i < 30 and said.news) or slot.facts[1:]):
            continue
        if not is_polar(slot.value) and is_comparable(said.value, slot.value):
            yield slot


def is_comparable(said: Value, known: Value) -> bool:
    if comparable(said, known):
        return True
    # "30 seats" and "30 places" may count the same thing.
    new, old = Amount.of(said.key), Amount.of(known.key)
    return bool(new and old and all(map(is_count, (new, old))))


def is_count(amount: Amount) -> bool:
    return amount.type == ValueType.NUMBER and amount.unit not in ("second", "month")


class _Comparison:
    def __init__(self, state: ReadingState, said: Said, slot: Slot) -> None:
        self.state, self.said, self.slot, self.topic = state, said, slot, said.topic
        self.has_value = slot.with_value(said.value, said.thing) is not None
        self.has_old = any(slot.with_value(old) for old in said.old)
        self.mine = self.topic.own_ideas.keys() | self.topic.named_ideas

    def match(self) -> Match | None:
        names = self._names()
        tags = self._tags()
        if names is None or tags is None or self._contrasts():
            return None
        name_score, aliens = names
        shared, extra, missing = self._words()
        if self._is_of_other_section() or self._is_of_other_kind(shared, extra):
            return None
        narrow = self.topic.narrow_ideas
        if not self.has_old and self._is_other_attribute(name_score, shared, extra, missing):
            return None
        score = name_score + tags + shared + self._value()
        score -= sum(
            weight(i) * (1.6 if i in self.topic.key_ideas else 0.6 if i in narrow else 0.25)
            for i in extra
        )
        score -= sum(0.7 * weight(idea) for idea in missing)
        score += 0.8 * bool(narrow and narrow.keys() == self.slot.topic.narrow_ideas.keys())
        return Match(self.slot, score, shared, extra, missing, aliens)

    def _is_other_attribute(
        self, name_score: float, shared: float, extra: dict[str, str], missing: dict[str, str]
    ) -> bool:
        """By a measure of its own, as a special case, or by one telling word for another."""
        naming = extra.keys() & self.topic.key_ideas.keys()
        if naming & (MEASURES - {_LIMIT}):
            return True
        rival = not self.has_value
        if rival and naming & SPECIAL:
            return True
        if rival and self._misses_aim():
            return True
        if rival and not self.said.news and self._is_worded_apart(extra, missing):
            return True
        strong = any(idea in self.topic.narrow_ideas and weight(idea) == 1 for idea in extra)
        unnamed = name_score < 0 and bool(self.slot.topic.names) and not self.has_value
        return strong and (unnamed or any(weight(idea) == 1 for idea in missing))

    def _misses_aim(self) -> bool:
        """What is so is not what is aimed at or allowed: a response time is not its target."""
        aims = {_TARGET} if self.said.news else _AIMS
        known = aims & self.slot.topic.own_ideas.keys()
        spoken = self.topic.own_ideas.keys() | self.topic.around_ideas
        worded = any(weight(idea) == 1 for idea in self.topic.own_ideas)
        vague = not {"number", "figure"}.isdisjoint(self.topic.naming)
        return bool(known) and worded and not vague and known.isdisjoint(spoken)

    def _is_worded_apart(self, extra: dict[str, str], missing: dict[str, str]) -> bool:
        """With no sign of news, a "baby pool" is not the pool, nor an order the minimum order."""
        telling = {idea for idea in extra if weight(idea) == 1}
        if self.said.thing:
            telling |= extra.keys() & GENERIC  # The billing contact is not the contact.
        if not telling.isdisjoint(self.topic.narrow_ideas) or self._is_in_other_currency():
            return True
        key = self.slot.topic.key_ideas
        essential = {*list(key)[-1:], *MEASURES} & key.keys() & missing.keys()
        other = telling or self.topic.named_ideas - self.slot.named - self.slot.around
        return bool(other) and any(weight(idea) == 1 for idea in essential)

    def _is_in_other_currency(self) -> bool:
        new, old = Amount.of(self.said.value.key), Amount.of(self.slot.value.key)
        return bool(
            new and old and new.type == old.type == ValueType.MONEY and new.unit != old.unit
        )

    def _names(self) -> tuple[float, tuple[str, ...]] | None:
        """A score and the names that the slot knows nothing of, or None if one rules it out."""
        slot, home = self.slot, name_ideas(self.state.home.name)
        subject = name_ideas(self.state.linker.current(slot.subject).name)
        theirs = [n for n in map(name_ideas, slot.topic.names) if n != home]
        if slot.topic.names and not self.state.is_home(slot.subject):
            theirs[:1] = [subject]
        mine = [*map(name_ideas, self.topic.names), frozenset(self.topic.own_ideas)]
        absent = [name for name in theirs if not _is_among(name, mine)]
        hinted = name_ideas(slot.topic.hint) if slot.topic.hint else frozenset()
        known = slot.named.union(slot.words, slot.topic.section_ideas, hinted, subject)
        score, aliens = 1.5 * (len(absent) < len(theirs)), []
        for name in self.topic.names:
            words = name_ideas(name)
            strange = not words <= slot.around
            longer = any(
                own and own < words and not _numbered(words - own) for own in (*theirs, hinted)
            )
            if words == home and not (absent and strange and not self.topic.names[1:]):
                score = max(score, 1.5 * (slot.subject.id == self.state.home.id))
            elif any(_are_siblings(own, words) for own in absent):
                return None
            elif words <= known or longer:
                score = max(score, 1.5)
            elif absent or (hinted and hinted != home and strange) or self._is_rival(name, theirs):
                return None
            elif strange:
                aliens.append(name)
            else:
                score += 0.5
        score -= 0.5 * len(absent) + (1.0 if score else 2.2) * bool(aliens)
        return score + self._hint([name for name in (*theirs, hinted) if name], known), tuple(
            aliens
        )

    def _is_rival(self, name: str, theirs: list[frozenset[str]]) -> bool:
        alike = any(not own.isdisjoint(name_ideas(name)) for own in theirs)
        return alike if theirs else self._is_ours_not_theirs(name)

    def _hint(self, theirs: list[frozenset[str]], known: frozenset[str]) -> float:
        """A clause that names nobody is of what its message speaks of."""
        if self.topic.names or not self.topic.hint:
            return 0
        hint = name_ideas(self.topic.hint)
        if hint <= known:
            return 1.5
        if any(name <= self.topic.around_ideas for name in theirs):
            return 0.7
        ours = hint == name_ideas(self.state.home.name)
        return -self._foreign() if theirs and not ours and self.slot.around.isdisjoint(hint) else 0

    def _foreign(self) -> float:
        """A name that has attributes is likelier to own this one than a name in passing."""
        owners = {fact.subject.name for fact in self.state.facts}
        return 2.5 if self.topic.hint in owners or not self.said.news else 1.0

    def _is_ours_not_theirs(self, name: str) -> bool:
        """Whether the slot was said to be ours, and the name is a customer's or a supplier's."""
        state = self.state
        ours = self.slot.facts[0].wording.lower().startswith(("our ", "we "))
        ties = (
            state.links("customer_of", subject=firm) or state.links("uses", object=firm)
            for firm in state.linker.find(name)
        )
        return ours and name == self.topic.names[0] and any(ties)

    def _tags(self) -> float | None:
        mine, theirs = self.topic.tags, self.slot.topic.tags
        if not mine:
            return -0.6 if theirs else 0
        same = [
            any(agrees(Value(*tag), Value(*other)) for other in theirs)
            or concept(tag[0].lower()) in self.slot.around
            for tag in mine
        ]
        return 1.5 if all(same) else (None if theirs else -2.5)

    def _contrasts(self) -> bool:
        if self.has_old:
            return False
        if are_opposed(self.topic.sides, self.slot.sides(self.said.value)):
            return True
        mine, theirs = self.mine, self.slot.topic.own_ideas.keys() | self.slot.topic.named_ideas
        lines = [*CONTRASTS, _PERIODS] if self.said.value.type == ValueType.MONEY else CONTRASTS
        for line in lines:
            said, known = mine & line, theirs & line
            if said and known and not said & known:
                return True
        return False

    def _is_of_other_kind(self, shared: float, extra: dict[str, str]) -> bool:
        """Pallets do not replace people, nor a person a tool, unless the wording is plain."""
        said, state = self.said, self.state
        if self.has_old or self.has_value:
            return False
        if (said.value.type, self.slot.value.type) == (ValueType.DATE, ValueType.TIME):
            return not said.news  # One day's hours are not every day's.
        new, old = Amount.of(said.value.key), Amount.of(self.slot.value.key)
        if new and old and new.unit and old.unit and not comparable(said.value, self.slot.value):
            return shared < 1
        person = said.thing is not None and state.is_person(said.thing)
        tool = any(thing.kind == EntityKind.PRODUCT for thing in self.slot.facts[-1].about[:1])
        return person and tool and any(i in self.topic.key_ideas and weight(i) == 1 for i in extra)

    def _is_of_other_section(self) -> bool:
        own = self.slot.topic.section_ideas.keys()
        if not own:
            return False
        stated, said = self.slot.facts[0].stated_at, self.mine | self.topic.section_ideas.keys()
        sections = (
            topic_in(f.gist, f.predicate, "").section_ideas.keys()
            for f in self.state.facts
            if f.stated_at == stated and f.value
        )
        unlike = [
            other
            for other in sections
            if not (other - own - self.slot.words.keys()).isdisjoint(said)
        ]
        return any((own - other).isdisjoint(said) for other in unlike) or bool(
            self.topic.section and said.isdisjoint(own) and stated == self.state.message.stated_at
        )

    def _words(self) -> tuple[float, dict[str, str], dict[str, str]]:
        slot, first = self.slot, self.slot.topic
        shared, extra = 0.0, {}
        missing = {i: word for i, word in first.narrow_ideas.items() if i not in self.mine}
        for idea, word in self.topic.own_ideas.items():
            if idea in slot.words:
                shared += weight(idea) * (2 if idea in first.own_ideas else 1.4)
            elif idea in slot.named:
                continue
            elif idea in first.section_ideas:
                shared += 1.6 * max(weight(idea), 0.5)
            elif idea in slot.around and not self._names_another(idea):
                shared += 0.3 * weight(idea)
            else:
                extra[idea] = word
        for idea in missing.keys() & self.topic.around_ideas:
            shared += 0.7 * weight(idea)
            del missing[idea]
        return shared, extra, missing

    def _names_another(self, idea: str) -> bool:
        """Whether a word names another attribute that the slot's message gave."""
        stated = self.slot.facts[0].stated_at
        others = (
            topic_in(fact.gist, fact.predicate, "")
            for fact in self.state.facts
            if fact.stated_at == stated and fact.predicate != self.slot.predicate
            if fact.value and is_comparable(fact.value, self.slot.value)
        )
        telling = weight(idea) == 1 and idea in self.topic.narrow_ideas
        return telling and any(idea in other.narrow_ideas | other.section_ideas for other in others)

    def _value(self) -> float:
        said, slot = self.said, self.slot
        score = 1.3 * self.has_value + 4.0 * self.has_old
        score += 2.5 * any(slot.with_value(value) for value in said.quoted)
        new, old = Amount.of(said.value.key), Amount.of(slot.value.key)
        if new and old:
            counted = new.unit and old.unit and new.type == ValueType.NUMBER and is_count(new)
            score += (0.5 if new.unit == old.unit else -1.2) if counted else 0
            score += 0.4 * bool(new.per & old.per)
            low, high = sorted((abs(new.sizes[0]), abs(old.sizes[0])))
            score -= 1.0 * (high > low * _NEAR_IN_SIZE and new.unit in ("", old.unit))
        if said.news:
            latest = slot.facts[-1].stated_at
            previous = self.state.previous
            score += 1.2 + 0.6 * bool(previous and previous.stated_at == latest)
        return score


def _are_siblings(one: frozenset[str], other: frozenset[str]) -> bool:
    """ "Elm North" and "Elm Quay" share a word, and neither is short for the other."""
    return bool(one & other and one - other and other - one)


def _numbered(words: frozenset[str]) -> bool:
    return any(len(word) < 2 or any(c.isdigit() for c in word) for word in words)


def _is_among(name: frozenset[str], said: list[frozenset[str]]) -> bool:
    """Whether a name is said, by a name that holds it or is part of it, or in plain words."""
    *names, plain = said
    return any(name <= other or other <= name for other in names) or not name.isdisjoint(plain)
