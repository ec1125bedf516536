"""Scores a checkpoint, stock or trained, on the held-out examples.

uv run --with torch python -m training.judge.scoring [--size SIZE] [--adapter FILE]
"""

import argparse
import random
from pathlib import Path

import torch
from safetensors.numpy import load_file

from extraction.models.judge.checkpoint import merged, starting_weights, tokenizer_at
from extraction.models.judge.pairs import Label
from training.judge.__main__ import SIZES
from training.judge.corpus import EXAMPLES, examples_in
from training.judge.fitting import batches
from training.judge.network import Network

# SAYS, any of the three against, UNRELATED.
_THREE_WAYS = torch.tensor([0, 1, 1, 1, 2])
_BINS = 10


def report(scores: torch.Tensor, labels: torch.Tensor) -> str:
    three = torch.zeros(len(scores), 3).index_add(1, _THREE_WAYS, scores)
    sureness, given = three.max(1)
    right = (given == _THREE_WAYS[labels]).float()
    bins = (sureness * _BINS).long().clamp(max=_BINS - 1)
    miscalibration = torch.zeros(_BINS).index_add(0, bins, sureness - right).abs().sum() / len(
        right
    )
    passed, says = scores[:, 0] >= 0.9, labels == list(Label).index(Label.SAYS)
    figures = {
        "five labels": (scores.argmax(1) == labels).float().mean(),
        "three ways": right.mean(),
        "true passed at 0.9": passed[says].float().mean(),
        "others passed at 0.9": passed[~says].float().mean(),
        "calibration error": miscalibration,
    }
    return ", ".join(f"{name} {value:.1%}" for name, value in figures.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", choices=SIZES, default="base")
    parser.add_argument("--adapter", type=Path, help="without one, the stock checkpoint is scored")
    arguments = parser.parse_args()
    checkpoint = SIZES[arguments.size][0]
    adapter = load_file(arguments.adapter) if arguments.adapter else {}
    network = Network(merged(starting_weights(checkpoint), adapter))
    tokenizer = tokenizer_at(checkpoint.file("tokenizer.json"))
    data = batches(examples_in(EXAMPLES / "held-out"), tokenizer, random.Random(0))
    with torch.no_grad():
        scores = torch.cat([network.on_ids(ids).softmax(-1) for ids, _ in data])
    print(report(scores, torch.cat([labels for _, labels in data])))


if __name__ == "__main__":
    main()
