"""Second names that a text gives to an entity."""

import re

from extraction.candidates import Mention
from extraction.entities.linking import core
from extraction.entities.reading_state import ReadingState
from extraction.text import english
from extraction.text.units import Class, Unit, extent
from extraction.vocabulary.lexicon import Phrasebook, listed
from graph.claims import EntityKind

_PET_NAME = re.compile(r"([a-z]+?([a-z]))\2?(?:o|y|ie|ers)")
_NAMING = listed("grammar", "lists", "naming")
_NICKNAMING = Phrasebook(
    (entry, True) for entry in sorted(listed("grammar", "lists", "nicknaming"))
)


def note_introductions(state: ReadingState, text: str, units: list[Unit]) -> None:
    """ "Harbour Trust (HT)" and "Roberta Voss (Bobbie to us)" give an entity a second name."""
    for i, unit in enumerate(units):
        aside = _aside(units[i + 1 : i + 12]) if unit.cls == Class.NAME else []
        names = [u for u in aside if u.cls == Class.NAME]
        if len(names) != 1 or names[0].things[0].id in state.linker.known - {unit.things[0].id}:
            continue
        short = names[0]
        others = {u.word for u in aside if u.text[0].isalpha()} - {short.word}
        quoted = text[short.start - 1] == '"'
        initials = short.text.isupper() and short.text[0] == unit.text[0]
        personal = state.is_person(unit.things[0]) and " " not in short.text
        familiar = personal and (others or state.is_person(short.things[0]))
        if others <= _NAMING and (
            quoted or initials or familiar or others & {"aka", "known", "formerly"}
        ):
            if short.things[0].id != unit.things[0].id:
                state.linker.forget(short.things[0])
            unit.things = (state.linker.alias(unit.things[0], short.text),)
            for part in aside:
                part.cls, part.things = Class.FILLER, ()


def note_nickname(state: ReadingState, units: list[Unit], people: list[Mention]) -> None:
    """ "Call him Bert", "Roberta goes by Bobbie", "Bobbie = Roberta Voss"."""
    found = next(_NICKNAMING.within(units), None)
    if not found or found[1] >= len(units):
        return
    start, end, _ = found
    before = [
        unit for unit in units[:start] if unit.cls not in (Class.MARK, Class.FILLER, Class.ADV)
    ]
    short = next((unit for unit in units[end:] if unit.text != '"'), units[end])
    named = [t for u in before if u.cls == Class.NAME for t in u.things]
    person = next(filter(state.is_person, reversed(named or people)), None)
    whose = any(u.things or u.cls == Class.PRON for u in before[-2:])
    if not (whose or units[start].lemma == "call") or not short.text.isalpha():
        return
    if units[end - 1].word == "me" or (before and before[-1].word == "i"):
        person = state.author
    if short.things and " " in short.text and before and " " not in before[-1].text:
        person, short = short.things[0], before[-1]
    elif units[start].word == "=":
        return
    new = not short.things or short.things[0].id not in state.linker.known
    unusual = (
        short.cls == Class.NAME
        or not english.is_ordinary(short.word)
        or english.is_given_name(short.word)
    )
    if not (person and new and unusual and state.is_person(person) and " " not in short.text):
        return
    if short.things and short.things[0].id != person.id:
        state.linker.forget(short.things[0])
    nickname = short.text.capitalize()
    state.nicknames.append((state.linker.alias(person, nickname), nickname, extent(units)))
    for unit in (*units[start:end], short):
        unit.cls, unit.things = Class.FILLER, ()


def _aside(units: list[Unit]) -> list[Unit]:
    """The brackets that follow a name, with what is in them."""
    units = units[1:] if units and units[0].word == "here" else units
    end = next((i for i, unit in enumerate(units) if unit.text == ")"), None)
    return units[: end + 1] if end and units[0].text == "(" else []


def familiarly(state: ReadingState, name: str) -> Mention | None:
    """The one known person whom colleagues might call this: initials, or a pet name."""
    words = name.lower().split()
    people = (m for m in state.linker.by_id.values() if m.kind == EntityKind.PERSON)
    found = [p for p in people if p.id in state.linker.known and _is_pet_name(words, p.name)]
    return found[0] if len(found) == 1 else None


def _is_pet_name(words: list[str], name: str) -> bool:
    parts = core(name)
    pet = _PET_NAME.fullmatch(words[0])
    if not parts[1:] or words[2:]:
        return False
    if words[1:]:
        return bool(pet and words[1] == parts[-1] and parts[0].startswith(pet[1]))
    if pet and len(pet[1]) > 2:
        return parts[0].startswith(pet[1])
    return 1 < len(words[0]) < 4 and words[0] in "".join(part[0] for part in parts)
