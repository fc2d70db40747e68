"""The initial weights of a run: random ones, or trained ones extended with more words and layers."""

from dataclasses import replace

import torch
from torch import Tensor

from ceskevety_tui.models.pointer.features import RESERVED_ROW_COUNT, UNKNOWN_ROW
from ceskevety_tui.training.pointer.layers import NetworkDimensions, PointerNetwork, PointerWeights
from ceskevety_tui.training.pointer.seed_vectors import load_seed_vectors

TABLE_STANDARD_DEVIATION = 0.05
SEED_STANDARD_DEVIATION = 0.3
L2_PENALTY = 0.1


def create_weights(words: list[str], seed_model: str, encoder_layer_count: int | None) -> PointerWeights:
    dimensions = NetworkDimensions(encoder_layers=encoder_layer_count or NetworkDimensions.encoder_layers)
    row_count = RESERVED_ROW_COUNT + dimensions.buckets + len(words)
    table = torch.randn(row_count, dimensions.embedding) * TABLE_STANDARD_DEVIATION
    if seed_model:
        seed_vectors = load_seed_vectors(seed_model, words)[:, -dimensions.embedding :]
        table[-len(words) :, : seed_vectors.shape[1]] += seed_vectors * SEED_STANDARD_DEVIATION
    return PointerWeights(dimensions, PointerNetwork(dimensions), table, words)


def extend_weights(
    weights: PointerWeights, words: list[str], seed_model: str, encoder_layer_count: int | None
) -> PointerWeights:
    """Return `weights` with a row for each new word, and with new encoder layers between the existing ones.

    Without a `seed_model`, the result computes the same function. `weights.network` is modified and reused.
    """
    known_words = set(weights.vocabulary)
    new_words = [word for word in words if word not in known_words]
    if seed_model and new_words:
        new_rows = _predict_rows(weights, new_words, seed_model)
    else:
        new_rows = weights.table[[UNKNOWN_ROW] * len(new_words)]
    layer_count = max(encoder_layer_count or 0, weights.dimensions.encoder_layers)
    dimensions = replace(weights.dimensions, encoder_layers=layer_count)
    trained_blocks, blocks = weights.network.encoder.blocks, PointerNetwork(dimensions).encoder.blocks
    for index, block in enumerate(trained_blocks):
        blocks[index * len(blocks) // len(trained_blocks)] = block
    weights.network.encoder.blocks = blocks
    table = torch.cat([weights.table, new_rows])
    return PointerWeights(dimensions, weights.network, table, weights.vocabulary + new_words)


def _predict_rows(weights: PointerWeights, new_words: list[str], seed_model: str) -> Tensor:
    """Return table rows for `new_words`, by ridge regression from the known words' seed vectors to their rows."""
    inputs = torch.nn.functional.pad(load_seed_vectors(seed_model, weights.vocabulary + new_words), (0, 1), value=1)
    known_inputs, new_inputs = inputs.split([len(weights.vocabulary), len(new_words)])
    gram = known_inputs.T @ known_inputs + L2_PENALTY * torch.eye(inputs.shape[1])
    rows: Tensor = new_inputs @ torch.linalg.solve(gram, known_inputs.T @ weights.table[-len(known_inputs) :])
    return rows
