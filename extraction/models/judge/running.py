"""Runs the judge on the CPU. Its first start fetches the checkpoint and merges the adapter in."""

import hashlib
import shutil
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Protocol

import numpy as np
import onnxruntime
from cachetools import LRUCache
from filelock import FileLock
from safetensors.numpy import load_file

from extraction.models import THREADS
from extraction.models.download import cache_dir
from extraction.models.judge import building
from extraction.models.judge.checkpoint import BASE, merged, starting_weights, tokenizer_at
from extraction.models.judge.pairs import Pair, Scores
from extraction.models.loading import Loaded

GRAPH = Path(__file__).with_name("network.onnx")
ADAPTER = Path(__file__).with_name("adapter.safetensors")
TOKENIZER = "tokenizer.json"
_appointed: list["Judge"] = []


class Judge(Protocol):
    name: str

    def __call__(self, pairs: Sequence[Pair]) -> list[Scores]: ...


class LocalJudge:
    """One pair a run, so that a score never depends on what was judged beside it."""

    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.name = folder.name
        self._session = onnxruntime.InferenceSession(folder / building.MODEL, options)
        self._words = np.load(folder / building.WORDS, mmap_mode="r")
        self._tokenizer = tokenizer_at(folder / TOKENIZER)
        self._pool = ThreadPoolExecutor(THREADS, "judge")
        # Keyed by hash, so that no text outlives its erasure here.
        self._remembered: LRUCache[bytes, Scores] = LRUCache(50_000)
        self._lock = threading.Lock()

    def __call__(self, pairs: Sequence[Pair]) -> list[Scores]:
        distinct = list(dict.fromkeys(pairs))
        scores = dict(zip(distinct, self._pool.map(self._recall, distinct), strict=True))
        return [scores[pair] for pair in pairs]

    def _recall(self, pair: Pair) -> Scores:
        key = hashlib.sha256(repr(pair.texts).encode()).digest()
        with self._lock:
            known = self._remembered.get(key)
        scores = known or self._score(pair)
        with self._lock:
            self._remembered[key] = scores
        return scores

    def _score(self, pair: Pair) -> Scores:
        tokens = self._words[self._tokenizer.encode(*pair.texts).ids].astype(np.float32)
        logits = self._session.run(None, {"tokens": tokens[None]})[0][0]
        odds = np.exp(logits - logits.max())
        return Scores(tuple((odds / odds.sum()).tolist()))


def judge_model() -> Path:
    """The folder of the built model. Its name changes with anything that could change a score."""
    parts = (GRAPH.read_bytes(), ADAPTER.read_bytes(), BASE.revision.encode(), building.VERSION)
    folder = cache_dir() / f"judge-{hashlib.sha256(b''.join(parts)).hexdigest()[:12]}"
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            fetched, partial = cache_dir() / BASE.revision, folder.with_suffix(".partial")
            partial.mkdir(exist_ok=True)
            weights = merged(starting_weights(BASE, fetched), load_file(ADAPTER))
            building.build(GRAPH, weights, partial)
            shutil.copyfile(BASE.file(TOKENIZER, fetched), partial / TOKENIZER)
            partial.rename(folder)
    return folder


built_in = Loaded("judge", lambda: LocalJudge(judge_model()))


def appoint(other: Judge | None) -> None:
    """Puts another in the built-in judge's place, for the whole process."""
    _appointed[:] = [other] if other else []


def judge() -> Judge:
    return _appointed[0] if _appointed else built_in()
