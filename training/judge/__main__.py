"""Trains the judge, and writes its adapter and its graph into the package.

uv run --with torch python -m training.judge
"""

import argparse
import random
from pathlib import Path

import torch
from safetensors.numpy import load_file, save_file

from extraction.models.judge.checkpoint import BASE, Checkpoint, starting_weights, tokenizer_at
from extraction.models.judge.pairs import Label
from training.judge.corpus import EXAMPLES, Example, examples_in
from training.judge.fitting import adapter_of, batches, fit, spreads_of
from training.judge.network import Network, export

SMALL = Checkpoint(
    "cross-encoder/nli-deberta-v3-xsmall", "a150876415327c80daeff35ca6f68f5ed8cf5c24"
)
SIZES = {"base": (BASE, 5e-4), "xsmall": (SMALL, 1e-3)}
TUNED_LAYERS = 9
LESSONS = ("broad", "hard", "contrasts")
REPEATED = {1: 0.0, 2: 0.35, 3: 0.4}
_PACKAGE = Path(__file__).parents[2] / "extraction" / "models" / "judge"


def lesson(number: int, rng: random.Random) -> list[Example]:
    """A folder of new examples, with a share of the earlier ones so that they are not forgotten."""
    *earlier, new = (examples_in(EXAMPLES / folder) for folder in LESSONS[:number])
    changes, share = (Label.REPLACES, Label.ENDS), REPEATED[number]
    again = [
        e
        for each in earlier
        for e in each
        if (number == 2 and e.label in changes) or rng.random() < share
    ]
    return new + again


def train(size: str, out: Path, lessons: list[int], bfloat16: bool) -> None:
    checkpoint, rate = SIZES[size]
    torch.manual_seed(1)
    torch.set_flush_denormal(True)
    weights, path = starting_weights(checkpoint), out / "adapter.safetensors"
    tokenizer, network = tokenizer_at(checkpoint.file("tokenizer.json")), Network(weights)
    network.adapt(TUNED_LAYERS)
    if bfloat16:
        network.halve()
    for number in lessons:
        if number > 1:
            saved = {name: torch.from_numpy(tensor) for name, tensor in load_file(path).items()}
            network.load_state_dict(saved, strict=False)
        rng = random.Random(number)
        data = batches(lesson(number, rng), tokenizer, rng)
        fit(network, data, rate, lambda: save_file(adapter_of(network), path))
        save_file(adapter_of(network) | spreads_of(network, data[:4]), path)
    export(weights, out / "network.onnx")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", choices=SIZES, default="base")
    parser.add_argument("--out", type=Path, default=_PACKAGE, help="the folder to write to")
    parser.add_argument("--lessons", type=int, nargs="+", choices=REPEATED, default=[*REPEATED])
    parser.add_argument(
        "--bfloat16", action="store_true", help="faster on a processor that has it, else slower"
    )
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    train(arguments.size, arguments.out, arguments.lessons, arguments.bfloat16)


if __name__ == "__main__":
    main()
