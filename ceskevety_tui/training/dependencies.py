"""Checks for the optional dependencies of network training."""

from importlib.util import find_spec

from ceskevety_tui.core.errors import ModelError


def require_train_extra(model_description: str, *module_names: str) -> None:
    """Raise `ModelError` unless all of `module_names` are installed."""
    if not all(map(find_spec, module_names)):
        raise ModelError(
            f"training {model_description} needs the extra [train]: use `uv run --extra train ceskevety train ...`"
        )
