"""An upload's records, kept on disk until their turn comes."""

import pickle
import weakref
from collections.abc import Iterator
from datetime import datetime
from io import SEEK_END
from tempfile import TemporaryFile

from graph.clocks import FOREVER
from memory.writing.editions import Item


class Backlog:
    """Gives them in the order they were stated, the undated last."""

    def __init__(self) -> None:
        self._file = TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._places: dict[object, tuple[datetime, int]] = {}

    def add(self, item: Item) -> None:
        """Of undated editions of one record only the last counts, or importing them twice would
        make each supersede the other again."""
        source = item.source
        key = source.id if source.id == source.fingerprint else (source.scope, source.record)
        stated = source.stated_at if item.entry.stated_at else FOREVER
        self._places[key] = stated, self._file.seek(0, SEEK_END)
        pickle.dump(item, self._file)

    def __len__(self) -> int:
        return len(self._places)

    def __iter__(self) -> Iterator[Item]:
        for _, offset in sorted(self._places.values(), key=lambda place: place[0]):
            self._file.seek(offset)
            yield pickle.load(self._file)
