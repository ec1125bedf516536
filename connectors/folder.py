"""A folder on this machine."""

import os
import stat
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Self

from pydantic import Field

from connectors import files
from connectors.base import Connector, Item, Page
from connectors.visit import Visit
from extraction.files.exports import is_clutter
from extraction.files.walking import load_file, name_of
from graph.errors import Forbidden, NotFound


class Folder(Connector):
    """Files in a folder, as they are added, changed, renamed or removed."""

    every = 15

    path: Path = Field(description="The folder.")
    include: files.Include = ()
    exclude: files.Exclude = ()

    @property
    def place(self) -> str:
        return name_of(self.path)

    def checked(self, visit: Visit) -> Self:
        return self.model_copy(update={"path": self.path.expanduser().resolve()})

    def pages(self, visit: Visit) -> Iterator[Page]:
        if not self.path.is_dir():
            raise NotFound(f"There is no folder {self.place}. Nothing was withdrawn.")
        closed: list[OSError] = []
        items, device = self._items(visit, closed), str(self.path.stat().st_dev)
        if not items and visit.cursor(self.place) not in (None, device):
            raise NotFound(
                f"{self.place} is empty, and on another disk than before. Is it mounted?"
            )
        for error in closed:
            where = name_of(Path(error.filename))
            visit.failures.append(Forbidden(f"{error.strerror}.", argument=where))
        yield Page(
            self.place,
            items,
            complete=not closed,
            # Editors save by taking a file away and putting another in its place.
            again=lambda: (item.key for item in self._items(visit, [])),
            cursors={self.place: device},
        )

    def _items(self, visit: Visit, closed: list[OSError]) -> list[Item]:
        found, items = dict(self._files(self.path, closed)), []
        for unit in files.chosen(self.place, found, self._load, self.include, self.exclude):
            stats = [found[path] for path in unit.paths]
            revision = [(s.st_size, s.st_mtime_ns, s.st_ctime_ns) for s in stats], unit.left_out
            saved = datetime.fromtimestamp(max(max(s.st_mtime for s in stats), 0), UTC)
            items.append(Item(unit.name, revision, partial(files.read, visit, unit), saved))
        return sorted(items, key=lambda item: item.at or visit.now)

    def _load(self, path: str) -> bytes:
        return load_file(self.path / path)

    def _files(self, folder: Path, closed: list[OSError]) -> Iterator[tuple[str, os.stat_result]]:
        """No link is followed: whoever can write in the folder could point one anywhere."""
        try:
            paths = [path for path in folder.iterdir() if not is_clutter(path.name)]
        except OSError as error:
            closed += [] if isinstance(error, FileNotFoundError) else [error]
            return
        for path in paths:
            relative = path.relative_to(self.path).as_posix()
            try:
                found = path.lstat()
            except OSError as error:
                closed += [] if isinstance(error, FileNotFoundError) else [error]
                continue
            if stat.S_ISREG(found.st_mode):
                yield relative, found
            elif stat.S_ISDIR(found.st_mode) and not files.matches(relative, self.exclude):
                yield from self._files(path, closed)
