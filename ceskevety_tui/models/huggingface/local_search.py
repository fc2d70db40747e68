"""Local search that improves complete orders by swapping spans, after Malkin et al. 2021.

Beam search commits to a prefix without scoring what follows it. Here a forward pass over the best order estimates the
gain of every swap, the bundled models filter the candidates, and the language model scores only the best of them.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ceskevety_tui.core.cancellation import CancellationCheck
from ceskevety_tui.decoding.constraints import SearchConstraints
from ceskevety_tui.decoding.ensemble import Ensemble, NBestList
from ceskevety_tui.decoding.swaps import swap_adjacent_spans
from ceskevety_tui.models.huggingface.causal import CachedForwardPass
from ceskevety_tui.models.huggingface.model import LanguageModel
from ceskevety_tui.models.huggingface.subwords import BagSubwords

MAX_PROPOSED_ORDERS, MAX_FILTERED_ORDERS, MAX_RESCORED_ORDERS = 360, 120, 10
"""Per iteration: orders proposed for each kind of swap, scored by the bundled models, and by the language model."""
ADJACENT_ONLY_ITERATIONS = 6
"""Non-adjacent spans are swapped only after this many iterations, because adjacent ones gain more at first."""
MAX_BOUNDARY_PAIRS = 200
NONADJACENT_SWAP_BONUS = 2.0
ESTIMATED_GAIN_WEIGHT = 0.5
"""Discounts a swap's estimated gain, which accounts only for the words at its boundaries."""
MARGIN = 5.0
"""The neighbors of an order that scores this much below the best are not searched."""


@dataclass
class LocalSearch:
    """An `Ensemble.local_search` for a single bag."""

    model: LanguageModel
    subwords: BagSubwords
    bundled_ensemble: Ensemble
    weight: float
    offset: float
    """The language model's term in a final score is `weight * (log probability + offset)`."""
    max_iterations: int

    def __call__(
        self, n_best: NBestList, constraints: SearchConstraints, check_cancelled: CancellationCheck
    ) -> NBestList:
        seen_orders = {order.tobytes() for order in n_best.slots[0]}
        expanded_indices: set[int] = set()
        for iteration in range(self.max_iterations):
            [totals] = n_best.scores
            index = next((index for index in np.argsort(-totals).tolist() if index not in expanded_indices), None)
            if index is None or totals[index] < totals.max() - MARGIN:
                break
            expanded_indices.add(index)
            forward_pass = CachedForwardPass(self.model, self.subwords, n_best.slots[0, index])
            include_nonadjacent = iteration >= ADJACENT_ONLY_ITERATIONS
            orders, gains = _propose_neighbors(forward_pass, constraints, seen_orders, include_nonadjacent)
            if not len(orders):
                break
            [bundled_scores] = self.bundled_ensemble.score_orders(orders[None], check_cancelled)
            best = np.argsort(-(bundled_scores + self.weight * ESTIMATED_GAIN_WEIGHT * gains))[:MAX_RESCORED_ORDERS]
            scores = bundled_scores[best] + self.weight * (forward_pass.score_other_orders(orders[best]) + self.offset)
            n_best = n_best.append_orders(NBestList(orders[best][None], scores[None]))
            seen_orders.update(order.tobytes() for order in orders[best])
        return n_best


def _propose_neighbors(
    forward_pass: CachedForwardPass, constraints: SearchConstraints, seen_orders: set[bytes], include_nonadjacent: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Return the best valid, unseen orders that are one swap away, with shape (orders, slots), and their gains."""
    order = forward_pass.order
    # transition_scores[a, b] is the log probability of word b after the first a words; the last column is the end.
    transition_scores = np.pad(forward_pass.first_subword_scores[:, order], ((0, 0), (0, 1)))
    transition_gains = transition_scores - transition_scores.diagonal()[:, None]
    proposals = [propose_adjacent_swaps(transition_gains)]
    if include_nonadjacent:
        proposals.append(propose_nonadjacent_swaps(transition_gains))
    permutations, gains = map(np.concatenate, zip(*proposals, strict=True))
    ranking = np.argsort(-gains, kind="stable")
    orders = constraints.canonicalize_orders(order[permutations[ranking]])
    rows_by_order = {orders[row].tobytes(): row for row in np.flatnonzero(constraints.compute_valid_mask(orders))}
    rows = [row for key, row in rows_by_order.items() if key not in seen_orders][:MAX_FILTERED_ORDERS]
    return orders[rows], gains[ranking[rows]]


def propose_adjacent_swaps(transition_gains: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the permutations (swaps, slots) and gains (swaps,) of the best swaps of adjacent spans.

    `transition_gains[a, b]`, with shape (slots + 1, slots + 1), is the gain when word b replaces word a.
    """
    boundaries = np.array(list(combinations(range(len(transition_gains)), 3)), np.intp).reshape(-1, 3)
    start, middle, end = boundaries.T
    gains = transition_gains[start, middle] + transition_gains[end, start] + transition_gains[middle, end]
    best = np.argsort(-gains)[:MAX_PROPOSED_ORDERS]
    return swap_adjacent_spans(boundaries[best], len(transition_gains) - 1), gains[best]


def propose_nonadjacent_swaps(transition_gains: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Like `propose_adjacent_swaps`, for spans with words between them, such as a subject and an object.

    Such a swap exchanges the transitions at two pairs of boundaries: the spans' starts, and their ends.
    """
    slot_count, pair_gains = len(transition_gains) - 1, transition_gains + transition_gains.T
    left, right = np.triu_indices(slot_count + 1, 2)
    best_pairs = np.argsort(-pair_gains[left, right])[:MAX_BOUNDARY_PAIRS]
    left, right = left[best_pairs], right[best_pairs]
    starts, ends = np.nonzero((left[:, None] < left) & (left < right[:, None]) & (right[:, None] < right))
    gains = pair_gains[left[starts], right[starts]] + pair_gains[left[ends], right[ends]] + NONADJACENT_SWAP_BONUS
    best = np.argsort(-gains)[:MAX_PROPOSED_ORDERS]
    first_start, second_start = left[starts[best]], right[starts[best]]
    first_end, second_end = left[ends[best]], right[ends[best]]
    # Two adjacent swaps: the second span moves before the first, and then the first moves past the words between.
    shift = second_end - second_start
    first_swaps = swap_adjacent_spans(np.column_stack([first_start, second_start, second_end]), slot_count)
    second_swaps = swap_adjacent_spans(
        np.column_stack([first_start + shift, first_end + shift, second_end]), slot_count
    )
    return np.take_along_axis(first_swaps, second_swaps, 1), gains[best]
