"""Fits the error detector's weights and thresholds on real errors, correct sentences and edited text."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import groupby
from random import Random
from typing import NamedTuple

import numpy as np

from ceskevety_tui.core.batches import group_by_size
from ceskevety_tui.core.cancellation import never_cancelled
from ceskevety_tui.core.changes import find_changed_spans
from ceskevety_tui.core.similarity import align_tokens
from ceskevety_tui.correction.detector import compute_error_log_odds, compute_sure_score
from ceskevety_tui.correction.features import collect_candidates
from ceskevety_tui.models.log_linear import Features, LogLinearModel
from ceskevety_tui.ordering.base import Request
from ceskevety_tui.ordering.search_method import SearchMethod
from ceskevety_tui.packs.detector import DEFAULT_SURE_MARGIN, DetectorParameters
from ceskevety_tui.pipeline.workers import map_in_threads
from ceskevety_tui.text.tokens import is_punctuation, normalize_token
from ceskevety_tui.training.fitting import FOLD_COUNT, fit_log_linear, get_fold

type Words = tuple[str, ...]
type SentencePair = tuple[Words, Words]
"""A sentence as it was written, and its correction. The two are equal if it is correct."""

MIN_COUNT_IN_ERRORS, MIN_COUNT_OVERALL, MAX_FEATURES = 2, 60, 700
L2_PENALTIES = {"gain": 20.0, "minimum": 20.0, "bias": 0.3}
"""By the first word of a feature's name."""
DEFAULT_L2_PENALTY = 2.5
FIXED_PRIOR_FEATURES, FIXED_PRIOR_L2_PENALTY = ("rule strength", "hard rule confirmed", "violations removed"), 200.0
"""The weights of the grammar's features stay near their prior, since a few hundred errors would overfit them."""
SYNTHETIC_ERROR_RATIO = 0.35
"""The number of synthetic errors (one randomly moved word) per real error. They reduce overfitting to the authors."""
EDITED_RATE_RATIO = 0.5
"""The target false positive rate on `ExampleSource.EDITED`, as a fraction of that on `ExampleSource.WRITER`."""


class ExampleSource(Enum):
    WRITER = auto()
    """A sentence of --errors as its author wrote it, with or without an error."""
    EDITED = auto()
    """A sentence of proofread text."""
    DERIVED = auto()
    """A correction, or a synthetic error."""


class Example(NamedTuple):
    candidates: list[Features]
    is_correct: bool
    label: int | None
    """The index of the candidate that makes the correction or a separate part of it, if there is one."""
    source: ExampleSource
    fold: int


class FalsePositiveRates(NamedTuple):
    """The target false positive rate of each tier, on the correct examples of `ExampleSource.WRITER`."""

    suggestion: float
    sure: float


def collect_examples(method: SearchMethod, pairs: Sequence[SentencePair], edited: Iterable[Words]) -> list[Example]:
    corrections = [correct for written, correct in pairs if _get_keys(written) != _get_keys(correct)]
    random = Random(0)
    sampled = random.choices([correct for _, correct in pairs], k=int(SYNTHETIC_ERROR_RATIO * len(corrections)))
    rows = [
        *((written, correct, ExampleSource.WRITER) for written, correct in pairs),
        *((words, words, ExampleSource.EDITED) for words in edited),
        *((correct, correct, ExampleSource.DERIVED) for correct in corrections),
        *((_move_random_word(correct, random), correct, ExampleSource.DERIVED) for correct in sampled),
    ]

    def collect_batch(batch: Sequence[tuple[Words, Words, ExampleSource]]) -> list[Example]:
        proposals = collect_candidates([Request(written) for written, _, _ in batch], method, never_cancelled)
        return [
            Example(
                [candidate.features for candidate in candidates],
                _get_keys(written) == _get_keys(correct),
                _find_label(written, correct, [candidate.order for candidate in candidates]),
                source,
                get_fold(correct),
            )
            for (written, correct, source), candidates in zip(batch, proposals, strict=True)
        ]

    batches = list(group_by_size(rows, lambda row: len(row[0]), method.batch_token_count))
    return [example for batch in map_in_threads(collect_batch, batches, method.max_thread_count) for example in batch]


def _move_random_word(words: Words, random: Random) -> Words:
    """Move one word within its run between punctuation marks."""
    groups = groupby(range(len(words)), lambda index: is_punctuation(words[index]))
    runs = [list(run) for is_fixed, run in groups if not is_fixed]
    moved, run = list(words), max(runs, key=lambda run: len(run) * random.random(), default=[0])
    moved.insert(random.choice(run), moved.pop(random.choice(run)))
    return tuple(moved)


def _get_keys(words: Iterable[str]) -> list[str]:
    return list(map(normalize_token, words))


