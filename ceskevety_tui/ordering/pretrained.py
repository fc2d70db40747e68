"""The pack's best method combined with a Hugging Face model: a causal model guides the search, a masked one reranks.

The modules that import PyTorch are imported only after `resolve_model_names` has checked that it is installed.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from ceskevety_tui.core.cancellation import CancellationCheck
from ceskevety_tui.core.errors import ModelError
from ceskevety_tui.core.sentence import Order
from ceskevety_tui.decoding.bags import Bag
from ceskevety_tui.decoding.ensemble import Ensemble, Reranker, StepScorer
from ceskevety_tui.models.huggingface.hub import find_local_model, get_display_name, resolve_model_names
from ceskevety_tui.ordering.base import Ranking, Request
from ceskevety_tui.ordering.config import OrdererConfig
from ceskevety_tui.ordering.neural import NeuralMethod
from ceskevety_tui.ordering.ngram import NgramMethod
from ceskevety_tui.ordering.pretrained_settings import (
    BUNDLED_RERANKING_MARGIN,
    BUNDLED_SEARCH_WEIGHT,
    CAUSAL_WEIGHTS,
    GUIDED_WIDTH_EXPONENT,
    MASKED_WEIGHTS,
    MIN_GUIDED_WIDTH,
    SETTINGS_BY_EFFORT,
)
from ceskevety_tui.ordering.search_method import SearchMethod
from ceskevety_tui.packs.pack import Pack
from ceskevety_tui.packs.tuning import EnsembleTuning
from ceskevety_tui.text.tokens import normalize_token

if TYPE_CHECKING:
    from ceskevety_tui.models.huggingface.model import LanguageModel

ORDERS_PER_PASS = 25


def load_cached_model(name: str) -> LanguageModel:
    """Load the model `name` from a directory or the Hugging Face cache, without using the network."""
    if not (directory := find_local_model(name)):
        raise ModelError(f"{name} is not in the Hugging Face cache; pass its directory to --model")
    from ceskevety_tui.models.huggingface.loading import load_model

    return load_model(directory, get_display_name(name))


class PretrainedMethod(SearchMethod):
    _bundled_method: SearchMethod
    batch_token_count = 1  # Every batch is a single sentence.
    uses_all_cores = True
    tuning = EnsembleTuning(coverage=(22.0, -7.4))

    def __init__(self, pack: Pack, config: OrdererConfig) -> None:
        super().__init__(pack, config)
        model_names = resolve_model_names(pack, config.model, config.uses_rescoring_model)
        self._model, *self._rescoring_models = map(load_cached_model, model_names)
        self._settings = SETTINGS_BY_EFFORT[config.effort]
        self._weights = MASKED_WEIGHTS if self._model.masked else CAUSAL_WEIGHTS
        self._scorer_name = "masked" if self._model.masked else "causal"
        if "neural" in pack.methods:
            self._bundled_method = NeuralMethod(pack, OrdererConfig("neural"))
        else:
            self._bundled_method = NgramMethod(pack, OrdererConfig("ngram"))

    def reconstruct(self, batch: Sequence[Request], top: int, check_cancelled: CancellationCheck) -> list[Ranking]:
        [ranking] = self._bundled_method.reconstruct(batch, top, check_cancelled)
        draft, confidence = ranking[0]
        if (confidence or 0) >= self._settings.early_exit_confidence:
            return [ranking]
        # The later stages take their input order as the draft, so that the bundled search runs only once.
        [ranking] = super().reconstruct([batch[0].reorder_tokens(draft)], top, check_cancelled)
        return [[(tuple([draft[index] for index in order]), probability) for order, probability in ranking]]

    def create_bags(self, batch: Sequence[Request]) -> list[Bag]:
        [request] = batch
        return [self.create_bag(request, self._find_clitic_hosts(request))]

    def _find_clitic_hosts(self, request: Request) -> dict[int, int]:
        """Return the `Bag.clitics` to merge: those whose subwords change on attachment, like `do` `n't` in `don't`.

        A clitic's host is the token before it in `request`.
        """
        tokens, groups = request.tokens, request.constraint_groups
        clitics: dict[int, int] = {}
        for host, clitic in pairwise(range(len(tokens))):
            is_clitic = normalize_token(tokens[clitic]) in self.pack.conventions.tokenization.clitics
            if not is_clitic or not tokens[host].isalpha() or (groups and groups[host] != groups[clitic]):
                continue
            host_ids, clitic_ids, merged_ids = self._model.encode_fragments(
                [f" {tokens[host]}", tokens[clitic], f" {tokens[host]}{tokens[clitic]}"]
            )
            if host_ids + clitic_ids != merged_ids:
                clitics[host] = clitic
        return clitics

    def score_by_scorer(
        self, batch: Sequence[Request], orders: Sequence[Sequence[Order]], check_cancelled: CancellationCheck
    ) -> list[dict[str, np.ndarray]]:
        [request], [request_orders] = batch, orders
        [bundled_scores] = self._bundled_method.score_by_scorer(batch, orders, check_cancelled)
        bag = self.create_scoring_bag(request)
        slots = np.array(list(map(bag.order_to_slots, request_orders)))
        return [bundled_scores | {self._scorer_name: self._score_with_model(self._model, bag, slots, check_cancelled)}]

    def get_scorer_weights(self) -> dict[str, float]:
        bundled_weights = self._bundled_method.get_scorer_weights()
        weights = {name: self._weights.bundled * weight for name, weight in bundled_weights.items()}
        return weights | {self._scorer_name: self._weights.model}

    def _score_with_model(
        self, model: LanguageModel, bag: Bag, orders: np.ndarray, check_cancelled: CancellationCheck
    ) -> np.ndarray:
        """Return the model's (pseudo-)log-likelihoods of `orders` (orders, slots), with shape (orders,)."""
        from ceskevety_tui.models.huggingface.causal import CachedForwardPass
        from ceskevety_tui.models.huggingface.masked import compute_pseudo_log_likelihoods
        from ceskevety_tui.models.huggingface.subwords import BagSubwords

        conventions, stride = self.pack.conventions, self._settings.mask_stride
        if model.masked:
            sentences = [[bag.words[slot] for slot in order] for order in orders]
            return compute_pseudo_log_likelihoods(model, sentences, conventions, stride, check_cancelled)
        subwords, scores = BagSubwords(model, bag, conventions), []
        for start in range(0, len(orders), ORDERS_PER_PASS):
            check_cancelled()
            forward_pass = CachedForwardPass(model, subwords, orders[start])
            scores.append(forward_pass.log_probability)
            if len(other_orders := orders[start + 1 : start + ORDERS_PER_PASS]):
                scores.extend(forward_pass.score_other_orders(other_orders))
        return np.array(scores)

    def _create_reranker(
        self, bag: Bag, weighted_models: Sequence[tuple[LanguageModel, float]], max_candidates: int, margin: float
    ) -> Reranker:
        def score_orders(orders: np.ndarray, check_cancelled: CancellationCheck, mask: np.ndarray) -> np.ndarray:
            scores = [
                weight * self._score_with_model(model, bag, orders[0], check_cancelled)
                for model, weight in weighted_models
            ]
            return np.sum(scores, 0)[None]

        return Reranker(score_orders, 1.0, max_candidates, margin)

    def create_ensemble(self, bags: Sequence[Bag]) -> Ensemble:
        [bag], settings, weights = bags, self._settings, self._weights
        bundled = self._bundled_method.create_ensemble(bags)
        budget_ratio = min(1, settings.full_effort_length / len(bag.words))
        if self._model.masked or len(bag.words) < settings.min_guided_length:
            ensemble = self._create_unguided_ensemble(bag, bundled, budget_ratio)
        else:
            ensemble = self._create_guided_ensemble(bag, bundled, budget_ratio)
        for rescoring_model in self._rescoring_models:
            weighted_models = [(rescoring_model, weights.rescoring_model), (self._model, -weights.model_discount)]
            ensemble.final_rerankers.append(
                self._create_reranker(bag, weighted_models, settings.max_rescored_orders, weights.rescoring_margin)
            )
        return ensemble

    def _create_guided_ensemble(self, bag: Bag, bundled: Ensemble, budget_ratio: float) -> Ensemble:
        """Add the causal model as a step scorer, with future costs from the bag's input order, and add local search."""
        from ceskevety_tui.models.huggingface.causal import CachedForwardPass, CausalScorer
        from ceskevety_tui.models.huggingface.local_search import LocalSearch
        from ceskevety_tui.models.huggingface.subwords import BagSubwords

        model, settings, weights, word_count = self._model, self._settings, self._weights, len(bag.words)
        subwords = BagSubwords(model, bag, self.pack.conventions)
        future_costs = CachedForwardPass(model, subwords, np.array(bag.input_slots)).estimate_future_costs()
        scaled = bundled.scale_weights(BUNDLED_SEARCH_WEIGHT, weights.bundled)
        width_ratio = min(budget_ratio, (word_count / settings.full_effort_length) ** GUIDED_WIDTH_EXPONENT)
        width = max(MIN_GUIDED_WIDTH, round(settings.guided_beam.width * width_ratio))
        max_iterations = int(settings.local_search_iterations_per_word * word_count * budget_ratio**2)
        return Ensemble(
            [*scaled.step_scorers, StepScorer(lambda: CausalScorer(model, subwords, future_costs), 1.0, weights.model)],
            replace(settings.guided_beam, width=width),
            [reranker._replace(max_candidates=width, margin=np.inf) for reranker in scaled.rerankers],
            LocalSearch(model, subwords, scaled, weights.model, float(np.sum(future_costs)), max_iterations),
        )

    def _create_unguided_ensemble(self, bag: Bag, bundled: Ensemble, budget_ratio: float) -> Ensemble:
        """Widen the bundled search, and add the model as the last reranker."""
        settings, weights = self._settings, self._weights
        scaled = bundled.scale_weights(1.0, weights.bundled)
        width = max(scaled.beam.width, round(settings.unguided_beam.width * budget_ratio**2))
        rerankers = [
            reranker._replace(max_candidates=width, margin=BUNDLED_RERANKING_MARGIN) for reranker in scaled.rerankers
        ]
        order_count = max(2, round(settings.max_reranked_orders * budget_ratio))
        rerankers.append(
            self._create_reranker(bag, [(self._model, weights.model)], order_count, weights.reranking_margin)
        )
        beam = replace(settings.unguided_beam, width=width)
        return Ensemble(scaled.step_scorers, beam, rerankers, estimate_future=bundled.estimate_future)
