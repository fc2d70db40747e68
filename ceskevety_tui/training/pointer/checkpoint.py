"""The state of a training run, and its checkpoint file."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import numpy as np
import torch

from ceskevety_tui.core.errors import InputError
from ceskevety_tui.training.loop import RunCounters
from ceskevety_tui.training.pointer.layers import NetworkDimensions, PointerNetwork, PointerWeights

_STORED_KEYS = {
    "corpus_fingerprint": "corpus",
    "parent_fingerprint": "origin",
    "tag_names": "tag_names",
    "is_fine_tuning": "continued",
    "step_count": "steps",
    "token_count": "tokens",
    "elapsed_seconds": "seconds",
    "is_finished": "finished",
    "optimizer_states": "optimisers",
}
"""The checkpoint key of each field of `TrainingRun` that is stored without conversion."""


@dataclass(kw_only=True)
class TrainingRun(RunCounters):
    weights: PointerWeights
    held_out_hashes: np.ndarray
    corpus_fingerprint: int
    parent_fingerprint: str
    """The checksum of the parent pack's embedding table, or an empty string."""
    tag_names: list[str]
    is_fine_tuning: bool
    """Whether the run started from trained weights."""
    optimizer_states: list[dict[str, Any]] = field(default_factory=list)

    def get_state(self) -> dict[str, Any]:
        """Return the content of the run's checkpoint file."""
        weights = self.weights
        state = {key: getattr(self, name) for name, key in _STORED_KEYS.items()}
        state["held_out"] = self.held_out_hashes.tolist()
        state["weights"] = asdict(weights.dimensions), weights.network.state_dict(), weights.table, weights.vocabulary
        return state

    @classmethod
    def from_checkpoint(cls, path: Path) -> TrainingRun:
        try:
            state = torch.load(path, map_location="cpu", weights_only=True)
            sizes, parameters, table, vocabulary = state["weights"]
            dimensions = NetworkDimensions(**sizes)
            network = PointerNetwork(dimensions, len(state["tag_names"]))
            network.load_state_dict(parameters)
            return cls(
                weights=PointerWeights(dimensions, network, table.detach(), vocabulary),
                held_out_hashes=np.array(state["held_out"], np.uint64),
                **{name: state[key] for name, key in _STORED_KEYS.items()},
            )
        except (OSError, RuntimeError, EOFError, UnpicklingError, KeyError, TypeError, ValueError) as error:
            message = "the checkpoint is damaged or from release 1.0.0; delete it, and continue from a pack with --from"
            raise InputError(message, file=str(path)) from error
