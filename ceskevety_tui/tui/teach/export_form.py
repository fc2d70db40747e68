"""The dialog that takes a title, a wording and several output paths."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import Button, Input, Label, Select, Static

from ceskevety_tui.packs.locations import load_bundled_conventions
from ceskevety_tui.tui.dialogs.base import Dialog
from ceskevety_tui.tui.formatting.text import format_error, style_text
from ceskevety_tui.tui.widgets.fields import TextField


class PathField(NamedTuple):
    id: str
    label: str
    default: str
    hint: str


class ExportRequest(NamedTuple):
    title: str
    wording_code: str | None
    paths: Mapping[str, Path]
    """By field ID. A field that is left empty has none."""


class ExportForm(Dialog[ExportRequest]):
    AUTO_FOCUS = "Input"
    BINDINGS = [Binding("down", "app.focus_next"), Binding("up", "app.focus_previous")]

    def __init__(
        self,
        heading: str,
        title: str,
        wording_code: str | None,
        fields: Sequence[PathField],
        validate_paths: Callable[[Mapping[str, Path]], str],
    ) -> None:
        """`validate_paths` returns an error message, which keeps the dialog open, or an empty string."""
        super().__init__()
        self._heading, self._title, self._wording_code = heading, title, wording_code
        self._fields, self._validate_paths = fields, validate_paths

    def compose(self) -> ComposeResult:
        with self.build_frame(self._heading, "An empty name skips its file · Enter exports · Esc closes", "medium"):
            yield Horizontal(Label("Title"), TextField(self._title, "optional", id="title"), classes="field spaced")
            for field in self._fields:
                yield Horizontal(Label(field.label), TextField(field.default, id=f"{field.id}-path"), classes="field")
                yield Static(style_text(field.hint), classes="field-hint")
            languages = [(config.name, code) for code, config in load_bundled_conventions().items()]
            options = [("As the sentences", ""), *languages]
            select = Select(options, value=self._wording_code or "", allow_blank=False, compact=True)
            yield Horizontal(Label("Wording"), select, classes="field")
            yield Static(id="form-error", markup=False)
            yield self.build_buttons("Export")

    @on(Input.Submitted)
    @on(Button.Pressed, "#accept")
    def _accept_dialog(self) -> None:
        values = {str(field.id).removesuffix("-path"): field.value.strip() for field in self.query(Input)}
        title = values.pop("title")
        paths = {name: Path(os.path.expanduser(value)) for name, value in values.items() if value}
        if error := self._validate_paths(paths):
            self.query_one("#form-error", Static).update(format_error(error))
        else:
            self.dismiss(ExportRequest(title, str(self.query_one(Select).value) or None, paths))
