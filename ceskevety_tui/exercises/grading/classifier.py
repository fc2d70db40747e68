"""Classifies other orders of a correct sentence, which is more reliable than classifying a sentence alone."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from heapq import nlargest
from operator import attrgetter
from typing import Literal, NamedTuple

import numpy as np
from msgspec.structs import replace

from ceskevety_tui.core.cancellation import CancellationCheck
from ceskevety_tui.core.errors import SettingError
from ceskevety_tui.exercises.grading.analyzed_key import AnalyzedKey, Candidate, analyze_sentences
from ceskevety_tui.exercises.grading.defaults import DEFAULT_WEIGHTS, get_default_parameters
from ceskevety_tui.exercises.grading.feature_schema import CLASSIFIER_FEATURES
from ceskevety_tui.exercises.grading.features import (
    compare_log_probabilities,
    compute_network_features,
    compute_shape_features,
    compute_tree_features,
)
from ceskevety_tui.exercises.grading.parameters import CLASSIFIER_FILE, ClassifierParameters, load_classifier_parameters
from ceskevety_tui.exercises.grading.scorers import Tokens, score_with_network
from ceskevety_tui.models.huggingface.hub import resolve_model_names
from ceskevety_tui.models.log_linear import Features, LogLinearModel
from ceskevety_tui.models.syntax.model import has_syntax_network
from ceskevety_tui.ordering.config import OrdererConfig
from ceskevety_tui.ordering.pretrained import load_cached_model
from ceskevety_tui.packs.pack import Pack
from ceskevety_tui.pipeline.downloads import iter_required_downloads
from ceskevety_tui.pipeline.orderer import get_orderer

type OrderVerdict = Literal["valid", "unsure", "wrong"]
type ClassificationRequest = tuple[AnalyzedKey, Sequence[Candidate]]


class CandidateFeatures(NamedTuple):
    """The feature values of one candidate, by name."""

    values: Features

    @property
    def breaks_rule(self) -> bool:
        """Whether a head is stranded, or a rule is violated in both the key's tree and the candidate's parse."""
        get = self.values.get
        return bool(get("violation in own parse") and get("violation in key tree") or get("stranded head"))

    def get_verdict(self, log_odds: float, parameters: ClassifierParameters) -> OrderVerdict:
        if self.breaks_rule or log_odds < parameters.wrong_threshold:
            return "wrong"
        return "unsure" if log_odds < parameters.valid_threshold else "valid"


class Assessment(NamedTuple):
    candidate: Candidate
    log_odds: float
    """The log odds that the order is valid. A veto lowers them to the threshold of its verdict."""
    verdict: OrderVerdict


class AnswerClassifier:
    def __init__(self, pack: Pack, config: OrdererConfig) -> None:
        """Only a `config` of the pretrained method has an effect: it adds the features of its model."""
        self.pack, self._language_model, config = pack, None, config.resolve_defaults(pack)
        if not config.method_info.searches:
            raise SettingError(f"grading requires a search method such as neural or pretrained, got {config.method!r}")
        self.model_names = ["ngram"]
        """The models that supply features."""
        if "neural" in pack.methods:
            self.model_names.append("network")
        if has_syntax_network(pack):
            self.model_names.append("syntax")
        stored_parameters = pack.get_component(load_classifier_parameters)
        self.parameters = stored_parameters.get(self.variant) or get_default_parameters(self.model_names)
        if config.method_info.external_model:
            for download in iter_required_downloads(pack, OrdererConfig(config.method, model=config.model)):
                download.run()
            self._language_model = load_cached_model(resolve_model_names(pack, config.model, False)[0])
            self.model_names.append("masked" if self._language_model.masked else "causal")
            weights = self.parameters.weights | DEFAULT_WEIGHTS[self.model_names[-1]]
            self.parameters = stored_parameters.get(self.variant) or replace(self.parameters, weights=weights)
        CLASSIFIER_FEATURES.validate_names(self.parameters.weights, pack.directory / CLASSIFIER_FILE)

    @property
    def variant(self) -> str:
        """The key of this classifier's parameters in the pack."""
        return "+".join(self.model_names)

    def classify(
        self,
        requests: Sequence[ClassificationRequest],
        check_cancelled: CancellationCheck,
        best_count: int | None = None,
    ) -> list[list[Assessment]]:
        """Return an assessment of each candidate of each key. An order that `repair` would change is never valid.

        With `best_count`, return only that many of a key's assessments, the likeliest first.
        """
        assessments = [
            list(map(self._assess_candidate, candidates, rows, strict=True))
            for (_, candidates), rows in zip(requests, self.extract_features(requests, check_cancelled), strict=True)
        ]
        if best_count:
            assessments = [nlargest(best_count, rows, attrgetter("log_odds")) for rows in assessments]
        self._apply_repair_veto(requests, assessments, check_cancelled)
        return assessments

    def _apply_repair_veto(
        self,
        requests: Sequence[ClassificationRequest],
        assessments: list[list[Assessment]],
        check_cancelled: CancellationCheck,
    ) -> None:
        """Lower to unsure each valid order that `repair` changes.

        Without a syntax network no rule is checked on a tree, so an unlikely order that it changes becomes wrong.
        """
        parameters, has_tree = self.parameters, "syntax" in self.model_names
        repair_inputs = [
            (rows, index, key.punctuated.render(row.candidate.token_order))
            for (key, _), rows in zip(requests, assessments, strict=True)
            for index, row in enumerate(rows)
            if row.verdict == "valid" or row.verdict == "unsure" and row.log_odds < 0 and not has_tree
        ]
        repairs = get_orderer(self.pack, OrdererConfig()).run([text for *_, text in repair_inputs], "repair")
        for (rows, index, _), result in zip(repair_inputs, repairs, strict=True):
            check_cancelled()
            candidate, _, verdict = rows[index]
            if result.moves and verdict == "valid":
                rows[index] = Assessment(candidate, parameters.valid_threshold, "unsure")
            elif result.moves:
                rows[index] = Assessment(candidate, parameters.wrong_threshold, "wrong")

    def extract_features(
        self, requests: Sequence[ClassificationRequest], check_cancelled: CancellationCheck
    ) -> list[list[CandidateFeatures]]:
        """Return the features of each candidate of each key. Each model runs once over all of them."""
        check_cancelled()
        sentences = [
            [key.punctuated.get_tokens(candidate.token_order) for candidate in candidates]
            for key, candidates in requests
        ]
        candidate_sentences = list(dict.fromkeys(tokens for rows in sentences for tokens in rows))
        key_sentences = [key.punctuated.tokens for key, candidates in requests if candidates]
        scored_sentences = list(dict.fromkeys([*key_sentences, *candidate_sentences]))
        with ThreadPoolExecutor(1) as executor:  # The two networks load and run in parallel.
            network_sentences = scored_sentences if "network" in self.model_names else []
            network_future = executor.submit(score_with_network, network_sentences, self.pack, check_cancelled)
            analyses = dict(zip(candidate_sentences, analyze_sentences(candidate_sentences, self.pack), strict=True))
            network_scores = network_future.result()
        pretrained_scores = self._score_with_pretrained(scored_sentences, check_cancelled)
        results: list[list[CandidateFeatures]] = []
        for (key, candidates), rows in zip(requests, sentences, strict=True):
            check_cancelled()
            results.append([])
            key_tokens = key.punctuated.tokens
            token_orders = [candidate.token_order for candidate in (key.original, *candidates)]
            totals = key.punctuated.compute_log_probabilities(token_orders)
            for candidate, tokens, total in zip(candidates, rows, totals[1:], strict=True):
                features = compute_shape_features(key, candidate)
                features |= compare_log_probabilities("ngram", np.array([total]), np.array(totals[:1]))
                if network_scores:
                    features |= compute_network_features(network_scores[tokens], network_scores[key_tokens])
                if pretrained_scores:
                    terms = pretrained_scores[tokens], pretrained_scores[key_tokens]
                    features |= compare_log_probabilities(self.model_names[-1], *terms)
                if key.analysis and (analysis := analyses[tokens]):
                    features |= compute_tree_features(key, key.analysis, candidate, analysis)
                results[-1].append(CandidateFeatures(features))
        return results

    def _assess_candidate(self, candidate: Candidate, features: CandidateFeatures) -> Assessment:
        parameters = self.parameters
        log_odds = LogLinearModel(parameters.weights).compute_score(features.values)
        log_odds = min(log_odds, parameters.wrong_threshold) if features.breaks_rule else log_odds
        return Assessment(candidate, log_odds, features.get_verdict(log_odds, parameters))

    def _score_with_pretrained(
        self, sentences: Sequence[Tokens], check_cancelled: CancellationCheck
    ) -> dict[Tokens, np.ndarray]:
        if not self._language_model:
            return {}
        from ceskevety_tui.models.huggingface.sentences import score_sentences

        by_length = sorted(sentences, key=len)
        return dict(
            zip(
                by_length,
                score_sentences(self._language_model, by_length, self.pack.conventions, check_cancelled),
                strict=True,
            )
        )


get_classifier = lru_cache(maxsize=8)(AnswerClassifier)
