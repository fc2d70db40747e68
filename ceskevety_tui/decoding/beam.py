"""Beam search and forced decoding over a batch of bags of equal size."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Protocol

import numpy as np

from ceskevety_tui.core.cancellation import CancellationCheck
from ceskevety_tui.decoding.constraints import SearchConstraints

RECOMBINATION_PENALTY = 1000.0
MAX_RECOMBINATION_LENGTH = 3
TIE_BREAK_SCALE = 1e-19

type FutureEstimator = Callable[[np.ndarray], np.ndarray]
"""Maps a mask of unused slots to an estimated score of the words that remain after each slot, were it the next word.

Both have shape (bags, hypotheses, slots). The estimate decides which hypotheses are kept, and is in no final score.
"""


class Scorer(Protocol):
    """A stateful model of the next word. Its initial state is one empty hypothesis per bag."""

    def score_next(self, positions: np.ndarray, step: int) -> np.ndarray:
        """Return the score of each slot as the next word, with shape (bags, hypotheses, slots).

        `positions` has the same shape, and holds each slot's 1-based output position, or 0 if it is unused.
        A hypothesis without an unused slot is inactive: its scores and its successors are ignored.
        """

    def advance_states(self, parents: np.ndarray, slots: np.ndarray, is_last_step: bool) -> np.ndarray | float:
        """Replace the hypotheses by `parents` extended with `slots`; both have shape (bags, hypotheses).

        Return the part of the new hypotheses' scores that `score_next` deferred, in the same shape, or 0.
        """


@dataclass(frozen=True)
class BeamConfig:
    width: int
    recombination_length: int = 0
    """If positive, of the hypotheses with the same words and the same last words (this many), the best is preferred.

    The others are kept only if the beam is not full. The maximum is `MAX_RECOMBINATION_LENGTH`.
    """
    margin: float = np.inf
    """Hypotheses that score this much below the best are pruned, except for the best `min_width`."""
    min_width: int = 1


@dataclass
class SearchResult:
    """The complete hypotheses of a search, best first."""

    slots: np.ndarray
    """The orders, with shape (bags, hypotheses, slots)."""
    component_scores: np.ndarray
    """Each scorer's unweighted total, with shape (scorers, bags, hypotheses)."""
    totals: np.ndarray
    """The weighted sums, with shape (bags, hypotheses). A bag with fewer hypotheses is padded with -inf."""


def gather_hypotheses(values: np.ndarray, hypotheses: np.ndarray, slots: np.ndarray | None = None) -> np.ndarray:
    """Return `values[bag, hypotheses[bag]]` for every bag, further indexed by `slots[bag]` if `slots` is given."""
    bags = np.arange(len(hypotheses))[:, None]
    return values[bags, hypotheses] if slots is None else values[bags, hypotheses, slots]


