"""Rewrites tables and lists under a heading as "key: value" pairs."""

from collections.abc import Iterator
from dataclasses import replace

from extraction.language import english
from extraction.language.lexicon import IDENTITY_KEYS
from extraction.language.units import Class, Unit, made_up

Sentence = list[Unit]


def as_pairs(sentences: list[Sentence], text: str) -> Iterator[tuple[Sentence, list[Sentence]]]:
    """Each sentence, with the parts of it that are read one by one."""
    header: list[Sentence] = []
    heading: Sentence = []
    record: Sentence = []
    for units in sentences:
        cells, fields = _cells(units), _fields(units)
        if cells[1:] and not header and _is_header(cells):
            header = cells
        elif fields and (record or _identity(fields[0])):
            parts = []
            for key, value in fields:
                record = (
                    _identity((key, value))
                    if not parts and _starts_anew(key, record, units, text)
                    else record
                )
                parts += [_field(record, key, value)] if record is not value else []
            yield units, parts
        elif cells[1:]:
            yield units, _row(cells, header if len(header) == len(cells) else [])
        elif cells and heading and _only_names(units):
            yield units, [_pair(_copy(heading), units)]
        elif cells:
            header, record = [], []
            line_ends = text[units[-1].end :].lstrip(" ")[:1] == "\n"
            titled = line_ends and not any(unit.tensed for unit in units) and units[-1].text != "."
            if titled and not any(unit.text == ":" for unit in units[:-1]):
                heading = [unit for unit in units if unit.text != ":"]
            yield units, [units]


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


def _identity(field: tuple[Sentence, Sentence]) -> Sentence:
    key, value = field
    named = value[0].cls == Class.NAME and not value[2:]
    return (
        value
        if named and key[-1].word in IDENTITY_KEYS and key[0].word in IDENTITY_KEYS | {"full"}
        else []
    )


def _starts_anew(key: Sentence, record: Sentence, units: Sentence, text: str) -> bool:
    """Under "name: Ada", a line "team: Ops" is a field, unless a blank line comes between."""
    apart = text[: units[0].start].rstrip(" ").endswith("\n\n") or bool(_fields(units)[1:])
    return not record or (apart and bool(_identity(_fields(units)[0])) and key[-1].word != "team")


def _field(record: Sentence, key: Sentence, value: Sentence) -> Sentence:
    owner = _copy(record[:1])
    if key[-1].cls == Class.PREP and (verb := english.lemma_as(key[0].word, "verb")):
        # "reports to: Ada" is a clause already.
        tag = "VBN" if key[0].word.endswith("ed") else "VBZ"
        helper = [made_up("be", Class.VERB, key[0].start, "VBZ")] if tag == "VBN" else []
        return [
            *owner,
            *helper,
            replace(key[0], cls=Class.VERB, lemma=verb, tag=tag, things=()),
            *key[1:],
            *value,
        ]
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


def _as_nouns(units: Sentence) -> Sentence:
    """A column's title names no entity and has no verb, whatever its capitals."""
    open_class = (Class.NAME, Class.VERB)
    return [
        replace(u, cls=Class.NOUN, things=(), tag="NN") if u.cls in open_class else replace(u)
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
