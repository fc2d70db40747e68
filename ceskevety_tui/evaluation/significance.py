"""Paired significance tests between two systems."""

import math
from typing import NamedTuple

import numpy as np

from ceskevety_tui.evaluation.metrics import RESAMPLE_BATCH_SIZE, RESAMPLE_COUNT, SystemMetrics, compute_bleu


class PairedTest(NamedTuple):
    """The differences between two systems, with two-sided p-values. The field names are JSON keys."""

    first: str
    second: str
    exact: float
    """The first system's rate of exact matches minus the second's, in percentage points."""
    exact_p: float
    bleu: float
    bleu_p: float


def compare_systems(first: SystemMetrics, second: SystemMetrics) -> PairedTest:
    """Run McNemar's exact test on the exact matches, and a paired permutation test on BLEU."""
    differences = first.get_match_mask("exact").astype(int) - second.get_match_mask("exact")
    return PairedTest(
        first=first.system.label,
        second=second.system.label,
        exact=100 * float(differences.mean()),
        exact_p=_compute_mcnemar_p(int((differences > 0).sum()), int((differences < 0).sum())),
        bleu=first.bleu - second.bleu,
        bleu_p=_compute_permutation_p(first.bleu_counts, second.bleu_counts),
    )


def _compute_mcnemar_p(win_count: int, loss_count: int) -> float:
    """Return the two-sided binomial p-value. Importing `scipy.stats` for it would take longer than a small run."""
    trial_count = win_count + loss_count
    log_coefficients = (
        math.lgamma(trial_count + 1) - math.lgamma(successes + 1) - math.lgamma(trial_count - successes + 1)
        for successes in range(min(win_count, loss_count) + 1)
    )
    tail_probability = sum(math.exp(value - trial_count * math.log(2)) for value in log_coefficients)
    return min(1, 2 * tail_probability)


def _compute_permutation_p(first: np.ndarray, second: np.ndarray) -> float:
    """Return the probability of as large a BLEU difference when each sentence's two rows of counts may be swapped.

    Both arrays have shape (sentences, 10). Unlike a bootstrap, the test is valid for any sample size: k differing
    sentences cannot give less than 2 ** (1 - k).
    """
    differences = (second - first)[(second != first).any(1)].astype(np.float64)
    first_total, second_total, random = first.sum(0), second.sum(0), np.random.default_rng(0)

    def compute_gap(shift: np.ndarray) -> float:
        return abs(compute_bleu((first_total + shift).tolist()) - compute_bleu((second_total - shift).tolist()))

    batch_shape = RESAMPLE_BATCH_SIZE, len(differences)
    swaps = (random.integers(2, size=batch_shape) for _ in range(RESAMPLE_COUNT // RESAMPLE_BATCH_SIZE))
    shifts = np.vstack([batch @ differences for batch in swaps]).astype(int)
    observed_gap = compute_gap(np.zeros_like(first_total))
    extreme_count = sum(compute_gap(shift) >= observed_gap - 1e-9 for shift in shifts)
    return min(1, max((extreme_count + 1) / (RESAMPLE_COUNT + 1), 2.0 ** (1 - len(differences))))
