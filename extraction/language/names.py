"""Finds the values and names in each sentence, and which entities the names stand for."""

import re
from collections.abc import Callable

from spacy.language import Language
from spacy.tokens import Doc

from extraction.candidates import Mention
from extraction.language import english
from extraction.language.directory import GROUP_WORDS, core
from extraction.language.lexicon import (
    ACTS,
    IDENTITY_KEYS,
    KIND_WORDS,
    TITLES,
    VERBS,
    Phrasebook,
    listed,
)
from extraction.language.scene import Scene
from extraction.language.topics import is_general
from extraction.language.units import Class, Unit, extent, joined
from extraction.values import Found, find_values
from extraction.values.units import CURRENCY_CODES
from graph.claims import EntityKind

_ACRONYMS, _HONORIFICS, _PARTICLES, _INSTITUTIONS, _STREETS, _LABELS = (
    listed("grammar", "lists", key)
    for key in ("acronyms", "honorifics", "particles", "institutions", "streets", "labels")
)
_OPEN = frozenset({Class.NOUN, Class.ADJ, Class.VERB, Class.ADV})
_PREMISES = KIND_WORDS["PLACE"] - {"office", "floor", "room", "location"}
_NAMING = listed("grammar", "lists", "naming")
_LONGEST_NAME = 5
_IDENTIFIER = re.compile(r"[a-z][a-z0-9]*([-_.][a-z0-9]+)+")
_YEAR = re.compile(r"20\d\d")
_NICKNAMING = Phrasebook(
    (entry, True) for entry in sorted(listed("grammar", "lists", "nicknaming"))
)
_ADDRESS = re.compile(r"(?:,? ?[(<]| at |, )([\w.+-]+@[\w-]+(?:\.[\w-]+)+)[)>]?")
_HOUSE_NUMBER = re.compile(r"\d{1,4}[a-z]?")
_LABEL_NUMBER = re.compile(r"\d{1,4}[A-Za-z]?|[A-HJ-Z]\d{0,3}")

Sentence = list[Unit]
Spotter = Callable[[Sentence, int], int]
"""Gives the number of units in the name that begins at a place, or 0."""


@Language.component("names_and_values")
def find_names(doc: Doc) -> Doc:
    scene, text = Scene.of(doc), doc.user_data["text"]
    finder = _Finder(scene, text, doc.user_data["sentences"])
    values = find_values(text, scene.day, scene.context.day_first)
    doc.user_data["sentences"] = [finder.read(s, values) for s in doc.user_data["sentences"]]
    return doc


def _capital(unit: Unit) -> bool:
    return unit.text[:1].isupper() or (unit.text[1:2].isupper() and unit.text[0].isalpha())


def _opens(units: Sentence, i: int) -> bool:
    """Whether any word would take a capital here."""
    before = units[i - 1] if i else None
    return not before or before.text in (":", "|", "-", "–", "—") or (i == 1 and before.text == '"')


