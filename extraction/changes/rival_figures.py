"""Weighs a figure that found no known slot against each known figure."""

from collections.abc import Iterable, Iterator

from extraction.candidates import Value
from extraction.changes.remarks import Remark, is_routine, topic_of_fact
from extraction.claims.matching import is_comparable
from extraction.claims.sides import are_opposed
from extraction.claims.slots import is_polar
from extraction.claims.wording import topic_of
from extraction.clauses.timing import is_timing, looks_back, word_before
from extraction.context import KnownFact
from extraction.entities.topics import CONTRASTS, MEASURES, SPECIAL, Topic, weight
from extraction.text.clauses import Clause
from extraction.text.units import Unit
from extraction.values import agrees
from extraction.values.amounts import Amount
from extraction.vocabulary.lexicon import concept

_NEAR_IN_SIZE = 4
_MEASURES = MEASURES - {concept("limit")}
_REPLACED = ("from", "instead of", "than", "by", "not")


def rival_figures(remark: Remark) -> Iterator[list["RivalFigure"]]:
    """For each stray figure, the facts that it may be meant for."""
    for unit in stray_figures(remark):
        assert unit.value
        facts = [fact for fact in remark.backdrop.standing if _differs(unit.value, fact.value)]
        if facts := [fact for fact in facts if not remark.is_of_another(fact)]:
            said = topic_of(remark.state, remark.clause_of(unit), [unit])
            rivals = (RivalFigure(remark, unit, said, fact) for fact in facts)
            yield [rival for rival in rivals if rival.is_plausible()]


def _differs(new: Value, old: Value | None) -> bool:
    return bool(old and not is_polar(old) and is_comparable(new, old) and not agrees(new, old))


def stray_figures(remark: Remark) -> list[Unit]:
    placed = [c.value for c in remark.claims if c.value and remark.backdrop.is_placed(c)]
    return [
        unit
        for clause in remark.clauses
        if not looks_back(clause)
        for unit in clause.units
        if unit.value
        and not (unit.is_date and is_timing(clause, unit))
        and not (clause.understood and word_before(clause, unit) in _REPLACED)
        and not any(unit.text == v.text or agrees(unit.value, v) for v in placed)
    ]


class RivalFigure:
    def __init__(self, remark: Remark, unit: Unit, said: Topic, fact: KnownFact) -> None:
        assert unit.value and fact.value
        self.remark, self.unit, self.said, self.fact = remark, unit, said, fact
        self.new, self.old, self.clause = unit.value, fact.value, remark.clause_of(unit)
        self.known = known = topic_of_fact(fact)
        self.moved = word_before(self.clause, unit) == "to"
        self.quoted = remark.backdrop.quotes(fact.value.text)
        self.near = remark.closeness(fact.subject, leaning=True)
        self.shared, self.echoed = remark.shared(fact), remark.echoed(fact)
        self.covered = remark.covers(fact)
        self.like = (self.moved or self.covered) if unit.is_date else is_like(self.new, self.old)
        self.familiar = known.own_ideas.keys() | known.around_ideas | known.named_ideas
        # Whether it has a telling word that the attribute has not, and the other way round.
        self.strange = _any_telling(said.narrow_ideas.keys() - self.familiar)
        self.lacking = _any_telling(known.narrow_ideas.keys() - remark.words)
        wording = 2 * self.shared + self.echoed - self.strange
        self.score = self.near + wording + 2 * self.quoted + self.like

    def is_plausible(self) -> bool:
        """The less the sentence sounds like news, the more it takes."""
        worded = self.quoted or self.covered or self.shared + self.echoed >= 1
        if not (worded or (self.like and self.new.type == self.old.type)):
            return False
        if not self.quoted and is_other_attribute(self.said, self.known):
            return False
        if self.remark.is_news:
            return self.score >= (1 if self.like else 2)
        if self.remark.is_unusual:
            return self.score >= (4 if self.unit.is_date else 2 if self.like else 3)
        return self.like and (self._disagrees() or self._mends())

    def _disagrees(self) -> bool:
        """Two people may simply state different figures, in different words."""
        first, verbs = self.clause.body[0], [act.verb for act in self.clause.acts]
        perfect = first.lemma == "have" and first not in verbs
        stating = first.tag in ("VBZ", "VBP") and not perfect and all(v.tag != "VBG" for v in verbs)
        alike = self.score >= 3 or (self.covered and not self.strange)
        return stating and alike and not (self.strange and self.lacking)

    def _mends(self) -> bool:
        """Chat mends a figure by sending only the right one."""
        return bool(self.near and self.remark.state.previous and not self.remark.units[1:])

    def is_sure(self) -> bool:
        """Whether the signs are enough to take it for the change itself."""
        remark, pointed = self.remark, self.quoted or self.moved
        told = remark.is_news or (remark.is_unusual and pointed)
        everyday = is_routine(self.clause) and not pointed and self.shared < 1
        given = self.like and self.unit.used and not self.clause.negated
        return told and given and not everyday and self.score >= 2 and self._is_identified()

    def _is_identified(self) -> bool:
        if self.quoted or (self.shared >= 1 and not self.lacking):
            return True
        bare = not _any_telling(self.said.own_ideas.keys() - self.familiar)
        if self.near and (bare or (self.moved and (not self.strange or _is_pronoun(self.clause)))):
            return True
        familiar = self.said.narrow_ideas.keys() & self.familiar
        return not self.strange and sum(map(weight, familiar)) >= 2


def _any_telling(ideas: Iterable[str]) -> bool:
    return any(weight(idea) == 1 for idea in ideas)


def _is_pronoun(clause: Clause) -> bool:
    """Whether the thing changed was written as "it", whatever that was then taken to mean."""
    spelled_out = (unit.end - unit.start != len(unit.text) for unit in clause.units if unit.text)
    return clause.says("it", "that") or any(spelled_out)


def is_other_attribute(said: Topic, known: Topic) -> bool:
    """By a measure, a contrast or a period: a deposit is no budget, and Q1 is not Q2."""
    if are_opposed(said.sides, known.sides, checking=False):
        return True
    mine, theirs = said.own_ideas.keys(), known.own_ideas.keys()
    measures = said.key_ideas.keys() & (_MEASURES | SPECIAL)
    if measures and measures.isdisjoint(theirs | known.around_ideas):
        return True
    if said.tags and known.tags and set(said.tags).isdisjoint(known.tags):
        return True
    return any(mine & line and theirs & line and not mine & theirs & line for line in CONTRASTS)


def is_like(one: Value, other: Value) -> bool:
    """In the same unit and at the same rate, as far as either says, and of a similar size."""
    new, old = Amount.of(one.key), Amount.of(other.key)
    if not new or not old:
        return one.type == other.type
    low, high = sorted((abs(new.sizes[0]), abs(old.sizes[0])))
    rates = not new.per or not old.per or bool(new.per & old.per)
    return new.unit in ("", old.unit) and rates and high <= low * _NEAR_IN_SIZE
