"""Puts a weightless graph and its weights together as a model that ONNX Runtime can run."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
from onnx import NodeProto, helper, numpy_helper

from extraction.models.judge.checkpoint import Weights

MODEL, WORDS = "model.onnx", "words.npy"
VERSION = b"1"
"""Raise it when what is built here changes, so that a cached model is built again."""
# Seven bits, since processors without VNNI overflow on eight.
_LARGEST = 63
_MICROSOFT = "com.microsoft"


def build(graph: Path, weights: Weights, folder: Path) -> None:
    """The word vectors stay apart, to be mapped and not loaded: a text uses few of them."""
    model = onnx.load(graph)
    tensors: dict[str, np.ndarray] = {i.name: weights[i.name] for i in model.graph.input[1:]}
    tensors.pop("words", None)
    nodes: list[NodeProto] = []
    for node in model.graph.node:
        name = node.input[1].removesuffix(".weight") if node.op_type == "MatMul" else ""
        if (spread := weights.get(f"{name}.spread")) is None:
            nodes.append(node)
        else:
            tensors |= _integers(name, weights[f"{name}.weight"], spread)
            nodes += _integer_product(name, node.input[0], node.output[0])
    del model.graph.input[1:], model.graph.node[:]
    model.graph.node.extend(nodes)
    model.graph.initializer.extend(numpy_helper.from_array(t, name) for name, t in tensors.items())
    model.opset_import.append(helper.make_opsetid(_MICROSOFT, 1))
    onnx.save(model, folder / MODEL)
    np.save(folder / WORDS, weights["words"])


def _integers(name: str, matrix: np.ndarray, spread: np.ndarray) -> dict[str, np.ndarray]:
    """A few of DeBERTa's channels are huge, and would drown the rest in a shared scale.

    So each input channel is evened out by its usual `spread`, and the matrix makes up for it.
    """
    evening = np.sqrt(np.maximum(spread, 0.1) / abs(matrix).max(1))
    evened = matrix * evening[:, None]
    scales = abs(evened).max(0) / _LARGEST
    return {
        f"{name}.weight": np.rint(evened / scales).astype(np.int8),
        f"{name}.scales": scales.astype(np.float32),
        f"{name}.evening": (1 / evening).astype(np.float32),
    }


def _integer_product(name: str, given: str, result: str) -> Iterator[NodeProto]:
    """Each token is scaled by its own largest value, for the same reason."""
    evened, sizes, top, unit, product = (f"{name}/{step}" for step in range(5))
    factors = [unit, f"{name}.weight", f"{name}.scales"]
    yield helper.make_node("Mul", [given, f"{name}.evening"], [evened])
    yield helper.make_node("Abs", [evened], [sizes])
    yield helper.make_node("ReduceMax", [sizes], [top], axes=[-1])
    yield helper.make_node("Div", [evened, top], [unit])
    yield helper.make_node("DynamicQuantizeMatMul", factors, [product], domain=_MICROSOFT)
    yield helper.make_node("Mul", [product, top], [result])
