"""Where a name begins and ends, by its shape, its capitals and the names that are known."""

import re

from extraction.candidates import Mention
from extraction.dates.named import MONTH_NAME, WEEKDAY_NAME
from extraction.entities.aliases import familiarly
from extraction.entities.linking import GROUP_WORDS, core
from extraction.entities.reading_state import ReadingState
from extraction.entities.topics import is_general
from extraction.text import english
from extraction.text.units import AUXILIARIES, IN_PHRASE, OPEN, Class, Unit
from extraction.values.units import CURRENCY_CODES
from extraction.vocabulary.lexicon import ACTS, IDENTITY_KEYS, KIND_WORDS, TITLES, VERBS, listed
from graph.claims import EntityKind

_ACRONYMS, _HONORIFICS, _PARTICLES, _INSTITUTIONS, _STREETS, _LABELS = (
    listed("grammar", "lists", key)
    for key in ("acronyms", "honorifics", "particles", "institutions", "streets", "labels")
)
_LONGEST_NAME = 5
_IDENTIFIER = re.compile(r"[a-z][a-z0-9]*([-_.][a-z0-9]+)+")
_YEAR = re.compile(r"20\d\d")
_HOUSE_NUMBER = re.compile(r"\d{1,4}[a-z]?")
_LABEL_NUMBER = re.compile(r"\d{1,4}[A-Za-z]?|[A-HJ-Z]\d{0,3}")

_CALENDAR = re.compile(f"{MONTH_NAME}|{WEEKDAY_NAME}|net")

Sentence = list[Unit]


