"""Weighs a name that found no known slot against whoever fills each known place."""

from collections.abc import Iterator
from functools import cached_property

from extraction.candidates import Mention, ValueType
from extraction.changes.remarks import Remark, is_routine, topic_of_fact
from extraction.claims.purposes import CARRYING
from extraction.claims.slots import is_valued
from extraction.clauses.timing import word_before
from extraction.context import KnownFact
from extraction.entities.linking import core
from extraction.entities.reading_state import ReadingState
from extraction.text import english
from extraction.text.clauses import Clause
from extraction.text.phrases import phrases
from extraction.text.units import Class, Unit
from extraction.vocabulary.lexicon import event_words, listed
from graph.claims import EntityKind, Stance

_WORDED = (ValueType.NAME, ValueType.PLACE, ValueType.TEXT)
_MEANS = ("on", "to", "onto", "through", "via", "with", "in")
_ASIDE = ("from", "instead of", "off", "of", "for", "than")
_HELD = ("leads", "owns")
_ROLE_WORDS = {
    "leads": listed("relations", "leads", "roles") | event_words("charges"),
    "owns": listed("relations", "owns", "roles") | {"mine", "book", "portfolio"},
    "reports_to": listed("relations", "reports_to", "inverse_roles") | {"report"},
    "based_in": listed("relations", "based_in", "inverse_roles") | {"relocate", "transfer"},
    "part_of": listed("relations", "part_of", "inverse_roles") | {"part", "under"},
    "works_at": listed("relations", "works_at", "inverse_roles") | {"job"},
}


def rival_names(remark: Remark) -> Iterator[list["RivalName"]]:
    """For each stray name, the facts in which it may be taking another's place."""
    strays = _stray_names(remark)
    places = filter(_has_place, remark.backdrop.standing if strays else ())
    held = [(fact, old) for fact in places if (old := holder_of(fact))]
    for unit, new in strays:
        rivals = (RivalName(remark, unit, new, fact, old) for fact, old in held)
        yield [rival for rival in rivals if rival.is_plausible()]


def _has_place(fact: KnownFact) -> bool:
    """Whether it tells of a place that one fills at a time."""
    return fact.value.type in _WORDED if fact.value else fact.predicate in _ROLE_WORDS


def holder_of(fact: KnownFact) -> Mention | None:
    """Who or what fills the place that a fact tells of."""
    if fact.object:
        return fact.subject if fact.predicate in _HELD else fact.object
    return next((thing for thing in fact.about if is_valued(fact, thing)), None)


def _stray_names(remark: Remark) -> list[tuple[Unit, Mention]]:
    state, listed_ = remark.state, remark.state.context.policy.vocabulary
    sound = [
        c
        for c in remark.claims
        if remark.backdrop.is_placed(c)
        or (c.predicate in listed_ and c.predicate not in ("uses", "based_in"))
        or (c.predicate == "based_in" and state.is_person(c.subject))
    ]
    taken = {m.id for c in sound for m in (c.subject, c.object, *c.about) if m}
    slots = {(c.subject.id, c.predicate) for c in sound if c.value}
    facts = remark.backdrop.standing if slots else ()
    taken |= {m.id for f in facts if (f.subject.id, f.predicate) in slots for m in f.about}
    first = remark.units[0]
    found = {
        thing.id: (unit, thing)
        for unit in remark.units
        if unit.cls == Class.NAME or unit.word == "mine" or (unit.word == "me" and unit is first)
        for thing in unit.things
        if thing.id not in taken and not state.is_home(thing)
    }
    return list(found.values())


