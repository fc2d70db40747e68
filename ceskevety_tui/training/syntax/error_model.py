"""Distributions of synthetic word-order errors: a generic one, and one fitted on the real errors of --errors."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from ceskevety_tui.models.syntax.distances import MAX_DISTANCE
from ceskevety_tui.training.syntax.edit_distribution import EditDistribution
from ceskevety_tui.training.syntax.network import get_distance_bias

BOUNDARY_CLASS, ANY_WORD_CLASS, FREQUENT_WORD_CLASS = range(3)
RESERVED_CLASS_COUNT = 3
PAIR_L2_PENALTY, L2_PENALTY = 12.0, 3.0
FIT_ITERATIONS = 30


class ObservedError(NamedTuple):
    """A real error, as the edit that turns the correct sentence into the written one."""

    classes: Tensor
    """The correct sentence's word classes, with shape (tokens, classes per token)."""
    is_punctuation: Tensor
    edit: tuple[int, int, int]


class ErrorModel(nn.Module):
    """A log-linear model of the edit that corrupts a sentence, over word classes.

    With zero weights it is the generic model: it favors short edits, and moves of one frequent word.
    """

    def __init__(self, class_count: int) -> None:
        super().__init__()
        self.class_count = class_count
        self.pair_weights = nn.Parameter(torch.zeros(5, class_count, class_count))
        self.single_word_weights = nn.Parameter(torch.zeros(class_count, 2))
        self.length_weights = nn.Parameter(torch.zeros(2 * MAX_DISTANCE + 1, 3))

    def forward(self, classes: Tensor) -> tuple[Tensor, Tensor]:
        """Return the generic gap scores and the fitted addition to them, each (sentences, 3, gaps, gaps).

        `classes` has shape (sentences, tokens, classes per token).
        """
        padded = functional.pad(classes, (0, 0, 1, 1), value=BOUNDARY_CLASS)
        indicators = self.pair_weights.new_zeros(*padded.shape[:2], self.class_count).scatter_(2, padded, 1.0)
        before, after, gap_count = indicators[:, :-1], indicators[:, 1:], padded.shape[1] - 1
        positions = torch.arange(gap_count, device=classes.device)
        lengths = (positions - positions[:, None]).clamp(min=1).float()
        is_single_word = (lengths == 1).float()
        start, middle, end = ((before @ weights * after).sum(-1) for weights in self.pair_weights[:3])
        single_word = (after @ self.single_word_weights)[:, :, None] * is_single_word[:, :, None]
        first = after @ self.pair_weights[3] @ after.mT + start[:, :, None] + middle[:, None] + single_word[..., 0]
        second = before @ self.pair_weights[4] @ before.mT + end[:, None] + single_word[..., 1]
        fitted = torch.stack([first, second, torch.zeros_like(first)], 1)
        span = -1.2 * lengths.log() + (0.7 + 0.7 * after[:, :, FREQUENT_WORD_CLASS, None]) * is_single_word
        generic = torch.stack([span, span, (-0.08 * lengths).expand_as(span)], 1)
        return generic, fitted + get_distance_bias(self.length_weights, gap_count)

    def compute_loss(self, errors: Sequence[ObservedError]) -> Tensor:
        """Return the summed negative log-likelihood of `errors`."""
        classes = pad_sequence([error.classes for error in errors], True, BOUNDARY_CLASS)
        is_punctuation = pad_sequence([error.is_punctuation for error in errors], True, True)
        distribution = EditDistribution(torch.add(*self(classes)), is_punctuation)
        edits = torch.tensor([[error.edit] for error in errors])
        return (distribution.total_weight.log() - distribution.get_scores(edits)[:, 0]).sum()


def fit_error_model(errors: Sequence[ObservedError], class_count: int) -> ErrorModel:
    """Return the maximum a posteriori model, which is the generic one where `errors` is empty."""
    model = ErrorModel(class_count)
    optimizer = torch.optim.LBFGS(model.parameters(), max_iter=FIT_ITERATIONS, line_search_fn="strong_wolfe")

    def compute_objective() -> Tensor:
        optimizer.zero_grad()
        penalty = PAIR_L2_PENALTY * model.pair_weights.square().sum() + L2_PENALTY * (
            model.single_word_weights.square().sum() + model.length_weights.square().sum()
        )
        objective = model.compute_loss(errors) + penalty
        objective.backward()
        return objective

    if errors:
        optimizer.step(compute_objective)
    return model.requires_grad_(False)
