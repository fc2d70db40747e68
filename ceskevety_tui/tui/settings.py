"""The app's settings and the JSON file that stores them."""

import json
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import platformdirs

from ceskevety_tui.core.diagnostics import Diagnostic, DiagnosticCode
from ceskevety_tui.core.errors import OutputError
from ceskevety_tui.formats.atomic import open_atomic
from ceskevety_tui.ordering.registry import EFFORTS, METHODS

FORMAT_VERSION = 1
TASK_LABELS = {"reconstruct": "order", "repair": "repair", "score": "score"}
_ALLOWED_VALUES = {"method": METHODS, "effort": EFFORTS, "task": TASK_LABELS}


@dataclass(frozen=True)
class Settings:
    """The field names are the keys of the settings file."""

    theme: str = "textual-dark"
    language: str = ""
    """A language code or a pack directory, or an empty string for language detection."""
    method: str = "neural"
    count: str = ""
    """The number of source sentences as typed; see `parse_source_count`."""
    effort: str = "normal"
    model: str = ""
    shuffle: bool = False
    task: str = "reconstruct"
    compared: tuple[str, ...] = tuple(name for name, info in METHODS.items() if not info.external_model)
    """The methods that Compare runs, in the order of `METHODS`."""


def _is_valid_setting(name: str, value: Any) -> bool:
    if type(value) is not type(getattr(Settings, name)):
        return False
    if name == "compared":
        return bool(value) and value == tuple(method for method in METHODS if method in value)
    return name not in _ALLOWED_VALUES or value in _ALLOWED_VALUES[name]


class SettingsFile:
    """Reads the file on construction. An invalid value is replaced by its default and reported in `diagnostic`."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or platformdirs.user_config_path("ceskevety", appauthor=False) / "settings.json"
        self.settings = Settings()
        self.diagnostic: Diagnostic | None = None
        self._stored_values: dict[str, Any] = {}
        try:
            self._stored_values = dict(json.loads(self.path.read_bytes()))
        except FileNotFoundError:
            return
        except OSError, ValueError, TypeError:
            self._set_diagnostic("cannot be read, so the defaults are used")
        valid_values: dict[str, Any] = {}
        for field in fields(Settings):
            value: Any = self._stored_values.get(field.name, field.default)
            if isinstance(value, list):
                value = tuple(value)
            if _is_valid_setting(field.name, value):
                valid_values[field.name] = value
            else:
                del self._stored_values[field.name]
                self._set_diagnostic(f"has an invalid value for {field.name!r}, so its default is used")
        self.settings = Settings(**valid_values)

    def _set_diagnostic(self, reason: str) -> None:
        message = f"The settings file {self.path} {reason}. The next change keeps a copy as settings.damaged."
        self.diagnostic = Diagnostic(DiagnosticCode.INVALID_SETTINGS, message)

    def save(self, changes: dict[str, Any]) -> None:
        """Merge `changes` into the file's current contents, preserving unknown keys and other processes' changes."""
        current_file = SettingsFile(self.path)
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if current_file.diagnostic:
                self.path.replace(self.path.with_suffix(".damaged"))
        except OSError as error:
            raise OutputError(f"cannot write {self.path}: {error.strerror}") from error
        with open_atomic(self.path) as stream:
            json.dump({"format": FORMAT_VERSION, **current_file._stored_values, **changes}, stream, indent=1)