class Spotters:
    """Each public method gives the number of units in the name that begins at a place, or 0."""

    def __init__(self, state: ReadingState, text: str, sentences: list[Sentence]) -> None:
        self.state, self.text, self.linker = state, text, state.linker
        self.capitalised = {
            unit.word
            for units in sentences
            for i, unit in enumerate(units)
            if _capital(unit) and not _opens(units, i)
        }

    def street_address(self, units: Sentence, i: int) -> int:
        if not _HOUSE_NUMBER.fullmatch(units[i].word):
            return 0
        for length, unit in enumerate(units[i + 1 : i + _LONGEST_NAME], 2):
            if unit.cls not in OPEN and unit.word not in _STREETS:
                break
            common = unit.word in ("street", "road", "st", "rd", "lane", "avenue")
            if length > 2 and unit.word in _STREETS and (_capital(unit) or common):
                return length
        return 0

    def numbered(self, units: Sentence, i: int) -> int:
        """ "Ward 7" and "Atlas 2": names that differ by a number are different things."""
        aged = units[i + 1 :] and re.fullmatch(r"\d\ds", units[i + 1].text)
        if aged and units[i].text in ("Under", "Over"):
            return 2
        last = i
        while (
            last + 2 < len(units)
            and self._may_be_name(units, last)
            and units[last + 1].text.istitle()
            and units[last + 1].text[1:].isalpha()
        ):
            last += 1
        if last + 1 >= len(units) or not _LABEL_NUMBER.fullmatch(units[last + 1].text):
            return 0
        if (
            last > i
            and _opens(units, i)
            and not self._opens_with_name(units, i, units[i : last + 1])
        ):
            return 0
        return last - i + 2 if self._takes_number(units, last, alone=last == i) else 0

    def _takes_number(self, units: Sentence, i: int, alone: bool) -> bool:
        unit, number = units[i], units[i + 1]
        after = units[i + 2] if i + 2 < len(units) else None
        wordy = unit.cls in OPEN or unit.text == "Well"
        if not unit.text.isalpha() or not wordy or _CALENDAR.fullmatch(unit.word):
            return False
        if after and after.start == number.end and after.text in ("%", "-", "/"):
            return False
        if after and (
            _CALENDAR.fullmatch(after.word) or after.word in ("k", "am", "pm", "percent")
        ):
            return False
        counted = (
            after is not None
            and after.tag == "NNS"
            and after.lemma not in VERBS
            and number.text.isdigit()
        )
        proper = _capital(unit) and not (alone and _opens(units, i))
        if unit.word in _LABELS:
            return proper or not (counted or (unit.cls == Class.VERB and number.text.isdigit()))
        if unit.text.isupper() and len(unit.text) > 2 and unit.word not in _ACRONYMS:
            return not counted and unit.word not in CURRENCY_CODES
        closed = after is None or after.cls in (Class.VERB, Class.GENITIVE) or after.text == "."
        small = number.text.isdigit() and len(number.text) < 3
        if not alone and _YEAR.fullmatch(number.text):
            return after is None or after.cls not in (Class.NOUN, Class.ADJ) or after.lemma in VERBS
        if _capital(unit) and alone and len(number.text) == 3:
            return not counted and (closed or (after is not None and after.cls not in IN_PHRASE))
        opening = _capital(unit) and unit.word not in ACTS and after is not None and after.tensed
        return (proper or opening or (unit.tag == "NNP" and _capital(unit))) and closed and small

    def known(self, units: Sentence, i: int) -> int:
        """A known name of several words, written with fewer capitals than its own."""
        unit = units[i]
        if not self.linker.with_word(unit.word) and unit.word not in ("project", "team"):
            return 0
        if i and _capital(units[i - 1]) and not _opens(units, i - 1) and units[i - 1].text != "I":
            return 0
        for length in range(min(_LONGEST_NAME, len(units) - i), 1, -1):
            part = units[i : i + length]
            if not part[-1].text[-1].isalnum() or all(map(_capital, part)):
                continue
            if any(u.cls in (Class.NAME, Class.MARK) for u in part):
                continue
            found = self.linker.named(self.text[unit.start : part[-1].end])
            if found and not found[0].name.islower():
                return length
        return 0

    def identifier(self, units: Sentence, i: int) -> int:
        """A machine's kind of name, such as "orders-db", once a record has introduced it."""
        unit = units[i]
        if not _IDENTIFIER.fullmatch(unit.text):
            return 0
        keyed = i > 1 and units[i - 1].text in (":", "=") and units[i - 2].word in IDENTITY_KEYS
        return int(keyed or any(m.name == unit.text for m in self.linker.named(unit.text)))

    def capitals(self, units: Sentence, i: int) -> int:
        if not self._may_be_name(units, i):
            return 0
        end = i + 1
        while end < len(units) and (step := self._continues(units, end)):
            end += step
        run = units[i:end]
        if self.linker.named(self._written(run)):
            return len(run)
        if _opens(units, i) and not self._opens_with_name(units, i, run):
            return 0
        titles = [n for n, unit in enumerate(run) if unit.word in TITLES]
        if titles or (end < len(units) and run[-1].word in TITLES):
            # "Acme Sales Director" holds a name only if that is known already.
            return self._known_start(run[: titles[0]])
        if run[1:] and run[-1].text.istitle() and run[-1].word in _ACRONYMS:
            return len(run)
        if all(unit.word in _ACRONYMS or unit.word in _HONORIFICS for unit in run):
            return 0
        known = self._known_start(run[:-1])
        rest = run[known:]
        whole = known and self.linker.named(self._written(run[:known]))
        general = all((whole and is_general(u.lemma)) or u.word in _ACRONYMS for u in rest)
        if known and (general or (whole and self.linker.named(self._written(rest)))):
            return known
        return len(run) - (len(run) > 1 and run[-1].word in _ACRONYMS - {"api", "db"})

    def _written(self, run: Sentence) -> str:
        return self.text[run[0].start : run[-1].end]

    def _known_start(self, run: Sentence) -> int:
        lengths = range(len(run), 0, -1)
        return next((n for n in lengths if self.linker.find(self._written(run[:n]))), 0)

    def _may_be_name(self, units: Sentence, i: int) -> bool:
        unit = units[i]
        if not _capital(unit) or unit.cls in (Class.NAME, Class.VALUE) or unit.text == "I":
            return False
        if unit.cls not in OPEN:
            mid_sentence = not _opens(units, i) and unit.text.istitle() and unit.word != "the"
            return mid_sentence and " " not in unit.word
        shouted = unit.text.isupper() and len(unit.text) > 3 and english.is_ordinary(unit.word)
        return not shouted or bool(self.linker.with_word(unit.word))

    def _continues(self, units: Sentence, i: int) -> int:
        unit, before = units[i], units[i - 1]
        if "\n" in self.text[before.end : unit.start]:
            return 0
        if self._may_be_name(units, i):
            return 1
        linking = unit.word in _PARTICLES or unit.word == "&"
        if unit.text in ("of", "for") and (length := self._joined_by(units, i)):
            return length
        linking = linking or (unit.word == "'s" and i > 1 and units[i - 2].word in ("st", "st."))
        return 2 if linking and i + 1 < len(units) and self._may_be_name(units, i + 1) else 0

    def _joined_by(self, units: Sentence, i: int) -> int:
        """How far "of" or "for" carries a name on: "Centre for Ageing", "Songs of the Sea"."""
        before, step = units[i - 1], 2 if units[i + 1 :] and units[i + 1].text == "the" else 1
        if i + step >= len(units) or not self._may_be_name(units, i + step):
            return 0
        last = units[i + step]
        if before.word in _INSTITUTIONS and units[i].text == "of" and step == 1:
            return 2
        if self.linker.named(self._written(units[i - 1 : i + step + 1])):
            return step + 1
        if before.word in TITLES or self.linker.find(last.text):
            return 0
        alone = i < 2 or not _capital(units[i - 2]) or units[i - 2].word == "the"
        plural = before.word.endswith("s") and english.is_ordinary(before.word) and step == 2
        headed = before.word in _INSTITUTIONS or (plural and not is_general(before.lemma))
        joins = headed and alone and not _CALENDAR.fullmatch(last.word)
        return step + 1 if joins else 0

    def _opens_with_name(self, units: Sentence, i: int, run: Sentence) -> bool:
        """Whether the capital that opens a sentence belongs to a name."""
        first = run[0]
        if first.word in self.capitalised or first.word in _HONORIFICS:
            return True
        if (first.tag == "MD" or first.lemma in AUXILIARIES) and units[-1].text == "?":
            return False
        ordinary = english.is_ordinary(first.word)
        if run[1:]:
            rest_known = self.linker.find(self._written(run[1:]))
            if ordinary and rest_known and first.word not in ("project", "team"):
                return bool(self.linker.find(self._written(run)))
            verb_follows = any(unit.tensed for unit in units[i + len(run) :][:3])
            doing = english.lemma_as(first.word, "verb") and first.word.endswith(("ing", "ed"))
            commands = first.word in ACTS and (
                not verb_follows or bool(run[2:] and english.resembles(run[1].text))
            )
            describes = first.cls in (Class.ADJ, Class.ADV) and is_general(first.lemma)
            return not (commands or describes or (doing and first.cls == Class.VERB))
        after = units[i + 1] if i + 1 < len(units) else None
        if after and after.word in GROUP_WORDS and first.cls != Class.VERB:
            return not is_general(first.lemma)
        if self._short_form(units, i) or (i and units[i - 1].text == ":" and not _is_word(after)):
            return True
        if not ordinary:
            return first.tag == "NNP" or not english.has_vector(first.word)
        named = english.is_given_name(first.word) or english.resembles(first.text) is not None
        return first.tag == "NNP" and named

    def _short_form(self, units: Sentence, i: int) -> list[Mention]:
        """The known entities that a single word without a telling capital could stand for."""
        unit = units[i]
        if unit.cls not in OPEN or len(unit.word) < 2:
            return []
        ordinary = english.is_ordinary(unit.word)
        if ordinary and not self.linker.with_word(unit.word):
            return []
        found = [m for m in self.linker.find(unit.text) if not m.name.islower()]
        if not ordinary:
            return found
        before = units[i - 1].word if i else ""
        after = units[i + 1] if i + 1 < len(units) else None
        acts = after is not None and after.cls in (Class.DET, Class.PRON, Class.POSS)
        verbal = english.lemma_as(unit.word, "verb") and (acts or unit.word in VERBS | ACTS)
        if verbal or before in ("a", "an") or is_general(unit.lemma):
            return [m for m in found if unit.tag == "NNP" and not acts and self.state.is_person(m)]
        return [
            mention
            for mention in found
            if (core(mention.name)[0] == unit.word or mention.kind != EntityKind.PERSON)
            and mention.kind != EntityKind.TEAM
            and (mention.kind != EntityKind.PERSON or before != "the")
        ]

    def lower_case(self, units: Sentence, i: int) -> int:
        unit = units[i]
        if not unit.text.islower() or unit.cls not in OPEN or not unit.text.isalpha():
            return 0
        after = units[i + 1] if i + 1 < len(units) else None
        if found := self._short_form(units, i):
            single = len(core(found[0].name)) == 1 and self.state.is_person(found[0])
            return 2 if single and after and _is_strange(after) else 1
        if not _is_strange(unit):
            ordinary = english.is_ordinary(unit.word) or unit.word in _ACRONYMS
            return int(not ordinary and familiarly(self.state, unit.word) is not None)
        if not after or not after.text.islower() or after.cls != Class.NOUN or after.word in TITLES:
            return 1
        proper = after.tag == "NNP" or after.word in KIND_WORDS["ORGANISATION"]
        common = is_general(after.lemma) or after.lemma in VERBS
        return 2 if _is_strange(after) or (proper and not common) else 1


def _capital(unit: Unit) -> bool:
    return unit.text[:1].isupper() or (unit.text[1:2].isupper() and unit.text[0].isalpha())


def _opens(units: Sentence, i: int) -> bool:
    """Whether any word would take a capital here."""
    before = units[i - 1] if i else None
    return not before or before.text in (":", "|", "-", "–", "—") or (i == 1 and before.text == '"')


def _is_word(unit: Unit | None) -> bool:
    return unit is not None and unit.text[0].isalnum()


def _is_strange(unit: Unit) -> bool:
    """Whether a word in lower case is likelier a name than anything else."""
    word = unit.word
    if unit.cls not in OPEN or not word.isalpha() or len(word) < 3 or word in _ACRONYMS:
        return False
    if is_general(unit.lemma):
        return False
    like = (len(word) > 3 and english.resembles(word.title()) is not None) or english.is_given_name(
        word
    )
    if english.is_ordinary(word):
        return like and unit.tag == "NNP" and not english.lemma_as(word, "verb")
    return like or not (english.has_vector(word) or word.endswith(("ing", "ed")))
