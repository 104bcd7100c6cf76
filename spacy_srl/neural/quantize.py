"""Rewriting an ONNX graph to int8 weights.

ONNX Runtime's own dynamic quantization takes one activation scale for a whole batch, which
makes a sentence's result depend on its neighbours. Here each row has its own scale.
"""

from __future__ import annotations

from itertools import count
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

# Without VNNI, x86 adds two products in 16 bits, and weights of more than 7 bits overflow that.
WEIGHT_LEVELS = 63
LEVELS = 127
SMALLEST_TABLE = 500_000


class _Rewriter:
    def __init__(self, graph: onnx.GraphProto) -> None:
        self.constants = {tensor.name: tensor for tensor in graph.initializer}
        self.nodes: list[onnx.NodeProto] = []
        self.names = (f"int8_{number}" for number in count())
        self.quantized: dict[str, tuple[str, str]] = {}

    def rewrite(self, node: onnx.NodeProto) -> None:
        kind, inputs = node.op_type, node.input
        if kind in ("MatMul", "Gemm") and inputs[1] in self.constants:
            weights = numpy_helper.to_array(self.constants[inputs[1]])
            transposed = any(a.name == "transB" and a.i for a in node.attribute)
            result = self.product(inputs[0], weights.T if transposed else weights)
            result = self.add("Add", result, inputs[2]) if len(inputs) > 2 else result
        elif kind == "Gather" and self.is_large_table(inputs[0]):
            result = self.look_up(numpy_helper.to_array(self.constants[inputs[0]]), inputs[1])
        else:
            self.nodes.append(node)
            return
        self.nodes.append(helper.make_node("Identity", [result], node.output))

    def is_large_table(self, name: str) -> bool:
        return name in self.constants and np.prod(self.constants[name].dims) >= SMALLEST_TABLE

    def product(self, values: str, weights: np.ndarray) -> str:
        if values not in self.quantized:
            peak = self.add("ReduceMax", self.add("Abs", values), axes=[-1])
            peak = self.add("Max", peak, np.float32(1e-12))
            scaled = self.add("Div", values, peak)
            levels = self.add("QuantizeLinear", scaled, np.float32(1 / LEVELS), np.uint8(128))
            self.quantized[values] = levels, peak
        levels, peak = self.quantized[values]
        integers, scales = _round(weights, WEIGHT_LEVELS, axis=0)
        product = self.add(
            "MatMulIntegerToFloat",
            *(levels, integers, np.float32(1 / LEVELS), scales[0], np.uint8(128)),
            domain="com.microsoft",
        )
        return self.add("Mul", product, peak)

    def look_up(self, table: np.ndarray, rows: str) -> str:
        integers, scales = _round(table, LEVELS, axis=1)
        found = self.add("Cast", self.add("Gather", integers, rows), to=onnx.TensorProto.FLOAT)
        return self.add("Mul", found, self.add("Gather", scales, rows))

    def add(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        output = next(self.names)
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def constant(self, value: np.ndarray) -> str:
        name = next(self.names)
        self.constants[name] = numpy_helper.from_array(np.asarray(value), name)
        return name


def quantize(model: onnx.ModelProto) -> onnx.ModelProto:
    """Return `model` with int8 matrix products and embedding tables."""
    graph = model.graph
    rewriter = _Rewriter(graph)
    for node in graph.node:
        rewriter.rewrite(node)
    used = {name for node in rewriter.nodes for name in node.input}
    constants = [tensor for name, tensor in rewriter.constants.items() if name in used]
    return helper.make_model(
        helper.make_graph(rewriter.nodes, graph.name, graph.input, graph.output, constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
        ir_version=model.ir_version,
    )


def _round(weights: np.ndarray, levels: int, axis: int) -> tuple[np.ndarray, np.ndarray]:
    scales = np.maximum(np.abs(weights).max(axis, keepdims=True), 1e-12) / np.float32(levels)
    return np.ascontiguousarray(np.rint(weights / scales), dtype=np.int8), scales
