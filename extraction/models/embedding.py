"""Sentence vectors from MiniLM, on the CPU."""

import hashlib
import os
import sys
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

from extraction.models.download import EMBEDDING_FILES, embedding_model

DIMENSIONS = 384
MOST_TOKENS = 256
BATCH = 32
_THREADS = min(os.cpu_count() or 1, 8)
Vectors = NDArray[np.float32]

# Keyed by hash, so that no text outlives its erasure here.
_remembered: LRUCache[bytes, Vectors] = LRUCache(20_000)
_lock = threading.Lock()


@cache
def _model() -> tuple[onnxruntime.InferenceSession, Tokenizer]:
    weights, vocabulary = (str(embedding_model() / name) for name in EMBEDDING_FILES)
    options = onnxruntime.SessionOptions()
    # One batch is too small to share out: whole batches side by side are quicker.
    options.intra_op_num_threads = 1
    tokenizer = Tokenizer.from_file(vocabulary)
    tokenizer.enable_truncation(MOST_TOKENS)
    tokenizer.enable_padding()
    return onnxruntime.InferenceSession(weights, options), tokenizer


def embed_afresh(texts: Sequence[str]) -> Vectors:
    """One unit vector for each text."""
    _model()  # Once, before any thread asks for it.
    vectors = np.empty((len(texts), DIMENSIONS), np.float32)
    # Texts of like length share a batch, which keeps padding short.
    order = sorted(range(len(texts)), key=lambda i: len(texts[i]))
    batches = [order[start : start + BATCH] for start in range(0, len(order), BATCH)]
    with ThreadPoolExecutor(_THREADS) as pool:
        each = pool.map if batches[1:] else map
        embedded = each(_embed_batch, ([texts[i] for i in batch] for batch in batches))
        for batch, found in zip(batches, embedded, strict=True):
            vectors[batch] = found
    return vectors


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
        self._pool = ThreadPoolExecutor(1, initializer=give_way)
        self._waiting: list[str] = []
        self._jobs: list[Future[Vectors]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._submit()
        self._pool.shutdown(wait=False)

    def add(self, texts: Sequence[str]) -> None:
        self._waiting += texts
        if len(self._waiting) >= BATCH and (not self._jobs or self._jobs[-1].done()):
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


def give_way() -> None:
    """Lets reads go first. Only on Linux does a priority belong to one thread."""
    if sys.platform == "linux":
        os.nice(10)


def _embed_batch(texts: list[str]) -> Vectors:
    session, tokenizer = _model()
    encodings = tokenizer.encode_batch(texts)
    ids = np.array([encoding.ids for encoding in encodings], np.int64)
    mask = np.array([encoding.attention_mask for encoding in encodings], np.int64)
    inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
    tokens = session.run(None, inputs)[0]
    sums = np.einsum("btd,bt->bd", tokens, mask.astype(np.float32))
    unit: Vectors = sums / np.linalg.norm(sums, axis=1, keepdims=True)
    return unit
