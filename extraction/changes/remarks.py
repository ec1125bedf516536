"""What a sentence touches, judged by its names, words and tense alone, whether or not it was read.

Ways to tell of a change have no end, but everyday doings are few. So the vocabulary lists what is
harmless, and anything else that has happened counts as a possible change.
"""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import groupby

from extraction.candidates import Candidate, Mention
from extraction.clauses.small_talk import is_chatty, is_small_talk
from extraction.clauses.timing import start_in
from extraction.context import KnownFact, Standing
from extraction.entities.linking import core
from extraction.entities.reading_state import ReadingState
from extraction.entities.topics import Topic, ideas, topic_in, weight
from extraction.text import english
from extraction.text.clauses import Clause
from extraction.text.units import Class, Unit
from extraction.vocabulary.lexicon import CUES, listed
from graph.claims import Stance, name_key

_ROUTINE = listed("cues", "routine") | listed("cues", "reporting")
_DISTURBING = ("affect", "touch", "change", "leave", "anywhere", "quit", "budge")
_SPEAKERS = ("i", "me", "my", "we", "us", "our", "you", "your")
_POINTERS = frozenset({"it", "that", "they", "them", "their", "he", "she", "him", "her", "there"})


class Backdrop:
    """The whole message with what it quotes and, in a conversation, the message before."""

    def __init__(self, state: ReadingState) -> None:
        self.state = state
        self.text = f" {name_key(state.message.text)} "
        if state.previous and not _stands_alone(state):
            self.text += f"{name_key(state.previous.text)} "
        self.spelled = frozenset(self.text.split())
        self._mentioned: dict[str, bool] = {}

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(ideas(self.spelled))

    @cached_property
    def known_slots(self) -> set[object]:
        return {self.state.context.policy.slot(fact.claim) for fact in self.state.context.facts}

    @cached_property
    def standing(self) -> list[KnownFact]:
        """What held before the message, the latest first."""
        now = self.state.message.stated_at
        facts = reversed(self.state.context.facts)
        return [f for f in facts if f.standing == Standing.HOLDS and f.stated_at < now]

    @cached_property
    def owners(self) -> set[str]:
        """The entities that have attributes."""
        return {fact.subject.id for fact in self.standing if fact.value}

    def is_placed(self, candidate: Candidate) -> bool:
        slot = self.state.context.policy.slot(candidate.claim)
        return not candidate.doubt and slot in self.known_slots

    def is_explained(self) -> bool:
        return any(c.stance != Stance.HOLDS and self.is_placed(c) for c in self.state.candidates)

    def is_untouched(self, fact: KnownFact) -> bool:
        """Whether the message has no claim that competes with it or repeats it."""
        slot = self.state.context.policy.slot
        alike = (c for c in self.state.candidates if c.predicate == fact.predicate)
        return all(slot(candidate.claim) != slot(fact.claim) for candidate in alike)

    def quotes(self, written: str) -> bool:
        return f" {_key(written)} " in self.text

    def mentions(self, thing: Mention) -> bool:
        """In any letter case. A first word will do, unless a namesake is there in full."""
        if thing.id not in self._mentioned:
            first = core(thing.name)[0]
            self._mentioned[thing.id] = self._in_full(thing) or (
                first in self.spelled
                and (self.state.is_person(thing) or not english.is_ordinary(first))
                and not any(map(self._in_full, self.state.directory.with_word(first)))
            )
        return self._mentioned[thing.id]

    def _in_full(self, thing: Mention) -> bool:
        return any(self.spelled.issuperset(core(name)) for name in (thing.name, *thing.aliases))


def _stands_alone(state: ReadingState) -> bool:
    """Whether a message opens by naming its own subject, and has no pronoun left to explain."""
    subject = state.clauses[0].subject if state.clauses else []
    own = any(unit.cls in (Class.NAME, Class.NOUN) for unit in subject)
    named: set[str] = set()
    for unit in (unit for sentence in state.sentences[:3] for unit in sentence):
        if unit.word in _POINTERS and not any(thing.id in named for thing in unit.things):
            return False
        named.update(thing.id for thing in unit.things if unit.cls == Class.NAME)
    figure = any(unit.value for sentence in state.sentences[:3] for unit in sentence)
    return own or (
        bool(subject) and not figure and "?" not in (state.previous or state.message).text
    )


