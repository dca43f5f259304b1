"""Rewriting a graph so that its products with fixed weights take 8-bit integers.

Only standard operators are used. Activations are scaled by their range in each call, so a call
must hold one recording alone.
"""

from __future__ import annotations

import math

import numpy as np
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

from vocablo.core.arrays import Array
from vocablo.features.encoders.nodes import Nodes

#: Processors without VNNI add two products in 16 bits, and 2 * 255 * 64 just fits.
_LARGEST_WEIGHT = 64


def to_eight_bits(model: ModelProto) -> None:
    graph = model.graph
    stored = {item.name: item for item in graph.initializer if item.data_type == TensorProto.FLOAT}
    # Only the largest convolution pays. In Moonshine the next takes values that span hundreds of
    # times their usual size, and rounding them leaves nothing of the frames.
    kernels = [stored.get(node.input[1]) for node in graph.node if node.op_type == "Conv"]
    _, largest = max(((math.prod(k.dims), k.name) for k in kernels if k), default=(0, ""))
    nodes = Nodes("8bit/")
    for node in graph.node:
        weights = stored.get(node.input[1]) if len(node.input) > 1 else None
        if weights and node.op_type == "MatMul" and len(weights.dims) == 2:
            _product(nodes, node.input[0], numpy_helper.to_array(weights), node.output[0])
        elif weights and weights.name == largest and (stride := _plain_stride(node, weights)):
            _convolution(nodes, node, numpy_helper.to_array(weights), stride)
        else:
            nodes.keep(node)
    nodes.replace(graph)


def _plain_stride(node: NodeProto, weights: TensorProto) -> int | None:
    """Of a convolution in time with no padding, groups or gaps."""
    if node.op_type != "Conv" or len(weights.dims) != 3:
        return None
    given = {item.name: helper.get_attribute_value(item) for item in node.attribute}
    plain = {"dilations": [1], "group": 1, "pads": [0, 0], "auto_pad": b"NOTSET"}
    if any(given.get(name, usual) != usual for name, usual in plain.items()):
        return None
    return int(given.get("strides", [1])[0])


def _product(nodes: Nodes, values: str, weights: Array, output: str | None = None) -> str:
    """Each output channel has a scale of its own."""
    scales = np.abs(weights).max(axis=0).clip(1e-30) / np.float32(_LARGEST_WEIGHT)
    integers, scale, zero = nodes.several("DynamicQuantizeLinear", values, 3)
    sums = nodes.MatMulInteger(integers, np.rint(weights / scales).astype(np.int8), zero)
    sums = nodes.Cast(sums, to=TensorProto.FLOAT)
    return nodes.Mul(sums, nodes.Mul(scale, scales), output=output)


def _convolution(nodes: Nodes, node: NodeProto, weights: Array, stride: int) -> None:
    """As a product with each window of frames, which runs as fast as the other products."""
    channels, _, taps = weights.shape
    frames = nodes.Transpose(node.input[0], perm=[0, 2, 1])
    length = nodes.Gather(nodes.Shape(frames), 1)
    starts = nodes.Range(0, nodes.Sub(length, taps - 1), stride)
    places = nodes.Add(nodes.Reshape(starts, [-1, 1]), np.arange(taps))
    windows = nodes.Reshape(nodes.Gather(frames, places, axis=1), [0, 0, -1])
    result = _product(nodes, windows, weights.transpose(2, 1, 0).reshape(-1, channels))
    for bias in filter(None, node.input[2:]):
        result = nodes.Add(result, bias)
    nodes.Transpose(result, perm=[0, 2, 1], output=node.output[0])