class RivalName:
    def __init__(
        self, remark: Remark, unit: Unit, new: Mention, fact: KnownFact, old: Mention
    ) -> None:
        self.remark, self.unit, self.new, self.fact, self.old = remark, unit, new, fact, old
        self.clause = remark.clause_of(unit)
        self.anchor = fact.object if fact.object and fact.predicate in _HELD else fact.subject
        self.near, self.ousted = self._nearness(), remark.closeness(old)
        self.fresh = new.id not in remark.state.directory.known

    def _nearness(self) -> int:
        """How surely the sentence is about the thing that has the place to fill."""
        remark, near = self.remark, self.remark.closeness(self.anchor)
        ours = self.fact.predicate == "based_in" and remark.state.is_home(self.anchor)
        if ours and remark.is_news and any(u.word in ("we", "our") for u in remark.units):
            return 2
        return near if near == 2 or remark.points_back else 0

    @cached_property
    def worded(self) -> float:
        """How far it speaks of the place itself: "boss", "venue"."""
        remark, fact = self.remark, self.fact
        if fact.value:
            return remark.shared(fact) + remark.echoed(fact) / 2
        return float(any(unit.lemma in _ROLE_WORDS[fact.predicate] for unit in remark.units))

    @cached_property
    def labelled(self) -> bool:
        """As "Bay C" is like "Bay A", and "Hooke 015" like "Darwin 204"."""
        new, old = core(self.new.name), core(self.old.name)
        numbered = new[-1].isdigit() and old[-1].isdigit()
        return self.fresh and bool(new[1:] and old[1:]) and (numbered or new[0] == old[0])

    @cached_property
    def instead(self) -> bool:
        """Whether the words put it in somebody's place."""
        remark, clause, unit = self.remark, self.clause, self.unit
        if "succession" in remark.cues or any(c.says("instead") for c in remark.clauses):
            return True
        if unit.word == "me":
            return bool(remark.state.asked)
        pointed = remark.is_news and _points_to(clause, unit)
        return bool(self.ousted) and (pointed or _goes_between(clause, self.old, unit))

    @property
    def score(self) -> float:
        wording = 2 * min(self.worded, 1.5) + 2 * self.labelled + self.instead
        return self.near + self.ousted + wording

    def is_plausible(self) -> bool:
        remark, fact = self.remark, self.fact
        if not self._is_touched() or self.new.id in (self.old.id, self.anchor.id):
            return False
        if remark.is_of_another(fact) or not could_replace(remark.state, self.new, fact, self.old):
            return False
        together = self.fresh and self.near == 2 and self.ousted and not remark.state.previous
        if together and (fact.value or fact.predicate in _HELD) and not remark.is_passing:
            return True  # The place, its holder and a newcomer, all in one message.
        if remark.is_unusual or self.instead or self.unit.word == "mine":
            least = 2 if self.fresh or remark.is_news else 3
            return self.score >= least or bool(self.near and remark.is_news)
        stating = bool(fact.value) and self.clause.body[0].tag in ("VBZ", "VBP")
        owned = self.near == 2 or (not self.near and not topic_of_fact(fact).names)
        return stating and owned and self.fresh and self.worded >= 1

    def _is_touched(self) -> bool:
        if self.remark.is_passing and not (self.worded or self.instead):
            return False
        if self.fact.value:
            return bool(self.near or self.ousted or self.worded)
        succeeds = self.instead and self.ousted and self.fact.predicate in _HELD
        return bool(self.near or succeeds or (self.ousted == 2 and self.worded))

    def is_sure(self) -> bool:
        """Whether the signs are enough to take it for the change itself."""
        remark, clause, unit = self.remark, self.clause, self.unit
        if clause.negated or "addition" in remark.cues or not _is_central(clause, unit):
            return False
        if word_before(clause, unit) in _ASIDE and not _goes_between(clause, self.old, unit):
            return False
        if not (self.near or self.worded) and _takes_another_thing(clause):
            return False
        news = remark.is_news and (bool(self.fact.value) or not is_routine(clause))
        relabelled = self.labelled and remark.is_unusual
        return (news or relabelled or self.instead or unit.word == "mine") and self._is_identified()

    def _is_identified(self) -> bool:
        if self.near and (self.worded >= 1 or self.labelled or self.unit.word == "me"):
            return True
        if self.ousted and (self.instead or self.worded >= 1):
            return True
        ownerless = bool(self.fact.value) and not topic_of_fact(self.fact).names
        means = word_before(self.clause, self.unit) in _MEANS
        return ownerless and means and self.remark.covers(self.fact)


def _goes_between(clause: Clause, old: Mention, new: Unit) -> bool:
    """ "From Elm to Oak", "Elm for Oak"."""
    i = clause.sentence.index(new) if new in clause.sentence else 0
    before = [unit for unit in clause.sentence[:i] if unit.cls != Class.DET][-3:]
    if len(before) < 3 or all(thing.id != old.id for thing in before[1].things):
        return False
    if any(act.verb.lemma in CARRYING for act in clause.acts):
        return False
    swapped = before[0].lemma in ("swap", "trade", "leave") and before[2].word == "for"
    return swapped or (before[0].word, before[2].word) == ("from", "to")


def _takes_another_thing(clause: Clause) -> bool:
    """As in "took over the meeting"."""
    taken = [phrase for phrase in phrases(clause.body)[:1] if phrase.preps == ("over",)]
    return any(phrase.nouns and not phrase.names for phrase in taken)


def _points_to(clause: Clause, unit: Unit) -> bool:
    """As "that's Ada now" does."""
    vague = len(clause.subject) == 1 and clause.subject[0].word in ("that", "it")
    return vague and clause.body[0].lemma == "be" and clause.body[1:2] == [unit]


def _is_central(clause: Clause, unit: Unit) -> bool:
    """Whether a name stands for itself, and does not only describe: "the Elm invoice"."""
    phrase = next((p for p in (*clause.subjects, *phrases(clause.body)) if unit in p.units), None)
    holds = clause.stance != Stance.HOLDS and phrase is not None and phrase.possessor is unit
    return phrase is not None and (phrase.head is unit or (holds and bool(phrase.preps)))


def could_replace(state: ReadingState, new: Mention, fact: KnownFact, old: Mention) -> bool:
    kind, fresh = state.kind(new), new.id not in state.directory.known
    if state.is_surely_person(old):
        return kind == EntityKind.PERSON or (fresh and kind == EntityKind.THING)
    if state.is_surely_person(new) or (kind, old.kind) == (EntityKind.PERSON, EntityKind.PRODUCT):
        return state.is_person(old)
    town = kind == EntityKind.PLACE or (fresh and english.sounds_like(new.name)[0] == "PLACE")
    if fact.predicate == "based_in":
        unheard_of = fresh and " " not in new.name and kind != EntityKind.PRODUCT
        return town or (unheard_of and not english.is_given_name(new.name.lower()))
    if fact.predicate == "works_at":
        outside = fresh or bool(state.links("works_at", object=new))
        return outside and kind in (EntityKind.ORGANISATION, EntityKind.THING) and not town
    return fresh or kind == state.kind(old)
