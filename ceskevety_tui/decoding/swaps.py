"""Vectorized exchange of adjacent spans."""

import numpy as np


def swap_adjacent_spans(boundaries: np.ndarray, length: int) -> np.ndarray:
    """Return the permutation for each `(start, middle, end)` row of `boundaries`, with shape (rows, length)."""
    indices = np.arange(length, dtype=boundaries.dtype)
    start, middle, end = boundaries.T[:, :, None]
    is_inside = (start <= indices) & (indices < end)
    return np.where(is_inside, start + (indices + middle - 2 * start) % (end - start), indices)
