"""The exception hierarchy. Each message is one line that a user can act on."""

from collections.abc import Callable

from ceskevety_tui.core.diagnostics import SourceSpan


class CeskeVetyError(Exception):
    """The base class of all expected errors."""


class InputError(CeskeVetyError):
    """Input that cannot be read, with its file and line if they are known."""

    def __init__(self, cause: str, line: int | None = None, file: str | None = None) -> None:
        super().__init__(cause, line, file)
        self.cause, self.line, self.file = cause, line, file

    def __str__(self) -> str:
        return SourceSpan(self.file or "", self.line or 0).prefix_message(self.cause)


class EmptyInputError(InputError):
    """Input that has only whitespace."""


class OutputError(CeskeVetyError):
    """A file that cannot be written."""


class PackError(CeskeVetyError):
    """A language pack that is missing, damaged or of an unsupported format version."""


class SettingError(CeskeVetyError):
    """A method, count or other option value that does not exist or does not apply."""


class ModelError(CeskeVetyError):
    """A pretrained model, or the optional dependency that runs it, is unavailable."""


class Cancelled(CeskeVetyError):
    """The caller cancelled the operation."""


class ArgumentError(CeskeVetyError, TypeError):
    """An API argument of the wrong type."""


def require_string(value: object, hint: str = "") -> str:
    """Return `value` if it is a string. Otherwise raise `ArgumentError`, with `hint` appended to the message."""
    if not isinstance(value, str):
        message = f"expected a str, got {type(value).__name__}"
        raise ArgumentError(f"{message}; {hint}" if hint else message)
    return value


MessageHandler = Callable[[str], None]
"""A callback that receives the status messages of a running operation."""
