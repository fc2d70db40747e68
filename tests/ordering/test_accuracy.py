"""Accuracy and calibration of the bundled packs, on 300 model-written sentences per language."""

from pathlib import Path

import numpy as np
import pytest

from ceskevety_tui import Orderer, open_input
from ceskevety_tui.core.shuffling import shuffle_sentences
from ceskevety_tui.core.similarity import compute_result_similarity
from ceskevety_tui.packs.locations import get_experiment_path, get_sample_path

SENTENCE_COUNT = 300
EXPECTED_EXACT_COUNTS = {("cs", "ngram"): 151, ("cs", "neural"): 231, ("en", "ngram"): 203, ("en", "neural"): 264}
"""Exact matches of the current packs. Update them whenever the packs are rebuilt."""
MAX_LOST_MATCHES = 1
"""The methods are deterministic, but rounding on another CPU can reverse a near tie."""
HIGH_CONFIDENCE = 0.9
MIN_HIGH_CONFIDENCE_RATIOS = {"ngram": 0.1, "neural": 0.35}


def load_shuffled_sentences(language):
    paths = (
        Path(__file__).parents[1] / "sentences" / f"{language}.txt",
        get_experiment_path(language),
        get_sample_path(language),
    )
    files = (open_input(path, language, shuffled=False) for path in paths)
    return [sentence for file in files for sentence in shuffle_sentences(file.sentences, 0, uniform=True)]


@pytest.mark.parametrize(("language", "method"), EXPECTED_EXACT_COUNTS)
def test_exact_matches_and_calibration_do_not_regress(language, method):
    results = list(Orderer(language, method).run(load_shuffled_sentences(language)))
    is_exact = np.array([compute_result_similarity(result) == 0 for result in results])
    is_confident = np.array([result.confidence >= HIGH_CONFIDENCE for result in results])
    assert len(results) == SENTENCE_COUNT
    assert is_exact.sum() >= EXPECTED_EXACT_COUNTS[language, method] - MAX_LOST_MATCHES
    assert is_confident.mean() > MIN_HIGH_CONFIDENCE_RATIOS[method]
    assert is_exact[is_confident].mean() > HIGH_CONFIDENCE