class _Finder:
    def __init__(self, scene: Scene, text: str, sentences: list[Sentence]) -> None:
        self.scene, self.text, self.directory = scene, text, scene.directory
        self.people: list[Mention] = []
        self.capitalised = {
            unit.word
            for units in sentences
            for i, unit in enumerate(units)
            if _capital(unit) and not _opens(units, i)
        }

    def read(self, units: Sentence, values: list[Found]) -> Sentence:
        units = self._spot(units, self._street_address, EntityKind.PLACE)
        units = self._spot(units, self._numbered)
        units = self._spot(units, self._known)
        units = self._spot(units, self._identifier)
        units = self._with_values(units, values)
        units = self._spot(units, self._capitals)
        units = self._spot(units, self._lower_case)
        self._introductions(units)
        self._nickname(units)
        self.people += [
            t for u in units if u.cls == Class.NAME for t in u.things if self.scene.is_person(t)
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
            found = [self.directory.at_address(name, address[1])]
            for part in (part for part in following if part.start < address.end()):
                part.cls, part.value = Class.FILLER, None
        elif kind:
            found = self.directory.named(name) or [self.directory.add(name, kind)]
        else:
            found = self.directory.resolve(name, unit.label)
        premises = following[:1] and following[0].text.islower() and following[0].word in _PREMISES
        if (
            premises
            and len(found) == 1
            and found[0].kind in (EntityKind.THING, EntityKind.PROJECT, EntityKind.ORGANISATION)
        ):
            found = [self.directory.alias(found[0], f"{name} {following[0].word}")]
        unit.things = (found[0],)
        unit.rivals = tuple(found) if found[1:] else ()

    def _with_values(self, units: Sentence, values: list[Found]) -> Sentence:
        for found in values:
            start, end = found.span.start, found.span.end
            if end <= units[0].start or start >= units[-1].end:
                continue
            inside = [i for i, unit in enumerate(units) if unit.start < end and unit.end > start]
            if (
                not inside
                or any(units[i].cls in (Class.NAME, Class.VALUE) for i in inside)
                or ("@" in found.value.text and all(units[i].cls == Class.FILLER for i in inside))
            ):
                continue
            if self._is_namesake_of_month(units, inside):
                continue
            value = joined([units[i] for i in inside], self.text, Class.VALUE)
            if found.value.type == "NAME" and (known := self.directory.named(value.text)):
                # A code that a record has made the name of something.
                value.cls, value.things = Class.NAME, (known[0],)
                units[inside[0] : inside[-1] + 1] = [value]
                continue
            value.value = found.value
            if found.alternative and self._is_a_length(units, inside[0]):
                value.value = found.alternative
            units[inside[0] : inside[-1] + 1] = [value]
        return units

    @staticmethod
    def _is_a_length(units: Sentence, i: int) -> bool:
        """ "Refunds are paid in 30 days" gives no date, but "she will leave in 30 days" does."""
        return not any(unit.word == "will" or unit.tag == "VBG" for unit in units[:i])

    def _is_namesake_of_month(self, units: Sentence, inside: list[int]) -> bool:
        i = inside[0]
        if inside[1:] or not units[i].text.istitle() or units[i].word.endswith("day"):
            return False
        if units[i].word not in ("april", "may", "june", "august", "jan"):
            return False
        surname = units[i + 1 : i + 2] and units[i + 1].text.istitle() and units[i + 1].cls in _OPEN
        dated = i and units[i - 1].word in ("in", "from", "until", "since", "of", "by")
        known = any(map(self.scene.is_person, self.directory.with_word(units[i].word)))
        return bool(surname or (known and not dated))

    def _street_address(self, units: Sentence, i: int) -> int:
        if not _HOUSE_NUMBER.fullmatch(units[i].word):
            return 0
        for length, unit in enumerate(units[i + 1 : i + _LONGEST_NAME], 2):
            if unit.cls not in _OPEN and unit.word not in _STREETS:
                break
            common = unit.word in ("street", "road", "st", "rd", "lane", "avenue")
            if length > 2 and unit.word in _STREETS and (_capital(unit) or common):
                return length
        return 0

    def _numbered(self, units: Sentence, i: int) -> int:
        """ "Ward 7" and "Atlas 2": names that differ by a number are different things."""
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
        if not unit.text.isalpha() or unit.cls not in _OPEN or _is_calendar(unit.word):
            return False
        if after and after.start == number.end and after.text in ("%", "-", "/"):
            return False
        if after and (_is_calendar(after.word) or after.word in ("k", "am", "pm", "percent")):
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
        return (proper or (unit.tag == "NNP" and _capital(unit))) and closed and small

    def _known(self, units: Sentence, i: int) -> int:
        """A known name of several words, written with fewer capitals than its own."""
        unit = units[i]
        if not self.directory.with_word(unit.word) and unit.word not in ("project", "team"):
            return 0
        if i and _capital(units[i - 1]) and not _opens(units, i - 1) and units[i - 1].text != "I":
            return 0
        for length in range(min(_LONGEST_NAME, len(units) - i), 1, -1):
            part = units[i : i + length]
            if not part[-1].text[-1].isalnum() or all(map(_capital, part)):
                continue
            if any(u.cls in (Class.NAME, Class.MARK) for u in part):
                continue
            found = self.directory.named(self.text[unit.start : part[-1].end])
            if found and not found[0].name.islower():
                return length
        return 0

    def _identifier(self, units: Sentence, i: int) -> int:
        """A machine's kind of name, such as "orders-db", once a record has introduced it."""
        unit = units[i]
        if not _IDENTIFIER.fullmatch(unit.text):
            return 0
        return int(
            _is_identity(units, i)
            or any(m.name == unit.text for m in self.directory.named(unit.text))
        )

    def _capitals(self, units: Sentence, i: int) -> int:
        if not self._may_be_name(units, i):
            return 0
        end = i + 1
        while end < len(units) and (step := self._continues(units, end)):
            end += step
        run = units[i:end]
        if self.directory.named(self._written(run)):
            return len(run)
        if _opens(units, i) and not self._opens_with_name(units, i, run):
            return 0
        titles = [n for n, unit in enumerate(run) if unit.word in TITLES]
        if titles or (end < len(units) and run[-1].word in TITLES):
            # "Acme Sales Director" holds a name only if that is known already.
            return self._known_start(run[: titles[0]])
        if all(unit.word in _ACRONYMS or unit.word in _HONORIFICS for unit in run):
            return 0
        known = self._known_start(run[:-1])
        rest = run[known:]
        whole = known and self.directory.named(self._written(run[:known]))
        general = all((whole and is_general(u.lemma)) or u.word in _ACRONYMS for u in rest)
        if known and (general or (whole and self.directory.named(self._written(rest)))):
            return known
        return len(run) - (len(run) > 1 and run[-1].word in _ACRONYMS - {"api", "db"})

    def _written(self, run: Sentence) -> str:
        return self.text[run[0].start : run[-1].end]

    def _known_start(self, run: Sentence) -> int:
        lengths = range(len(run), 0, -1)
        return next((n for n in lengths if self.directory.find(self._written(run[:n]))), 0)

    def _may_be_name(self, units: Sentence, i: int) -> bool:
        unit = units[i]
        if not _capital(unit) or unit.cls in (Class.NAME, Class.VALUE) or unit.text == "I":
            return False
        if unit.cls not in _OPEN:
            mid_sentence = not _opens(units, i) and unit.text.istitle() and unit.word != "the"
            return mid_sentence and " " not in unit.word
        beside = (
            u for u in (*units[i - 1 : i], *units[i + 1 : i + 2]) if u.value and not u.is_date
        )
        if (
            unit.text.isupper()
            and len(unit.text) == 3
            and any(beside)
            and not self.directory.with_word(unit.word)
        ):
            # A currency or unit that is not known is still no name.
            return False
        shouted = unit.text.isupper() and len(unit.text) > 3 and english.is_ordinary(unit.word)
        return not shouted or bool(self.directory.with_word(unit.word))

    def _continues(self, units: Sentence, i: int) -> int:
        unit, before = units[i], units[i - 1]
        if "\n" in self.text[before.end : unit.start]:
            return 0
        if self._may_be_name(units, i):
            return 1
        linking = unit.word in _PARTICLES or unit.word == "&"
        linking = linking or (unit.word == "of" and before.word in _INSTITUTIONS)
        linking = linking or (unit.word == "'s" and i > 1 and units[i - 2].word in ("st", "st."))
        return 2 if linking and i + 1 < len(units) and self._may_be_name(units, i + 1) else 0

    def _opens_with_name(self, units: Sentence, i: int, run: Sentence) -> bool:
        """Whether the capital that opens a sentence belongs to a name."""
        first = run[0]
        if first.word in self.capitalised or first.word in _HONORIFICS:
            return True
        ordinary = english.is_ordinary(first.word)
        if self.scene.checking and units[i + 1 :] and units[i + 1].cls in (Class.DET, Class.POSS):
            return bool(self.directory.find(first.text))
        if run[1:]:
            rest_known = self.directory.find(self._written(run[1:]))
            if ordinary and rest_known and first.word not in ("project", "team"):
                return bool(self.directory.find(self._written(run)))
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
        if unit.cls not in _OPEN or len(unit.word) < 2:
            return []
        ordinary = english.is_ordinary(unit.word)
        if ordinary and not self.directory.with_word(unit.word):
            return []
        found = [m for m in self.directory.find(unit.text) if not m.name.islower()]
        if not ordinary:
            return found
        before = units[i - 1].word if i else ""
        after = units[i + 1] if i + 1 < len(units) else None
        acts = after is not None and after.cls in (Class.DET, Class.PRON, Class.POSS)
        verbal = english.lemma_as(unit.word, "verb") and (acts or unit.word in VERBS | ACTS)
        if verbal or before in ("a", "an") or is_general(unit.lemma):
            return [m for m in found if unit.tag == "NNP" and not acts and self.scene.is_person(m)]
        return [
            mention
            for mention in found
            if (core(mention.name)[0] == unit.word or mention.kind != EntityKind.PERSON)
            and mention.kind != EntityKind.TEAM
            and (mention.kind != EntityKind.PERSON or before != "the")
        ]

    def _lower_case(self, units: Sentence, i: int) -> int:
        unit = units[i]
        if not unit.text.islower() or unit.cls not in _OPEN or not unit.text.isalpha():
            return 0
        after = units[i + 1] if i + 1 < len(units) else None
        if found := self._short_form(units, i):
            single = len(core(found[0].name)) == 1 and self.scene.is_person(found[0])
            return 2 if single and after and _is_strange(after) else 1
        if unit.word == "project" and after and after.tag == "NNP" and not is_general(after.lemma):
            return 2
        if not _is_strange(unit):
            return 0
        proper = after is not None and after.text.islower() and after.cls == Class.NOUN
        if proper and after and after.word not in TITLES:
            firm = after.word in KIND_WORDS["ORGANISATION"] and not is_general(after.lemma)
            surname = (
                after.tag == "NNP" and not is_general(after.lemma) and after.lemma not in VERBS
            )
            return 2 if _is_strange(after) or firm or surname else 1
        return 1

    def _introductions(self, units: Sentence) -> None:
        """ "Harbour Trust (HT)" and "Roberta Voss (Bobbie to us)" give an entity a second name."""
        for i, unit in enumerate(units):
            aside = _aside(units[i + 1 : i + 12]) if unit.cls == Class.NAME else []
            names = [u for u in aside if u.cls == Class.NAME]
            if len(names) != 1 or names[0].things[0].id in self.directory.known - {
                unit.things[0].id
            }:
                continue
            short, others = (
                names[0],
                {u.word for u in aside if u.text[0].isalpha()} - {names[0].word},
            )
            quoted = self.text[short.start - 1] == '"'
            initials = short.text.isupper() and short.text[0] == unit.text[0]
            personal = self.scene.is_person(unit.things[0]) and " " not in short.text
            familiar = personal and (others or self.scene.is_person(short.things[0]))
            if others <= _NAMING and (
                quoted or initials or familiar or others & {"aka", "known", "formerly"}
            ):
                if short.things[0].id != unit.things[0].id:
                    self.directory.forget(short.things[0])
                unit.things = (self.directory.alias(unit.things[0], short.text),)
                for part in aside:
                    part.cls, part.things = Class.FILLER, ()

    def _nickname(self, units: Sentence) -> None:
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
        person = next(reversed(named or self.people), None)
        if units[end - 1].word == "me" or (before and before[-1].word == "i"):
            person = self.scene.author
        if short.things and " " in short.text and before and " " not in before[-1].text:
            person, short = short.things[0], before[-1]
        elif units[start].word == "=":
            return
        new = not short.things or short.things[0].id not in self.directory.known
        unusual = (
            short.cls == Class.NAME
            or not english.is_ordinary(short.word)
            or english.is_given_name(short.word)
        )
        if not (
            person and new and unusual and self.scene.is_person(person) and " " not in short.text
        ):
            return
        if short.things and short.things[0].id != person.id:
            self.directory.forget(short.things[0])
        self.scene.nicknames.append(
            (
                self.directory.alias(person, short.text.capitalize()),
                short.text.capitalize(),
                extent(units),
            )
        )
        for unit in (*units[start:end], short):
            unit.cls, unit.things = Class.FILLER, ()


def _is_word(unit: Unit | None) -> bool:
    return unit is not None and unit.text[0].isalnum()


def _aside(units: Sentence) -> Sentence:
    """The brackets that follow a name, with what is in them."""
    units = units[1:] if units and units[0].word == "here" else units
    end = next((i for i, unit in enumerate(units) if unit.text == ")"), None)
    return units[: end + 1] if end and units[0].text == "(" else []


def _is_identity(units: Sentence, i: int) -> bool:
    """As in "service: orders-db"."""
    return i > 1 and units[i - 1].text in (":", "=") and units[i - 2].word in IDENTITY_KEYS


def _is_calendar(word: str) -> bool:
    return bool(_CALENDAR.fullmatch(word))


_CALENDAR = re.compile(
    r"jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
    r"|oct(ober)?|nov(ember)?|dec(ember)?|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?|net"
)


def _is_strange(unit: Unit) -> bool:
    """Whether a word in lower case is likelier a name than anything else."""
    word = unit.word
    if unit.cls not in _OPEN or not word.isalpha() or len(word) < 3 or word in _ACRONYMS:
        return False
    if is_general(unit.lemma):
        return False
    like = (len(word) > 3 and english.resembles(word.title()) is not None) or english.is_given_name(
        word
    )
    if english.is_ordinary(word):
        return like and unit.tag == "NNP" and not english.lemma_as(word, "verb")
    return like or not (english.has_vector(word) or word.endswith(("ing", "ed")))
