"""The initial weights of a syntax network."""

import json
from collections import Counter
from dataclasses import replace

import numpy as np
import onnx
import torch
from torch import Tensor

from ceskevety_tui.models.pointer.features import RESERVED_ROW_COUNT, UNKNOWN_ROW
from ceskevety_tui.models.syntax.model import EMBEDDINGS_NAME, GRAPH_FILE, LABELS_FILE
from ceskevety_tui.packs.pack import Pack
from ceskevety_tui.training.pointer.layers import NetworkDimensions, PointerWeights
from ceskevety_tui.training.pointer.restore import read_graph_weights
from ceskevety_tui.training.syntax.network import SyntaxLabels, SyntaxNetwork
from ceskevety_tui.training.syntax.treebank import Treebank

MIN_LAYER_COUNT = 5
MAX_TAG_COUNT = 640
TABLE_STANDARD_DEVIATION = 0.05


def create_network(
    vocabulary: list[str], treebank: Treebank, parent: PointerWeights | None
) -> tuple[SyntaxNetwork, Tensor]:
    """Return a network and its embedding table, initialized from the pointer network `parent` if there is one."""
    tag_counts, relation_counts = Counter[str](), Counter[str]()
    for (tag, relation), count in zip(treebank.label_pairs, np.bincount(treebank.corpus.tags).tolist(), strict=True):
        tag_counts[tag] += count
        relation_counts[relation] += count
    tags = [tag for tag, _ in (+tag_counts).most_common(MAX_TAG_COUNT)]
    dimensions = parent.dimensions if parent else NetworkDimensions()
    dimensions = replace(dimensions, encoder_layers=max(MIN_LAYER_COUNT, dimensions.encoder_layers))
    network = SyntaxNetwork(dimensions, SyntaxLabels(vocabulary, tags, list(+relation_counts)))
    if not parent:
        row_count = RESERVED_ROW_COUNT + dimensions.buckets + len(vocabulary)
        return network, TABLE_STANDARD_DEVIATION * torch.randn(row_count, dimensions.embedding)
    encoder = parent.network.encoder
    network.projection.load_state_dict(encoder.lift.state_dict())
    for index, block in enumerate(encoder.blocks):
        layer_index = index * dimensions.encoder_layers // len(encoder.blocks)
        network.get_submodule(f"layers.{layer_index}.block").load_state_dict(block.state_dict())
    return network, _shrink_table(parent, vocabulary)


def restore_network(pack: Pack) -> tuple[SyntaxNetwork, Tensor]:
    """Return the pack's syntax network and its embedding table, including the quantization error of the export."""
    arrays, state = (
        pack.read_arrays(f"{EMBEDDINGS_NAME}.npz"),
        read_graph_weights(onnx.load_from_string(pack.read_file(GRAPH_FILE)).graph),
    )
    width, embedding = state["projection.weight"].shape
    layer_count = sum(name.endswith("neighbor_gates") for name in state)
    head_count, bucket_count = state["layers.0.distance_bias"].shape[1], int(arrays["buckets"])
    dimensions = NetworkDimensions(
        embedding=embedding, width=width, heads=head_count, encoder_layers=layer_count, buckets=bucket_count
    )
    network = SyntaxNetwork(
        dimensions, SyntaxLabels(pack.read_lines(f"{EMBEDDINGS_NAME}.txt"), **json.loads(pack.read_file(LABELS_FILE)))
    )
    network.load_state_dict(state)
    return network, torch.from_numpy(arrays["table"] * arrays["scales"][:, None])


def _shrink_table(parent: PointerWeights, vocabulary: list[str]) -> Tensor:
    """Return the parent's table with word rows only for `vocabulary`."""
    first_word_row = RESERVED_ROW_COUNT + parent.dimensions.buckets
    rows = {key: first_word_row + index for index, key in enumerate(parent.vocabulary)}
    return parent.table[[*range(first_word_row), *(rows.get(key, UNKNOWN_ROW) for key in vocabulary)]]
