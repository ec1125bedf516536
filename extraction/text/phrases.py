"""Noun phrases and verbs within a clause."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from extraction.candidates import Mention
from extraction.text.units import AUXILIARIES, IN_PHRASE, NOMINAL, Class, Unit

_SILENT = (Class.ADV, Class.NEG, Class.FILLER)


@dataclass(slots=True, eq=False)
class Phrase:
    """A noun phrase, with the prepositions before it."""

    preps: tuple[str, ...] = ()
    units: list[Unit] = field(default_factory=list)

    @property
    def prep(self) -> str:
        return self.preps[-1] if self.preps else ""

    @property
    def own(self) -> list[Unit]:
        """Its words, without determiners and without its possessor."""
        marks = [i for i, u in enumerate(self.units) if u.cls in (Class.GENITIVE, Class.POSS)]
        rest = self.units[marks[-1] + 1 :] if marks else self.units
        return [unit for unit in rest if unit.cls != Class.DET]

    @property
    def head(self) -> Unit | None:
        own = self.own
        return own[-1] if own else None

    @property
    def possessor(self) -> Unit | None:
        for i, unit in reversed(list(enumerate(self.units))):
            if unit.cls == Class.POSS:
                return unit
            if unit.cls == Class.GENITIVE and i:
                return self.units[i - 1]
        return None

    @property
    def names(self) -> list[Unit]:
        return [unit for unit in self.own if unit.things]

    @property
    def nouns(self) -> list[Unit]:
        return [unit for unit in self.own if unit.cls in (Class.NOUN, Class.ADJ)]

    @property
    def named(self) -> tuple[Mention, ...]:
        """What it stands for, if it ends in a name or is a pronoun."""
        head = self.head
        return head.things if head else ()

    @property
    def indefinite(self) -> bool:
        return bool(self.units) and self.units[0].word in ("a", "an", "another")

    @property
    def is_date(self) -> bool:
        own = self.own
        return bool(own) and own[-1].is_date and not self.names


def phrases(units: Sequence[Unit]) -> list[Phrase]:
    found: list[Phrase] = []
    preps: list[str] = []
    last: Unit | None = None
    for i, unit in enumerate(units):
        if unit.cls == Class.FILLER:
            continue
        if unit.cls == Class.PREP:
            preps.append(unit.word)
        elif unit.cls == Class.CONJ and last and last.cls in (Class.NOUN, Class.ADJ):
            if i + 1 < len(units) and units[i + 1].cls in (Class.NOUN, Class.ADJ):
                continue
        elif unit.cls in IN_PHRASE:
            if last is None or last.cls not in IN_PHRASE or _parts(last, unit):
                found.append(Phrase(tuple(preps)))
                preps = []
            found[-1].units.append(unit)
        elif unit.cls == Class.VERB:
            preps = []
        last = unit
    return found


def _parts(before: Unit, unit: Unit) -> bool:
    """Whether two neighbours belong to different noun phrases."""
    if unit.cls == Class.GENITIVE or before.cls not in NOMINAL:
        return False
    if unit.cls in (Class.DET, Class.POSS, Class.PRON) or before.cls == Class.PRON:
        return True
    if unit.is_date or (unit.cls == Class.VALUE and before.cls == Class.NAME):
        return not unit.value or unit.value.type != "NAME"
    return unit.cls == Class.NAME and before.cls in (Class.NAME, Class.VALUE)


@dataclass(slots=True, eq=False)
class Act:
    """One verb of a clause, with the words up to the next."""

    verb: Unit
    rest: list[Unit]
    passive: bool = False
    before: "Act | None" = None
    """The verb that leads up to it: "stopped" in "stopped using"."""


def acts(body: Sequence[Unit]) -> list[Act]:
    found: list[Act] = []
    helper: Unit | None = None
    for i, unit in enumerate(body):
        if unit.cls != Class.VERB:
            if found and not helper:
                found[-1].rest.append(unit)
            continue
        after = next((later for later in body[i + 1 :] if later.cls not in _SILENT), None)
        helps = unit.tag == "MD" or unit.lemma in AUXILIARIES
        if helps and after and after.cls == Class.VERB:
            helper = unit
            continue
        participle = unit.tag in ("VBN", "VBD")
        aided = helper is not None and helper.lemma in ("be", "get")
        # "She's taken Atlas" is active, and "rent raised to £900" is not.
        has_object = after is not None and (
            (after.cls in IN_PHRASE and not after.is_date)
            or (unit.lemma == "take" and after.word == "over")
        )
        contracted = helper is not None and helper.word == "'s"
        bare = unit.tag == "VBN" and not helper and not has_object
        passive = participle and ((aided and not (contracted and has_object)) or bare)
        found.append(Act(unit, [], passive, found[-1] if found else None))
        helper = None
    return found
