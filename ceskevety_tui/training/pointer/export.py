"""Exports a trained pointer network into a pack: its embedding table, and ONNX graphs that mirror `layers`."""

import numpy as np
import torch
from onnx import TensorProto

from ceskevety_tui.models.pointer.model import DIRECTIONS, MEMORY_NAMES, STEP_INPUT_NAMES
from ceskevety_tui.packs.writer import PackWriter
from ceskevety_tui.training.pointer.graph import GraphBuilder
from ceskevety_tui.training.pointer.layers import MAX_AGE, MAX_REMAINING_COUNT, NetworkDimensions, PointerWeights
from ceskevety_tui.training.pointer.losses import MASKED_LOGIT

TABLE_LEVELS = 12
"""Quantization steps on each side of zero. So few cost no accuracy, and compress well in the wheel."""


@torch.no_grad()
def write_pointer_network(weights: PointerWeights, writer: PackWriter) -> None:
    dimensions = weights.dimensions
    write_embeddings("network", weights.table, weights.vocabulary, dimensions.buckets, writer)
    state = {name: value.cpu().numpy() for name, value in weights.network.state_dict().items()}
    writer.write_file("encoder.onnx", _build_encoder(GraphBuilder(state), dimensions))
    for index, direction in enumerate(DIRECTIONS):
        writer.write_file(f"{direction}.onnx", _build_decoder(GraphBuilder(state), f"decoders.{index}", dimensions))


def write_embeddings(
    name: str, table: torch.Tensor, vocabulary: list[str], bucket_count: int, writer: PackWriter
) -> None:
    """Write the files that `EmbeddingTable` reads, with each row quantized to `TABLE_LEVELS`."""
    table = table.detach().cpu()
    scales = table.abs().amax(1) / TABLE_LEVELS
    quantized = (table / scales[:, None]).round().to(torch.int8)
    writer.write_lines(f"{name}.txt", vocabulary)
    writer.write_arrays(f"{name}.npz", table=quantized.numpy(), scales=scales.numpy(), buckets=np.array(bucket_count))


def _build_encoder(graph: GraphBuilder, dimensions: NetworkDimensions) -> bytes:
    """Return the model that encodes a batch of bags and computes both decoders' memory."""
    start_shape = graph("Concat", graph("Shape", "vectors", end=1), [1, dimensions.embedding], axis=0)
    vectors = graph("Concat", graph("Expand", graph.add_constant("encoder.start"), start_shape), "vectors", axis=1)
    states = graph.add_linear(vectors, "encoder.lift")
    for layer in range(dimensions.encoder_layers):
        states = graph.add_block(states, f"encoder.blocks.{layer}", dimensions)
    encoded = graph.add_layer_norm(states, "encoder.norm")
    outputs = {"encoded": encoded}
    for index, direction in enumerate(DIRECTIONS):
        keys, values, pointer_keys = graph.add_quantized_matmuls(encoded, f"decoders.{index}.remember.weight", 3)
        memory = graph.split_heads(keys, dimensions), graph.split_heads(values, dimensions), values, pointer_keys
        outputs |= {f"{direction}_{name}": value for name, value in zip(MEMORY_NAMES, memory, strict=True)}
    return graph.serialize_model({"vectors": TensorProto.FLOAT}, outputs)


def _build_decoder(graph: GraphBuilder, module: str, dimensions: NetworkDimensions) -> bytes:
    """Return the model of one step of the `Decoder` named `module`. Axis 1 of its states runs over hypotheses."""
    is_remaining = graph("Equal", "ages", 0)
    lstm_input = _add_lstm_input(graph, module, is_remaining)
    hidden, cell = _add_lstm_step(graph, module, lstm_input)
    states, ages = graph("Add", hidden, lstm_input), graph("Min", "ages", MAX_AGE)
    for layer, age_bias in enumerate(graph.weights[f"{module}.age_bias"]):
        bias = graph("Gather", graph.add_constant(f"{module}.age_bias:{layer}", age_bias), ages)
        bias = graph("Transpose", bias, perm=[0, 3, 1, 2])
        states = graph.add_block(states, f"{module}.blocks.{layer}", dimensions, ("keys", "values"), bias)
    [query] = graph.add_quantized_matmuls(graph.add_layer_norm(states, f"{module}.norm"), f"{module}.aim.weight")
    logits = graph("Where", is_remaining, graph.add_scaled_product(query, "targets", dimensions.width), MASKED_LOGIT)
    # The start symbol's slot is dropped, and indistinguishable tokens get the sum of their probabilities.
    probabilities = graph("Softmax", graph("Slice", logits, [1], [1 << 30], [2]))
    scores = graph("Log", graph("Add", graph("MatMul", probabilities, "equal"), 1e-20))
    inputs = {name: TensorProto.INT64 if name == "ages" else TensorProto.FLOAT for name in STEP_INPUT_NAMES}
    return graph.serialize_model(inputs, {"scores": scores, "next_hidden": hidden, "next_cell": cell})


def _add_lstm_input(graph: GraphBuilder, module: str, is_remaining: str) -> str:
    mask = graph("Cast", is_remaining, to=TensorProto.FLOAT)
    count = graph("ReduceSum", mask, [-1])
    mean = graph("MatMul", graph("Div", mask, graph("Max", count, 1.0)), "summands")
    row = graph("Squeeze", graph("Cast", graph("Min", count, float(MAX_REMAINING_COUNT)), to=TensorProto.INT64), [-1])
    total = graph("Add", "previous", mean)
    return graph("Add", total, graph("Gather", graph.add_constant(f"{module}.count.weight"), row))


def _add_lstm_step(graph: GraphBuilder, module: str, lstm_input: str) -> tuple[str, str]:
    """Return the next hidden state and cell state. The input and recurrent weights are fused into one matrix."""
    lstm = {
        name: graph.weights[f"{module}.lstm.{name}_l0"] for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
    }
    graph.weights[f"{module}.gates"] = np.hstack([lstm["weight_ih"], lstm["weight_hh"]])
    gates = graph.add_quantized_matmuls(graph("Concat", lstm_input, "hidden", axis=-1), f"{module}.gates", 4)
    biases = np.split(lstm["bias_ih"] + lstm["bias_hh"], 4)
    input_gate, forget_gate, cell_gate, output_gate = (
        graph("Add", gate, graph.add_constant(f"{module}.gate_bias:{index}", bias))
        for index, (gate, bias) in enumerate(zip(gates, biases, strict=True))
    )
    retained = graph("Mul", graph("Sigmoid", forget_gate), "cell")
    cell = graph("Add", retained, graph("Mul", graph("Sigmoid", input_gate), graph("Tanh", cell_gate)))
    return graph("Mul", graph("Sigmoid", output_gate), graph("Tanh", cell)), cell
