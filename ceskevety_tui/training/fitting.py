"""Fits conditional logit models: a softmax over each example's candidates, with scores linear in their features."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from zlib import crc32

import numpy as np

from ceskevety_tui.models.log_linear import Features, LogLinearModel
from ceskevety_tui.text.tokens import normalize_token

FOLD_COUNT = 5
MAX_NEWTON_STEPS = 50
CONVERGENCE_TOLERANCE, MIN_STEP_SIZE = 1e-3, 1e-6
MIN_HESSIAN_PROBABILITY = 1e-3
"""Less probable candidates are omitted from the Hessian, which changes the steps but not the optimum."""


def get_fold(words: Iterable[str]) -> int:
    """Return a sentence's cross-validation fold, which is the same for every order of its words."""
    return crc32(" ".join(sorted(map(normalize_token, words))).encode(errors="replace")) % FOLD_COUNT


def fit_conditional_logit(
    features: np.ndarray, mask: np.ndarray, labels: np.ndarray, prior: np.ndarray, l2_penalty: float | np.ndarray
) -> np.ndarray:
    """Return the weights of a conditional logit model with an L2 penalty centered on `prior`.

    `features` has shape (examples, candidates, features). `mask`, of shape (examples, candidates), is false for
    padding, and `labels` holds the index of each example's correct candidate.
    The solver is Newton's method with step halving; those of `scipy.optimize` are slower on these problems.
    """
    examples = np.arange(len(features))

    def compute_log_probabilities(weights: np.ndarray) -> np.ndarray:
        scores = np.where(mask, features @ weights.astype(features.dtype), -np.inf)
        scores -= scores.max(-1, keepdims=True)
        return scores - np.log(np.exp(scores).sum(-1, keepdims=True))

    def compute_loss(weights: np.ndarray) -> float:
        log_likelihood = compute_log_probabilities(weights)[examples, labels].sum()
        return float(np.sum(l2_penalty * (weights - prior) ** 2) / 2 - log_likelihood)

    weights = prior.astype(float)
    for _ in range(MAX_NEWTON_STEPS):
        probabilities = np.exp(compute_log_probabilities(weights))
        expected_features = (probabilities[:, None] @ features)[:, 0]
        gradient = l2_penalty * (weights - prior) - (features[examples, labels] - expected_features).sum(0)
        is_probable = probabilities > MIN_HESSIAN_PROBABILITY
        deviations = features[is_probable] - expected_features[is_probable.nonzero()[0]]
        deviations *= np.sqrt(probabilities[is_probable])[:, None]
        step = np.linalg.solve(deviations.T @ deviations + l2_penalty * np.eye(len(weights)), gradient)
        previous_loss = compute_loss(weights)
        while compute_loss(weights - step) > previous_loss and np.abs(step).max() > MIN_STEP_SIZE:
            step /= 2
        weights -= step
        if np.abs(step).max() < CONVERGENCE_TOLERANCE:
            break
    return weights


def fit_log_linear(
    choices: Sequence[Sequence[Features]],
    labels: Sequence[int],
    prior: Features,
    get_l2_penalty: Callable[[str], float],
) -> LogLinearModel:
    """Fit a conditional logit model over named features, with an L2 penalty centered on `prior`.

    `choices[i]` holds the features of example `i`'s candidates, and `labels[i]` the index of the correct one.
    For logistic regression, give each example the two candidates `{}` and its features.
    """
    names = list(dict.fromkeys(chain(prior, *chain.from_iterable(choices))))
    columns = {name: column for column, name in enumerate(names)}
    values = np.zeros((len(choices), max(map(len, choices)), len(names)), np.float32)
    for example, candidates in enumerate(choices):
        for candidate, features in enumerate(candidates):
            values[example, candidate, [columns[name] for name in features]] = list(features.values())
    mask = np.arange(values.shape[1]) < np.array([[len(candidates)] for candidates in choices])
    prior_weights = np.array([prior.get(name, 0.0) for name in names])
    l2_penalties = np.array([get_l2_penalty(name) for name in names])
    weights = fit_conditional_logit(values, mask, np.array(labels), prior_weights, l2_penalties)
    return LogLinearModel(dict(zip(names, weights.round(3).tolist(), strict=True)))
