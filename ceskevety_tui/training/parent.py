"""Validates the pack that a training run continues from."""

from ceskevety_tui.core.errors import SettingError
from ceskevety_tui.packs.pack import Pack
from ceskevety_tui.training.held_out import HELD_OUT_FILE


def require_trainable_network(pack: Pack) -> None:
    """Raise `SettingError` unless `pack` has a pointer network whose weights can be loaded for training."""
    if "neural" not in pack.methods:
        raise SettingError(f"the pack {pack.name} has no network to continue training; train one with --neural")
    # The manifest's version does not identify the network's format: refitting a pack raises it and keeps the network.
    if not pack.has_file(HELD_OUT_FILE):
        raise SettingError(
            f"the network of the pack {pack.directory} has format 1, which cannot be trained further; convert it with "
            "ceskevety 1.1.0 (`ceskevety train CORPUS --from PACK --minutes 0 -o NEW`), or train one with --neural"
        )
