"""Distributions over local edits in PyTorch, in the factorization that `models.syntax.edits` describes."""

import torch
from torch import Tensor
from torch.nn import functional

from ceskevety_tui.models.syntax.edits import MAX_GAP_SCORE


def get_allowed_spans(is_punctuation: Tensor) -> Tensor:
    """Return whether the tokens between two gaps are a non-empty run of words, with shape (sentences, gaps, gaps)."""
    counts = functional.pad(is_punctuation.cumsum(1), (1, 0))
    return (counts[:, :, None] == counts[:, None]).triu(1)


class EditDistribution:
    """Unnormalized weights of every edit `(start, middle, end)` that moves no punctuation."""

    def __init__(self, gap_scores: Tensor, is_punctuation: Tensor) -> None:
        """`gap_scores` has shape (sentences, 3, gaps, gaps), and `is_punctuation` (sentences, tokens)."""
        # Straight-through estimator: the forward pass is clipped, but a clipped score still gets a gradient.
        self._scores = gap_scores + (gap_scores.clamp(-MAX_GAP_SCORE, MAX_GAP_SCORE) - gap_scores).detach()
        weights = self._scores.exp() * get_allowed_spans(is_punctuation)[:, None]
        self._first, self._second, outer = weights.unbind(1)
        self._span_weights = self._first @ self._second * outer
        self.total_weight = self._span_weights.sum((1, 2))
        self._rows = torch.arange(len(gap_scores), device=gap_scores.device)

    def get_scores(self, edits: Tensor) -> Tensor:
        """Return the log weights of `edits`, which has shape (sentences, edits, 3), with shape (sentences, edits)."""
        gap_count = self._scores.shape[-1]
        start, middle, end = edits.unbind(-1)
        indices = torch.stack([start * gap_count + middle, middle * gap_count + end, start * gap_count + end], 1)
        return self._scores.flatten(2).gather(2, indices).sum(1)

    def sample_edits(self) -> Tensor:
        """Return one edit per sentence, with shape (sentences, 3). It is (0, 0, 0) where `total_weight` is 0."""
        span = _sample_indices(self._span_weights.flatten(1))
        start, end = span // self._first.shape[-1], span % self._first.shape[-1]
        middle = _sample_indices(self._first[self._rows, start] * self._second[self._rows, :, end])
        return torch.stack([start, middle, end], 1)


def _sample_indices(weights: Tensor) -> Tensor:
    """Draw a column of each row in proportion to its weight. Unlike `multinomial`, this accepts a row of zeros."""
    return (weights / torch.empty_like(weights).exponential_().clamp(min=1e-10)).argmax(1)


def compute_permutations(edits: Tensor, length: int) -> Tensor:
    """Return the token order after each edit, with shape (sentences, length). An empty edit changes nothing."""
    start, middle, end = edits[:, :, None].unbind(1)
    positions = torch.arange(length, device=edits.device)
    rotated = start + (positions + middle - 2 * start) % (end - start).clamp(min=1)
    return torch.where((positions >= start) & (positions < end), rotated, positions)


def invert_edits(edits: Tensor) -> Tensor:
    """Return the edits that undo `edits`."""
    start, middle, end = edits.unbind(-1)
    return torch.stack([start, start + end - middle, end], -1)
