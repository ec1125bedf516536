"""Pairs of entities that may be one. They are only suggestions: a person merges them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations

from graph.claims import EntityKind, name_key
from memory.entities import lookup
from memory.entities.lookup import KnownEntity
from memory.view import View

LOOKED_AT = 2_000
CROWD = 4
"""What more entities than this have in common tells nothing about any two of them."""
SHORTEST_MISSPELT, LONGEST_MISSPELT = 7, 60
_LEGAL_FORMS = re.compile(r"(?: (?:inc|ltd|limited|llc|gmbh|bv|b v|plc|corp|corporation|co|ag))+$")

Pair = tuple[KnownEntity, KnownEntity]


@dataclass(frozen=True, slots=True)
class Duplicate:
    entity: KnownEntity
    into: KnownEntity
    """The one with the fuller name or, of two alike, the one known first."""
    reason: str


def likely_duplicates(view: View, limit: int) -> list[Duplicate]:
    """Among the newest shared entities, the surest first."""
    known = [entity for _, entity in lookup.newest(view.shared_only(), LOOKED_AT, None)]
    signs = {
        "They share an identifier.": _sharing((e, map(name_key, e.identifiers)) for e in known),
        "Their names differ only in form.": _sharing((e, [_bare(e)]) for e in known),
        "Their names are a letter apart.": _sharing((e, _misspellings(e)) for e in known),
        "One name is part of the other.": _shortened(known),
    }
    found: dict[Pair, Duplicate] = {}
    for reason, pairs in signs.items():
        for pair in filter(_could_be_one, pairs):
            into, entity = sorted(pair, key=lambda e: (-len(e.name.split()), e.created_at, e.id))
            found.setdefault((entity, into), Duplicate(entity, into, reason))
    return list(found.values())[:limit]


def _could_be_one(pair: Pair) -> bool:
    return len({entity.kind for entity in pair} - {EntityKind.THING}) < 2


def _sharing(marked: Iterable[tuple[KnownEntity, Iterable[object]]]) -> Iterator[Pair]:
    bearers: dict[object, list[KnownEntity]] = defaultdict(list)
    for entity, marks in marked:
        for mark in dict.fromkeys(marks):
            bearers[mark].append(entity)
    for group in bearers.values():
        yield from combinations(group, 2) if len(group) <= CROWD else ()


def _bare(entity: KnownEntity) -> str:
    return _LEGAL_FORMS.sub("", name_key(entity.name)).replace(" ", "")


def _misspellings(entity: KnownEntity) -> list[object]:
    """Names a letter apart meet once each loses at most one. Labels such as "2" must agree."""
    bare = _bare(entity)
    if not SHORTEST_MISSPELT <= len(bare) <= LONGEST_MISSPELT:
        return []
    labels = tuple(re.findall(r"\d+|\b\w{1,2}\b", name_key(entity.name)))
    return [(labels, bare[:at] + bare[at + 1 :]) for at in range(len(bare) + 1)]


def _shortened(known: list[KnownEntity]) -> Iterator[Pair]:
    """ "Tidewater" and "Tidewater Foods", unless the short name fits several."""
    longer: dict[str, list[KnownEntity]] = defaultdict(list)
    for entity in known:
        words = name_key(entity.name).split()
        for part in {" ".join(p) for at in range(1, len(words)) for p in (words[:at], words[at:])}:
            longer[part].append(entity)
    for entity in known:
        if len(fits := longer.get(name_key(entity.name), [])) == 1:
            yield entity, fits[0]
