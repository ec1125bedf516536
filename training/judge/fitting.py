"""One pass of training, sized for a CPU."""

import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from extraction.models.judge.checkpoint import Weights
from extraction.models.judge.pairs import AGAINST, Label
from training.judge.corpus import Example
from training.judge.network import Dense, Network

BATCH = 16
_SORTED_TOGETHER = 40 * BATCH
_WARM_UP = 25
_LABELS = list(Label)
_GROUP = torch.tensor([[a == b or {a, b} <= set(AGAINST) for b in Label] for a in Label])
Batch = tuple[Tensor, Tensor]


def batches(examples: Sequence[Example], tokenizer: Tokenizer, rng: random.Random) -> list[Batch]:
    """Shuffled, with pairs of like length together, since padding costs as much as text."""
    rows = [(tokenizer.encode(*e.pair.texts).ids, _LABELS.index(e.label)) for e in examples]
    rng.shuffle(rows)
    cut = [
        batch
        for pool in _cut(rows, _SORTED_TOGETHER)
        for batch in _cut(sorted(pool, key=lambda row: len(row[0])), BATCH)
    ]
    rng.shuffle(cut)
    return [
        (
            pad_sequence([torch.tensor(ids) for ids, _ in batch], batch_first=True),
            torch.tensor([label for _, label in batch]),
        )
        for batch in cut
    ]


def _cut(rows: list[tuple[list[int], int]], size: int) -> Iterator[list[tuple[list[int], int]]]:
    return (rows[start : start + size] for start in range(0, len(rows), size))


def loss_of(logits: Tensor, labels: Tensor) -> Tensor:
    """Taking one way of going against a claim for another is half the fault of any other."""
    scores = logits.log_softmax(-1)
    exact = scores.gather(1, labels[:, None]).mean()
    grouped = scores.masked_fill(~_GROUP[labels], -1e4).logsumexp(-1).mean()
    return -(exact + grouped) / 2


def fit(network: Network, data: list[Batch], rate: float, save: Callable[[], None]) -> None:
    tuned = [weight for weight in network.parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(tuned, rate, betas=(0.9, 0.98), weight_decay=0.01)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / _WARM_UP, 1 - step / len(data))
    )
    began, losses = time.monotonic(), []
    for step, (ids, labels) in enumerate(data, 1):
        loss = loss_of(network.on_ids(ids), labels)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(tuned, 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        losses.append(loss.item())
        if step % 25 == 0 or step == len(data):
            minutes, mean = (time.monotonic() - began) / 60, sum(losses[-25:]) / len(losses[-25:])
            print(f"step {step}/{len(data)}  loss {mean:.3f}  {minutes:.1f} min", flush=True)
            save()


def adapter_of(network: Network) -> Weights:
    return {
        name: weight.detach().half().numpy()
        for name, weight in network.named_parameters()
        if weight.requires_grad
    }


def spreads_of(network: Network, data: Sequence[Batch]) -> Weights:
    """The largest value seen in each input channel of each matrix, for quantising it."""
    seen: dict[str, list[Tensor]] = defaultdict(list)
    hooks = [
        module.register_forward_pre_hook(
            lambda _, given, name=name: seen[name].append(given[0].float().abs().amax((0, 1)))
        )
        for name, module in network.layers.named_modules(prefix="layers")
        if isinstance(module, Dense)
    ]
    with torch.no_grad():
        for ids, _ in data:
            network.on_ids(ids)
    for hook in hooks:
        hook.remove()
    return {f"{name}.spread": torch.stack(s).amax(0).half().numpy() for name, s in seen.items()}
