"""Builds an ONNX graph from a network's weights, with matrix multiplications quantized to 8 bits."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from onnx import helper, numpy_helper

from ceskevety_tui.training.pointer.layers import NetworkDimensions

WEIGHT_LEVELS = 63
"""Quantization steps on each side of zero: seven bits, since eight would overflow on a processor without VNNI."""
SCALES_SUFFIX, LITERAL_PREFIX = ":scales", "("
OPERATOR_SETS, IR_VERSION = {"": 17, "com.microsoft": 1}, 8


class GraphBuilder:
    """Collects nodes and initializers. Methods take and return the names of ONNX values.

    An initializer keeps its name in `weights`, so that `read_graph_weights` can load it again.
    """

    def __init__(self, weights: Mapping[str, np.ndarray], weight_levels: int = WEIGHT_LEVELS) -> None:
        self.weights, self._weight_levels = dict(weights), weight_levels
        self._nodes: list[Any] = []
        self._constants: dict[str, np.ndarray] = {}

    def __call__(self, operator: str, *inputs: str | float | Sequence[int] | np.generic, **attributes: Any) -> str:
        """Add a node and return its output. An input that is not a name becomes a constant."""
        names = [value if isinstance(value, str) else self._add_literal(value) for value in inputs]
        output = str(len(self._nodes))
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _add_literal(self, value: float | Sequence[int] | np.generic) -> str:
        array = np.array(value, np.float32 if type(value) is float else getattr(value, "dtype", np.int64))
        return self.add_constant(f"{LITERAL_PREFIX}{array.dtype.name!r}, {array.tolist()})", array)

    def add_constant(self, name: str, value: np.ndarray | None = None) -> str:
        """Add an initializer that holds `value`, or by default `weights[name]`."""
        self._constants[name] = self.weights[name] if value is None else value
        return name

    def add_layer_norm(self, values: str, module: str) -> str:
        """Add the `nn.LayerNorm` named `module`."""
        weight, bias = self.add_constant(f"{module}.weight"), self.add_constant(f"{module}.bias")
        return self("LayerNormalization", values, weight, bias)

    def add_quantized_matmuls(self, values: str, weight: str, part_count: int = 1, relu: bool = False) -> list[str]:
        """Add the product of `values` with each of the `part_count` row blocks of the matrix named `weight`.

        Each row of `values` has its own scale, so no result depends on its batch. With `relu`, unsigned quantization
        clamps negative values to zero, which leaves all eight bits to the positive ones.
        """
        zero_point, step = (np.uint8(0), 1 / 255) if relu else (np.uint8(128), 1 / 127)
        row_scales = self("Max", self("ReduceMax", values if relu else self("Abs", values), axes=[-1]), 1e-6)
        quantized = self("QuantizeLinear", self("Div", values, row_scales), step, zero_point)
        products = []
        for index, matrix in enumerate(np.split(self.weights[weight], part_count)):
            scales = np.abs(matrix).max(1) / self._weight_levels + np.float32(1e-12)
            name = self.add_constant(f"{weight}:{index}", np.rint(matrix.T / scales).astype(np.int8))
            inputs = quantized, name, step, self.add_constant(name + SCALES_SUFFIX, scales), zero_point
            products.append(self("Mul", self("MatMulIntegerToFloat", *inputs, domain="com.microsoft"), row_scales))
        return products

    def add_linear(self, values: str, module: str, relu: bool = False) -> str:
        """Add the `nn.Linear` named `module`, with its bias. With `relu`, a ReLU is applied to `values` first."""
        [product] = self.add_quantized_matmuls(values, f"{module}.weight", relu=relu)
        return self("Add", product, self.add_constant(f"{module}.bias"))

    def split_heads(self, vectors: str, dimensions: NetworkDimensions) -> str:
        """Reshape (batch, tokens, width) to (batch, heads, tokens, width / heads)."""
        return self("Transpose", self("Reshape", vectors, [0, 0, dimensions.heads, -1]), perm=[0, 2, 1, 3])

    def add_scaled_product(self, queries: str, keys: str, width: int) -> str:
        """Add `queries @ keys.T / sqrt(width)`."""
        return self("FusedMatMul", queries, keys, transB=1, alpha=width**-0.5, domain="com.microsoft")

    def add_block(
        self, states: str, module: str, dimensions: NetworkDimensions, memory: Sequence[str] = (), bias: str = ""
    ) -> str:
        """Add the `TransformerBlock` named `module`."""
        normalized = self.add_layer_norm(states, f"{module}.attention_norm")
        projections = self.add_quantized_matmuls(normalized, f"{module}.project.weight", 1 if memory else 3)
        queries, keys, values = *(self.split_heads(projection, dimensions) for projection in projections), *memory
        scores = self.add_scaled_product(queries, keys, dimensions.width // dimensions.heads)
        attended = self("MatMul", self("Softmax", self("Add", scores, bias) if bias else scores), values)
        attended = self("Reshape", self("Transpose", attended, perm=[0, 2, 1, 3]), [0, 0, -1])
        states = self("Add", states, *self.add_quantized_matmuls(attended, f"{module}.merge.weight"))
        normalized = self.add_layer_norm(states, f"{module}.feed_norm")
        [hidden] = self.add_quantized_matmuls(normalized, f"{module}.widen.weight")
        return self("Add", states, *self.add_quantized_matmuls(hidden, f"{module}.narrow.weight", relu=True))

    def serialize_model(self, inputs: Mapping[str, int], outputs: Mapping[str, str]) -> bytes:
        """Return the ONNX model. `inputs` maps names to `TensorProto` types, and `outputs` maps names to values."""
        graph = helper.make_graph(
            [*self._nodes, *(helper.make_node("Identity", [value], [name]) for name, value in outputs.items())],
            "network",
            [helper.make_tensor_value_info(name, element_type, None) for name, element_type in inputs.items()],
            list(map(helper.make_empty_tensor_value_info, outputs)),
            [numpy_helper.from_array(value, name) for name, value in self._constants.items()],
        )
        operator_sets = [helper.make_opsetid(domain, version) for domain, version in OPERATOR_SETS.items()]
        return helper.make_model(graph, opset_imports=operator_sets, ir_version=IR_VERSION).SerializeToString()
