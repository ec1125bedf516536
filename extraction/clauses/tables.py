"""Rewrites tables, records and lists under a heading as "key: value" pairs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from extraction.candidates import Mention
from extraction.entities.reading_state import ReadingState
from extraction.text import english
from extraction.text.units import AUXILIARIES, Class, Unit, joined, made_up
from extraction.vocabulary.lexicon import IDENTITY_KEYS, TITLES, entries, table
from graph.claims import EntityKind, SourceKind

Sentence = list[Unit]


@dataclass(frozen=True, slots=True)
class Line:
    sentence: Sentence
    parts: list[Sentence]
    """What is read one by one."""
    section: Sentence
    """The heading that it stands under."""


class Outline:
    """Goes through a message's sentences, keeping the table, record and heading that are open."""

    def __init__(self, state: ReadingState, text: str) -> None:
        self.state, self.text = state, text
        self.header: list[Sentence] = []
        self.heading: Sentence = []
        self.record: Sentence = []
        self.record_key = ""

    def lines(self, sentences: list[Sentence]) -> Iterator[Line]:
        for units, following in pairwise([*sentences, []]):
            if parts := self._parts(units, following):
                yield Line(units, parts, self.heading if self.heading[:1] != units[:1] else [])

    def _parts(self, units: Sentence, following: Sentence) -> list[Sentence]:
        cells, fields = _cells(units), _fields(units)
        if not any(unit.text[0].isalnum() for unit in units if unit.text):
            return []
        if cells[1:] and not self.header and _is_header(cells):
            self.header = cells
            return []
        if fields and (self.record or self._opens_record(fields, following)):
            return [part for key, value in fields for part in self._in_record(key, value)]
        if cells[1:]:
            return _row(cells, self.header if len(self.header) == len(cells) else [])
        if not cells:
            return []
        if self.heading and _only_names(units) and self.state.is_person(_named(units)):
            return [_pair(_copy(self.heading), units)]
        self.header, self.record = [], []
        if self._is_heading(units, following):
            self.heading = [unit for unit in units if unit.text != ":"]
        elif len(fields) == 1 and not any(unit.cls == Class.VERB for unit in fields[0][1]):
            key = fields[0][0]
            if key[-1].cls != Class.PREP and not any(
                u.tensed and u.lemma in AUXILIARIES for u in key
            ):
                acronym = not key[1:] and key[0].text.isupper() and bool(self.heading)
                known = any(t.id in self.state.linker.known for t in key[0].things)
                return [_pair(_as_nouns(key, names=known or not acronym), fields[0][1])]
        return [units]

    def _is_heading(self, units: Sentence, following: Sentence) -> bool:
        if not following or "\n" not in self.text[units[-1].end : following[0].start]:
            return False
        plain = not any(u.text == ":" or (u.value and not u.is_date) for u in units[:-1])
        verbless = not any(unit.tensed for unit in units) or bool(
            _fields(following) and not units[3:]
        )
        amount = units[-1].value and not units[-1].is_date and units[-1].value.type != "NAME"
        return plain and verbless and not amount and units[-1].text not in ".!?," and len(units) < 9

    def _opens_record(self, fields: list[tuple[Sentence, Sentence]], following: Sentence) -> bool:
        key, value = fields[0]
        more = bool(fields[1:] or _fields(following))
        listed = all(
            unit.word in IDENTITY_KEYS | {"full", "id", "no", "number", "ref"} for unit in key
        )
        fed = self.state.message.kind == SourceKind.SYNC and key[-1].word not in TITLES
        return more and (listed or fed) and _can_name(value, listed)

    def _in_record(self, key: Sentence, value: Sentence) -> list[Sentence]:
        label = " ".join(unit.word for unit in key)
        renames = key[-1].word == "name" and not key[1:] and value[0].cls == Class.NAME
        if self.record and label != self.record_key and not renames:
            return [_field(self.record, key, value)]
        self.record_key = self.record_key if self.record else label
        linker, whole = self.state.linker, value[0].things and not value[1:]
        name = value[0] if whole else joined(value, self.text, Class.NAME)
        if not whole:
            name.things = (
                (linker.named(name.text) or [linker.add(name.text, EntityKind.THING)])[0],
            )
        for kind, keys in table("grammar")["record_keys"].items():
            if key[0].word in entries(keys):
                linker.settle(name.things[0], EntityKind(kind))
        self.record = [name]
        return []


def _named(units: Sentence) -> Mention:
    return next(unit.things[0] for unit in units if unit.things)


def _can_name(value: Sentence, loosely: bool) -> bool:
    first = value[0]
    coded = first.value is not None and first.value.type == "NAME"
    plain = loosely and all(unit.cls in (Class.NOUN, Class.ADJ, Class.NAME) for unit in value)
    return len(value) < 5 and (first.cls == Class.NAME or coded or plain)


