"""The stored parameters of the word-order error detector."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ceskevety_tui.packs.pack import Pack

DETECTOR_FILE = "detector.json"
DEFAULT_SURE_MARGIN = 3.0
"""The difference between `sure_threshold` and `threshold`, if the former was not fitted."""


@dataclass(frozen=True)
class DetectorParameters:
    weights: Mapping[str, float]
    """The log-linear model's weights, by feature name."""
    threshold: float = 0.0
    """The minimum log odds of all candidates together at which the best one is suggested."""
    sure_threshold: float = DEFAULT_SURE_MARGIN
    """The minimum log odds of the best candidate alone at which it is a sure change."""
    slope: float = 1.0
    """Scales the distance from `threshold` into calibrated log odds of an error."""


def load_detectors(pack: Pack) -> dict[str, DetectorParameters]:
    """Return the parameters by method name. Only a pack that was trained with `--errors` has any."""
    stored = json.loads(pack.read_file(DETECTOR_FILE)) if pack.has_file(DETECTOR_FILE) else {}
    return {method: DetectorParameters(**fields) for method, fields in stored.items()}


def encode_detectors(detectors: Mapping[str, DetectorParameters]) -> bytes:
    fields = {method: asdict(parameters) for method, parameters in detectors.items()}
    return json.dumps(fields, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"
