"""The pointer network: a transformer encoder over the bag of words, and a pointer decoder for each direction.

The attribute names of the modules and of `NetworkDimensions` are keys in packs and checkpoints, so they cannot change.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from ceskevety_tui.training.pointer.losses import MASKED_LOGIT

MAX_AGE = 12
"""A token's age is 0 until it is emitted, and then the number of steps since. Greater ages are clamped."""
MAX_REMAINING_COUNT = 24
"""The number of tokens that remain to be emitted is clamped to this before it is embedded."""


@dataclass(frozen=True)
class NetworkDimensions:
    embedding: int = 128
    """The size of a word vector."""
    width: int = 256
    """The size of a hidden state."""
    heads: int = 4
    encoder_layers: int = 3
    decoder_layers: int = 2
    buckets: int = 40_000
    """The number of embedding table rows for hashed features."""


def compute_attention(queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor | None = None) -> Tensor:
    """Return multi-head attention with shape (batch, queries, width). Inputs are shaped by `split_heads`."""
    if bias is None:
        attended = functional.scaled_dot_product_attention(queries, keys, values)
    else:  # With a trainable, broadcast bias, PyTorch falls back to a slower float32 implementation.
        attended = (queries * queries.shape[-1] ** -0.5 @ keys.mT + bias).softmax(-1) @ values
    return attended.transpose(1, 2).flatten(2)


def split_heads(vectors: Tensor, head_count: int) -> Tensor:
    """Reshape (batch, tokens, width) to (batch, heads, tokens, width / heads)."""
    return vectors.unflatten(2, (head_count, -1)).transpose(1, 2)


class TransformerBlock(nn.Module):
    """A pre-norm transformer layer with self-attention, or with cross-attention to given keys and values.

    It is initialized as the identity function, so it can be inserted into a trained network.
    """

    def __init__(self, dimensions: NetworkDimensions, expansion_factor: int, self_attention: bool) -> None:
        super().__init__()
        width = self.width = dimensions.width
        self.head_count = dimensions.heads
        self.attention_norm, self.feed_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        # The input and output projections of the attention.
        self.project = nn.Linear(width, width * (3 if self_attention else 1), bias=False)
        self.merge = nn.Linear(width, width, bias=False)
        # The up and down projections of the feed-forward network.
        self.widen = nn.Linear(width, width * expansion_factor, bias=False)
        self.narrow = nn.Linear(width * expansion_factor, width, bias=False)
        nn.init.zeros_(self.merge.weight)
        nn.init.zeros_(self.narrow.weight)

    def forward(self, states: Tensor, memory: tuple[Tensor, ...] = (), bias: Tensor | None = None) -> Tensor:
        projections = self.project(self.attention_norm(states)).split(self.width, -1)
        queries, *self_memory = (split_heads(projection, self.head_count) for projection in projections)
        keys, values = memory or self_memory
        states = states + self.merge(compute_attention(queries, keys, values, bias))
        return states + self.narrow(self.widen(self.feed_norm(states)).relu())


class Encoder(nn.Module):
    """A transformer without positional encoding, so the input order has no effect."""

    def __init__(self, dimensions: NetworkDimensions) -> None:
        super().__init__()
        self.start = nn.Parameter(torch.randn(1, 1, dimensions.embedding))
        # The input projection.
        self.lift = nn.Linear(dimensions.embedding, dimensions.width)
        self.blocks = nn.ModuleList(TransformerBlock(dimensions, 3, True) for _ in range(dimensions.encoder_layers))
        self.norm = nn.LayerNorm(dimensions.width)

    def forward(self, vectors: Tensor) -> Tensor:
        """Map (batch, tokens, embedding) to (batch, slots, width). Slot 0 is the start symbol; the tokens follow."""
        states = self.lift(torch.cat([self.start.expand(vectors.shape[0], 1, -1), vectors], 1))
        for block in self.blocks:
            states = block(states)
        return self.norm(states)


