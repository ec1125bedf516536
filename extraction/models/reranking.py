"""Scores how well a text answers a question, with a small cross-encoder on the CPU."""

import hashlib
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import onnxruntime
from cachetools import LRUCache
from filelock import FileLock
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from extraction.models import THREADS
from extraction.models.download import cache_dir
from extraction.models.loading import Loaded

MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"
REVISION = "233902d25c440f23af6f7d6e94d2946bac0bee0a"
MOST_TOKENS = 256
_NETWORK, _TOKENIZER = "model.onnx", "tokenizer.json"
_switched_off = threading.Event()


class Reranker:
    """One pair a run, so that a score never depends on what was scored beside it."""

    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(folder / _NETWORK, options)
        self._tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MOST_TOKENS)
        self._pool = ThreadPoolExecutor(THREADS, "rerank")
        # Keyed by hash, so that no text outlives its erasure here.
        self._remembered: LRUCache[bytes, float] = LRUCache(50_000)
        self._lock = threading.Lock()

    def __call__(self, question: str, texts: Sequence[str]) -> list[float]:
        """Log odds, from about -11 to 11."""
        return list(self._pool.map(partial(self._recall, question), texts))

    def _recall(self, question: str, text: str) -> float:
        key = hashlib.sha256(repr((question, text)).encode()).digest()
        with self._lock:
            known = self._remembered.get(key)
        score = self._score(question, text) if known is None else known
        with self._lock:
            self._remembered[key] = score
        return score

    def _score(self, question: str, text: str) -> float:
        pair = self._tokenizer.encode(question, text)
        ids, sides = (np.array([row], np.int32) for row in (pair.ids, pair.type_ids))
        return float(self._session.run(None, {"ids": ids, "sides": sides})[0].item())


def reranker_model() -> Path:
    """The folder of the built model."""
    folder = cache_dir() / f"reranker-{REVISION[:12]}"
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            from extraction.models.bert import build

            unfinished = folder.with_suffix(".partial")
            weights, _ = (
                Path(hf_hub_download(MODEL, name, revision=REVISION, local_dir=unfinished))
                for name in ("model.safetensors", _TOKENIZER)
            )
            build(weights, unfinished / _NETWORK)
            weights.unlink()
            unfinished.rename(folder)
    return folder


def switch_off() -> None:
    """For the whole process."""
    _switched_off.set()


def is_on() -> bool:
    return not _switched_off.is_set()


reranker = Loaded("reranker", lambda: Reranker(reranker_model()))
