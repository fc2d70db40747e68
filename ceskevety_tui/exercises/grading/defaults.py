"""The classifier's parameters for a pack without fitted ones. Fitting is regularized toward these weights."""

from collections.abc import Sequence

from ceskevety_tui.exercises.grading.parameters import ClassifierParameters

DEFAULT_WEIGHTS = {
    "ngram": {"cuts": -0.7, "binding cuts": -0.6, "split segments": -0.6, "distance": 0.7, "ngram total": 0.4},
    "network": {
        "bias": 2.3,
        "ngram total": 0.1,
        "forward total": 0.4,
        "forward lowest": 0.4,
        "backward total": 0.4,
        "backward lowest": 0.4,
        "key log probability": 1.5,
    },
    "syntax": {
        "cuts": -0.1,
        "binding cuts": -0.2,
        "distance": 0.3,
        "built": 2.5,
        "built cheaply": 2.0,
        "positive error logit": -0.8,
        "violation in own parse": -1.0,
        "violation in key tree": -1.0,
        "arc loss": -0.8,
    },
    "causal": {"causal total": 0.5, "causal lowest": 0.3},
    "masked": {"masked total": 0.2},
}
"""The weights that each model adds or overrides."""
DEFAULT_VALID_THRESHOLD, DEFAULT_WRONG_THRESHOLD = 2.0, -3.0
WRONG_THRESHOLD_WITHOUT_SYNTAX = -6.5
"""Without a tree, a low score does not distinguish a rare valid order from an invalid one."""


def get_default_parameters(model_names: Sequence[str]) -> ClassifierParameters:
    weights = {feature: weight for name in model_names for feature, weight in DEFAULT_WEIGHTS[name].items()}
    wrong_threshold = DEFAULT_WRONG_THRESHOLD if "syntax" in model_names else WRONG_THRESHOLD_WITHOUT_SYNTAX
    return ClassifierParameters(weights, DEFAULT_VALID_THRESHOLD, wrong_threshold)
