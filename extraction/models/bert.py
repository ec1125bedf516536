"""Writes a BERT cross-encoder's checkpoint as a network for ONNX Runtime, with 8-bit matrices."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

LAYERS, HEADS = 6, 12
_EPSILON = 1e-12
# Seven bits, since processors without VNNI overflow on eight.
_LARGEST = 63
_FUSED = "com.microsoft"


def build(checkpoint: Path, target: Path) -> None:
    network = _Network(load_file(checkpoint))
    tokens = network.embedded()
    for layer in range(LAYERS):
        # The score is read from the first token, so the last layer works on no other.
        asking = network.first(tokens) if layer == LAYERS - 1 else tokens
        tokens = network.layer(f"bert.encoder.layer.{layer}", asking, tokens)
    pooled = network.step("Tanh", network.dense("bert.pooler.dense", tokens))
    onnx.save(network.model(network.dense("classifier", pooled)), target)


class _Network:
    """Each method adds steps, and returns the name of their result."""

    def __init__(self, weights: dict[str, np.ndarray]) -> None:
        self._weights = weights
        self._nodes: list[onnx.NodeProto] = []
        self._tensors: list[TensorProto] = []

    def model(self, result: str) -> onnx.ModelProto:
        declared = helper.make_tensor_value_info
        given = [declared(name, TensorProto.INT32, [1, "tokens"]) for name in ("ids", "sides")]
        score = declared(result, TensorProto.FLOAT, [1, 1, 1])
        graph = helper.make_graph(self._nodes, "bert", given, [score], self._tensors)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=8)

    def embedded(self) -> str:
        names = ("word", "position", "token_type")
        tables = [self._weights[f"bert.embeddings.{name}_embeddings.weight"] for name in names]
        weights = (*tables, *self._pair("bert.embeddings.LayerNorm"))
        kind = "EmbedLayerNormalization"
        result = self.step(kind, "ids", "sides", *weights, domain=_FUSED, epsilon=_EPSILON)
        self._nodes[-1].output.append("mask")
        return result

    def layer(self, name: str, asking: str, tokens: str) -> str:
        parts = (("query", asking), ("key", tokens), ("value", tokens))
        views = [self.dense(f"{name}.attention.self.{part}", given) for part, given in parts]
        heard = self.step("MultiHeadAttention", *views, domain=_FUSED, num_heads=HEADS)
        mixed = self._added(f"{name}.attention.output", heard, asking)
        wide = self.step("Gelu", self.dense(f"{name}.intermediate.dense", mixed), domain=_FUSED)
        return self._added(f"{name}.output", wide, mixed)

    def first(self, tokens: str) -> str:
        return self.step("Gather", tokens, np.array([0]), axis=1)

    def dense(self, name: str, given: str) -> str:
        matrix, bias = self._pair(name)
        scales = abs(matrix).max(1) / _LARGEST
        integers = np.rint(matrix.T / scales).astype(np.int8)
        return self.step("DynamicQuantizeMatMul", given, integers, scales, "", bias, domain=_FUSED)

    def step(self, kind: str, *given: str | np.ndarray, **attributes: Any) -> str:
        result = f"step{len(self._nodes)}"
        names = [each if isinstance(each, str) else self._constant(each) for each in given]
        self._nodes.append(helper.make_node(kind, names, [result], **attributes))
        return result

    def _added(self, name: str, given: str, skipped: str) -> str:
        total = self.step("Add", self.dense(f"{name}.dense", given), skipped)
        scaling = self._pair(f"{name}.LayerNorm")
        return self.step("LayerNormalization", total, *scaling, epsilon=_EPSILON)

    def _pair(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]

    def _constant(self, values: np.ndarray) -> str:
        self._tensors.append(numpy_helper.from_array(values, f"tensor{len(self._tensors)}"))
        return self._tensors[-1].name
