"""Fits the ensemble weights and the confidence calibration of the search methods on held-out sentences."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ceskevety_tui.core.batches import group_by_size
from ceskevety_tui.core.cancellation import never_cancelled
from ceskevety_tui.core.errors import MessageHandler
from ceskevety_tui.decoding.constraints import SearchConstraints
from ceskevety_tui.ordering.base import Request
from ceskevety_tui.ordering.config import OrdererConfig
from ceskevety_tui.ordering.registry import METHODS
from ceskevety_tui.ordering.search_method import MAX_RANKED_ORDERS, SearchMethod, select_distinct_orders
from ceskevety_tui.packs.pack import Pack
from ceskevety_tui.packs.tuning import TUNING_FILE, EnsembleTuning, encode_tunings
from ceskevety_tui.packs.writer import PackWriter
from ceskevety_tui.pipeline.engine import Engine
from ceskevety_tui.pipeline.workers import map_in_threads
from ceskevety_tui.text.tokens import normalize_token
from ceskevety_tui.training.fitting import fit_conditional_logit

MIN_LENGTH, MAX_LENGTH, MAX_SENTENCES = 3, 40, 3_000
LOWERCASE_INTERVAL = 6
"""One sentence in this many is lowercased, as users' input often is."""
SEARCH_WEIGHT_FACTORS = (0.6, 1.6)
"""The multiples of the last step scorer's default search weight that are tried."""
MIN_ACCURACY_GAIN = 0.005
"""A smaller gain in the exact match rate counts as noise, and does not change the search weight."""
WEIGHT_L2_PENALTY, COVERAGE_L2_PENALTY = 20.0, 0.01


class _SearchResults(NamedTuple):
    """The n-best lists of the held-out sentences, padded to `MAX_RANKED_ORDERS` distinct orders."""

    component_scores: np.ndarray
    """Shape (sentences, orders, scorers)."""
    mask: np.ndarray
    """Shape (sentences, orders); false for padding."""
    reference_ranks: np.ndarray
    """The index of the reference order in each list, or -1."""
    lengths: np.ndarray
    """The token count of each sentence."""

    def fit_final_weights(self, prior: Mapping[str, float]) -> np.ndarray:
        """Return the non-negative scorer weights that rank the reference orders best, in the order of `prior`."""
        covered = self.reference_ranks >= 0
        scores, mask, labels = self.component_scores[covered], self.mask[covered], self.reference_ranks[covered]
        return fit_conditional_logit(scores, mask, labels, np.array([*prior.values()]), WEIGHT_L2_PENALTY).clip(min=0)

    def compute_accuracy(self, weights: np.ndarray) -> float:
        """Return the ratio of sentences whose best order under `weights` is the reference."""
        best_ranks = np.where(self.mask, self.component_scores @ weights, -np.inf).argmax(1)
        return float((best_ranks == self.reference_ranks).mean())

    def fit_coverage(self, prior: Sequence[float]) -> np.ndarray:
        """Return the intercept and slope of a logistic regression, on log length, of the reference being listed."""
        features = np.zeros((len(self.lengths), 2, 2))
        features[:, 1] = np.column_stack([np.ones(len(self.lengths)), np.log(self.lengths)])
        labels, mask = (self.reference_ranks >= 0).astype(int), np.ones(features.shape[:2], bool)
        return fit_conditional_logit(features, mask, labels, np.array(prior), COVERAGE_L2_PENALTY)


def write_tunings(sentences: Sequence[tuple[str, ...]], writer: PackWriter, report: MessageHandler) -> None:
    """Tune each search method of the pack in `writer` on the held-out `sentences`."""
    if not sentences:
        report("The corpus is too small to tune the pack on, so its confidence is not calibrated")
        return
    pack, tunings = Pack(writer.directory, ""), {}
    for name in (name for name in pack.methods if METHODS[name].searches):
        method = Engine(pack, OrdererConfig(name)).method
        assert isinstance(method, SearchMethod)
        report(f"Tuning {name} on {len(sentences):,} held-out sentences")
        tunings[name], accuracy = _tune_method(method, sentences)
        report(f"Exact matches of {name} on the held-out sentences: {accuracy:.0%}")
    writer.write_file(TUNING_FILE, encode_tunings(tunings))