def _find_label(written: Words, correct: Words, orders: Sequence[Sequence[int]]) -> int | None:
    written_keys, correct_keys = _get_keys(written), _get_keys(correct)
    partial_corrections = [
        written_keys[: span.start] + correct_keys[span.start : span.stop] + written_keys[span.stop :]
        for span in find_changed_spans(align_tokens(written, correct))
    ]
    results = [[written_keys[index] for index in order] for order in orders]
    return next((results.index(keys) for keys in (correct_keys, *partial_corrections) if keys in results), None)


def fit_weights(examples: Sequence[Example], prior: Features) -> LogLinearModel:
    """Fit a conditional logit model over the unedited input and its candidates. Rare features are dropped."""
    labeled_examples = [example for example in examples if example.is_correct or example.label is not None]
    error_counts = Counter(
        name for example in labeled_examples if example.label is not None for name in example.candidates[example.label]
    )
    total_counts = Counter(name for example in labeled_examples for features in example.candidates for name in features)
    frequent_names = [
        name
        for name, count in total_counts.most_common()
        if error_counts[name] >= MIN_COUNT_IN_ERRORS or count >= MIN_COUNT_OVERALL
    ]
    names = {*prior, *sorted(frequent_names, key=lambda name: error_counts[name] < MIN_COUNT_IN_ERRORS)[:MAX_FEATURES]}
    choices = [
        [{}, *({name: value for name, value in features.items() if name in names} for features in example.candidates)]
        for example in labeled_examples
    ]
    labels = [0 if example.label is None else example.label + 1 for example in labeled_examples]
    return fit_log_linear(choices, labels, prior, _get_l2_penalty)


def _get_l2_penalty(name: str) -> float:
    return (
        FIXED_PRIOR_L2_PENALTY
        if name in FIXED_PRIOR_FEATURES
        else L2_PENALTIES.get(name.split()[0], DEFAULT_L2_PENALTY)
    )


def cross_validate_scores(examples: Sequence[Example], prior: Features) -> list[np.ndarray]:
    """Return each example's candidate scores, from weights that were fitted without its fold."""
    models = [
        fit_weights([example for example in examples if example.fold != fold], prior) for fold in range(FOLD_COUNT)
    ]
    return [models[example.fold].compute_scores(example.candidates) for example in examples]


def fit_detector(
    examples: Sequence[Example], prior: Features, rates: FalsePositiveRates
) -> tuple[DetectorParameters, tuple[float, float]]:
    """Return the parameters, and the recall of the first edit on real errors: for sure changes, and for both tiers.

    The thresholds, the slope and both recalls come from cross-validated scores.
    """
    scores = cross_validate_scores(examples, prior)
    log_odds = np.array(list(map(compute_error_log_odds, scores))).clip(-50, 50)
    best_scores = np.maximum(
        -50, [compute_sure_score(row, example.candidates) for row, example in zip(scores, examples, strict=True)]
    )
    is_correct = np.array([example.is_correct for example in examples])
    masks = {source: np.array([example.source is source for example in examples]) for source in ExampleSource}
    errors, correct = masks[ExampleSource.WRITER] & ~is_correct, masks[ExampleSource.WRITER] & is_correct
    if correct.sum() < 1 / rates.suggestion:
        correct = is_correct

    def find_threshold(values: np.ndarray, rate: float) -> float:
        limits = [(values[correct], rate), (values[masks[ExampleSource.EDITED]], EDITED_RATE_RATIO * rate)]
        return round(max(float(np.quantile(sample, 1 - limit)) for sample, limit in limits if len(sample)), 3)

    threshold = find_threshold(log_odds, rates.suggestion)
    parameters = DetectorParameters(fit_weights(examples, prior).weights, threshold, threshold + DEFAULT_SURE_MARGIN)
    if correct.sum() >= 1 / rates.sure:
        parameters = replace(parameters, sure_threshold=find_threshold(best_scores, rates.sure))
    # A sentence that has no candidate is acceptable at any slope.
    calibration_indices = np.flatnonzero((correct | errors) & (log_odds > -50))
    choices = [[{}, {"slope": float(log_odds[index]) - threshold}] for index in calibration_indices]
    slope = fit_log_linear(
        choices, errors[calibration_indices].astype(int).tolist(), {"slope": 1.0}, lambda _: 1.0
    ).weights["slope"]
    is_top_candidate_correct = np.array(
        [len(row) > 0 and row.argmax() == example.label for row, example in zip(scores, examples, strict=True)]
    )
    is_corrected = is_top_candidate_correct & (log_odds > threshold)
    recalls = (is_corrected & (best_scores > parameters.sure_threshold))[errors].mean(), is_corrected[errors].mean()
    return replace(parameters, slope=max(0.1, slope)), (float(recalls[0]), float(recalls[1]))
