"""The syntax network's scores of local edits.

Gap `g` precedes token `g`. The network gives three matrices over pairs of gaps, and the logit of the edit
`(start, middle, end)` is `scores[0, start, middle] + scores[1, middle, end] + scores[2, start, end]`: its log odds
against leaving the sentence unchanged. So one matrix product sums the odds of all edits, of any length.
"""

import numpy as np

from ceskevety_tui.core.edits import Edit

MAX_GAP_SCORE = 25.0
"""Gap scores are clipped to this magnitude, so that `exp` of a sum of three does not overflow float32."""
MIN_LOGIT = -30.0
"""The error logit of a sentence that allows no edit."""


def get_allowed_spans(is_fixed: np.ndarray) -> np.ndarray:
    """Return whether the tokens between two gaps are a non-empty run of movable ones.

    `is_fixed` has shape (..., tokens), and the result (..., gaps, gaps).
    """
    counts = np.cumulative_sum(is_fixed, axis=-1, include_initial=True)
    return np.triu(counts[..., None] == counts[..., None, :], 1)


def compute_error_logits(gap_scores: np.ndarray, allowed_spans: np.ndarray) -> np.ndarray:
    """Return the log odds that one of the allowed edits is needed. `gap_scores` has shape (..., 3, gaps, gaps)."""
    first, second, outer = np.moveaxis(np.exp(gap_scores) * allowed_spans[..., None, :, :], -3, 0)
    return np.log((first @ second * outer).sum((-2, -1)) + np.exp(MIN_LOGIT))


def get_edit_logit(gap_scores: np.ndarray, edit: Edit) -> float:
    start, middle, end = edit
    return float(gap_scores[0, start, middle] + gap_scores[1, middle, end] + gap_scores[2, start, end])


def find_best_edits(gap_scores: np.ndarray, allowed_spans: np.ndarray, count: int) -> list[Edit]:
    """Return up to `count` allowed edits of one sentence, in descending order of logit."""
    first, second, outer = np.exp(gap_scores) * allowed_spans
    # A span's total odds bound those of each of its edits, so the best edits lie in the best spans.
    starts, ends = np.divmod(np.argsort(-(first @ second * outer), axis=None)[: 2 * count], len(outer))
    odds = first[starts] * second[:, ends].T * outer[starts, ends, None]
    spans, middles = np.divmod(
        np.argsort(-odds, axis=None, kind="stable")[: min(count, np.count_nonzero(odds))], len(outer)
    )
    return list(map(Edit, starts[spans].tolist(), middles.tolist(), ends[spans].tolist(), strict=True))
