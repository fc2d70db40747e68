"""Turns the parser's most probable heads into a tree."""

import numpy as np

from ceskevety_tui.core.parse import ROOT


def decode_heads(arc_log_probabilities: np.ndarray) -> list[int]:
    """Return the heads of a tree with one root, from log probabilities of shape (tokens, tokens + 1)."""
    scores = arc_log_probabilities.copy()
    root = int(scores[:, 0].argmax())
    scores[:, 0], scores[root] = -np.inf, -np.inf
    scores[root, 0] = 0
    return remove_cycles((scores.argmax(1) - 1).tolist(), scores)


def remove_cycles(heads: list[int], arc_log_probabilities: np.ndarray) -> list[int]:
    """Return `heads` with each cycle broken by the reattachment that loses the least log probability.

    `arc_log_probabilities` has shape (tokens, tokens + 1); its column 0 is the root.
    """
    heads = heads.copy()
    while unrooted := _find_unrooted(heads):
        cycle = [unrooted[0]]
        while heads[cycle[-1]] not in cycle:
            cycle.append(heads[cycle[-1]])
        cycle = cycle[cycle.index(heads[cycle[-1]]) :]
        losses = arc_log_probabilities[cycle].max(1, keepdims=True) - arc_log_probabilities[cycle]
        losses[:, np.add(unrooted, 1)] = np.inf
        row, column = divmod(int(losses.argmin()), losses.shape[1])
        heads[cycle[row]] = column - 1
    return heads


def _find_unrooted(heads: list[int]) -> list[int]:
    """Return the tokens that are in a cycle or below one."""
    ancestors = [*heads, ROOT]
    for _ in range(len(heads).bit_length()):
        ancestors = [ancestors[ancestor] for ancestor in ancestors]
    return [index for index, ancestor in enumerate(ancestors) if ancestor != ROOT]
