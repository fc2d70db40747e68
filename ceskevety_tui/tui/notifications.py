"""Toast notifications. Messages may contain user text, so markup is disabled and control characters are escaped."""

from typing import Any

from textual.app import App

from ceskevety_tui.text.display import escape_control_characters
from ceskevety_tui.tui.formatting.text import capitalize_message


def notify_info(app: App[Any], message: str, timeout: float | None = None) -> None:
    app.notify(escape_control_characters(message), markup=False, timeout=timeout)


def notify_error(app: App[Any], message: str, timeout: float = 10) -> None:
    app.notify(escape_control_characters(capitalize_message(message)), severity="error", markup=False, timeout=timeout)