def _tune_method(method: SearchMethod, sentences: Sequence[tuple[str, ...]]) -> tuple[EnsembleTuning, float]:
    """Return the best tuning and its exact match rate on `sentences`."""
    sentences = [words for words in sentences if MIN_LENGTH <= len(words) <= MAX_LENGTH and " " not in "".join(words)]
    sentences = [
        tuple(map(str.lower, words)) if index % LOWERCASE_INTERVAL == 0 else words
        for index, words in enumerate(sentences[:MAX_SENTENCES])
    ]
    default = best_tuning = method.tuning
    if not sentences:
        return default, 0.0
    best_results = _search_sentences(method, default, sentences)
    best_weights = best_results.fit_final_weights(default.final)
    best_accuracy = best_results.compute_accuracy(best_weights)
    *_, last_scorer = default.search
    for factor in SEARCH_WEIGHT_FACTORS:
        search_weights = {**default.search, last_scorer: round(default.search[last_scorer] * factor, 3)}
        tuning = _replace_final_weights(replace(default, search=search_weights), best_weights)
        results = _search_sentences(method, tuning, sentences)
        weights = results.fit_final_weights(default.final)
        accuracy = results.compute_accuracy(weights)
        if accuracy > best_accuracy + MIN_ACCURACY_GAIN:
            best_tuning, best_results, best_weights, best_accuracy = tuning, results, weights, accuracy
    coverage = best_results.fit_coverage(default.coverage)
    return replace(_replace_final_weights(best_tuning, best_weights), coverage=_round_weights(coverage)), best_accuracy


def _replace_final_weights(tuning: EnsembleTuning, weights: np.ndarray) -> EnsembleTuning:
    return replace(tuning, final=dict(zip(tuning.final, _round_weights(weights), strict=True)))


def _round_weights(weights: np.ndarray) -> tuple[float, ...]:
    return tuple(weights.round(3).tolist())


def _search_sentences(
    method: SearchMethod, tuning: EnsembleTuning, sentences: Sequence[tuple[str, ...]]
) -> _SearchResults:
    method.tuning = tuning
    batches = list(group_by_size(sentences, len, method.batch_token_count))
    results = map_in_threads(lambda batch: _search_batch(method, batch), batches, method.max_thread_count)
    return _SearchResults(*map(np.concatenate, zip(*results, strict=True)))


def _search_batch(method: SearchMethod, batch: Sequence[tuple[str, ...]]) -> _SearchResults:
    # A bag sorts its tokens, so the reference order does not reach the search.
    bags = method.create_bags(list(map(Request, batch)))
    ensemble = method.create_ensemble(bags)
    slots, scores = ensemble.search_n_best(SearchConstraints(bags, method.pack.conventions), 1, never_cancelled)
    all_component_scores = ensemble.compute_component_scores(slots, never_cancelled).transpose(1, 2, 0)
    component_scores = np.zeros((len(bags), MAX_RANKED_ORDERS, all_component_scores.shape[2]))
    mask = np.zeros((len(bags), MAX_RANKED_ORDERS), bool)
    reference_ranks = []
    for row, (bag, words) in enumerate(zip(bags, batch, strict=True)):
        ranks = select_distinct_orders(bag, slots[row], scores[row], 1)
        component_scores[row, : len(ranks)] = all_component_scores[row, ranks]
        mask[row, : len(ranks)] = True
        reference = list(map(normalize_token, words))
        hypotheses = [[reference[index] for index in bag.slots_to_order(slots[row, rank])] for rank in ranks]
        reference_ranks.append(hypotheses.index(reference) if reference in hypotheses else -1)
    return _SearchResults(component_scores, mask, np.array(reference_ranks), np.full(len(bags), len(batch[0])))
