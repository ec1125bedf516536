"""A public entailment checkpoint as the judge's starting weights, and an adapter merged into it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from extraction.models.judge.pairs import AGAINST, Label

Weights = dict[str, NDArray[np.floating]]
MOST_TOKENS = 256
_PARTS = {
    "query": "attention.self.query_proj",
    "key": "attention.self.key_proj",
    "value": "attention.self.value_proj",
    "mix": "attention.output.dense",
    "mixed": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "done": "output.LayerNorm",
}
_NLI = {Label.SAYS: "entailment", Label.UNRELATED: "neutral"}


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """A DeBERTa-v3 model with an entailment head, at a fixed revision."""

    name: str
    revision: str

    def file(self, name: str, folder: Path | None = None) -> Path:
        return Path(hf_hub_download(self.name, name, revision=self.revision, local_dir=folder))


BASE = Checkpoint(
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli", "6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
)


def tokenizer_at(path: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MOST_TOKENS)
    return tokenizer


def starting_weights(checkpoint: Checkpoint, folder: Path | None = None) -> Weights:
    """Under the network's own names, with each matrix as inputs by outputs."""
    config = json.loads(checkpoint.file("config.json", folder).read_text("utf-8"))
    given = load_file(checkpoint.file("model.safetensors", folder))
    names = {"embedded": "deberta.embeddings.LayerNorm", "pool": "pooler.dense"}
    layers = range(config["num_hidden_layers"])
    for layer in layers:
        names |= {
            f"layers.{layer}.{ours}": f"deberta.encoder.layer.{layer}.{theirs}"
            for ours, theirs in _PARTS.items()
        }
    weights: Weights = {
        f"{ours}.{part}": np.ascontiguousarray(given[f"{theirs}.{part}"].T, np.float32)
        for ours, theirs in names.items()
        for part in ("weight", "bias")
    }
    weights["words"] = given["deberta.embeddings.word_embeddings.weight"].astype(np.float16)
    distances = _distances(given, config["position_buckets"], config["max_position_embeddings"])
    for layer in layers:
        for part in ("query", "key"):
            name = f"layers.{layer}.{part}"
            projected = distances @ weights[f"{name}.weight"] + weights[f"{name}.bias"]
            weights[f"{name}_distances"] = projected
    return weights | _head(given, config["label2id"])


def _distances(given: Weights, buckets: int, longest: int) -> NDArray[np.float32]:
    """A vector for each distance between two tokens. They are fixed, so they are projected once."""
    table = given["deberta.encoder.rel_embeddings.weight"].astype(np.float32)
    table = (table - table.mean(1, keepdims=True)) / np.sqrt(table.var(1, keepdims=True) + 1e-7)
    table = table * given["deberta.encoder.LayerNorm.weight"]
    table = table + given["deberta.encoder.LayerNorm.bias"]
    apart, near = np.arange(1 - MOST_TOKENS, MOST_TOKENS), buckets // 2
    far = np.log(np.maximum(abs(apart), near) / near) / np.log((longest - 1) / near)
    bucket = np.where(
        abs(apart) <= near, apart, np.sign(apart) * (np.ceil(far * (near - 1)) + near)
    )
    return np.asarray(table[bucket.astype(int) + buckets], np.float32)


def _head(given: Weights, columns: Mapping[str, int]) -> Weights:
    """The three ways of going against a claim start as equal shares of contradiction."""
    rows = [columns[_NLI.get(label, "contradiction")] for label in Label]
    shares = np.log([len(AGAINST) if label in AGAINST else 1 for label in Label])
    return {
        "head.weight": np.ascontiguousarray(given["classifier.weight"][rows].T, np.float32),
        "head.bias": (given["classifier.bias"][rows] - shares).astype(np.float32),
    }


def merged(weights: Weights, adapter: Weights) -> Weights:
    """An adapter holds low-rank pairs, which add to a matrix, and whole tensors."""
    tuned = {name: tensor.astype(np.float32) for name, tensor in adapter.items()}
    result = weights | tuned
    for name in (name.removesuffix(".down") for name in tuned if name.endswith(".down")):
        result[f"{name}.weight"] = (
            weights[f"{name}.weight"] + tuned[f"{name}.down"] @ tuned[f"{name}.up"]
        )
    return result
