"""Loads a model once for the whole process."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from extraction.models.download import cache_dir
from graph.errors import Unavailable

T = TypeVar("T")


class Loaded(Generic[T]):
    """A failure is kept too, so that no request waits for it twice."""

    def __init__(self, name: str, load: Callable[[], T]) -> None:
        self._name, self._load, self._lock = name, load, threading.Lock()
        self._model: T | None = None
        self.failure: str | None = None

    def __call__(self) -> T:
        with self._lock:
            if self._model is None and self.failure is None:
                self._try()
        if self._model is None or self.failure:
            raise Unavailable(self.failure or "")
        return self._model

    def _try(self) -> None:
        try:
            self._model = self._load()
        except Exception as error:  # the hub's, the file system's and the runtime's share no base
            cause = str(error).rstrip(".")
            self.failure = f"The {self._name} could not be loaded from {cache_dir()}: {cause}."
