"""Finds the values and names in each sentence, and which entities the names stand for."""

import re
from collections.abc import Callable

from spacy.language import Language
from spacy.tokens import Doc

from extraction.candidates import Mention
from extraction.entities.aliases import familiarly, note_introductions, note_nickname
from extraction.entities.figures import quotations_in, with_frequency, with_values
from extraction.entities.linking import GROUP_WORDS
from extraction.entities.name_spans import Spotters
from extraction.entities.reading_state import ReadingState
from extraction.text.units import Class, Unit, joined
from extraction.values import Found, find_values
from graph.claims import EntityKind

_ADDRESS = re.compile(r"(?:,? ?[(<]| at |, )([\w.+-]+@[\w-]+(?:\.[\w-]+)+)[)>]?")

Sentence = list[Unit]
Spotter = Callable[[Sentence, int], int]
"""Gives the number of units in the name that begins at a place, or 0."""


@Language.component("names_and_values")
def find_names(doc: Doc) -> Doc:
    state, text = ReadingState.of(doc), doc.user_data["text"]
    finder = _Finder(state, text, doc.user_data["sentences"])
    values = find_values(text, state.day, state.context.day_first)
    quotations = quotations_in(text)
    doc.user_data["sentences"] = [
        with_values(state, text, units, quotations) for units in doc.user_data["sentences"]
    ]
    doc.user_data["sentences"] = [finder.read(s, values) for s in doc.user_data["sentences"]]
    return doc


class _Finder:
    def __init__(self, state: ReadingState, text: str, sentences: list[Sentence]) -> None:
        self.state, self.text, self.linker = state, text, state.linker
        self.people: list[Mention] = []
        self.spot = Spotters(state, text, sentences)

    def read(self, units: Sentence, values: list[Found]) -> Sentence:
        units = self._spot(units, self.spot.street_address, EntityKind.PLACE)
        units = self._spot(units, self.spot.numbered)
        units = self._spot(units, self.spot.known)
        units = self._spot(units, self.spot.identifier)
        units = with_values(self.state, self.text, units, values)
        units = with_frequency(self.state.day, self.text, units)
        units = self._spot(units, self.spot.capitals)
        units = self._spot(units, self.spot.lower_case)
        note_introductions(self.state, self.text, units)
        note_nickname(self.state, units, self.people)
        self.people += [
            t for u in units if u.cls == Class.NAME for t in u.things if self.state.is_person(t)
        ]
        return units

    def _spot(self, units: Sentence, spotter: Spotter, kind: EntityKind | None = None) -> Sentence:
        i = 0
        while i < len(units):
            if units[i].cls not in (Class.NAME, Class.VALUE) and (length := spotter(units, i)):
                after = units[i + length : i + length + 1]
                length += any(unit.word in GROUP_WORDS and unit.text.islower() for unit in after)
                name = joined(units[i : i + length], self.text, Class.NAME)
                self._resolve(name, units[i + length : i + length + 4], kind)
                units[i : i + length] = [name]
            i += 1
        return units

    def _resolve(self, unit: Unit, following: Sentence, kind: EntityKind | None) -> None:
        name = " ".join(unit.text.split())
        if name.islower() and not re.search(r"\w[-_.]\w", name):
            name = " ".join(w if w in GROUP_WORDS else w.capitalize() for w in name.split())
        if address := _ADDRESS.match(self.text, unit.end):
            found = [self.linker.at_address(name, address[1])]
            for part in (part for part in following if part.start < address.end()):
                part.cls, part.value = Class.FILLER, None
        elif kind:
            found = self.linker.named(name) or [self.linker.add(name, kind)]
        elif person := self._familiar(unit, name):
            found = [person]
        else:
            found = self.linker.resolve(name, unit.label)
        unit.things = (found[0],)
        unit.rivals = tuple(found) if found[1:] else ()

    def _familiar(self, unit: Unit, name: str) -> Mention | None:
        """A lone word with a capital is likelier somebody new than a pet name."""
        informal = unit.text.islower() or " " in name
        return familiarly(self.state, name) if informal and not self.linker.find(name) else None
