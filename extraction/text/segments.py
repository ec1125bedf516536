"""Cuts a sentence at its marks and conjunctions, and where a second subject begins."""

import itertools
from dataclasses import dataclass

from extraction.text.phrases import phrases
from extraction.text.units import NOMINAL, Class, Unit
from extraction.vocabulary.lexicon import AUDIENCE, word_list

_BOUNDS = (Class.MARK, Class.CONJ, Class.SUB, Class.WH)
_TELLING = word_list("telling")


@dataclass(slots=True)
class Segment:
    opener: str
    units: list[Unit]
    embedded: bool = False

    @property
    def verb(self) -> int | None:
        """Where its main verb is."""
        verbs = [i for i, unit in enumerate(self.units) if unit.cls == Class.VERB]
        free = [i for i in verbs if not i or self.units[i - 1].cls != Class.PREP]
        tensed = [i for i in free if self.units[i].tensed]
        if free and not any(unit.cls in NOMINAL for unit in self.units[: free[0]]):
            later = [i for i in tensed if i > free[0]]
            return later[0] if later and self.units[free[0]].tag == "VBG" else free[0]
        # In "the rate quoted to Acme is £5" the first verb only describes the subject.
        for i in tensed[1:]:
            first = tensed[0]
            if self.units[first].tag == "VBD" and self.units[first + 1].cls == Class.PREP:
                return i
        return next(iter(tensed or free), None)


def segments_of(units: list[Unit]) -> list[Segment]:
    segments = [Segment("", [])]
    for i, unit in enumerate(units):
        tight = unit.text in "-/" and 0 < i < len(units) - 1 and units[i - 1].end == unit.start
        if unit.cls not in _BOUNDS or tight:
            segments[-1].units.append(unit)
        elif any(u.cls != Class.FILLER for u in segments[-1].units):
            segments.append(Segment(unit.word, []))
        elif unit.cls != Class.MARK or segments[-1].opener in ("", ",", ")"):
            segments[-1].opener = unit.word
    kept = (s for s in segments if any(u.cls != Class.FILLER for u in s.units))
    return [part for segment in kept for part in _by_verbs(segment)]


def _by_verbs(segment: Segment) -> list[Segment]:
    """Parts "I hear Ada has left" before "Ada"."""
    units = segment.units
    verbs = [i for i, unit in enumerate(units) if unit.cls == Class.VERB]
    for first, second in itertools.pairwise(verbs):
        between = units[first + 1 : second]
        if not units[second].tensed or not any(unit.cls in NOMINAL for unit in between):
            continue
        if (start := _second_subject(units[first], between, units[second])) is not None:
            cut = first + 1 + start
            inner = _by_verbs(Segment("", units[cut:], embedded=True))
            return [Segment(segment.opener, units[:cut], segment.embedded), *inner]
    return [segment]


def _second_subject(first: Unit, between: list[Unit], second: Unit) -> int | None:
    found = phrases(between)
    bare = [phrase for phrase in found if not phrase.preps and not phrase.is_date]
    if first.lemma in _TELLING and len(bare) == 1 and bare[0] is found[0]:
        own = bare[0].own
        told = next((n for n, u in enumerate(own[:-1]) if u.lemma in AUDIENCE), None)
        if told is not None:
            return between.index(own[told + 1])
    if bare:
        return between.index(bare[-1].units[0])
    starts = [n for n, unit in enumerate(between) if unit.start == second.subject_start]
    return starts[0] if starts and first.tag != "VBN" else None
