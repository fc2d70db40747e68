"""Selects the sentences that are held out of training and used for tuning."""

import numpy as np

from ceskevety_tui.training.corpus import Corpus, SentenceRole

HELD_OUT_FILE = "held-out.npz"
TARGET_HELD_OUT_COUNT, MIN_HELD_OUT_COUNT = 1_500, 100
MIN_STRIDE = 10
"""At most one sentence in this many is selected."""
MAX_HELD_OUT_RATIO = 0.5
"""A corpus of a few repeated sentences would exceed this ratio, and then nothing is held out."""


def select_held_out_hashes(corpus: Corpus, roles: np.ndarray, inherited_hashes: np.ndarray | None) -> np.ndarray:
    """Return the bag hashes of the sentences to hold out, or an empty array if the corpus is too small.

    `inherited_hashes` were held out by the run that this one continues. If the corpus contains enough of them,
    they are reused, because that run may have trained on any of its other sentences.
    """
    hashes = corpus.compute_bag_hashes()
    if inherited_hashes is not None:
        reusable_hashes = inherited_hashes[np.isin(inherited_hashes, hashes)]
        if len(reusable_hashes) >= MIN_HELD_OUT_COUNT:
            return reusable_hashes
    role = SentenceRole.FINISH if (roles == SentenceRole.FINISH).any() else SentenceRole.GENERAL
    is_eligible = roles == role
    stride = max(MIN_STRIDE, int(is_eligible.sum()) // TARGET_HELD_OUT_COUNT)
    selected_hashes = np.unique(hashes[stride - 1 :: stride][is_eligible[stride - 1 :: stride]])
    if len(selected_hashes) < MIN_HELD_OUT_COUNT or np.isin(hashes, selected_hashes).mean() >= MAX_HELD_OUT_RATIO:
        return np.zeros(0, hashes.dtype)
    return selected_hashes
