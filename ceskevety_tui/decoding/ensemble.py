"""A weighted combination of scorers for one batch of bags: beam search, followed by reranking."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ceskevety_tui.core.cancellation import CancellationCheck
from ceskevety_tui.decoding.beam import (
    BeamConfig,
    FutureEstimator,
    Scorer,
    force_decode,
    gather_hypotheses,
    prune_by_margin,
    run_beam_search,
)
from ceskevety_tui.decoding.constraints import SearchConstraints


class StepScorer(NamedTuple):
    """A next-word scorer, with its weight during the search and its weight in a complete order's final score."""

    create_scorer: Callable[[], Scorer]
    search_weight: float
    final_weight: float


class Reranker(NamedTuple):
    """A scorer of complete orders, applied to the best `max_candidates` that are within `margin` of the best."""

    score_orders: Callable[[np.ndarray, CancellationCheck, np.ndarray], np.ndarray]
    """Maps orders (bags, orders, slots) and a mask of those to score (bags, orders) to scores (bags, orders)."""
    final_weight: float
    max_candidates: int
    margin: float = np.inf


class NBestList(NamedTuple):
    """Candidate orders with their scores, not necessarily sorted."""

    slots: np.ndarray
    """The orders, with shape (bags, orders, slots)."""
    scores: np.ndarray
    """Log probabilities up to a constant per bag, with shape (bags, orders). Padding is -inf."""

    def append_orders(self, other: NBestList) -> NBestList:
        return NBestList(*(np.concatenate(pair, 1) for pair in zip(self, other, strict=True)))


@dataclass
class Ensemble:
    """The stages of decoding, in the order in which they run."""

    step_scorers: list[StepScorer]
    beam: BeamConfig
    rerankers: list[Reranker] = field(default_factory=list)
    local_search: Callable[[NBestList, SearchConstraints, CancellationCheck], NBestList] | None = None
    """Extends the n-best list with neighbors of its orders."""
    final_rerankers: list[Reranker] = field(default_factory=list)
    """Expensive rerankers that run last. They do not contribute to `score_orders`."""
    estimate_future: FutureEstimator | None = None
    """The beam search's heuristic: estimates the score of the words that a hypothesis has not yet used."""

    def scale_weights(self, search_factor: float, final_factor: float) -> Ensemble:
        """Return an ensemble of the step scorers and rerankers, with their weights multiplied by the factors."""
        step_scorers = [
            StepScorer(create_scorer, search_weight * search_factor, final_weight * final_factor)
            for create_scorer, search_weight, final_weight in self.step_scorers
        ]
        rerankers = [
            reranker._replace(final_weight=reranker.final_weight * final_factor) for reranker in self.rerankers
        ]
        return Ensemble(step_scorers, self.beam, rerankers)

    def search_n_best(self, constraints: SearchConstraints, top: int, check_cancelled: CancellationCheck) -> NBestList:
        """Run all stages, and return an n-best list with enough orders per bag for `top` distinct results."""
        # Twice `top`, because some orders differ only in which duplicate of a word is capitalized.
        beam = replace(self.beam, width=max(self.beam.width, 2 * top), min_width=max(self.beam.min_width, 2 * top))
        scorers = [scorer.create_scorer() for scorer in self.step_scorers]
        search_weights = [scorer.search_weight for scorer in self.step_scorers]
        result = run_beam_search(scorers, search_weights, constraints, beam, check_cancelled, self.estimate_future)
        totals = np.tensordot([scorer.final_weight for scorer in self.step_scorers], result.component_scores, 1)
        n_best = NBestList(result.slots, np.where(np.isfinite(result.totals), totals, -np.inf))
        for reranker in self.rerankers:
            n_best = _rerank_orders(n_best, reranker, top, check_cancelled, always_score=bool(self.local_search))
        if self.local_search:
            n_best = self.local_search(n_best, constraints, check_cancelled)
        for reranker in self.final_rerankers:
            n_best = _rerank_orders(n_best, reranker, top, check_cancelled, always_score=False)
        return n_best

    def compute_component_scores(self, orders: np.ndarray, check_cancelled: CancellationCheck) -> np.ndarray:
        """Return the unweighted scores of `orders` (bags, orders, slots), with shape (components, bags, orders).

        The components are the step scorers, followed by the rerankers.
        """
        mask = np.ones(orders.shape[:2], bool)
        scores = [force_decode(scorer.create_scorer(), orders, check_cancelled).sum(2) for scorer in self.step_scorers]
        scores += [reranker.score_orders(orders, check_cancelled, mask) for reranker in self.rerankers]
        return np.array(scores)

    def score_orders(self, orders: np.ndarray, check_cancelled: CancellationCheck) -> np.ndarray:
        """Return the final scores of `orders` (bags, orders, slots), with shape (bags, orders)."""
        weights = [scorer.final_weight for scorer in self.step_scorers]
        weights += [reranker.final_weight for reranker in self.rerankers]
        return np.tensordot(weights, self.compute_component_scores(orders, check_cancelled), 1)


def _rerank_orders(
    n_best: NBestList, reranker: Reranker, top: int, check_cancelled: CancellationCheck, *, always_score: bool
) -> NBestList:
    """Prune `n_best` and add the reranker's scores. Unless `always_score`, a bag with one order left is skipped."""
    scores = prune_by_margin(n_best.scores, reranker.margin, 2 * top - 1)
    count = min(max(reranker.max_candidates, 2 * top - 1), np.isfinite(scores).sum(1).max())
    selected = np.argsort(-scores, 1)[:, :count]
    slots, scores = gather_hypotheses(n_best.slots, selected), gather_hypotheses(scores, selected)
    mask = np.isfinite(scores)
    if not always_score:
        mask &= mask.sum(1, keepdims=True) > 1
    if mask.any():
        scores += reranker.final_weight * np.where(mask, reranker.score_orders(slots, check_cancelled, mask), 0)
    return NBestList(slots, scores)