def _fields(units: Sentence) -> list[tuple[Sentence, Sentence]]:
    """The keys and values of "name=Elm; owner=Ada", if the sentence is nothing else."""
    marks = [i for i, unit in enumerate(units) if unit.text in (":", "=")]
    fields, start = [], 0
    for mark, following in zip(marks, [*marks[1:], None], strict=False):
        breaks = [
            i for i in range(mark, following or 0) if units[i].text in (";", ",", "|", ".", "/")
        ]
        if following and not breaks:
            return []
        end = breaks[-1] if following else len(units) - (units[-1].text == ".")
        key, value = [u for u in units[start:mark] if u.text not in '|{"'], units[mark + 1 : end]
        if (
            not 0 < len(key) < 5
            or not value
            or any(u.tensed and u.lemma == "be" for u in key + value)
        ):
            return []
        fields.append((key, value))
        start = end + 1
    return fields


def _field(record: Sentence, key: Sentence, value: Sentence) -> Sentence:
    owner = _copy(record[:1])
    if len(key) > 1 and key[-1].word == "of":
        # "customer of: Elm" is what the record is, not something that it has.
        start = key[0].start
        copula = [made_up("be", Class.VERB, start, "VBZ"), made_up("a", Class.DET, start)]
        return [*owner, *copula, *_as_nouns(key[:-1]), key[-1], *value]
    if key[-1].cls == Class.PREP and (verb := english.lemma_as(key[0].word, "verb")):
        # "reports to: Ada" is a clause already.
        tag = "VBN" if key[0].word.endswith("ed") else "VBZ"
        helper = [made_up("be", Class.VERB, key[0].start, "VBZ")] if tag == "VBN" else []
        doing = replace(key[0], cls=Class.VERB, lemma=verb, tag=tag, things=())
        return [*owner, *helper, doing, *key[1:], *value]
    return _pair([*owner, made_up("'s", Class.GENITIVE, key[0].start), *_as_nouns(key)], value)


def _cells(units: Sentence) -> list[Sentence]:
    cells: list[Sentence] = [[]]
    for unit in units:
        if unit.text == "|":
            cells.append([])
        else:
            cells[-1].append(unit)
    written = [i for i, cell in enumerate(cells) if any(u.text[:1] not in "-:=" for u in cell)]
    return cells[written[0] : written[-1] + 1] if written else []


def _is_header(cells: list[Sentence]) -> bool:
    units = [unit for cell in cells for unit in cell]
    if sum(unit.cls == Class.NAME and " " in unit.text for unit in units) > len(cells) // 2:
        return False
    return not any(
        u.text == ":" or (u.value and not u.is_date) or (u.tensed and u.lemma == "be")
        for u in units
    )


def _only_names(units: Sentence) -> bool:
    return all(unit.cls in (Class.NAME, Class.FILLER, Class.MARK) for unit in units) and any(
        unit.cls == Class.NAME for unit in units
    )


def _copy(units: Sentence) -> Sentence:
    return [replace(unit) for unit in units]


def _as_nouns(units: Sentence, names: bool = False) -> Sentence:
    """A key or a column's title has no verb and, unless `names`, no name, whatever its capitals."""
    wrong: tuple[Class, ...] = (
        (Class.VERB, Class.ADV, Class.ADJ, Class.FILLER)
        if not names or not any(u.cls == Class.PRON for u in units)
        else ()
    )
    wrong += () if names else (Class.NAME,)
    return [
        replace(u, cls=Class.NOUN, things=(), tag="NN")
        if u.cls in wrong and u.text[:1].isalpha()
        else replace(u)
        for u in units
        if u.cls != Class.MARK
    ]


def _pair(key: Sentence, value: Sentence) -> Sentence:
    return [*key, made_up(":", Class.MARK, value[0].start), *value]


def _row(cells: list[Sentence], header: list[Sentence]) -> list[Sentence]:
    first, *others = cells
    colon = next((i for i, unit in enumerate(first) if unit.text == ":"), None)
    label = first if colon is None else first[colon + 1 :]
    if not label or (colon is not None and label[-1].cls != Class.NAME):
        return [cell for cell in cells if cell]
    parts = []
    for i, cell in enumerate(others, 1):
        if not cell:
            continue
        owner = _copy(label)
        if owner[-1].cls == Class.NAME:
            owner.append(made_up("'s", Class.GENITIVE, owner[-1].end))
        if header:
            parts.append(_pair(owner + _as_nouns(header[i]), cell))
        elif any(unit.text == ":" for unit in cell):
            colon = next(n for n, unit in enumerate(cell) if unit.text == ":")
            parts.append(owner + _as_nouns(cell[:colon]) + cell[colon:])
        else:
            parts.append(_pair(_copy(label), cell))
    return parts
