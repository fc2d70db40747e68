"""The stored parameters of the classifier of other orders of a key."""

from collections.abc import Mapping

import msgspec

from ceskevety_tui.packs.pack import Pack

CLASSIFIER_FILE = "answer-classifier.json"


class ClassifierParameters(msgspec.Struct, frozen=True):
    weights: dict[str, float]
    """Weights by feature name. They give the log odds that an order is valid."""
    valid_threshold: float
    """The minimum log odds at which an order is valid."""
    wrong_threshold: float
    """The log odds below which an order is wrong."""


def load_classifier_parameters(pack: Pack) -> dict[str, ClassifierParameters]:
    """Return the parameters by `AnswerClassifier.variant`. Only `train --answers` stores any."""
    if not pack.has_file(CLASSIFIER_FILE):
        return {}
    return msgspec.json.decode(pack.read_file(CLASSIFIER_FILE), type=dict[str, ClassifierParameters])


def encode_classifier_parameters(parameters: Mapping[str, ClassifierParameters]) -> bytes:
    return msgspec.json.format(msgspec.json.encode(parameters, order="sorted"), indent=1) + b"\n"
