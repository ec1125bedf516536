"""DeBERTa-v3 as a pair classifier, with low-rank adapters. The service runs its ONNX export.

It is written out because the stock module projects every distance in every layer of every call,
which on short pairs costs more than the pair itself.
"""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from extraction.models.judge.checkpoint import MOST_TOKENS, Weights

HEAD_SIZE = 64
RANK = 16


def _fixed(weights: Weights, name: str) -> nn.Parameter:
    return nn.Parameter(torch.from_numpy(weights[name]), requires_grad=False)


class Dense(nn.Module):
    def __init__(self, weights: Weights, name: str) -> None:
        super().__init__()
        self.weight, self.bias = _fixed(weights, f"{name}.weight"), _fixed(weights, f"{name}.bias")
        self.down: nn.Parameter | None = None
        self.up: nn.Parameter | None = None

    def adapt(self) -> None:
        inputs, outputs = self.weight.shape
        self.down = nn.Parameter(torch.randn(inputs, RANK) / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(RANK, outputs))

    def forward(self, x: Tensor) -> Tensor:
        y = x @ self.weight + self.bias
        return y if self.down is None else y + x @ self.down @ self.up


class Norm(nn.Module):
    def __init__(self, weights: Weights, name: str) -> None:
        super().__init__()
        self.weight, self.bias = _fixed(weights, f"{name}.weight"), _fixed(weights, f"{name}.bias")
        self.size = weights[f"{name}.bias"].shape

    def forward(self, x: Tensor) -> Tensor:
        return functional.layer_norm(x, self.size, self.weight, self.bias, 1e-7)


class Layer(nn.Module):
    def __init__(self, weights: Weights, name: str, last: bool) -> None:
        super().__init__()
        self.query, self.key, self.value, self.mix, self.widen, self.narrow = (
            Dense(weights, f"{name}.{part}")
            for part in ("query", "key", "value", "mix", "widen", "narrow")
        )
        self.mixed, self.done = Norm(weights, f"{name}.mixed"), Norm(weights, f"{name}.done")
        self.query_distances = _fixed(weights, f"{name}.query_distances")
        self.key_distances = _fixed(weights, f"{name}.key_distances")
        self.heads = weights[f"{name}.mix.bias"].size // HEAD_SIZE
        self.last = last

    def _split(self, x: Tensor) -> Tensor:
        return x.reshape(x.shape[0], -1, self.heads, HEAD_SIZE).transpose(1, 2)

    def forward(self, x: Tensor, padding: Tensor | float, apart: Tensor) -> Tensor:
        # Only the first token of the last layer is ever read.
        asking, apart = (x[:, :1], apart[:1]) if self.last else (x, apart)
        query = self._split(self.query(asking))
        key, value = self._split(self.key(x)), self._split(self.value(x))
        near = slice(MOST_TOKENS - x.shape[1], MOST_TOKENS + x.shape[1] - 1)
        scores = query @ key.transpose(2, 3)
        apart = apart.expand_as(scores)
        to_key = query @ self._split(self.key_distances[None, near]).transpose(2, 3)
        to_query = key @ self._split(self.query_distances[None, near]).transpose(2, 3)
        scores = scores + to_key.gather(3, apart)
        scores = scores + to_query.gather(3, apart.transpose(2, 3)).transpose(2, 3)
        attended = (scores / (3 * HEAD_SIZE) ** 0.5 + padding).softmax(-1) @ value
        x = self.mixed(asking + self.mix(attended.transpose(1, 2).flatten(2)))
        return self.done(x + self.narrow(functional.gelu(self.widen(x))))


class Network(nn.Module):
    def __init__(self, weights: Weights) -> None:
        super().__init__()
        depth = sum(name.endswith(".done.bias") for name in weights)
        self.words, self.embedded = _fixed(weights, "words"), Norm(weights, "embedded")
        self.layers = nn.ModuleList(
            Layer(weights, f"layers.{i}", i == depth - 1) for i in range(depth)
        )
        self.pool, self.head = Dense(weights, "pool"), Dense(weights, "head")
        self.halved = False

    def adapt(self, layers: int) -> None:
        """Makes the top layers and the head trainable."""
        for module in (self.pool, *self.layers[-layers:].modules()):
            if isinstance(module, Dense):
                module.adapt()
        self.head.requires_grad_()

    def halve(self) -> None:
        """Multiplies in bfloat16 from now on. What is trained keeps its full precision."""
        self.halved = True
        for module in self.layers.modules():
            if isinstance(module, Dense):
                for fixed in (module.weight, module.bias):
                    fixed.data = fixed.data.bfloat16()

    def on_ids(self, ids: Tensor) -> Tensor:
        """The id 0 is padding."""
        padding = (ids == 0).float()[:, None, None] * -1e4
        with torch.autocast("cpu", enabled=self.halved):
            return self(functional.embedding(ids, self.words).float(), padding).float()

    def forward(self, tokens: Tensor, padding: Tensor | None = None) -> Tensor:
        x, places = self.embedded(tokens), torch.arange(tokens.shape[1])
        apart = places[:, None] - places[None] + tokens.shape[1] - 1
        for layer in self.layers:
            x = layer(x, 0.0 if padding is None else padding, apart)
        return self.head(functional.gelu(self.pool(x[:, 0])))


def export(weights: Weights, path: Path) -> None:
    """The graph alone, for one pair at a time. Each weight is an input under its own name."""
    torch.onnx.export(
        Network(weights).eval(),
        (torch.zeros(1, 8, weights["words"].shape[1]),),
        path,
        export_params=False,
        do_constant_folding=False,
        dynamo=False,
        opset_version=17,
        input_names=["tokens"],
        dynamic_axes={"tokens": {1: "length"}},
    )
