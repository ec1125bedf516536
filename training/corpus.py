"""Turns the model-labelled sentences into training text, by filling in names and words.

A line of sentences/*.txt is `sentence => facts`:

    P1 {is|remains} {ceo} of O1, a {sub} of O2. => P1 leads O1; O1 under O2

P is a person, O a company, U an institution, M a society, T a team, X an armed force, L a place,
A an abbreviation and W anything else. `{a|b}` is a choice, and `{name}` a slot in words.toml.
"""

import re
import string
import tomllib
from dataclasses import dataclass
from pathlib import Path
from random import Random

from graph.claims import EntityKind

_HERE = Path(__file__).parent
_WORDS = tomllib.loads((_HERE / "words.toml").read_text(encoding="utf-8"))
_LISTS: dict[str, list[str]] = _WORDS["slots"] | _WORDS["names"]
_PLACEHOLDER = re.compile(r"\b([POUMTXLAW]\d)\b")
_KINDS = {"P": EntityKind.PERSON, "L": EntityKind.PLACE, "W": EntityKind.THING}
_NAME_LISTS = {"U": "institution", "M": "society", "T": "team", "X": "forces", "W": "work"}

Fact = tuple[tuple[str, ...], bool]
"""The predicates that hold between two names, and whether they are over."""

_VERBS: dict[str, Fact] = {
    "works": (("works_at",), False),
    "worked": (("works_at",), True),
    "leads": (("leads", "works_at"), False),
    "led": (("leads", "works_at"), True),
    "member": (("member_of",), False),
    "was_member": (("member_of",), True),
    "in": (("based_in",), False),
    "was_in": (("based_in",), True),
    "under": (("part_of",), False),
    "was_under": (("part_of",), True),
}


@dataclass(frozen=True, slots=True)
class Template:
    text: str
    facts: dict[tuple[str, str], Fact]


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    names: dict[str, range]
    """The characters that each placeholder became."""
    template: Template

    def placeholder(self, start: int, end: int) -> str | None:
        """The one that some characters mostly lie in or cover."""
        for name, chars in self.names.items():
            shared = min(end, chars.stop) - max(start, chars.start)
            if shared > 0.5 * min(end - start, len(chars)):
                return name
        return None


def kind_of(placeholder: str | None) -> EntityKind:
    return _KINDS.get(placeholder[0], EntityKind.ORGANISATION) if placeholder else EntityKind.THING


def templates() -> list[Template]:
    files = sorted((_HERE / "sentences").glob("*.txt"))
    lines = [line for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    return [_template(line) for line in lines if line and not line.startswith("#")]


def _template(line: str) -> Template:
    text, labels = line.split("=>")
    facts: dict[tuple[str, str], Fact] = {}
    for subject, verb, *objects in (fact.split() for fact in labels.split(";") if fact.strip()):
        if not {subject, *objects} <= set(_PLACEHOLDER.findall(text)):
            raise ValueError(f"A fact names what the sentence does not: {line}")
        facts |= {(subject, target): _VERBS[verb] for target in objects}
    return Template(text.strip(), facts)


def write(template: Template, random: Random) -> Sentence:
    wording = template.text
    if _PLACEHOLDER.match(wording) and random.random() < 0.1:
        wording = "{opening} " + wording
    if wording.endswith(".") and random.random() < 0.12:
        wording = wording[:-1] + "{closing}."
    wording = " ".join(_fill(wording, random).split()).replace(" ,", ",")
    text, names = "", {}
    for index, part in enumerate(_PLACEHOLDER.split(wording)):
        if index % 2:
            part = _name(part[0], random)
            if text.endswith(("the ", "The ", "a ", "an ", "Former ", "former ")):
                part = part.removeprefix("the ")
            names[_PLACEHOLDER.split(wording)[index]] = range(len(text), len(text) + len(part))
        text += part.removeprefix(".") if text.endswith(".") else part
    return Sentence(text[0].upper() + text[1:], names, template)


def _fill(text: str, random: Random) -> str:
    def choose(slot: re.Match[str]) -> str:
        if slot[1] == "acronym":
            return "".join(random.choices(string.ascii_uppercase, k=random.choice((3, 3, 4))))
        if slot[1] == "elsewhere":
            return random.choice(_LISTS["city"])
        return _fill(
            random.choice(slot[1].split("|") if "|" in slot[1] else _LISTS[slot[1]]), random
        )

    return re.sub(r"\{([^{}]*)\}", choose, text)


def _name(letter: str, random: Random) -> str:
    if letter == "P":
        shapes = ["{first} {last}"] * 6 + ["{last}", "{last}", "{first}", "{Mr.|Ms.|Dr.} {last}"]
        shapes += ["{first} {A|J|R}. {last}", "{first} {first} {last}", "Dr. {first} {last}"]
    elif letter == "O":
        shapes = ["{brand}", "{brand}", "{brand} {trade}", "{brand} {trade}", "{famous}"]
        shapes += ["{brand}{legal}", "{brand} {trade}{legal}", "{brand} {trade}{legal}"]
        shapes += ["{acronym}", "{acronym} {trade}", "{last} {trade}", "{last} & {last}"]
        shapes += ["{ordinary} {trade}", "{ordinary} {trade}", "{last} {trade}"]
        shapes += ["{last}", "{city} {Falcons|Players|Singers|Weavers}"]
        shapes += [
            "{city} {trade}",
            "the {brand} Group",
            "{first} {last} {trade}",
            "{brand} {Field}",
        ]
    elif letter == "L":
        shapes = ["{city}"] * 3 + ["{city}, {region}"] * 3 + ["{city}, {country}", "{country}"]
        shapes += ["{region}", "{city}, {region}, {country}"]
    else:
        shapes = ["{acronym}"] if letter == "A" else _LISTS[_NAME_LISTS[letter]]
    return _fill(random.choice(shapes), random)
