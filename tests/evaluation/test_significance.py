"""Confidence intervals and paired tests."""

import numpy as np
import pytest

from ceskevety_tui.evaluation.metrics import BleuScorer, SystemMetrics, estimate_percentage
from ceskevety_tui.evaluation.runs import System
from ceskevety_tui.evaluation.significance import compare_systems


def build_metrics(similarity_indexes, bleu_counts):
    ones = np.ones(len(bleu_counts), int)
    return SystemMetrics(System("m"), 0, ones, np.array(similarity_indexes), ones, np.array(bleu_counts))


def build_bleu_metrics(outputs, references):
    return build_metrics([1] * len(outputs), list(map(BleuScorer().compute_counts, outputs, references, strict=True)))


def test_wilson_interval_matches_known_value():
    assert estimate_percentage(np.arange(100) < 20) == pytest.approx((20, 13.34, 28.88), abs=0.01)


def test_mcnemar_p_value_matches_the_binomial_distribution():
    bleu_counts = np.ones((11, 10), int)
    result = compare_systems(build_metrics([0] * 9 + [3, 0], bleu_counts), build_metrics([3] * 9 + [0, 0], bleu_counts))
    assert result.exact_p == pytest.approx(22 / 1024)
    assert result.bleu_p == 1


def test_permutation_test_separates_a_significant_bleu_difference_from_noise():
    references = [f"the {number} cats sat on the old mat" for number in range(40)]

    def compare_with(correct_indices):
        """Compare a system that gets the first 20 sentences right with one that gets `correct_indices` right."""
        first, second = (
            [text if index in indices else " ".join(reversed(text.split())) for index, text in enumerate(references)]
            for indices in (range(20), correct_indices)
        )
        return compare_systems(build_bleu_metrics(first, references), build_bleu_metrics(second, references))

    significant, noise = compare_with(range(5)), compare_with(range(21, 40))
    assert significant.bleu > 30
    assert significant.bleu_p < 0.01
    assert noise.bleu > 0
    assert noise.bleu_p > 0.5


@pytest.mark.parametrize(("sentence_count", "min_p"), [(1, 1), (3, 0.25)])
def test_p_value_has_a_lower_bound_for_a_small_sample(sentence_count, min_p):
    references, outputs = ["the cat sat on the mat"] * sentence_count, ["mat the on sat cat the"] * sentence_count
    result = compare_systems(build_bleu_metrics(references, references), build_bleu_metrics(outputs, references))
    assert result.bleu > 50
    assert result.bleu_p >= min_p
