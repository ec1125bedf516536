"""What a folder and a repository share: choosing files by their paths, and reading them."""

from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import Annotated, Any

from pydantic import Field

from connectors.visit import Visit
from extraction.documents import Entry
from extraction.files.formats import READERS
from extraction.files.walking import Unit, units

Include = Annotated[
    tuple[str, ...], Field(description="Take only paths like this, such as 'docs/*' or '*.md'.")
]
Exclude = Annotated[tuple[str, ...], Field(description="Leave out paths like this.")]


def matches(path: str, patterns: Iterable[str]) -> bool:
    """A pattern may also name a folder, and its `*` reaches through folders."""
    places = [path, *map(str, PurePosixPath(path).parents[:-1])]
    wanted = [pattern.removeprefix("./").strip("/") for pattern in patterns]
    return any(fnmatchcase(place, pattern) for pattern in wanted for place in places)


def is_wanted(path: str, include: tuple[str, ...], exclude: tuple[str, ...]) -> bool:
    return (not include or matches(path, include)) and not matches(path, exclude)


def chosen(
    name: str,
    paths: Iterable[str],
    load: Callable[[str], bytes],
    include: tuple[str, ...],
    exclude: tuple[str, ...],
) -> Iterator[Unit]:
    """An export is recognised before any path is left out, or its private parts would not be."""
    found = units(name, paths, load)
    return (unit for unit in found if all(is_wanted(p, include, exclude) for p in unit.paths))


def read(visit: Visit, unit: Unit, **options: Any) -> list[Entry]:
    """Pictures and code are to be expected there, and are no failure."""
    if unit.left_out or PurePosixPath(unit.name).suffix.lower() not in READERS:
        visit.notices.left_out(unit.left_out or "files of other formats", [unit.name])
        return []
    return visit.read_file(unit.name, unit.load(), **options)