_key = lru_cache(20_000)(name_key)


def topic_of_fact(fact: KnownFact) -> Topic:
    return topic_in(fact.gist, fact.predicate, "")


class Remark:
    """The asserted clauses of one sentence."""

    def __init__(self, backdrop: Backdrop, clauses: list[Clause]) -> None:
        self.backdrop, self.state, self.clauses = backdrop, backdrop.state, clauses
        self.units = [unit for clause in clauses for unit in (*clause.lead, *clause.units)]
        self.things = {t.id: t for u in self.units if u.word not in _SPEAKERS for t in u.things}

    @cached_property
    def words(self) -> frozenset[str]:
        plain = (u for u in self.units if u.cls in (Class.NOUN, Class.ADJ, Class.VERB))
        return frozenset(ideas(word for unit in plain for word in (unit.word, unit.lemma)))

    @cached_property
    def spelled(self) -> str:
        return f" {name_key(' '.join(unit.text for unit in self.units))} "

    @cached_property
    def cues(self) -> set[str]:
        return {cue for _, _, cue in CUES.within(self.clauses[0].sentence)}

    @cached_property
    def is_news(self) -> bool:
        """Whether it says that something is different."""
        return any(tells_news(self.state, clause) for clause in self.clauses)

    @cached_property
    def is_unusual(self) -> bool:
        """Whether it is news, or tells of some event that is no everyday one."""
        event = not self.is_passing and any(map(is_unusual, self.clauses))
        return event or self.is_news or "parting" in self.cues

    @property
    def is_passing(self) -> bool:
        return "passing" in self.cues and "parting" not in self.cues

    def leftover(self) -> "Remark | None":
        """The clauses of which no sense was made."""
        clauses = [clause for clause in self.clauses if not clause.understood]
        return Remark(self.backdrop, clauses) if clauses else None

    @cached_property
    def points_back(self) -> bool:
        """Whether it leans on what went before for what it is about."""
        return not self.things or any(unit.word in _POINTERS for unit in self.units)

    @property
    def claims(self) -> list[Candidate]:
        span = self.clauses[0].span
        return [c for c in self.state.candidates if c.span == span and not c.doubt]

    def accounted(self) -> set[str]:
        """The entities in a claim that is of a known slot, or is a listed relationship."""
        listed_ = self.state.context.policy.vocabulary
        sound = (
            c
            for c in self.claims
            if self.backdrop.is_placed(c) or (c.object and c.predicate in listed_)
        )
        return {m.id for c in sound for m in (c.subject, c.object, *c.about) if m}

    def says(self, written: str) -> bool:
        return f" {_key(written)} " in self.spelled

    def names(self, thing: Mention) -> bool:
        return thing.id in self.things or self.says(thing.name)

    def closeness(self, thing: Mention, leaning: bool = False) -> int:
        """2 if the sentence names it, 1 if only what is around the sentence does, else 0.

        Once the message's news is understood, its vaguer sentences are taken to lead up to that.
        A figure is `leaning` all the same: it must be of something.
        """
        if self.names(thing):
            return 2
        if self.state.is_home(thing):
            return 0
        return int(self.backdrop.mentions(thing) and (leaning or not self.backdrop.is_explained()))

    def shared(self, fact: KnownFact) -> float:
        """How much of an attribute's wording it has."""
        return sum(map(weight, topic_of_fact(fact).own_ideas.keys() & self.words))

    def covers(self, fact: KnownFact) -> bool:
        """Whether it has all the words that name an attribute, however common they are."""
        naming = topic_of_fact(fact).narrow_ideas.keys()
        return bool(naming) and naming <= self.words

    def echoed(self, fact: KnownFact) -> float:
        """How much more of that wording is around it."""
        rest = topic_of_fact(fact).own_ideas.keys() - self.words
        return sum(map(weight, rest & self.backdrop.words))

    def is_of_another(self, fact: KnownFact) -> bool:
        """Whether it names some other thing that has attributes, and not this fact's subject."""
        state, topic = self.state, topic_of_fact(fact)
        if self.names(fact.subject) or any(map(self.says, topic.names)):
            return False
        named = (t for u in self.units if u.cls == Class.NAME for t in u.things)
        owners = self.backdrop.owners | self._strangers_to(fact)
        others = [t for t in named if t.id in owners and not state.is_home(t)]
        return bool(topic.names) and not state.is_home(fact.subject) and bool(others)

    def _strangers_to(self, fact: KnownFact) -> set[str]:
        """Those that it gives an attribute, and that have nothing to do with the fact's subject."""
        given = [claim for claim in self.claims if claim.value]
        if not given or self.backdrop.mentions(fact.subject):
            return {claim.subject.id for claim in given if claim.predicate == fact.predicate}
        ties = ({f.subject, f.object, *f.about} for f in self.backdrop.standing)
        tied = {thing.id for tie in ties if fact.subject in tie for thing in tie if thing}
        return {
            c.subject.id for c in given if c.predicate == fact.predicate or c.subject.id not in tied
        }

    def clause_of(self, unit: Unit) -> Clause:
        return next(c for c in self.clauses if unit in c.lead or unit in c.units)


