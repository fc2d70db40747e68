"""The dialog that selects the methods and the external systems to compare."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Button, OptionList

from ceskevety_tui.ordering.registry import METHODS
from ceskevety_tui.tui.compare.request import SystemFile
from ceskevety_tui.tui.dialogs.base import Dialog
from ceskevety_tui.tui.formatting.text import MUTED, style_text


class SystemSelection(NamedTuple):
    methods: list[str]
    system_files: list[SystemFile]
    adds_system: bool
    """Whether the user asked to add an external system."""


class MethodPicker(Dialog[SystemSelection]):
    """A checklist of systems. Textual's `SelectionList` is not used, because its states differ only in color."""

    BINDINGS = [
        Binding("space", "toggle_method", "Toggle"),
        Binding("enter", "accept", "Compare", priority=True),
        Binding("a", "accept(True)", "Add a system"),
    ]

    def __init__(self, selected_methods: Collection[str], system_files: Sequence[SystemFile]) -> None:
        super().__init__()
        self._system_files = system_files
        self._descriptions = {name: info.summary for name, info in METHODS.items()}
        self._descriptions |= {name: f"your system, from {path.name}" for name, path in system_files}
        self._selected_names = {*selected_methods, *(name for name, _ in system_files)}
        self._option_list = OptionList(markup=False, compact=True, id="methods")

    def compose(self) -> ComposeResult:
        with self.build_frame("Methods to compare", "↑↓ move · Space toggles · Enter compares · Esc closes", "medium"):
            yield self._option_list
            yield self.build_buttons("Compare")

    def on_mount(self) -> None:
        self._show_options(0)

    def _show_options(self, highlighted_index: int) -> None:
        options = [
            style_text(f"{'☑' if name in self._selected_names else '☐'} {name:<14} ", "bold")
            + style_text(description, MUTED)
            for name, description in self._descriptions.items()
        ]
        add_option = style_text("+ your system    ", "bold") + style_text("add a file of its output (a)", MUTED)
        self._option_list.set_options([*options, add_option])
        self._option_list.highlighted = highlighted_index
        self.query_one("#accept").disabled = self._selected_names.isdisjoint(METHODS)

    @property
    def _is_add_option_highlighted(self) -> bool:
        return self._option_list.has_focus and self._option_list.highlighted == len(self._descriptions)

    @on(OptionList.OptionSelected)
    def action_toggle_method(self) -> None:
        index = self._option_list.highlighted or 0
        if index == len(self._descriptions):
            self.action_accept(adds_system=True)
        else:
            self._selected_names ^= {list(self._descriptions)[index]}
            self._show_options(index)

    @on(Button.Pressed, "#accept")
    def _accept_dialog(self) -> None:
        self.action_accept()

    def action_accept(self, adds_system: bool = False) -> None:
        if self.query_one("#cancel").has_focus and not adds_system:
            self.dismiss(None)
        elif methods := [name for name in METHODS if name in self._selected_names]:
            system_files = [entry for entry in self._system_files if entry.name in self._selected_names]
            self.dismiss(SystemSelection(methods, system_files, adds_system or self._is_add_option_highlighted))
