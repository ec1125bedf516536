"""The lists in words.toml."""

import tomllib
from importlib.resources import files

_LISTS = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))

NAMES = {name: frozenset(words.split()) for name, words in _LISTS["names"].items()}
TITLES = {name: frozenset(words.split()) for name, words in _LISTS["titles"].items()}
STANCE = {name: frozenset(words.split()) for name, words in _LISTS["stance"].items()}
CUES = {name: frozenset(words.split()) for name, words in _LISTS["cues"].items()}
CLASSES = {word: name for name, words in _LISTS["classes"].items() for word in words.split()}
TITLE_HEADS = TITLES["chiefs"] | TITLES["founders"] | TITLES["members"] | TITLES["roles"]
ORGANISATION_WORDS = NAMES["legal"] | NAMES["bodies"] | NAMES["businesses"]
