"""Reads the examples. examples/README.md gives their format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from extraction.models.judge.pairs import Label, Pair

EXAMPLES = Path(__file__).with_name("examples")
_PASSAGE = re.compile(r"> (?:\[(?P<context>.*?)\] )?(?:\{(?P<earlier>.*?)\} )?(?P<passage>.+)")
_LABELS = {label[0]: label for label in Label}


@dataclass(frozen=True, slots=True)
class Example:
    pair: Pair
    label: Label


def examples_in(folder: Path) -> list[Example]:
    return [
        example
        for path in sorted(folder.glob("*.txt"))
        for group in re.split(r"\n\s*\n", path.read_text("utf-8").strip())
        for example in _group(group.splitlines(), path)
    ]


def _group(lines: list[str], path: Path) -> Iterator[Example]:
    passages = [match.groupdict("") for line in lines if (match := _PASSAGE.fullmatch(line))]
    for line in lines[len(passages) :]:
        letters, _, claim = line.partition(" ")
        if len(letters) != len(passages) or not set(letters) <= _LABELS.keys():
            raise ValueError(f"{path.name}: {line!r} needs one label for each passage above it.")
        for letter, passage in zip(letters, passages, strict=True):
            yield Example(Pair(claim=claim, **passage), _LABELS[letter])
