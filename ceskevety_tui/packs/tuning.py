"""The stored weights of a method's ensemble, and the calibration of its confidence."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field

TUNING_FILE = "tuning.json"


@dataclass(frozen=True)
class EnsembleTuning:
    """Weights by scorer name. The names are keys in `tuning.json`, so a renamed one needs an upgrade of the pack."""

    search: Mapping[str, float] = field(default_factory=dict)
    """Each step scorer's weight during the search."""
    final: Mapping[str, float] = field(default_factory=dict)
    """Each step scorer's and then each reranker's weight in the score of a finished order, in the ensemble's order."""
    coverage: tuple[float, ...] = (22.0, -8.0)
    """The log odds that the n-best list contains the original, as an intercept and a slope on the log tile count."""


def decode_tunings(data: bytes) -> dict[str, EnsembleTuning]:
    """Return the tunings by method name."""
    return {
        method: EnsembleTuning(fields["search"], fields["final"], tuple(fields["coverage"]))
        for method, fields in json.loads(data).items()
    }


def encode_tunings(tunings: Mapping[str, EnsembleTuning]) -> bytes:
    return json.dumps({method: asdict(tuning) for method, tuning in tunings.items()}, indent=1).encode() + b"\n"
