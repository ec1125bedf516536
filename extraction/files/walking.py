"""Finds what there is to read under a path."""

import io
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from extraction.files.archive import member, open_zip
from extraction.files.exports import is_clutter, sort_out
from extraction.files.file import check_size, check_unpacked_size
from graph.errors import BadInput, UnreadableFile


@dataclass(frozen=True, slots=True)
class Unit:
    """What `read_file` takes at once: a file, or a whole Slack export as a ZIP."""

    name: str
    """The full path, so that namesakes in two folders are not taken for edits of each other."""
    load: Callable[[], bytes]
    """Raises `BadInput` with the cause. Nothing is read until it is called."""
    left_out: str | None = None
    """Why it is not worth sending, as a part of an export."""
    paths: tuple[str, ...] = ()
    """Those that it is made of, within its folder or archive."""


def walk(path: Path) -> Iterator[Unit]:
    """A file, or all that a folder or ZIP holds, in a fixed order. Hidden files are left out."""
    path = path.resolve()
    name = name_of(path)
    if path.is_dir():
        yield from _folder(path)
    elif path.suffix.lower() == ".zip" and path.is_file():
        try:
            archive = open_zip(name, path)
        except (BadInput, OSError) as error:
            yield Unit(name, partial(_fail, name, error))
        else:
            yield from units(name, archive.namelist(), partial(member, name, archive))
    else:
        yield Unit(name, partial(load_file, path))


def _folder(root: Path) -> Iterator[Unit]:
    paths: list[str] = []
    closed: list[OSError] = []
    for folder, folders, names in os.walk(root, onerror=closed.append):
        folders[:] = [name for name in folders if not is_clutter(name)]
        paths += [Path(folder, name).relative_to(root).as_posix() for name in names]
    for error in closed:
        name = name_of(Path(error.filename))
        yield Unit(name, partial(_fail, name, error))
    archives = sorted(
        p for p in paths if p.lower().endswith(".zip") and not is_clutter(Path(p).name)
    )
    yield from units(name_of(root), set(paths) - set(archives), lambda path: load_file(root / path))
    for archive in archives:
        yield from walk(root / archive)


def units(name: str, paths: Iterable[str], load: Callable[[str], bytes]) -> Iterator[Unit]:
    """Of some relative paths, under the name of what holds them."""
    found = sort_out(paths)
    for root, names in found.slack.items():
        unit = f"{name}/{root}".rstrip("/").removesuffix(".zip") + ".zip"
        paths = tuple(sorted(root + each for each in names))
        yield Unit(unit, partial(_pack, unit, root, names, load), paths=paths)
    for path in [*sorted(found.files), *found.left_out]:
        own = f"{name}/{name_of(Path(path))}"
        yield Unit(own, partial(load, path), found.left_out.get(path), (path,))


def _pack(unit: str, root: str, names: set[str], load: Callable[[str], bytes]) -> bytes:
    packed, size = io.BytesIO(), 0
    with ZipFile(packed, "w") as archive:
        for name in sorted(names):
            data = load(root + name)
            size += len(data)
            check_unpacked_size(unit, size)
            archive.writestr(ZipInfo(name), data, ZIP_DEFLATED)
    return packed.getvalue()


def load_file(path: Path) -> bytes:
    try:
        check_size(name_of(path), path.stat().st_size)
        if not path.is_file():
            raise UnreadableFile("It is not a regular file.", argument=name_of(path))
        return path.read_bytes()
    except OSError as error:
        return _fail(name_of(path), error)


def _fail(name: str, error: BadInput | OSError) -> bytes:
    if isinstance(error, OSError):
        raise UnreadableFile(f"{error.strerror}.", argument=name)
    raise error


def name_of(path: Path) -> str:
    """The same in every locale."""
    return os.fsencode(path.as_posix()).decode(errors="replace")
