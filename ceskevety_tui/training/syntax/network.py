"""The syntax network in PyTorch: an order-aware encoder with a tagger, a dependency parser and an edit scorer."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from ceskevety_tui.models.syntax.distances import MAX_DISTANCE, compute_distances
from ceskevety_tui.training.pointer.layers import NetworkDimensions, TransformerBlock

ARC_WIDTH, GAP_PAIR_WIDTH = 128, 64


@dataclass(frozen=True)
class SyntaxLabels:
    vocabulary: list[str]
    tags: list[str]
    relations: list[str]


class SyntaxOutput(NamedTuple):
    states: Tensor
    """Shape (sentences, tokens + 2, width), with a boundary state at each end."""
    gap_scores: Tensor
    """Shape (sentences, 3, gaps, gaps); see `models.syntax.edits`."""


def get_distance_bias(table: Tensor, size: int) -> Tensor:
    """Expand `table` of shape (2 * MAX_DISTANCE + 1, channels) to shape (channels, size, size)."""
    positions = torch.arange(size, device=table.device)
    return functional.embedding(compute_distances(positions), table).permute(2, 0, 1)


class SyntaxLayer(nn.Module):
    """A transformer layer with a relative position bias, which first mixes in each token's two neighbors."""

    def __init__(self, dimensions: NetworkDimensions) -> None:
        super().__init__()
        self.block = TransformerBlock(dimensions, 3, True)
        self.neighbor_gates = nn.Parameter(0.07 * torch.randn(2, dimensions.width))
        offsets = torch.arange(-MAX_DISTANCE, MAX_DISTANCE + 1.0)
        # The heads start by attending to the previous token, the next token, nearby tokens and all tokens.
        initial = torch.stack([-(offsets + 1).abs(), -(offsets - 1).abs(), -0.2 * offsets.abs(), 0 * offsets], 1)
        self.distance_bias = nn.Parameter(initial.clamp(min=-5)[:, torch.arange(dimensions.heads) % 4])

    def forward(self, states: Tensor) -> Tensor:
        padded = functional.pad(states, (0, 0, 1, 1))
        states = states.addcmul(padded[:, :-2], self.neighbor_gates[0]).addcmul(padded[:, 2:], self.neighbor_gates[1])
        return self.block(states, bias=get_distance_bias(self.distance_bias, states.shape[1]))


class SyntaxNetwork(nn.Module):
    """The encoder and its output heads. `export.py` builds the same computation as an ONNX graph."""

    def __init__(self, dimensions: NetworkDimensions, labels: SyntaxLabels) -> None:
        super().__init__()
        self.dimensions, self.labels, width = dimensions, labels, dimensions.width
        self.boundaries = nn.Parameter(torch.randn(2, dimensions.embedding))
        self.projection = nn.Linear(dimensions.embedding, width)
        self.layers = nn.ModuleList(SyntaxLayer(dimensions) for _ in range(dimensions.encoder_layers))
        self.norm = nn.LayerNorm(width)
        self.tag_output = nn.Linear(width, len(labels.tags))
        self.arc_output = nn.Linear(width, 2 * ARC_WIDTH)
        self.arc_distance_bias = nn.Parameter(torch.zeros(2 * MAX_DISTANCE + 1, 1))
        self.relation_hidden = nn.Linear(2 * width, width)
        self.relation_output = nn.Linear(width, len(labels.relations))
        self.gap_hidden = nn.Linear(2 * width, 2 * width)
        self.gap_output = nn.Linear(2 * width, 6 * GAP_PAIR_WIDTH)
        span_lengths = torch.arange(-MAX_DISTANCE, MAX_DISTANCE + 1.0)[:, None]
        self.gap_distance_bias = nn.Parameter((-1 - 0.25 * span_lengths).repeat(1, 3))

    def forward(self, vectors: Tensor) -> SyntaxOutput:
        """Encode word vectors of shape (sentences, tokens, embedding), and score every pair of gaps."""
        start, end = self.boundaries[:, None, None].expand(-1, len(vectors), 1, -1)
        states = self.projection(torch.cat([start, vectors, end], 1))
        for layer in self.layers:
            states = layer(states)
        states = self.norm(states)
        gaps = self.gap_output(self.gap_hidden(torch.cat([states[:, :-1], states[:, 1:]], -1)).relu())
        queries, keys = gaps.unflatten(2, (2, 3, GAP_PAIR_WIDTH)).permute(2, 0, 3, 1, 4).float()
        bias = get_distance_bias(self.gap_distance_bias, gaps.shape[1]).float()
        return SyntaxOutput(states, queries @ keys.mT * GAP_PAIR_WIDTH**-0.5 + bias)

    def score_tags(self, states: Tensor) -> Tensor:
        """Return logits of shape (sentences, tokens, tags)."""
        return self.tag_output(states[:, 1:-1])

    def score_arcs(self, states: Tensor) -> Tensor:
        """Return logits of shape (sentences, tokens, tokens + 1). Head 0 is the root; head `h` is token `h - 1`."""
        dependents, heads = self.arc_output(states[:, :-1]).chunk(2, -1)
        logits = dependents @ heads.mT * ARC_WIDTH**-0.5 + get_distance_bias(self.arc_distance_bias, heads.shape[1])
        return logits[:, 1:]

    def score_relations(self, states: Tensor, heads: Tensor) -> Tensor:
        """Return logits of shape (sentences, tokens, relations), for `heads` numbered as in `score_arcs`."""
        head_states = states.gather(1, heads[:, :, None].expand(-1, -1, states.shape[2]))
        return self.relation_output(self.relation_hidden(torch.cat([states[:, 1:-1], head_states], -1)).relu())
