"""Moonshine's attention in a quarter of the published graph's steps, with the same result.

A word has so few frames that slicing and joining them took as long as a third of the arithmetic.
"""

from __future__ import annotations

import numpy as np
from onnx import ModelProto, TensorProto, numpy_helper

from vocablo.core.arrays import Array
from vocablo.features.encoders.nodes import Nodes

_HEADS = 8
#: The rotary embedding turns this many pairs of each head's units, each more slowly.
_PAIRS, _BASE = 16, 10_000


def shorten_attention(model: ModelProto) -> None:
    graph, nodes = model.graph, Nodes("attention/")
    stored = {item.name: item for item in graph.initializer}
    by_output = {node.output[0]: node for node in graph.node}
    turns: list[str] = []
    for node in graph.node:
        layer, found, _ = node.output[0].partition("/self_attn/dense/MatMul")
        if found:
            products = [by_output[f"{layer}/self_attn/{p}_proj/MatMul_output_0"] for p in "qkv"]
            weights = [numpy_helper.to_array(stored[item.input[1]]) for item in products]
            frames = products[0].input[0]
            turns = turns or _turns(nodes, frames, len(weights[0]) // _HEADS)
            node.input[0] = _attention(nodes, frames, weights, turns)
        nodes.keep(node)
    nodes.drop_unused(graph.output[0].name)
    nodes.replace(graph)


def _turns(nodes: Nodes, frames: str, units: int) -> list[str]:
    """The cosine and sine of each frame's angle for each unit of a head."""
    speeds = np.zeros(units, np.float32)
    speeds[: 2 * _PAIRS] = np.repeat(_BASE ** -(np.arange(_PAIRS) / _PAIRS), 2)
    count = nodes.Gather(nodes.Shape(frames), 1)
    times = nodes.Range(0, count, 1)
    times = nodes.Reshape(nodes.Cast(times, to=TensorProto.FLOAT), [-1, 1])
    angles = nodes.Mul(times, speeds)
    return [nodes.Cos(angles), nodes.Sin(angles)]


def _attention(nodes: Nodes, frames: str, weights: list[Array], turns: list[str]) -> str:
    (query, key, value), (cosines, sines) = weights, turns
    units = len(query) // _HEADS

    def heads(matrix: Array) -> str:
        """(heads, frames, units)."""
        values = nodes.MatMul(frames, matrix)
        values = nodes.Reshape(values, [-1, matrix.shape[1] // units, units])
        return nodes.Transpose(values, perm=[1, 0, 2])

    both = heads(np.hstack([query * np.float32(units**-0.5), key]))
    # A Constant node is not among the stored weights, so it is never rounded to 8 bits.
    quarter = np.kron(np.eye(units // 2), [[0, 1], [-1, 0]]).astype(np.float32)
    across = nodes.MatMul(both, nodes.Constant(value=numpy_helper.from_array(quarter)))
    both = nodes.Add(nodes.Mul(both, cosines), nodes.Mul(across, sines))
    queries, keys = nodes.several("Split", both, 2)
    scores = nodes.MatMul(queries, nodes.Transpose(keys, perm=[0, 2, 1]))
    mixed = nodes.MatMul(nodes.Softmax(scores, axis=-1), heads(value))
    return nodes.Reshape(nodes.Transpose(mixed, perm=[1, 0, 2]), [1, -1, len(query)])
