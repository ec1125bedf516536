"""A classifier with one hidden layer, over named features and word vectors."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Example:
    features: list[str]
    vector: Floats


@dataclass(frozen=True)
class Network:
    features: tuple[str, ...]
    embedding: Floats
    """A row for each feature."""
    projection: Floats
    """A row for each number of an example's vector."""
    output: Floats
    bias: Floats

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {feature: row for row, feature in enumerate(self.features)}

    def rows(self, example: Example) -> list[int]:
        return sorted({self._rows[f] for f in example.features if f in self._rows})

    def logits(self, examples: list[Example]) -> Floats:
        hidden = np.stack([self.embedding[self.rows(e)].sum(axis=0) for e in examples])
        hidden += np.stack([example.vector for example in examples]) @ self.projection
        logits: Floats = np.maximum(hidden, 0) @ self.output + self.bias
        return logits

    def save(self, path: Path) -> None:
        scale = np.abs(self.embedding).max() / 127
        np.savez_compressed(
            path,
            features=np.frombuffer("\n".join(self.features).encode(), np.uint8),
            embedding=np.round(self.embedding / scale).astype(np.int8),
            scale=scale,
            projection=self.projection.astype(np.float16),
            output=self.output,
            bias=self.bias,
        )

    @classmethod
    def load(cls, path: Path) -> "Network":
        with np.load(path) as stored:
            return cls(
                tuple(stored["features"].tobytes().decode().split("\n")),
                stored["embedding"].astype(np.float32) * stored["scale"],
                stored["projection"].astype(np.float32),
                stored["output"],
                stored["bias"],
            )


def sigmoid(logits: Floats) -> Floats:
    odds: Floats = 0.5 * (1 + np.tanh(logits / 2))
    return odds


def softmax(logits: Floats) -> Floats:
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    odds: Floats = raised / raised.sum(axis=-1, keepdims=True)
    return odds
