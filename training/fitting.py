"""Fits a `Network` by gradient descent, with Adam and heavy dropout."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from extraction.claims.learned.network import Example, Floats, Network

BATCH = 64
LEARNING_RATE = 0.004
DROPOUT = 0.3
LEAST_TEMPLATES = 2
"""A feature seen in one template only would be a way to learn that sentence by heart."""


@dataclass(frozen=True, slots=True)
class Lesson:
    example: Example
    answer: list[float]
    """One number for each output; NaN where it has no answer."""
    template: str


class _Adam:
    """Updates only the rows given, so that a rare feature costs nothing when it is absent."""

    def __init__(self, weights: Floats) -> None:
        self.weights = weights
        self.mean, self.square = np.zeros_like(weights), np.zeros_like(weights)

    def step(self, gradient: Floats, rate: float, rows: np.ndarray | slice = slice(None)) -> None:
        self.mean[rows] = mean = 0.9 * self.mean[rows] + 0.1 * gradient
        self.square[rows] = square = 0.99 * self.square[rows] + 0.01 * gradient**2
        change = mean / (np.sqrt(square) + 1e-4) + 0.1 * self.weights[rows]
        self.weights[rows] -= rate * change


def fit(
    lessons: list[Lesson], odds: Callable[[Floats], Floats], width: int, epochs: int, seed: int
) -> Network:
    random = np.random.default_rng(seed)
    network = _untrained(lessons, width, random)
    rows = [np.array(network.rows(lesson.example), int) for lesson in lessons]
    vectors = np.stack([lesson.example.vector for lesson in lessons])
    answers = np.array([lesson.answer for lesson in lessons], np.float32)
    embedding, projection, output, bias = map(
        _Adam, (network.embedding, network.projection, network.output, network.bias)
    )

    def kept(shape: tuple[int, ...]) -> Floats:
        return ((random.random(shape, np.float32) > DROPOUT) / (1 - DROPOUT)).astype(np.float32)

    order = np.concatenate([random.permutation(len(lessons)) for _ in range(epochs)])
    for start in range(0, len(order), BATCH):
        batch, rate = order[start : start + BATCH], LEARNING_RATE * (1 - start / len(order))
        used, columns = np.unique(np.concatenate([rows[i] for i in batch]), return_inverse=True)
        present = np.zeros((len(batch), len(used)), np.float32)
        owners = np.repeat(np.arange(len(batch)), [len(rows[i]) for i in batch])
        present[owners, columns] = kept(columns.shape)
        dense = vectors[batch] * kept(vectors[batch].shape) * kept((len(batch), 1))
        total = present @ network.embedding[used] + dense @ network.projection
        gate = (total > 0) * kept(total.shape)
        hidden = total * gate
        error = np.nan_to_num(odds(hidden @ network.output + network.bias) - answers[batch]) / BATCH
        back = error @ network.output.T * gate
        embedding.step(present.T @ back, rate, used)
        projection.step(dense.T @ back, rate)
        output.step(hidden.T @ error, rate)
        bias.step(error.sum(axis=0), rate)
    return network


def _untrained(lessons: list[Lesson], width: int, random: np.random.Generator) -> Network:
    seen: dict[str, set[str]] = defaultdict(set)
    for lesson in lessons:
        for feature in lesson.example.features:
            seen[feature].add(lesson.template)
    features = tuple(sorted(f for f, where in seen.items() if len(where) >= LEAST_TEMPLATES))
    outputs = len(lessons[0].answer)

    def noise(rows: int, columns: int, size: float) -> Floats:
        return random.normal(0, size, (rows, columns)).astype(np.float32)

    return Network(
        features,
        noise(len(features), width, 0.002),
        noise(len(lessons[0].example.vector), width, 0.02),
        noise(width, outputs, 0.2),
        np.zeros(outputs, np.float32),
    )
