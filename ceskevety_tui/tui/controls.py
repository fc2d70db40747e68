"""The settings panes above the views: input file, language, task, method and method parameters."""

import os
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

from textual import on
from textual.app import ComposeResult
from textual.containers import Container, Horizontal
from textual.content import Content
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Button, Checkbox, Input, Label, Select

from ceskevety_tui.core.errors import SettingError
from ceskevety_tui.ordering.registry import EFFORTS, METHODS
from ceskevety_tui.ordering.thesis.source_count import parse_source_count
from ceskevety_tui.packs.locations import MANIFEST_FILE, load_bundled_conventions
from ceskevety_tui.text.display import escape_control_characters
from ceskevety_tui.tui.dialogs.file_picker import FilePicker
from ceskevety_tui.tui.formatting.text import MUTED, style_text
from ceskevety_tui.tui.settings import TASK_LABELS, Settings
from ceskevety_tui.tui.widgets.fields import OnOffCheckbox, TextField

CUSTOM_PACK_OPTION = "\0other"
"""The value of the language option that opens the pack picker. No path can equal it."""


class SettingPane(Horizontal):
    """A labeled setting. The label is the border title on a tall screen, and precedes the widgets on a short one."""

    def __init__(self, title: str, *widgets: Widget, id: str) -> None:
        super().__init__(Label(title, classes="pane-title"), *widgets, id=f"{id}-pane")
        self.border_title = title


