"""The error detector: a log-linear model over a sentence's candidate edits, with a threshold for each tier."""

from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ceskevety_tui.core.cancellation import CancellationCheck
from ceskevety_tui.core.sentence import Order
from ceskevety_tui.correction.candidates import reorder_tokens
from ceskevety_tui.correction.feature_schema import DETECTOR_FEATURES
from ceskevety_tui.correction.features import LABEL_FEATURE, collect_candidates
from ceskevety_tui.correction.rule_features import MARKED_ORDER_FEATURE
from ceskevety_tui.models.lexicon import Lexicon
from ceskevety_tui.models.log_linear import Features, LogLinearModel
from ceskevety_tui.models.syntax.model import SyntaxAnalysis, has_syntax_network
from ceskevety_tui.ordering.base import Request
from ceskevety_tui.ordering.search_method import SearchMethod
from ceskevety_tui.packs.detector import DETECTOR_FILE, DetectorParameters, load_detectors

_RULE_WEIGHTS = {"rule strength": 1.0, "violations added": -3.0, MARKED_ORDER_FEATURE: -3.0}
_NGRAM_WEIGHTS = _RULE_WEIGHTS | {"bias": -2.0, "distance": -2.7}
_SYNTAX_WEIGHTS = {
    "bias": -2.0,
    "edit logit": 0.4,
    "screened bias": -3.0,
    "screened logit": 0.75,
    "rule strength": 0.1,
    "hard rule confirmed": 2.5,
    "violations removed": 1.0,
    LABEL_FEATURE: -3.0,
    "violations left": -2.0,
    "rare words": -1.0,
    MARKED_ORDER_FEATURE: -2.0,
}
_SUGGESTION_ONLY_FEATURES = (MARKED_ORDER_FEATURE, LABEL_FEATURE)
_NGRAM_GAIN_SCALE, _SYNTAX_GAIN_SCALE = 0.8, 0.3


class Tier(IntEnum):
    """The confidence level of a sentence's best edit. `repair` applies `SURE`, and `SUGGESTION` only with --all."""

    NONE = 0
    SUGGESTION = 1
    SURE = 2


class Detection(NamedTuple):
    tier: Tier
    acceptable_probability: float
    """The probability that the input order is acceptable. It is under 0.5 unless `tier` is `NONE`."""
    candidates: list[tuple[Order, float]]
    """The edited orders, best first, with probabilities that sum to that of an error."""
    edited_analysis: SyntaxAnalysis | None = None
    """The best candidate's, unless `tier` is `NONE`. While it is referenced, `SyntaxModel` reuses it."""


def get_default_weights(method: SearchMethod) -> Features:
    """Return the weights for a pack that was trained without --errors. They are also the prior mean in fitting."""
    weights, scale = _NGRAM_WEIGHTS, _NGRAM_GAIN_SCALE
    if has_syntax_network(method.pack):
        weights, scale = _SYNTAX_WEIGHTS, _SYNTAX_GAIN_SCALE
    return weights | {f"gain {name}": scale * weight for name, weight in method.get_scorer_weights().items()}


def compute_error_log_odds(scores: np.ndarray) -> float:
    """Return the log odds of an error. `scores` holds each candidate's log odds against the unedited input."""
    return float(np.logaddexp.reduce(scores, initial=-np.inf))


def compute_sure_score(scores: np.ndarray, candidates: Sequence[Features]) -> float:
    """Return the best candidate's score, or minus infinity if it has a feature that rules out `Tier.SURE`."""
    if not candidates or any(map(candidates[int(scores.argmax())].get, _SUGGESTION_ONLY_FEATURES)):
        return -np.inf
    return float(scores.max())


def _resolve_parameters(method: SearchMethod) -> DetectorParameters:
    """Return the method's fitted parameters, or else those of the pack's best fitted method, or else the defaults."""
    detectors = method.pack.get_component(load_detectors)
    if parameters := detectors.get(str(method.config.method)):
        return parameters
    fitted_methods = [name for name in method.pack.methods if name in detectors]
    if not fitted_methods:
        return DetectorParameters(get_default_weights(method))
    # The scorers' gains keep their fitted total weight, which this method divides among its scorers.
    parameters, scorer_weights = detectors[fitted_methods[-1]], method.get_scorer_weights()
    gain_names = [f"gain {name}" for name in scorer_weights]
    scale = sum(parameters.weights.get(name, 0) for name in gain_names) / sum(scorer_weights.values())
    gains = {name: scale * weight for name, weight in zip(gain_names, scorer_weights.values(), strict=True)}
    return replace(parameters, weights={**parameters.weights, **gains})


class ErrorDetector:
    """Classifies word orders as acceptable or erroneous, using the scorers of `method` among its features."""

    def __init__(self, method: SearchMethod) -> None:
        self._method, self._parameters = method, _resolve_parameters(method)
        # A method's default weights name its own scorers, which the schema need not list.
        names = self._parameters.weights.keys() - get_default_weights(method).keys()
        DETECTOR_FEATURES.validate_names(sorted(names), method.pack.directory / DETECTOR_FILE)
        self._model = LogLinearModel(self._parameters.weights)

    def reorder_request(self, request: Request, order: Order) -> Request:
        """Return `request` permuted by `order`, with sentence-initial capitalization on the new first word."""
        tokens = reorder_tokens(request.tokens, order, self._method.pack.get_component(Lexicon).get_capitalization_rate)
        return request.reorder_tokens(order)._replace(tokens=tokens)

    def detect(self, requests: Sequence[Request], check_cancelled: CancellationCheck) -> list[Detection]:
        detections, parameters = [], self._parameters
        for candidates in collect_candidates(requests, self._method, check_cancelled):
            features = [candidate.features for candidate in candidates]
            scores = self._model.compute_scores(features)
            log_odds = compute_error_log_odds(scores)
            acceptable_probability = float(
                np.exp(-np.logaddexp(0, parameters.slope * (log_odds - parameters.threshold)))
            )
            tier, analysis = Tier.NONE, None
            if acceptable_probability < 0.5:
                is_sure = compute_sure_score(scores, features) > parameters.sure_threshold
                tier = Tier.SURE if is_sure else Tier.SUGGESTION
                analysis = candidates[int(scores.argmax())].analysis
            probabilities = ((1 - acceptable_probability) * np.exp(scores - log_odds)).tolist()
            ranking = zip((candidate.order for candidate in candidates), probabilities, strict=True)
            ranked_orders = sorted(ranking, key=lambda pair: -pair[1])
            detections.append(Detection(tier, acceptable_probability, ranked_orders, analysis))
        return detections
