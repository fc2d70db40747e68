"""Losses of a pointer network. `logits` have shape (..., steps, words), and word `i` is correct at step `i`."""

from torch import Tensor

MASKED_LOGIT = -1e4


def compute_pointer_loss(logits: Tensor, duplicate_mask: Tensor) -> Tensor:
    """Return the summed negative log probability of the correct word or any word in its `duplicate_mask`."""
    return (logits.logsumexp(-1) - logits.masked_fill(~duplicate_mask, MASKED_LOGIT).logsumexp(-1)).sum()
