"""The dialog that selects an export's path and format."""

import os
from collections.abc import Mapping
from pathlib import Path

from textual import on
from textual.app import ComposeResult
from textual.widgets import Button, Input, Label, Select

from ceskevety_tui.formats.registry import FormatSpec, find_formats
from ceskevety_tui.tui.dialogs.base import Dialog
from ceskevety_tui.tui.widgets.fields import TextField


class ExportDialog(Dialog[tuple[Path, str]]):
    """Returns the path and the format name. The path's suffix and the selected format are kept in sync."""

    AUTO_FOCUS = "Input"

    def __init__(self, description: str, default_stem: str, formats: Mapping[str, FormatSpec]) -> None:
        super().__init__()
        self._description, self._default_stem, self._formats = description, default_stem, formats

    def compose(self) -> ComposeResult:
        with self.build_frame(f"Export {self._description}"):
            yield Label("Format")
            options = [(spec.description, name) for name, spec in self._formats.items()]
            yield Select(options, allow_blank=False, compact=True)
            yield Label("File")
            yield TextField(self._default_stem + next(iter(self._formats.values())).suffixes[0])
            yield self.build_buttons("Export")

    @on(Select.Changed)
    def _update_suffix(self, event: Select.Changed) -> None:
        field = self.query_one(Input)
        field.value = os.path.splitext(field.value)[0] + self._formats[str(event.value)].suffixes[0]  # noqa: PTH122

    @on(Input.Changed)
    def _update_format(self, event: Input.Changed) -> None:
        select = self.query_one(Select)
        matching_formats = find_formats(Path(event.value), self._formats)
        if matching_formats and select.value not in matching_formats:
            with self.prevent(Select.Changed):
                select.value = matching_formats[0]

    @on(Input.Submitted)
    @on(Button.Pressed, "#accept")
    def _accept_dialog(self) -> None:
        if path := self.query_one(Input).value.strip():
            self.dismiss((Path(os.path.expanduser(path)), str(self.query_one(Select).value)))