class Controls(Container):
    """Owns the current `Settings`. The ID of each setting's widget is the name of its field."""

    class Changed(Message):
        def __init__(self, changes: dict[str, Any], persist: bool) -> None:
            super().__init__()
            self.changes, self.persist = changes, persist

    class FileSelected(Message):
        """A path was submitted in the File field or selected in the file picker."""

    class Submitted(Message):
        """Enter was pressed in the Sources field."""

    def __init__(self, settings: Settings, file: str) -> None:
        super().__init__()
        self.settings = settings
        self.preferred_settings = settings
        """The settings without temporary overrides, such as the fallback for a method that the pack lacks."""
        self.pane_ids: Collection[str] = ()
        """The IDs of the panes that the active view uses."""
        self._unescaped_file = file
        """The last path that was not typed. The File field displays it with control characters escaped."""

    @property
    def file(self) -> str:
        field_value = self.query_one("#file", Input).value
        if field_value == escape_control_characters(self._unescaped_file):
            return self._unescaped_file
        # Terminals add quotes to the path of a dropped file.
        return field_value.strip().strip("'\"")

    def compose(self) -> ComposeResult:
        settings = self.settings
        with Horizontal(id="input-row"):
            file_field = TextField(self._unescaped_file, "sample, or a path", id="file")
            yield SettingPane("File", file_field, Button("Open…", id="open", compact=True), id="file")
            yield self._build_select_pane("language", self._get_language_options())
            yield self._build_select_pane("task", [(label, task) for task, label in TASK_LABELS.items()])
            shuffle_checkbox = OnOffCheckbox("shuffle", settings.shuffle, id="shuffle")
            shuffle_checkbox.tooltip = "Switch on for a file of correct sentences, to shuffle them first"
            yield SettingPane("Sentences", shuffle_checkbox, id="shuffle")
        with Horizontal(id="method-row"):
            yield self._build_select_pane("method", [(name, name) for name in METHODS])
            yield SettingPane("Methods", Button(id="compared", compact=True, action="app.select_method"), id="compared")
            count_field = TextField(settings.count, "all", id="count")
            yield SettingPane("Sources", count_field, Label(id="count-note"), id="count")
            yield self._build_select_pane("effort", [(name, name) for name in EFFORTS])

    def _build_select_pane(self, name: str, options: list[Any]) -> SettingPane:
        select = Select(options, value=getattr(self.settings, name), allow_blank=False, compact=True, id=name)
        return SettingPane(name.title(), select, id=name)

    def _get_language_options(self) -> list[tuple[Content | str, str]]:
        labels = {"": "cs or en", **{code: config.name for code, config in load_bundled_conventions().items()}}
        labels.setdefault(self.settings.language, Path(self.settings.language).name)
        return [*((style_text(label), code) for code, label in labels.items()), ("pack…", CUSTOM_PACK_OPTION)]

    def on_mount(self) -> None:
        self.update_panes()

    def update_panes(self) -> None:
        """Display only the panes that apply to the active view and the current settings."""
        settings, visible_ids = self.settings, set(self.pane_ids)
        methods = settings.compared if "compared" in visible_ids else [settings.method]
        if "count" in visible_ids and any(METHODS[method].external_model for method in methods):
            visible_ids.add("effort")
        if "task" in visible_ids and settings.task != "reconstruct":
            visible_ids.remove("shuffle")
        self.set_class("effort" in visible_ids, "with-effort")
        self.query_one("#method-row").display = "count" in visible_ids
        self.query_one("#compared", Button).refresh(layout=True).label = f"{', '.join(settings.compared)} ▼"
        # Try, the only view without a File pane, runs every method regardless of the selected one.
        note = _format_source_count_note(settings.count, methods if "file" in visible_ids else METHODS)
        self.query_one("#count-note", Label).update(note)
        for pane in self.query(SettingPane):
            pane.display = str(pane.id).removesuffix("-pane") in visible_ids

    def update_settings(self, persist: bool = True, **changes: Any) -> None:
        """Apply `changes` and post `Changed`. With `persist=False` they are temporary overrides and are not saved."""
        changes = {name: value for name, value in changes.items() if value != getattr(self.settings, name)}
        if not changes:
            return
        self.settings = replace(self.settings, **changes)
        if persist:
            self.preferred_settings = replace(self.preferred_settings, **changes)
        if "language" in changes:
            self._update_language_select()
        self.query_one("#method", Select).value = self.settings.method
        self.query_one("#task", Select).value = self.settings.task
        self.query_one("#shuffle", Checkbox).value = self.settings.shuffle
        self.update_panes()
        self.post_message(self.Changed(changes, persist))

    def _update_language_select(self) -> None:
        with self.prevent(Select.Changed):
            select = self.query_one("#language", Select)
            select.set_options(self._get_language_options())
            select.value = self.settings.language

    @on(Select.Changed)
    def _handle_select_change(self, event: Select.Changed) -> None:
        event.stop()
        if event.value == CUSTOM_PACK_OPTION:
            self._update_language_select()
            picker = FilePicker("Choose a pack directory", Path(), marker_file=MANIFEST_FILE)
            picker.show(self.app, lambda directory: self.update_settings(language=str(directory)))
        elif event.value == event.select.value:  # Otherwise a later change has superseded this event.
            self.update_settings(persist=True, **{str(event.select.id): event.value})

    @on(Checkbox.Changed)
    def _handle_shuffle_change(self, event: Checkbox.Changed) -> None:
        self.update_settings(shuffle=event.checkbox.value)

    @on(Input.Changed, "#count")
    def _handle_count_change(self, event: Input.Changed) -> None:
        self.update_settings(count=event.value)

    @on(Input.Submitted, "#count")
    def _submit_count(self) -> None:
        self.post_message(self.Submitted())

    @on(Input.Submitted, "#file")
    def _submit_file(self) -> None:
        self.post_message(self.FileSelected())

    @on(Button.Pressed, "#open")
    def show_file_picker(self) -> None:
        directory = Path(os.path.expanduser(self.file)).parent
        FilePicker("Open a file of sentences", directory).show(self.app, self.set_file)

    def set_file(self, path: Path | str) -> None:
        """Select the input file. An empty string selects the bundled sample."""
        is_in_working_directory = isinstance(path, Path) and path.is_relative_to(Path.cwd())
        self._unescaped_file = os.path.relpath(path) if is_in_working_directory else str(path)
        field = self.query_one("#file", TextField)
        field.replace_value(self._unescaped_file)
        field.scroll_to_cursor()
        self.post_message(self.FileSelected())


def _format_source_count_note(count_text: str, methods: Collection[str]) -> Content:
    """Return the note beside the Sources field, which is empty if `count_text` is valid and a method uses it."""
    if not any(METHODS[method].counts_sources for method in methods):
        return style_text(f"not used by {next(iter(methods))}" if len(methods) == 1 else "not used", MUTED)
    try:
        parse_source_count(count_text)
    except SettingError:
        return style_text("try 5000 or 5K", "$text-error")
    return Content("")