def remarks_in(state: ReadingState) -> Iterator[Remark]:
    backdrop = Backdrop(state)
    for _, clauses in groupby(state.clauses, lambda clause: id(clause.sentence)):
        if telling := [c for c in clauses if not _is_harmless(state, c)]:
            yield Remark(backdrop, telling)


def _is_harmless(state: ReadingState, clause: Clause) -> bool:
    if not (clause.asserted or clause.tentative) or _reassures(clause):
        return True
    own = clause.says("mine") or "parting" in clause.cues or clause.units[0].word == "me"
    named = any(unit.cls == Class.NAME or unit.value for unit in clause.units)
    idle = is_chatty(state) and (not named or is_small_talk(state, clause))
    return not own and idle


def _reassures(clause: Clause) -> bool:
    """ "Elm stays as it is", "the date hasn't moved"."""
    if clause.says("no longer", "anymore", "instead") or "parting" in clause.cues:
        return False
    touched = "change_verbs" in clause.cues or any(u.lemma in _DISTURBING for u in clause.body)
    steady = "unchanged" in clause.cues and not (clause.negated or "change_verbs" in clause.cues)
    steady = steady and not clause.says("now")
    figure = any(unit.value and not unit.is_date for unit in clause.units)
    return (clause.negated and touched) or (steady and not figure)


def tells_news(state: ReadingState, clause: Clause) -> bool:
    return (
        clause.stance != Stance.HOLDS
        or ("upheaval" in clause.cues and clause.says("to", "from") and clause.says("is", "was"))
        or ("stops" in clause.cues and len(clause.acts) > 1)
        or clause.says("now", "instead", "no longer", "anymore", "permanently")
        or (any(unit.is_date for unit in clause.sentence) and start_in(state, clause) is not None)
    )


def is_routine(clause: Clause) -> bool:
    return bool(clause.acts) and clause.acts[-1].verb.lemma in _ROUTINE


def is_unusual(clause: Clause) -> bool:
    """Whether something has happened, is happening or will, and it is no everyday thing."""
    verbs = [unit for unit in clause.body if unit.cls == Class.VERB and unit.text]
    if not verbs or not clause.acts:
        return False
    act = clause.acts[-1]
    if clause.negated and any(earlier.verb.lemma in ("let", "allow") for earlier in clause.acts):
        return True
    aided = bool(verbs[1:]) and act.verb.tag in ("VBN", "VBD", "VBG")
    over = act.verb.lemma == "be" and any(u.word in ("off", "out", "over") for u in act.rest[:2])
    happens = verbs[0].tag in ("VBD", "VBN") or verbs[0].word == "will" or aided or over
    if act.verb.lemma == "be" and not over:
        return clause.negated
    turned = any(unit.word in ("off", "out", "away", "elsewhere", "down") for unit in act.rest)
    return (happens or clause.negated) and (turned or not is_routine(clause))
