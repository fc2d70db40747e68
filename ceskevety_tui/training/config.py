"""The configuration of pointer network training. It can be imported without PyTorch."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ceskevety_tui.packs.pack import Pack


@dataclass(frozen=True)
class PointerTrainingConfig:
    minutes: float = 60
    """The duration of the run."""
    token_count: int | None = None
    """The number of tokens to train on. If given, it overrides `minutes`."""
    parent: Pack | None = None
    """The pack whose network provides the initial weights."""
    encoder_layer_count: int | None = None
    """The encoder's depth. The layers of an existing network are never removed."""
    background_corpora: Sequence[Path] = ()
    """Out-of-domain text, which only the pointer network trains on, with a decaying sampling weight."""
    seed_model: str = ""
    """The Hugging Face model whose embeddings initialize new words."""
    checkpoint_path: Path | None = None