@cache
def _create_hash_codes(slot_count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return fixed random integers: per (step, slot) for tie-breaking; per slot and per suffix position for hashing."""
    codes = np.random.default_rng(0).integers(1 << 40, size=(slot_count + 1 + MAX_RECOMBINATION_LENGTH, slot_count))
    return codes[:slot_count], codes[slot_count], codes[slot_count + 1 :, 0]


def run_beam_search(
    scorers: Sequence[Scorer],
    weights: Sequence[float],
    constraints: SearchConstraints,
    beam: BeamConfig,
    check_cancelled: CancellationCheck,
    estimate_future: FutureEstimator | None = None,
) -> SearchResult:
    """Search, left to right, for the orders with the highest weighted sum of the `scorers`."""
    bag_count, slot_count = constraints.shape
    tie_break_codes, slot_codes, suffix_codes = _create_hash_codes(slot_count)
    positions = np.zeros((bag_count, 1, slot_count), np.int16)
    totals = np.zeros((bag_count, 1))
    components = [np.zeros((bag_count, 1)) for _ in scorers]
    word_set_hashes = np.zeros((bag_count, 1), np.int64)
    suffixes = np.zeros((bag_count, 1, max(1, beam.recombination_length)), np.int64)
    for step in range(slot_count):
        check_cancelled()
        step_scores = [scorer.score_next(positions, step) for scorer in scorers]
        # Fixed noise makes tie-breaking independent of the batch.
        candidates = totals[:, :, None] + tie_break_codes[step] * TIE_BREAK_SCALE
        for weight, scores in zip(weights, step_scores, strict=True):
            candidates += weight * scores
        is_unused = positions == 0
        if estimate_future:
            future_scores = estimate_future(is_unused)
            candidates += future_scores
        candidates = np.where(constraints.compute_allowed_mask(is_unused), candidates, -np.inf)
        candidates = candidates.reshape(bag_count, -1)
        selected, totals = _select_top_k(candidates, _compute_step_width(candidates, beam))
        if beam.margin < np.inf:
            totals = prune_by_margin(totals, beam.margin, beam.min_width)
        parents, slots = np.divmod(selected, slot_count)
        if beam.recombination_length:
            word_set_hashes = gather_hypotheses(word_set_hashes, parents) + slot_codes[slots]
            suffixes = np.concatenate([slots[:, :, None] + 1, gather_hypotheses(suffixes, parents)[:, :, :-1]], 2)
            state_hashes = word_set_hashes + suffixes @ suffix_codes[: beam.recombination_length]
            penalties = RECOMBINATION_PENALTY * _find_dominated_hypotheses(state_hashes, totals)
            selected, _ = _select_top_k(totals - penalties, min(beam.width, totals.shape[1]))
            parents, slots, totals, word_set_hashes, suffixes = (
                gather_hypotheses(values, selected) for values in (parents, slots, totals, word_set_hashes, suffixes)
            )
        if estimate_future:
            totals = totals - gather_hypotheses(future_scores, parents, slots)
        positions = _extend_hypotheses(positions, parents, slots, step)
        positions[np.isneginf(totals)] = 1  # Deactivates pruned and padding hypotheses.
        for index, scorer in enumerate(scorers):
            deferred_scores = scorer.advance_states(parents, slots, step == slot_count - 1)
            word_scores = gather_hypotheses(step_scores[index], parents, slots)
            components[index] = gather_hypotheses(components[index], parents) + word_scores + deferred_scores
            totals = totals + weights[index] * deferred_scores
    ranking = np.argsort(-totals, 1)
    return SearchResult(
        gather_hypotheses(positions, ranking).argsort(2),
        np.array([gather_hypotheses(component, ranking) for component in components]),
        gather_hypotheses(totals, ranking),
    )


def _extend_hypotheses(positions: np.ndarray, parents: np.ndarray, slots: np.ndarray, step: int) -> np.ndarray:
    """Return the `positions` of `parents`, with `slots` appended at `step`."""
    positions = gather_hypotheses(positions, parents)
    positions[np.arange(len(slots))[:, None], np.arange(slots.shape[1]), slots] = step + 1
    return positions


def _compute_step_width(candidates: np.ndarray, beam: BeamConfig) -> int:
    """Return how many of the `candidates` (bags, candidates) to keep: the most that any bag needs."""
    max_width = 2 * beam.width if beam.recombination_length else beam.width
    width = min(max_width, np.isfinite(candidates).sum(1).max())
    if beam.margin < np.inf:
        is_within_margin = candidates > candidates.max(1, keepdims=True) - beam.margin
        width = min(width, max(beam.min_width, is_within_margin.sum(1).max()))
    return int(width)


def prune_by_margin(scores: np.ndarray, margin: float, min_count: int) -> np.ndarray:
    """Return `scores` (bags, hypotheses) with -inf for those over `margin` below the best, but keep `min_count`."""
    ascending = np.sort(scores, 1)
    thresholds = np.minimum(ascending[:, -1] - margin, ascending[:, -min(min_count, ascending.shape[1])])
    return np.where(scores >= thresholds[:, None], scores, -np.inf)


def _select_top_k(scores: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the indices and values of each row's `k` highest scores, unsorted."""
    indices = np.argpartition(scores, -k, 1)[:, -k:]
    return indices, gather_hypotheses(scores, indices)


def _find_dominated_hypotheses(state_hashes: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Return a mask (bags, hypotheses) of those that have the same state hash as a better hypothesis."""
    order = np.lexsort((-scores, state_hashes))
    is_dominated = np.zeros(scores.shape, bool)
    sorted_hashes = gather_hypotheses(state_hashes, order)
    np.put_along_axis(is_dominated, order[:, 1:], sorted_hashes[:, 1:] == sorted_hashes[:, :-1], 1)
    return is_dominated


def force_decode(
    scorer: Scorer,
    orders: np.ndarray,
    check_cancelled: CancellationCheck,
    mask: np.ndarray | None = None,
    recombination_length: int | None = None,
) -> np.ndarray:
    """Return the score of each step of `orders`. Both have shape (bags, orders, slots).

    Only the scores of the orders in `mask` (bags, orders) are valid. A prefix that orders share is scored once.
    With `recombination_length`, prefixes that have the same words and the same last words (this many) count as equal,
    and the first of them gives the later scores of all. That approximates the scores of the others.
    """
    bag_count, order_count, slot_count = orders.shape
    mask = np.ones((bag_count, order_count), bool) if mask is None else mask
    positions = np.zeros((bag_count, 1, slot_count), np.int16)
    parents = np.zeros((bag_count, order_count), np.intp)
    _, slot_codes, _ = _create_hash_codes(slot_count)
    is_inactive = mask.sum(1, keepdims=True) == 0
    scores = np.zeros(orders.shape)
    for step in range(slot_count):
        check_cancelled()
        slots = orders[:, :, step]
        step_scores = scorer.score_next(np.where(is_inactive[:, :, None], 1, positions), step)
        scores[:, :, step] = gather_hypotheses(step_scores, parents, slots)
        scores[:, :, step] += scorer.advance_states(parents, slots, step == slot_count - 1)
        positions = _extend_hypotheses(positions, parents, slots, step)
        # Of the orders with a common prefix, only the first stays active; it is the parent of them all.
        oldest_position = step + 1 - (recombination_length or slot_count)
        state_hashes = np.where(positions, np.maximum(positions, oldest_position), 0) @ slot_codes
        parents = (mask[:, None] & (state_hashes[:, :, None] == state_hashes[:, None])).argmax(2)
        is_inactive = ~mask | (parents != np.arange(order_count))
    return scores
