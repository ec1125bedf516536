"""Matches each verb of a clause against the wordings in the vocabulary."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from extraction.candidates import Mention
from extraction.entities.reading_state import ReadingState
from extraction.text import english
from extraction.text.clauses import Clause, Form
from extraction.text.phrases import Act, Phrase, phrases
from extraction.text.units import Class, Unit, made_up
from extraction.vocabulary.lexicon import Phrasebook, entries, table, word_list
from graph.claims import Stance
from graph.policy import Predicate

_STANCES = {"holds": Stance.HOLDS, "begins": Stance.CHANGES, "ends": Stance.ENDS}
_EVENTS = ("replaces", "switches", "swaps", "hands", "severs", "lapses", "departs", "returns")
_UNSPOKEN = (Class.ADV, Class.NEG, Class.DET, Class.POSS, Class.FILLER)
_PARTICLES = ("over", "up", "down", "across", "on", "off", "out", "in")


@dataclass(frozen=True, slots=True)
class Wording:
    meaning: str
    """A predicate, or a section or event of the vocabulary."""
    stance: Stance = Stance.HOLDS
    inverse: bool = False


@dataclass(frozen=True)
class Frame:
    """One way to read a verb: who does it, in which words, and what follows."""

    state: ReadingState
    clause: Clause
    act: Act
    wording: Wording
    words: tuple[str, ...]
    subject: Phrase | None
    rest: list[Phrase]

    @property
    def object(self) -> Phrase | None:
        return self.rest[0] if self.rest and not self.rest[0].preps else None

    def after(self, *preps: str) -> Phrase | None:
        return next((phrase for phrase in self.rest if phrase.prep in preps), None)

    @property
    def actors(self) -> tuple[Mention, ...]:
        """The subject. In chat, a missing one is the author."""
        if self.subject:
            return self.subject.named
        author = self.state.author
        tacit = author and not self.act.passive and self.clause.form != Form.COMMAND
        return (author,) if author and tacit else ()


def _built_in() -> Iterator[tuple[str, Wording]]:
    sections = table("relations")
    for event in _EVENTS[:3]:
        yield from ((entry, Wording(event)) for entry in entries(sections["events"][event]))
    for name, section in sections.items():
        for key, text in section.items():
            if stance := _STANCES.get(key.removeprefix("inverse_")):
                wording = Wording(name, stance, key.startswith("inverse_"))
                yield from ((entry, wording) for entry in entries(text))
    for event in _EVENTS[3:]:
        yield from ((entry, Wording(event)) for entry in entries(sections["events"][event]))


def own_wordings(predicate: Predicate) -> Iterator[tuple[str, bool]]:
    """A workspace's wordings for a predicate, each with whether it is a verb."""
    for phrase in (*predicate.phrases, predicate.name.replace("_", " ")):
        words = [word for word in phrase.lower().split() if word not in ("a", "an", "the")]
        lemma = english.lemma_as(words[0], "verb") if words else None
        if lemma and words[0].endswith("ed"):
            yield " ".join(["be", *words]), True
        elif lemma:
            yield " ".join([lemma, *words[1:]]), True
        if words:
            yield " ".join(word for word in words if word not in ("is", "of", "for")), False


@lru_cache(256)
def _verbs(predicates: tuple[Predicate, ...]) -> Phrasebook[Wording]:
    own = (
        (entry, Wording(predicate.name))
        for predicate in predicates
        for entry, is_verb in own_wordings(predicate)
        if is_verb and not predicate.literal
    )
    return Phrasebook([*own, *_built_in()])


def read_verbs(state: ReadingState, clause: Clause, read: Callable[[Frame], bool]) -> None:
    """Offers each verb's readings, the longest wording first, until one is taken."""
    for act in clause.acts:
        for frame in sorted(_frames(state, clause, act), key=lambda frame: -len(frame.words)):
            if read(frame):
                break


def _subject(state: ReadingState, clause: Clause, act: Act) -> Phrase | None:
    """In "we asked Ada to lead it" the second verb is Ada's."""
    for last in phrases(act.before.rest)[-1:] if act.before else ():
        if last.named and not last.preps and state.is_person(last.named[0]):
            return last
    subject = clause.subjects[0] if clause.subjects else None
    untensed = not any(unit.tensed for unit in clause.body) and act.verb.tag == "VBG"
    timed = subject and subject.head and subject.head.lemma in ("day", "week")
    return None if untensed and timed else subject


def _frames(state: ReadingState, clause: Clause, act: Act) -> Iterator[Frame]:
    book, subject = _verbs(state.context.policy.predicates), _subject(state, clause, act)
    rest = _without_dates(act.rest)
    be = made_up("be", Class.VERB, act.verb.start)
    forms = [([be, act.verb], subject, rest)] if act.passive else []
    if not act.passive or act.verb.lemma in word_list("moving"):
        forms.append(([act.verb], subject, rest))
    if act.verb.word == "got":
        forms.append(([made_up("have", Class.VERB, act.verb.start), act.verb], subject, rest))
    if act.passive and subject:
        agent = next((phrase for phrase in phrases(rest) if phrase.prep == "by"), None)
        others = [u for u in rest if not agent or (u not in agent.units and u.word != "by")]
        lead = 1 if others and others[0].word in _PARTICLES and not phrases(others[:2]) else 0
        forms.append(([act.verb], agent, [*others[:lead], *subject.units, *others[lead:]]))
    for verb, doer, following in forms:
        for words, wording in book.starting(verb[0]):
            if (matched := _match(words, verb, following)) is not None:
                left = phrases([unit for unit in following if unit not in matched])
                yield Frame(state, clause, act, wording, tuple(words), doer, left)


def _without_dates(units: list[Unit]) -> list[Unit]:
    kept: list[Unit] = []
    for unit in units:
        describes = kept and kept[-1].cls in (Class.DET, Class.POSS, Class.GENITIVE)
        if unit.is_date and not (describes and unit is not units[-1]):
            while kept and kept[-1].cls in (Class.PREP, Class.DET):
                if kept.pop().word in word_list("before_a_date"):
                    break
        elif unit.word not in ("effective", "back") or unit.cls == Class.NAME:
            kept.append(unit)
    return kept


def _match(words: list[str], verb: list[Unit], rest: list[Unit]) -> list[Unit] | None:
    """The units that spell a wording. A particle may stand after the object: "took Atlas over"."""
    if len(words) < len(verb) or any(
        w not in (u.word, u.lemma) for w, u in zip(words, verb, strict=False)
    ):
        return None
    spoken = [unit for unit in rest if unit.cls not in _UNSPOKEN]
    matched: list[Unit] = []
    for word in words[len(verb) :]:
        while (
            spoken[1:]
            and spoken[0].word != word
            and spoken[0].word in _PARTICLES
            and spoken[1].cls == Class.PREP
        ):
            matched.append(spoken.pop(0))
        if spoken and word in (spoken[0].word, spoken[0].lemma) and spoken[0].cls != Class.NAME:
            matched.append(spoken.pop(0))
        elif word in _PARTICLES and (particle := _stranded(word, spoken)):
            matched.append(particle)
        else:
            return None
    return matched


def _stranded(word: str, units: list[Unit]) -> Unit | None:
    for i, unit in enumerate(units):
        if unit.cls == Class.PREP:
            last = i + 1 == len(units) or units[i + 1].cls in (Class.PREP, Class.MARK)
            return unit if i and last and unit.word == word else None
    return None
