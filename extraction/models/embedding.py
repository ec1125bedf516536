"""Sentence vectors from MiniLM, on the CPU."""

import hashlib
import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Self

import numpy as np
import onnxruntime
from cachetools import LRUCache
from numpy.typing import NDArray
from tokenizers import Tokenizer

from extraction.models import THREADS
from extraction.models.download import EMBEDDING_FILES, embedding_model

DIMENSIONS = 384
MOST_TOKENS = 256
_WORTH_A_JOB = 32
Vectors = NDArray[np.float32]

# Keyed by hash, so that no text outlives its erasure here.
_remembered: LRUCache[bytes, Vectors] = LRUCache(20_000)
_lock = threading.Lock()


@cache
def _model() -> tuple[onnxruntime.InferenceSession, Tokenizer]:
    weights, vocabulary = (str(embedding_model() / name) for name in EMBEDDING_FILES)
    options = onnxruntime.SessionOptions()
    # One text is too small to share out: whole texts side by side are quicker.
    options.intra_op_num_threads = 1
    tokenizer = Tokenizer.from_file(vocabulary)
    tokenizer.enable_truncation(MOST_TOKENS)
    tokenizer.no_padding()
    return onnxruntime.InferenceSession(weights, options), tokenizer


def embed_afresh(texts: Sequence[str]) -> Vectors:
    """One unit vector for each text."""
    _model()  # Once, before any thread asks for it.
    if len(texts) <= 1:
        return np.array([*map(_embed_one, texts)], np.float32).reshape(-1, DIMENSIONS)
    with ThreadPoolExecutor(THREADS) as pool:
        return np.array([*pool.map(_embed_one, texts)], np.float32)


def embed(texts: Sequence[str]) -> Vectors:
    """As `embed_afresh`, but remembers: a write embeds ahead, and asks again when it saves."""
    keys = [hashlib.sha256(text.encode()).digest() for text in texts]
    with _lock:
        known = {key: _remembered[key] for key in keys if key in _remembered}
    missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
    fresh = dict(zip(missing, map(np.copy, embed_afresh(list(missing.values()))), strict=True))
    with _lock:
        _remembered.update(fresh)
    known |= fresh
    return np.array([known[key] for key in keys], np.float32).reshape(-1, DIMENSIONS)


class EmbeddingAhead:
    """Embeds on another core while its caller goes on. Leaving it ends the adding, not the work."""

    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(1)
        self._waiting: list[str] = []
        self._jobs: list[Future[Vectors]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._submit()
        self._pool.shutdown(wait=False)

    def add(self, texts: Sequence[str]) -> None:
        self._waiting += texts
        if len(self._waiting) >= _WORTH_A_JOB and (not self._jobs or self._jobs[-1].done()):
            self._submit()

    def _submit(self) -> None:
        self._jobs.append(self._pool.submit(embed, self._waiting))
        self._waiting = []

    def error(self) -> BaseException | None:
        """Waits for the work to end."""
        return next(filter(None, [job.exception() for job in self._jobs]), None)

    def vectors(self, texts: Sequence[str]) -> Vectors:
        if error := self.error():
            raise error
        return embed(texts)


def _embed_one(text: str) -> Vectors:
    """In a batch, padding wastes time, and the 8-bit model's output shifts with the other texts."""
    session, tokenizer = _model()
    ids = np.array([tokenizer.encode(text).ids], np.int64)
    inputs = {"attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    total: Vectors = session.run(None, {"input_ids": ids, **inputs})[0][0].sum(0)
    return total / np.float32(np.linalg.norm(total))