class Decoder(nn.Module):
    """An LSTM over the emitted tokens, cross-attention to the bag, and a pointer that scores the next token."""

    def __init__(self, dimensions: NetworkDimensions) -> None:
        super().__init__()
        width = self.width = dimensions.width
        self.head_count = dimensions.heads
        # The projection of the encoder's output to attention keys, attention values and pointer keys.
        self.remember = nn.Linear(width, width * 3, bias=False)
        # The embedding of the number of remaining tokens.
        self.count = nn.Embedding(MAX_REMAINING_COUNT + 1, width)
        self.lstm = nn.LSTM(width, width, batch_first=True)
        self.blocks = nn.ModuleList(TransformerBlock(dimensions, 2, False) for _ in range(dimensions.decoder_layers))
        # Initially, the last head attends to recently emitted tokens and the others to remaining tokens.
        bias = torch.zeros(dimensions.decoder_layers, MAX_AGE + 1, dimensions.heads)
        bias[:, 1:, :-1] = -4
        bias[:, 0, -1] = -4
        bias[:, 1:, -1] = -0.3 * torch.arange(MAX_AGE)
        self.age_bias = nn.Parameter(bias)
        self.norm = nn.LayerNorm(width)
        # The projection to the pointer's query.
        self.aim = nn.Linear(width, width, bias=False)
        nn.init.normal_(self.count.weight, std=0.1)

    def forward(self, encoded: Tensor) -> Tensor:
        """Return logits with shape (batch, steps, slots), under teacher forcing in the order of the slots.

        The last step, which has one candidate, is omitted.
        """
        slots = torch.arange(encoded.shape[1], device=encoded.device)
        ages = (slots[:-2, None] - slots + 1).clamp(min=0).unsqueeze(0)
        keys, values, pointer_keys = self.remember(encoded).split(self.width, -1)
        memory = split_heads(keys, self.head_count), split_heads(values, self.head_count)
        inputs = self._compute_lstm_inputs(encoded[:, :-2], values, ages)
        hidden, _ = self.lstm(inputs)
        states = hidden + inputs
        for layer, block in enumerate(self.blocks):
            bias = functional.embedding(ages.clamp(max=MAX_AGE), self.age_bias[layer]).permute(0, 3, 1, 2)
            states = block(states, memory, bias.to(states.dtype))
        logits = (self.aim(self.norm(states)) * self.width**-0.5) @ pointer_keys.transpose(1, 2)
        return logits.float().masked_fill(ages > 0, MASKED_LOGIT)

    def _compute_lstm_inputs(self, previous: Tensor, values: Tensor, ages: Tensor) -> Tensor:
        """Return the sum of `previous`, the mean of the remaining tokens' `values`, and their count's embedding."""
        is_remaining = ages == 0
        counts = is_remaining.sum(-1)
        mean = (is_remaining / counts.clamp(min=1).unsqueeze(-1)).to(values.dtype) @ values
        return previous + mean + self.count(counts.clamp(max=MAX_REMAINING_COUNT)).to(values.dtype)


class PointerNetwork(nn.Module):
    """All parameters except the embedding table, which gets sparse updates."""

    def __init__(self, dimensions: NetworkDimensions, tag_count: int = 1) -> None:
        super().__init__()
        self.encoder = Encoder(dimensions)
        self.decoders = nn.ModuleList([Decoder(dimensions), Decoder(dimensions)])
        # The output layers of the auxiliary tagging and parsing losses. They are not exported.
        self.tagger = nn.Linear(dimensions.width, tag_count)
        self.parser = nn.Linear(dimensions.width, dimensions.embedding, bias=False)


@dataclass
class PointerWeights:
    """A network with its embedding table and vocabulary."""

    dimensions: NetworkDimensions
    network: PointerNetwork
    table: Tensor
    """Shape (rows, embedding): the reserved rows, the hashed rows, then a row for each word of `vocabulary`."""
    vocabulary: list[str]
