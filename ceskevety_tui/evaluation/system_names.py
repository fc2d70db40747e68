"""The rules for the names of systems. The module imports no library, so the app can use it on the UI thread."""

from collections.abc import Iterable

from ceskevety_tui.core.errors import SettingError

BASELINE_NAME = "input unchanged"
MAX_NAME_LENGTH = 40
RESERVED_NAMES = (BASELINE_NAME, "input", "original", "line")
"""The baseline, and the keys of a `ComparisonRow` that are not a system's."""


def validate_system_names(names: Iterable[str], method_labels: Iterable[str]) -> None:
    """Raise SettingError unless `names` are printable, and differ from each other and from `method_labels`."""
    used_names = {*RESERVED_NAMES, *method_labels}
    for name in names:
        if not name.strip() or not name.isprintable() or len(name) > MAX_NAME_LENGTH:
            raise SettingError(f"a system's name must have 1 to {MAX_NAME_LENGTH} printable characters, got {name!r}")
        if name in used_names:
            raise SettingError(f"the system name {name!r} is already in use; choose another")
        used_names.add(name)
