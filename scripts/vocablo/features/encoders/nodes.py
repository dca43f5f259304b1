"""Writing an ONNX graph as expressions: ``nodes.Relu(nodes.MatMul(frames, weights))``."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

FLOAT, INT8, INT64 = onnx.TensorProto.FLOAT, onnx.TensorProto.INT8, onnx.TensorProto.INT64
#: Those of the encoder's graph, which every ONNX Runtime since 2021 reads.
_OPSET, _IR_VERSION = 14, 7
_TO_THE_END = 2**31 - 1

#: A value's name, element type and shape.
Port = tuple[str, int, Sequence[int | None]]


class Nodes:
    """An operator takes values' names or constants, and returns the name of its output."""

    def __init__(self, prefix: str = "") -> None:
        """``prefix`` keeps new names apart from those of a graph round them."""
        self._prefix = prefix
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def __getattr__(self, operator: str) -> Callable[..., str]:
        def add(*inputs: Any, output: str | None = None, **attributes: Any) -> str:
            output = output or f"{self._prefix}{operator}_{len(self._nodes)}"
            names = [item if isinstance(item, str) else self._constant(item) for item in inputs]
            self._nodes.append(helper.make_node(operator, names, [output], **attributes))
            return output

        return add

    def several(self, operator: str, value: str, outputs: int) -> list[str]:
        names = [f"{self._prefix}{operator}_{len(self._nodes)}_{k}" for k in range(outputs)]
        self._nodes.append(helper.make_node(operator, [value], names))
        return names

    def slice(self, value: str, start: int, end: int = _TO_THE_END, axis: int = 0) -> str:
        return self.Slice(value, [start], [end], [axis])

    def sum(self, value: str, axis: int | None = None) -> str:
        return self.ReduceSum(value, *([] if axis is None else [[axis]]), keepdims=0)

    def include(self, model: onnx.ModelProto, value: str) -> None:
        """Another model's nodes under their own names, with ``value`` as its input."""
        self._nodes.append(helper.make_node("Identity", [value], [model.graph.input[0].name]))
        self._nodes.extend(model.graph.node)
        self._constants.extend(model.graph.initializer)

    def keep(self, node: onnx.NodeProto) -> None:
        """A node of a graph that is being written anew."""
        self._nodes.append(node)

    def drop_unused(self, output: str) -> None:
        wanted, kept = {output}, []
        for node in reversed(self._nodes):
            if wanted.intersection(node.output):
                wanted.update(node.input)
                kept.append(node)
        self._nodes = kept[::-1]

    def replace(self, graph: onnx.GraphProto) -> None:
        """These nodes become the graph's. Weights that only the former ones read are dropped."""
        unread = {name for node in graph.node for name in node.input}
        unread -= {name for node in self._nodes for name in node.input}
        for field, added in ((graph.initializer, self._constants), (graph.input, [])):
            kept = [item for item in field if item.name not in unread]
            del field[:]
            field.extend([*kept, *added])
        del graph.node[:]
        graph.node.extend(self._nodes)

    def graph(self, inputs: Sequence[Port], outputs: Mapping[str, Port]) -> onnx.GraphProto:
        """``outputs`` gives each output's public name to a value."""
        named = [helper.make_node("Identity", [port[0]], [name]) for name, port in outputs.items()]
        return helper.make_graph(
            self._nodes + named,
            f"{self._prefix}listener",
            [helper.make_tensor_value_info(*port) for port in inputs],
            [helper.make_tensor_value_info(name, *port[1:]) for name, port in outputs.items()],
            self._constants,
        )

    def model(self, inputs: Sequence[Port], outputs: Mapping[str, Port], **metadata: str) -> bytes:
        opsets = [helper.make_opsetid("", _OPSET)]
        graph = self.graph(inputs, outputs)
        model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)
        helper.set_model_props(model, metadata)
        return model.SerializeToString()

    def _constant(self, value: Any) -> str:
        array, name = np.asarray(value), f"{self._prefix}constant_{len(self._constants)}"
        array = array.astype(np.float32) if array.dtype == np.float64 else array
        self._constants.append(numpy_helper.from_array(array, name))
        return name
