"""Exports a trained syntax network into a pack, as an ONNX graph that mirrors `SyntaxNetwork`."""

import json

from onnx import TensorProto
from torch import Tensor

from ceskevety_tui.models.syntax.edits import MAX_GAP_SCORE
from ceskevety_tui.models.syntax.model import EMBEDDINGS_NAME, GRAPH_FILE, LABELS_FILE
from ceskevety_tui.packs.writer import PackWriter
from ceskevety_tui.training.pointer.export import write_embeddings
from ceskevety_tui.training.pointer.graph import GraphBuilder
from ceskevety_tui.training.pointer.layers import NetworkDimensions
from ceskevety_tui.training.syntax.network import ARC_WIDTH, GAP_PAIR_WIDTH, SyntaxNetwork

WEIGHT_LEVELS = 31
"""Quantization steps on each side of zero. Fewer steps compress better in the wheel."""
_SLICE_END = 1 << 30


def write_syntax_network(network: SyntaxNetwork, table: Tensor, writer: PackWriter) -> None:
    labels = network.labels
    write_embeddings(EMBEDDINGS_NAME, table, labels.vocabulary, network.dimensions.buckets, writer)
    writer.write_file(LABELS_FILE, json.dumps({"tags": labels.tags, "relations": labels.relations}).encode())
    graph = GraphBuilder({name: value.cpu().numpy() for name, value in network.state_dict().items()}, WEIGHT_LEVELS)
    outputs = _add_outputs(graph, _add_encoder(graph, network.dimensions), network.dimensions)
    writer.write_file(
        GRAPH_FILE, graph.serialize_model({"vectors": TensorProto.FLOAT, "distances": TensorProto.INT64}, outputs)
    )


def _slice_tokens(graph: GraphBuilder, values: str, start: int, end: int) -> str:
    return graph("Slice", values, [start], [end], [1])


def _add_distance_bias(graph: GraphBuilder, name: str, distances: str) -> str:
    return graph("Transpose", graph("Gather", graph.add_constant(name), distances), perm=[2, 0, 1])


def _add_encoder(graph: GraphBuilder, dimensions: NetworkDimensions) -> str:
    sizes = graph("Concat", graph("Shape", "vectors", end=1), [1, dimensions.embedding], axis=0)
    start, end = (
        graph("Expand", graph("Gather", graph.add_constant("boundaries"), index), sizes) for index in range(2)
    )
    states = graph.add_linear(graph("Concat", start, "vectors", end, axis=1), "projection")
    for layer in (f"layers.{index}" for index in range(dimensions.encoder_layers)):
        padded = graph("Pad", states, [0, 1, 0, 0, 1, 0])
        for index, bounds in enumerate(((0, -2), (2, _SLICE_END))):
            gates = graph("Gather", graph.add_constant(f"{layer}.neighbor_gates"), index)
            states = graph("Add", states, graph("Mul", _slice_tokens(graph, padded, *bounds), gates))
        bias = _add_distance_bias(graph, f"{layer}.distance_bias", "distances")
        states = graph.add_block(states, f"{layer}.block", dimensions, bias=bias)
    return graph.add_layer_norm(states, "norm")


def _add_outputs(graph: GraphBuilder, states: str, dimensions: NetworkDimensions) -> dict[str, str]:
    before, after, tokens = (_slice_tokens(graph, states, *bounds) for bounds in ((0, -1), (1, _SLICE_END), (1, -1)))
    distances = graph("Slice", "distances", [0, 0], [-1, -1])

    def score_pairs(vectors: str, channel_count: int, width: int, bias: str) -> str:
        """Score each query against each key, where `vectors` holds all channels' queries and then their keys."""
        parts = graph("Transpose", graph("Reshape", vectors, [0, 0, 2, channel_count, width]), perm=[2, 0, 3, 1, 4])
        scores = graph.add_scaled_product(graph("Gather", parts, 0), graph("Gather", parts, 1), width)
        return graph("Add", scores, _add_distance_bias(graph, bias, distances))

    def add_label_argmax(values: str, module: str, relu: bool) -> str:
        return graph("ArgMax", graph.add_linear(values, module, relu), axis=-1, keepdims=0)

    gaps = graph.add_linear(graph.add_linear(graph("Concat", before, after, axis=-1), "gap_hidden"), "gap_output", True)
    gap_scores = graph("Clip", score_pairs(gaps, 3, GAP_PAIR_WIDTH, "gap_distance_bias"), -MAX_GAP_SCORE, MAX_GAP_SCORE)
    arcs = score_pairs(graph.add_linear(before, "arc_output"), 1, ARC_WIDTH, "arc_distance_bias")
    arcs = graph("LogSoftmax", _slice_tokens(graph, graph("Squeeze", arcs, [1]), 1, _SLICE_END))
    head_states = graph("GatherND", states, graph("ArgMax", arcs, axis=-1), batch_dims=1)
    relation_hidden = graph.add_linear(graph("Concat", tokens, head_states, axis=-1), "relation_hidden")
    return {
        "gap_scores": gap_scores,
        "arcs": arcs,
        "tags": add_label_argmax(tokens, "tag_output", False),
        "relations": add_label_argmax(relation_hidden, "relation_output", True),
    }
