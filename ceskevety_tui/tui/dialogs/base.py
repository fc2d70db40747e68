"""The dialog base class, and generic confirmation, prompt and page dialogs."""

from collections.abc import Callable
from typing import Any, Literal

from textual import on
from textual.app import App, ComposeResult
from textual.await_complete import AwaitComplete
from textual.binding import Binding
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Button, Input, Static

from ceskevety_tui.tui.formatting.text import style_text
from ceskevety_tui.tui.widgets.fields import TextField


class Dialog[ResultType](ModalScreen[ResultType | None]):
    """A modal screen whose result is None if it is cancelled."""

    BINDINGS = [Binding("escape", "dismiss(None)", "Close")]

    def dismiss(self, result: ResultType | None = None) -> AwaitComplete:
        """Close the dialog. A repeated call, caused by a queued key event, is ignored."""
        return super().dismiss(result) if self.is_active else AwaitComplete()

    def build_frame(
        self, title: str, key_hint: str = "Esc closes", size: Literal["small", "medium", "large"] = "small"
    ) -> Vertical:
        frame = Vertical(classes=f"dialog {size}")
        frame.border_title, frame.border_subtitle = style_text(title), key_hint
        return frame

    def build_buttons(self, accept_label: str) -> Horizontal:
        accept_button = Button(accept_label, "primary", id="accept", compact=True)
        return Horizontal(accept_button, Button("Cancel", id="cancel", compact=True), classes="buttons")

    @on(Button.Pressed, "#cancel")
    def _cancel_dialog(self) -> None:
        self.dismiss(None)


class ConfirmDialog(Dialog[bool]):
    AUTO_FOCUS = "#cancel"
    BINDINGS = [
        Binding("y", "dismiss(True)", "Yes"),
        Binding("n", "dismiss(None)", "No"),
        Binding("left,right", "app.focus_next", show=False),
    ]

    def __init__(self, message: str, accept_label: str) -> None:
        super().__init__()
        self._message, self._accept_label = message, accept_label

    def compose(self) -> ComposeResult:
        with self.build_frame(f"{self._accept_label}?", "y / n"):
            yield Static(style_text(self._message))
            yield self.build_buttons(self._accept_label)

    @on(Button.Pressed, "#accept")
    def _accept_dialog(self) -> None:
        self.dismiss(True)


class PromptDialog(Dialog[str]):
    def __init__(self, title: str, message: str, initial_value: str) -> None:
        super().__init__()
        self._title, self._message, self._initial_value = title, message, initial_value

    def compose(self) -> ComposeResult:
        with self.build_frame(self._title):
            yield Static(style_text(self._message))
            yield TextField(self._initial_value)
            yield self.build_buttons("OK")

    @on(Input.Submitted)
    @on(Button.Pressed, "#accept")
    def _accept_dialog(self) -> None:
        self.dismiss(self.query_one(Input).value.strip())


class PageDialog(Dialog[None]):
    """Displays scrollable read-only content."""

    def __init__(self, title: str, body: Widget) -> None:
        super().__init__()
        self._title, self._body = title, body

    def compose(self) -> ComposeResult:
        with self.build_frame(self._title, "↑↓ scroll · Esc closes", "large"):
            yield VerticalScroll(self._body)


def request_confirmation(app: App[Any], message: str, accept_label: str, on_confirm: Callable[[], object]) -> None:
    def handle_result(is_confirmed: bool | None) -> None:
        if is_confirmed:
            on_confirm()

    app.clear_notifications()  # On a small screen, they would cover the message.
    app.push_screen(ConfirmDialog(message, accept_label), handle_result)
