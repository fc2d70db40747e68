"""The syntax network's relative position indices, shared by training and inference."""

from typing import Any

MAX_DISTANCE = 16
"""Relative positions and span lengths above this share one bias."""


def compute_distances(positions: Any) -> Any:
    """Return the clipped offset of each column from each row, shifted to start at 0, with shape (size, size).

    `positions` is a NumPy array or a PyTorch tensor of shape (size,).
    """
    return (positions - positions[:, None]).clip(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE
